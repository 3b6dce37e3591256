package export

import (
	"slices"
	"strings"

	"hone/events"
	"hone/events/space"
	"hone/replay/table"
)

// The columns that several tables have.
var (
	runColumn       = column{"run", table.Text, func(r *row) table.Cell { return table.OfText(r.Run) }}
	seqColumn       = column{"seq", table.Int, func(r *row) table.Cell { return table.OfInt(r.event.Seq) }}
	timeColumn      = column{"logged_at", table.Time, func(r *row) table.Cell { return table.OfInt(r.event.Time) }}
	hostColumn      = column{"host", table.Text, func(r *row) table.Cell { return table.OfText(r.host).OrNull() }}
	warmupColumn    = column{"warmup", table.Bool, func(r *row) table.Cell { return table.OfBool(r.sample.Warmup) }}
	buildTimeColumn = measured("build_s", func(r *row) float64 { return r.trial.BuildSeconds() })
	objectiveColumn = column{"objective", table.Text, func(r *row) table.Cell { return table.OfText(r.Experiment.Run.Objective) }}
	unitColumn      = column{"unit", table.Text, func(r *row) table.Cell { return table.OfText(r.Experiment.Run.Objective.Unit()).OrNull() }}
	goalColumn      = column{"goal", table.Text, func(r *row) table.Cell {
		return table.OfText(direction(events.Goal{Maximize: r.Experiment.Run.Maximize}))
	}}
)

// measured returns a column in which zero stands for "not measured".
func measured(name string, amount func(*row) float64) column {
	return column{name, table.Amount, func(r *row) table.Cell { return table.OfReal(amount(r)).OrNull() }}
}

// ifRan returns a column of whole numbers that failed builds lack.
func ifRan(name string, number func(*row) int) column {
	return column{name, table.Int, func(r *row) table.Cell {
		if !r.ran() {
			return table.Cell{}
		}
		return table.OfInt(number(r))
	}}
}

func sampleRows(r *row, emit func() error) error {
	if r.sample == nil {
		return nil
	}
	return emit()
}

// sampleColumns keeps the order up to detail, which readers of the CSV rely on.
func sampleColumns(experiments []*events.Experiment) []column {
	variables := variablesOf(experiments)
	return trialColumns(variables, append([]column{
		inputColumn(),
		{"status", table.Text, func(r *row) table.Cell { return table.OfText(r.sample.Status) }},
		measured("value", func(r *row) float64 { return r.sample.Value }),
		unitColumn,
		warmupColumn,
		{"outlier", table.Bool, func(r *row) table.Cell {
			return table.OfBool(r.ran() && r.outliers[[2]int{r.sample.Round, r.pass()}])
		}},
		goalColumn,
		measured("wall_s", func(r *row) float64 { return r.sample.Wall }),
		measured("cpu_s", func(r *row) float64 { return r.sample.CPU }),
		{"peak_bytes", table.Int, func(r *row) table.Cell { return table.OfInt(r.sample.PeakBytes).OrNull() }},
		buildTimeColumn,
		hostColumn,
		{"detail", table.Text, func(r *row) table.Cell { return table.OfText(r.sample.Detail).OrNull() }},
		objectiveColumn,
		timeColumn,
		ifRan("round_id", func(r *row) int { return r.sample.Round }),
		ifRan("pass_id", (*row).pass),
		{"trial_status", table.Text, func(r *row) table.Cell { return table.OfText(r.trial.Status).OrNull() }},
		{"twin_trials", table.Text, func(r *row) table.Cell { return twinsCell(variables, r) }},
	}, otherValueColumns(experiments)...))
}

// inputColumn spells all of a sample's inputs in one cell.
func inputColumn() column {
	var of *run
	var spelled []string
	return column{"input", table.Text, func(r *row) table.Cell {
		if of != r.run {
			of, spelled = r.run, nil
			for _, input := range r.Inputs {
				spelled = append(spelled, strings.Join(events.Assignments(space.Variables(r.Experiment.Space.Inputs, input)), " "))
			}
		}
		return table.OfText(spelled[r.sample.Input]).OrNull()
	}}
}

// otherValueColumns has one for each objective that some run has after its first.
func otherValueColumns(experiments []*events.Experiment) (columns []column) {
	for _, experiment := range experiments {
		for _, other := range experiment.Run.Others {
			name := "value_" + string(other.Objective)
			if slices.ContainsFunc(columns, func(c column) bool { return c.name == name }) {
				continue
			}
			columns = append(columns, measured(name, func(r *row) float64 {
				if k := slices.IndexFunc(r.Experiment.Run.Goals(), func(g events.Goal) bool { return g.Objective == other.Objective }); k >= 0 {
					return r.sample.ValueOf(k)
				}
				return 0
			}))
		}
	}
	return columns
}

func readingRows(r *row, emit func() error) error {
	if r.sample == nil || r.sample.Reading == nil {
		return nil
	}
	for _, r.count = range r.sample.Reading.Counts {
		if err := emit(); err != nil {
			return err
		}
	}
	return nil
}

func readingColumns(experiments []*events.Experiment) []column {
	return trialColumns(variablesOf(experiments), []column{
		warmupColumn,
		{"source", table.Text, func(r *row) table.Cell { return table.OfText(r.sample.Reading.Source) }},
		{"name", table.Text, func(r *row) table.Cell { return table.OfText(r.count.Name) }},
		{"value", table.Real, func(r *row) table.Cell { return countCell(r.count) }},
		{"divisor_name", table.Text, func(r *row) table.Cell { return table.OfText(r.sample.Reading.Divisor.Name).OrNull() }},
		{"divisor", table.Real, func(r *row) table.Cell { return countCell(r.sample.Reading.Divisor) }},
	})
}

func countCell(count events.Count) table.Cell {
	if count.Missing || count.Name == "" {
		return table.Cell{}
	}
	return table.OfReal(count.Value)
}

func buildRows(r *row, emit func() error) error {
	if _, isBuilt := r.event.Body.(*events.Built); !isBuilt {
		return nil
	}
	return emit()
}

func buildColumns(experiments []*events.Experiment) []column {
	params := slices.DeleteFunc(variablesOf(experiments), func(v *variable) bool { return !v.isParam })
	return trialColumns(params, []column{
		{"status", table.Text, func(r *row) table.Cell { return table.OfText(r.trial.Built.Status) }},
		buildTimeColumn,
		{"cached", table.Bool, func(r *row) table.Cell { return table.OfBool(r.trial.Built.Cached) }},
		{"identity", table.Text, func(r *row) table.Cell { return table.OfText(r.trial.Built.Identity).OrNull() }},
		{"measured_as", table.Int, func(r *row) table.Cell { return table.OfInt(r.trial.Subject.ID) }},
		hostColumn,
		{"detail", table.Text, func(r *row) table.Cell { return table.OfText(r.trial.Built.Detail).OrNull() }},
		timeColumn,
	})
}
