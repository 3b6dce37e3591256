package export

import (
	"slices"
	"strings"

	"hone/events"
	"hone/events/space"
	"hone/replay/oracle"
	"hone/replay/table"
)

var paramTypes = map[space.Kind]table.Type{space.Int: table.Int, space.Real: table.Real, space.Bool: table.Bool, space.Text: table.Text}

// A variable is a parameter or an input, under one name in all runs.
type variable struct {
	name string
	kind table.Type
	// isParam is set if any run has it as a parameter.
	isParam bool

	// The rest says where the run that was last asked about has it.
	run     *run
	param   *space.Param
	at      int
	isInput bool
}

// variablesOf gives each variable a type that holds its values of every run.
func variablesOf(experiments []*events.Experiment) []*variable {
	var variables []*variable
	named := map[string]*variable{}
	for _, experiment := range experiments {
		for i, p := range slices.Concat(experiment.Space.Params, experiment.Space.Inputs) {
			v, kind := named[p.Name], paramTypes[p.Kind]
			switch {
			case v == nil:
				v = &variable{name: p.Name, kind: kind}
				variables, named[p.Name] = append(variables, v), v
			case v.kind == kind:
			case isNumber(v.kind) && isNumber(kind):
				v.kind = table.Real
			default:
				v.kind = table.Text
			}
			v.isParam = v.isParam || i < len(experiment.Space.Params)
		}
	}
	return variables
}

func isNumber(t table.Type) bool { return t == table.Int || t == table.Real }

func (v *variable) locate(in *run) {
	if v.run == in {
		return
	}
	v.run, v.param = in, nil
	for list, params := range [][]space.Param{in.Experiment.Space.Params, in.Experiment.Space.Inputs} {
		if at := slices.IndexFunc(params, func(p space.Param) bool { return p.Name == v.name }); at >= 0 {
			v.param, v.at, v.isInput = &params[at], at, list == 1
		}
	}
}

// cell is null in a run without the variable, and for the input of a build.
func (v *variable) cell(r *row) table.Cell {
	switch v.locate(r.run); {
	case v.param == nil || v.isInput && !r.ran():
		return table.Cell{}
	case v.isInput:
		return v.of(r.Inputs[r.sample.Input])
	}
	return v.of(r.trial.Config)
}

func (v *variable) of(config space.Config) table.Cell {
	switch value := config[v.at]; v.kind {
	case table.Int:
		return table.OfInt(int64(value))
	case table.Real:
		return table.OfReal(value)
	case table.Bool:
		return table.OfBool(value != 0)
	default:
		return table.OfText(v.param.Format(value))
	}
}

// trialColumns lays out a table about trials: what names a row, the parameters,
// the table's own columns, and then the inputs.
func trialColumns(variables []*variable, own []column) []column {
	leading := []column{
		runColumn, seqColumn,
		{"trial", table.Int, func(r *row) table.Cell { return table.OfInt(r.trial.ID) }},
		{"phase", table.Text, func(r *row) table.Cell { return table.OfText(r.phase) }},
	}
	fixed := slices.Concat(leading, own)
	var params, inputs []column
	for _, v := range variables {
		c := column{v.name, v.kind, v.cell}
		// The prefix itself is taken too, so that a reader can always strip one.
		if strings.HasPrefix(strings.ToLower(c.name), oracle.ParamPrefix) || slices.ContainsFunc(fixed, func(f column) bool { return strings.EqualFold(f.name, c.name) }) {
			c.name = oracle.ParamPrefix + c.name
		}
		if v.isParam {
			params = append(params, c)
		} else {
			inputs = append(inputs, c)
		}
	}
	return slices.Concat(leading, params, own, inputs)
}

// twinsCell describes, in a trial's first row, the trials that have no rows
// because its samples stand for them. An oracle needs them.
func twinsCell(variables []*variable, r *row) table.Cell {
	if !r.ran() || !r.first || len(r.twins[r.trial.ID]) == 0 {
		return table.Cell{}
	}
	var twins []oracle.Twin
	for _, trial := range r.twins[r.trial.ID] {
		twin := oracle.Twin{Trial: trial.ID, BuildSeconds: trial.BuildSeconds(), Params: map[string]any{}}
		for _, v := range variables {
			switch v.locate(r.run); {
			case v.param == nil || v.isInput || trial.Config[v.at] == r.trial.Config[v.at]:
			case isNumber(v.kind):
				twin.Params[v.name] = trial.Config[v.at]
			default:
				twin.Params[v.name] = v.of(trial.Config).Spell(v.kind)
			}
		}
		twins = append(twins, twin)
	}
	text, _ := table.JSON(twins) // durations are finite
	return table.OfText(string(text))
}
