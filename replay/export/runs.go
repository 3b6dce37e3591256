package export

import (
	"strconv"

	"hone/events"
	"hone/replay/table"
)

// runRows waits for the last event, when the totals are known.
func runRows(r *row, emit func() error) error {
	if r.event.Seq != r.last {
		return nil
	}
	return emit()
}

func runColumns([]*events.Experiment) []column {
	return []column{
		runColumn,
		{"job", table.Text, func(r *row) table.Cell { return table.OfText(r.Settings.Job) }},
		{"strategy", table.Text, func(r *row) table.Cell { return table.OfText(r.Settings.Strategy).OrNull() }},
		// Few readers have integers that are wide enough.
		{"seed", table.Text, func(r *row) table.Cell { return table.OfText(strconv.FormatUint(r.Settings.Seed, 10)) }},
		objectiveColumn, unitColumn, goalColumn,
		{"host_kind", table.Text, func(r *row) table.Cell { return table.OfText(r.HostKind).OrNull() }},
		{"sources", table.Text, func(r *row) table.Cell { return table.OfText(r.Sources).OrNull() }},
		{"trials", table.Int, func(r *row) table.Cell { return table.OfInt(len(r.Trials)) }},
		{"samples", table.Int, func(r *row) table.Cell { return table.OfInt(r.taken) }},
		{"spent_s", table.Amount, func(r *row) table.Cell { return table.OfReal(r.spent) }},
		ifFinished("outcome", table.Text, func(f *events.Finished) table.Cell { return table.OfText(f.Outcome) }),
		ifFinished("best_trial", table.Int, func(f *events.Finished) table.Cell {
			if f.Outcome != events.Better && f.Outcome != events.Tie {
				return table.Cell{}
			}
			return table.OfInt(f.Best)
		}),
		ifBetter("speedup", func(i events.Interval) float64 { return i.Estimate }),
		ifBetter("speedup_low", func(i events.Interval) float64 { return i.Low }),
		ifBetter("speedup_high", func(i events.Interval) float64 { return i.High }),
		{"started_at", table.Time, func(r *row) table.Cell { return table.OfInt(r.began) }},
	}
}

func ifFinished(name string, kind table.Type, cell func(*events.Finished) table.Cell) column {
	return column{name, kind, func(r *row) table.Cell {
		if r.Finished == nil {
			return table.Cell{}
		}
		return cell(r.Finished)
	}}
}

// ifBetter leaves out a tie's verdict, which is about a trial that lost.
func ifBetter(name string, part func(events.Interval) float64) column {
	return ifFinished(name, table.Real, func(f *events.Finished) table.Cell {
		if f.Outcome != events.Better || f.Verdict == nil {
			return table.Cell{}
		}
		return table.OfReal(part(f.Verdict.Speedup)).OrNull()
	})
}
