package oracle

import (
	"fmt"
	"slices"
	"strings"

	"hone/events/space"
	"hone/replay/table"
)

// The columns that an export starts with.
const runColumn, trialColumn, firstParam = 0, 2, 4

// isExport recognises the header of hone's sample export.
func isExport(names []string) bool {
	opening := []string{"run", "seq", "trial", "phase"}
	return len(names) >= len(opening) && slices.EqualFunc(names[:len(opening)], opening, strings.EqualFold)
}

// An export is a CSV file with a row for each sample.
type export struct {
	*sheet
	ignored                                               []string
	pool                                                  *pool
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
	if trials := e.byTrial(); trials != nil {
		err = trials.read()
	} else {
		err = s.eachRow(e.addRow)
	}
	if err != nil {
		return nil, err
	}
	maximize := e.firstGoal != nil && strings.EqualFold(e.firstGoal.text, "maximize")
	return e.pool.table(maximize, e.interpret)
}

// addRow takes a row as a sample by itself.
func (e *export) addRow(r row) error {
	if warmup, err := e.isWarmup(r); warmup || err != nil {
		return err
	}
	if err := e.checkComparable(r); err != nil {
		return err
	}
	o, err := e.observe(r)
	if err != nil {
		return err
	}
	if err := e.pool.add(e.config(r), r.line, o); err != nil {
		return fmt.Errorf("line %d: %w", r.line, err)
	}
	return nil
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
	e := &export{sheet: s, ignored: columns.Ignore}
	// Search from the right, since a parameter may be called "value" or "input" too.
	at := len(s.names)
	for _, want := range []struct {
		name  string
		index *int
	}{
		{"build_s", &e.build}, {"wall_s", &e.wall}, {"goal", &e.goal}, {"warmup", &e.warmup},
		{"unit", &e.unit}, {"value", &e.value}, {"status", &e.status}, {"input", &e.input},
	} {
		for at--; at >= firstParam && !isNamed(s.names[at], want.name); {
			at--
		}
		if at < firstParam {
			return nil, fmt.Errorf("line %d: this sample export lacks the column %q, or has it out of order; export the run again", s.line, want.name)
		}
		*want.index = at
	}
	var names []string
	for i := firstParam; i < e.input; i++ {
		if s.names[i] != "" && !matches(s.names[i], columns.Ignore...) {
			name := table.Unguard(s.names[i])
			if strings.HasPrefix(strings.ToLower(name), ParamPrefix) {
				name = name[len(ParamPrefix):]
			}
			e.params, names = append(e.params, i), append(names, name)
		}
	}
	var err error
	if e.pool, err = newPool(names); err != nil {
		return nil, fmt.Errorf("line %d: %w", s.line, err)
	}
	return e, nil
}

func isNamed(column, name string) bool {
	return strings.EqualFold(strings.ReplaceAll(column, " ", "_"), name)
}

func (e *export) config(r row) []string {
	config := make([]string, len(e.params))
	for i, column := range e.params {
		config[i] = table.Unguard(r.cells[column])
	}
	return config
}

func (e *export) isWarmup(r row) (bool, error) {
	warmup, ok := parseTruth(r.cells[e.warmup])
	if !ok && r.cells[e.warmup] != "" {
		return false, fmt.Errorf("%v is neither true nor false", e.cell(r, e.warmup))
	}
	return warmup == 1, nil
}

func (e *export) checkComparable(r row) error {
	input := e.cell(r, e.input)
	if e.firstInput == nil {
		e.firstInput = new(input)
	}
	if input.text != e.firstInput.text {
		return fmt.Errorf("%v differs from %.60q on line %d; an oracle holds one input, so keep the rows of only one",
			input, e.firstInput.text, e.firstInput.line)
	}
	return e.checkGoal(r)
}

func (e *export) checkGoal(r row) error {
	switch goal := e.cell(r, e.goal); {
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
