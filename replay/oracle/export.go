package oracle

import (
	"fmt"
	"slices"
	"strings"

	"hone/events/space"
)

// isExport recognises the header of hone's sample export.
func isExport(names []string) bool {
	opening := []string{"run", "seq", "trial", "phase"}
	return len(names) >= len(opening) && slices.EqualFunc(names[:len(opening)], opening, strings.EqualFold)
}

// An export is a CSV file with a row for each sample.
type export struct {
	*sheet
	params                                                []int
	input, status, value, unit, warmup, goal, wall, build int

	// The first row to give each; all others must agree, or their samples are not comparable.
	firstInput, firstGoal *cell
}

func readExport(s *sheet, columns Columns) (*Table, error) {
	e, err := newExport(s, columns)
	if err != nil {
		return nil, err
	}
	p, err := s.newPool(e.params)
	if err != nil {
		return nil, err
	}
	err = s.eachRow(func(r row) error {
		warmup, ok := parseTruth(r.cells[e.warmup])
		if !ok && r.cells[e.warmup] != "" {
			return fmt.Errorf("%v is neither true nor false", s.cell(r, e.warmup))
		}
		if warmup == 1 {
			return nil
		}
		if err := e.checkComparable(r); err != nil {
			return err
		}
		o, err := e.observe(r)
		if err != nil {
			return err
		}
		return p.addRow(r, o)
	})
	if err != nil {
		return nil, err
	}
	maximize := e.firstGoal != nil && strings.EqualFold(e.firstGoal.text, "maximize")
	return p.table(maximize, e.interpret)
}

// interpret trusts hone's spelling, but for what a spreadsheet does to numbers.
func (e *export) interpret(d *domain) (Param, []float64, error) {
	// A value such as "1,2" is text, unless the samples have decimal commas too.
	parse := parseNumber
	if e.marks.comma.first != nil {
		parse = parseTypedNumber
	}
	param, values := d.asWritten(parse)
	hasNumbers := slices.ContainsFunc(d.spellings, spelling.isNumber)
	for _, v := range d.spellings {
		at := cell{v.line, d.name, v.text}
		if param.Kind != space.Text {
			e.marks.note(at)
		} else if _, plain := parse(v.text); !plain && hasNumbers && formattedNumber.MatchString(v.text) {
			return Param{}, nil, errFormatted(at)
		}
	}
	return param, values, nil
}

func newExport(s *sheet, columns Columns) (*export, error) {
	const firstParam = 4
	e := &export{sheet: s}
	// Search from the right, since a parameter may be called "value" or "input" too.
	at := len(s.names)
	for _, want := range []struct {
		name  string
		index *int
	}{
		{"build_s", &e.build}, {"wall_s", &e.wall}, {"goal", &e.goal}, {"warmup", &e.warmup},
		{"unit", &e.unit}, {"value", &e.value}, {"status", &e.status}, {"input", &e.input},
	} {
		for at--; at >= firstParam && !strings.EqualFold(strings.ReplaceAll(s.names[at], " ", "_"), want.name); {
			at--
		}
		if at < firstParam {
			return nil, fmt.Errorf("line %d: this sample export lacks the column %q, or has it out of order; export the run again", s.line, want.name)
		}
		*want.index = at
	}
	for i := firstParam; i < e.input; i++ {
		if s.names[i] != "" && !matches(s.names[i], columns.Ignore...) {
			e.params = append(e.params, i)
		}
	}
	return e, nil
}

func (e *export) checkComparable(r row) error {
	input, goal := e.cell(r, e.input), e.cell(r, e.goal)
	if e.firstInput == nil {
		e.firstInput = new(input)
	}
	if input.text != e.firstInput.text {
		return fmt.Errorf("%v differs from %.60q on line %d; an oracle holds one input, so keep the rows of only one",
			input, e.firstInput.text, e.firstInput.line)
	}
	switch {
	case goal.text == "":
	case !strings.EqualFold(goal.text, "minimize") && !strings.EqualFold(goal.text, "maximize"):
		return fmt.Errorf("%v is neither minimize nor maximize", goal)
	case e.firstGoal == nil:
		e.firstGoal = new(goal)
	case !strings.EqualFold(goal.text, e.firstGoal.text):
		return fmt.Errorf("%v differs from %q on line %d; an oracle has one goal", goal, e.firstGoal.text, e.firstGoal.line)
	}
	return nil
}

func (e *export) observe(r row) (o observation, err error) {
	if o.buildSeconds, err = e.measurement(r, e.build); err != nil {
		return o, err
	}
	switch strings.ToLower(r.cells[e.status]) {
	case "ok":
	case "cut": // only a lower bound, which says nothing against full samples
		return o, nil
	case "":
		return o, fmt.Errorf("line %d: the sample has no status", r.line)
	default:
		o.disqualifies = true
		return o, nil
	}
	if o.value, err = e.measurement(r, e.value); err != nil {
		return o, err
	}
	cost, err := e.measurement(r, e.wall)
	if err != nil {
		return o, err
	}
	u, timed := parseUnit(r.cells[e.unit])
	if timed {
		o.value = u.seconds(o.value)
	}
	if !isFinite(o.value) || timed && !isTime(o.value) {
		return o, nil
	}
	if !isFinite(cost) || cost < 0 {
		return o, fmt.Errorf("%v is not a time, so the cost of the sample is unknown", e.cell(r, e.wall))
	}
	o.samples, o.seconds = []float64{o.value}, []float64{cost}
	return o, nil
}
