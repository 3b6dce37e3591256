package oracle

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"hone/events/space"
	"hone/replay/table"
)

// Unknown stands in a point for text that is none of its parameter's labels.
const Unknown = -1

// Points is a table with a configuration in each row, and maybe other columns.
type Points struct {
	Header []string

	sheet  *sheet
	params []space.Param
	// columns holds that of each parameter, or -1 if it has none or is in a list of flags.
	columns []int
	lists   []*flagColumn
}

// A PointRow is one row: its cells, with a point as the decimal mark of those
// that were read as numbers, and the configuration that they give.
type PointRow struct {
	Line   int
	Cells  []string
	Config space.Config
}

// OpenPoints reads the header of a CSV table that has a column for each of the parameters
// that can vary. A group of flags may have one column for all of them.
func OpenPoints(r io.Reader, params []space.Param) (*Points, error) {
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
	points := &Points{Header: s.names, sheet: s, params: params, columns: slices.Repeat([]int{-1}, len(params))}
	for i := range params {
		switch found := columnsOf(&params[i], s.names); {
		case len(found) == 1 && params[i].Group != "":
			points.list(found[0]).add(i, &params[i])
		case len(found) == 1:
			points.columns[i] = found[0]
		case len(found) > 1:
			return nil, fmt.Errorf("line %d: %d columns are named %q; remove all but one", s.line, len(found), params[i].Name)
		case params[i].Size() > 1:
			return nil, fmt.Errorf("line %d: no column is named %q; the columns are %s, and the heuristic needs %s", s.line, params[i].Variable(), listNames(s.names), listNames(needed))
		}
	}
	return points, nil
}

func (p *Points) list(column int) *flagColumn {
	if at := slices.IndexFunc(p.lists, func(f *flagColumn) bool { return f.column == column }); at >= 0 {
		return p.lists[at]
	}
	p.lists = append(p.lists, &flagColumn{column, map[int]float64{}, map[string][]flagLabel{}})
	return p.lists[len(p.lists)-1]
}

// Each visits the rows, each of which is valid only during its visit. Only the
// whole table shows what its commas mean, so an error puts all rows in doubt.
func (p *Points) Each(visit func(PointRow)) error {
	config := space.Defaults(p.params)
	err := p.sheet.eachRow(func(r row) error {
		err := p.read(r, config)
		if err == nil {
			visit(PointRow{r.line, r.cells, config})
		}
		return err
	})
	if err != nil {
		return err
	}
	return p.sheet.marks.check(p.sheet.delimiter)
}

// columnsOf finds a parameter by its own name, then by its group's; each as
// written, as an export writes it, and then in any letter case.
func columnsOf(p *space.Param, names []string) []int {
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		for _, wanted := range []string{ParamPrefix + p.Name, p.Name, p.Variable()} {
			var found []int
			for column, name := range names {
				if same(table.Unguard(name), wanted) {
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

func (p *Points) read(r row, config space.Config) (err error) {
	for _, list := range p.lists {
		if err := list.read(p.sheet.cell(r, list.column), config); err != nil {
			return err
		}
	}
	for i, column := range p.columns {
		if column < 0 {
			continue
		}
		c := p.sheet.cell(r, column)
		if p.params[i].Kind == space.Text {
			config[i] = findLabel(&p.params[i], table.Unguard(c.text))
		} else if config[i], err = p.sheet.readValue(c); err != nil {
			return err
		} else if strings.Contains(c.text, ",") || strings.Contains(c.text, "−") {
			r.cells[column] = strconv.FormatFloat(config[i], 'g', -1, 64)
		}
	}
	return nil
}

// findLabel admits another letter case, or accents as macOS encodes them, only
// where that cannot mean two labels. In a flag, case always matters.
func findLabel(p *space.Param, text string) float64 {
	if exact := slices.Index(p.Labels, text); exact >= 0 {
		return float64(exact)
	}
	text = norm.NFC.String(text)
	alike := func(label string) bool { return strings.EqualFold(norm.NFC.String(strings.TrimSpace(label)), text) }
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
