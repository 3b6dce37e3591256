package oracle

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"hone/events/space"
)

// Unknown stands in a point for text that is none of its parameter's labels.
const Unknown = -1

// Points is a table with a configuration in each row, and maybe other columns.
type Points struct {
	Header []string
	Rows   []PointRow
}

// A PointRow is one row: its cells, with a point as the decimal mark of those
// that were read as numbers, and the configuration that they give.
type PointRow struct {
	Line   int
	Cells  []string
	Config space.Config
}

// ReadPoints reads a CSV table that has a column for each of the parameters
// that can vary. A group of flags may have one column for all of them.
func ReadPoints(r io.Reader, params []space.Param) (*Points, error) {
	text, err := readText(r, maxBytes)
	if err != nil {
		return nil, err
	}
	var needed []string
	for i := range params {
		if params[i].Size() > 1 && !slices.Contains(needed, params[i].Variable()) {
			needed = append(needed, params[i].Variable())
		}
	}
	s, err := openSheet(text, headerRule{
		fewest: 1,
		matches: func(names []string) bool {
			return len(needed) == 0 || slices.ContainsFunc(params, func(p space.Param) bool { return len(columnsOf(&p, names)) > 0 })
		},
		missing: "no line names the heuristic's inputs", advice: "it needs " + listNames(needed),
	})
	if err != nil {
		return nil, err
	}
	columns := make([]int, len(params))
	for i := range params {
		switch found := columnsOf(&params[i], s.names); {
		case len(found) == 1:
			columns[i] = found[0]
		case len(found) > 1:
			return nil, fmt.Errorf("line %d: %d columns are named %q; remove all but one", s.line, len(found), params[i].Name)
		case params[i].Size() > 1:
			return nil, fmt.Errorf("line %d: no column is named %q; the columns are %s, and the heuristic needs %s", s.line, params[i].Variable(), listNames(s.names), listNames(needed))
		default:
			columns[i] = -1
		}
	}
	points := &Points{Header: s.names}
	err = s.eachRow(func(r row) error {
		if len(points.Rows) == maxRows {
			return fmt.Errorf("line %d: a table may hold at most %d rows", r.line, maxRows)
		}
		point, err := s.readPoint(r, params, columns)
		points.Rows = append(points.Rows, point)
		return err
	})
	if err != nil {
		return nil, err
	}
	return points, s.marks.check(s.delimiter)
}

// columnsOf finds a parameter by its own name, then by its group's; each as
// written, as an export writes it, and then in any letter case.
func columnsOf(p *space.Param, names []string) []int {
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		for _, wanted := range []string{"param." + p.Name, p.Name, p.Variable()} {
			var found []int
			for column, name := range names {
				if same(unguard(name), wanted) {
					found = append(found, column)
				}
			}
			if found != nil {
				return found
			}
		}
	}
	return nil
}

func (s *sheet) readPoint(r row, params []space.Param, columns []int) (PointRow, error) {
	point := PointRow{Line: r.line, Cells: slices.Clone(r.cells), Config: space.Defaults(params)}
	// unclaimed holds what is left of each group's cell once known flags are taken out.
	unclaimed := map[int]string{}
	for i, column := range columns {
		if column < 0 {
			continue
		}
		p, c := &params[i], s.cell(r, column)
		switch {
		case p.Group != "":
			rest, begun := unclaimed[column]
			if !begun {
				rest = " " + strings.Join(strings.Fields(unguard(c.text)), " ") + " "
			}
			point.Config[i], unclaimed[column] = takeFlag(p, rest)
		case p.Kind == space.Text:
			point.Config[i] = findLabel(p, unguard(c.text))
		default:
			value, err := s.readValue(c)
			if err != nil {
				return point, err
			}
			if point.Config[i] = value; strings.ContainsAny(c.text, ",−") {
				point.Cells[column] = strconv.FormatFloat(value, 'g', -1, 64)
			}
		}
	}
	for i, column := range columns {
		if params[i].Group != "" && strings.TrimSpace(unclaimed[column]) != "" {
			return point, fmt.Errorf("%v holds %q, which is not among the flags that were learned; remove it", s.cell(r, column), strings.TrimSpace(unclaimed[column]))
		}
	}
	return point, nil
}

// takeFlag returns the value that a list of flags gives a member of its group,
// and the list without it. One label may begin another, so the longest counts.
func takeFlag(p *space.Param, flags string) (float64, string) {
	longest := ""
	for _, label := range p.Labels {
		if len(label) > len(longest) && strings.Contains(flags, " "+label+" ") {
			longest = label
		}
	}
	return findLabel(p, longest), strings.Replace(flags, " "+longest+" ", " ", 1)
}

// findLabel admits another letter case only where that cannot mean two labels.
func findLabel(p *space.Param, text string) float64 {
	if exact := slices.Index(p.Labels, text); exact >= 0 {
		return float64(exact)
	}
	alike := func(label string) bool { return strings.EqualFold(strings.TrimSpace(label), text) }
	if first := slices.IndexFunc(p.Labels, alike); first >= 0 && !slices.ContainsFunc(p.Labels[first+1:], alike) && !strings.HasPrefix(text, "-") {
		return float64(first)
	}
	return Unknown
}

func (s *sheet) readValue(c cell) (float64, error) {
	if value, isNumber := parseTypedNumber(c.text); isNumber {
		s.marks.note(c)
		return value, nil
	}
	value, isTruth := parseTruth(c.text)
	switch {
	case isTruth:
		return value, nil
	case formattedNumber.MatchString(c.text):
		return 0, errFormatted(c)
	}
	return 0, fmt.Errorf("%v is not a number; every row needs one there", c)
}
