package oracle

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
)

// T4Metadata is what a T4 file says beside its results.
type T4Metadata struct {
	TimeUnit string `json:"timeunit"`
	// Goals, which only hone writes, holds "minimize" or "maximize" for each objective.
	Goals map[string]string `json:"goals"`
}

// T4Samples follows an objective's name in the measurement that lists its value
// for each of the runtimes. Only files with Goals have it.
const T4Samples = "_samples"

type t4Result struct {
	Configuration json.RawMessage
	Times         struct {
		Compilation     figures
		CompilationTime figures `json:"compilation_time"` // the schema's name; Kernel Tuner writes the other
		Runtimes        figures
	}
	Invalidity   string
	Objectives   []string
	Measurements []struct {
		Name, Unit string
		Value      json.RawMessage
	}
}

// A t4Reader takes the parameters and the objective from the first result, as
// the format has no header for them.
type t4Reader struct {
	columns Columns
	unit    unit
	names   []string
	goals   map[string]string
	goal    objective
	pool    *pool
}

func readT4(d *document, columns Columns) (*Table, error) {
	var metadata T4Metadata
	if err := d.field("metadata", &metadata); err != nil {
		return nil, err
	}
	u, known := parseUnit(cmp.Or(metadata.TimeUnit, "ms"))
	if !known {
		return nil, d.errorAt(d.fields["metadata"], fmt.Errorf("unknown timeunit %.60q", metadata.TimeUnit))
	}
	if len(d.results) == 0 {
		return nil, d.errorAt(d.fields["results"], errNoMeasurements)
	}
	t := &t4Reader{columns: columns, unit: u, goals: metadata.Goals}
	for i, s := range d.results {
		var result t4Result
		err := d.decode(s, &result)
		if err == nil {
			err = t.add(result)
		}
		if err != nil {
			return nil, d.errorAt(s, fmt.Errorf("result %d: %w", i+1, err))
		}
	}
	return t.pool.table(t.goal.maximize, interpretJSON)
}

func (t *t4Reader) start(first t4Result) (err error) {
	w := newWalker(first.Configuration)
	err = w.object(func(name string) error {
		t.names = append(t.names, name)
		_, err := w.value()
		return err
	})
	if err != nil {
		return err
	}
	if t.goal, err = t.objective(first.Objectives); err != nil {
		return err
	}
	t.pool, err = newPool(t.names)
	return err
}

// objective takes the first of a file that has goals, as the run itself does.
func (t *t4Reader) objective(names []string) (objective, error) {
	if len(names) == 0 || t.goals[names[0]] == "" || matches(timeObjective.name, t.columns.Samples...) {
		t.goals = nil
		return chooseObjective(names, t.columns)
	}
	goal := strings.ToLower(t.goals[names[0]])
	if goal != "minimize" && goal != "maximize" {
		return objective{}, fmt.Errorf("the goal %.60q is neither minimize nor maximize", goal)
	}
	return objective{names[0], goal == "maximize"}, nil
}

func (t *t4Reader) add(r t4Result) error {
	var object map[string]json.RawMessage
	if json.Unmarshal(r.Configuration, &object) != nil || object == nil || r.Invalidity == "" {
		return errors.New(`a T4 result needs a "configuration" object and an "invalidity"`)
	}
	if t.pool == nil {
		if err := t.start(r); err != nil {
			return err
		}
	}
	if len(object) > len(t.names) {
		return fmt.Errorf("it has %d parameters, but the first result has %d", len(object), len(t.names))
	}
	config, err := spellConfig(t.names, object)
	if err != nil {
		return err
	}
	var o observation
	switch strings.ToLower(r.Invalidity) {
	case "correct":
		if o, err = t.observe(r); err != nil {
			return err
		}
	case "timeout", "compile", "runtime", "correctness", "constraints":
	default:
		return fmt.Errorf("unknown invalidity %.60q; T4 has correct, timeout, compile, runtime, correctness and constraints", r.Invalidity)
	}
	o.buildSeconds = mean(slices.Concat(r.Times.Compilation, r.Times.CompilationTime).times(t.unit))
	return t.pool.add(config, 0, o)
}

func (t *t4Reader) observe(r t4Result) (observation, error) {
	runs := r.Times.Runtimes.times(t.unit)
	if t.goals != nil {
		return t.observeSamples(r, runs)
	}
	times := runs // measurements are optional
	var recorded figures
	for _, m := range r.Measurements {
		if m.Value == nil || m.Name != t.goal.name && m.Name != timeObjective.name {
			continue
		}
		var values figures
		if err := values.UnmarshalJSON(m.Value); err != nil {
			return observation{}, fmt.Errorf("%s: %w", m.Name, err)
		}
		if m.Name == t.goal.name {
			recorded = values
		}
		if m.Name == timeObjective.name {
			u, known := parseUnit(m.Unit)
			if !known && m.Unit != "" {
				return observation{}, fmt.Errorf("unknown unit of time %.60q", m.Unit)
			}
			times = values.times(cmp.Or(u, t.unit))
		}
	}
	if recorded == nil && (t.goal != timeObjective || r.Times.Runtimes == nil) {
		return observation{}, fmt.Errorf("it is correct but has no measurement of %q", t.goal.name)
	}
	return t.goal.observe(recorded, times, runs), nil
}

func (t *t4Reader) observeSamples(r t4Result, runs []float64) (observation, error) {
	name := t.goal.name + T4Samples
	o := observation{seconds: runs}
	for _, m := range r.Measurements {
		if m.Name == name && json.Unmarshal(m.Value, &o.samples) != nil {
			return o, fmt.Errorf("%q is not a list of numbers", name)
		}
	}
	if len(o.samples) != len(runs) || len(runs) == 0 {
		return o, fmt.Errorf("it is correct but has %d runtimes and %d of %q", len(runs), len(o.samples), name)
	}
	o.value = stat.Mean(o.samples, nil)
	return o, nil
}
