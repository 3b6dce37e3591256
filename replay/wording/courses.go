package wording

import (
	"fmt"
	"slices"

	"hone/modeler/quality"
	"hone/replay"
)

// Courses gives the account of a comparison of learners. The scores are by
// oracle, and then by strategy.
func Courses(oracles [][]replay.LearningScore, strangers []replay.StrangerScore) Account {
	var a Account
	sayBestLearner(&a.Answer, oracles)
	for _, scores := range oracles {
		sayFinals(&a.Answer, scores)
		yardstick := replay.Yardsticks[scores[0].Subject]
		for _, axis := range yardstick.Axes {
			for _, s := range scores {
				if speedup, compared := s.Speedups[axis]; compared {
					a.Answer.Say("In %s: %s reaches a mean %s of %s, the best that both do, after %s and %s after %s: a speed-up of %.1fx", Axes[axis], s.Strategy, speedup.Measure,
						Measure(speedup.Measure, speedup.Common, ""), Figure(speedup.Spent), speedup.Baseline, Figure(speedup.BaselineSpent), speedup.Ratio)
				}
			}
			a.Digest.Begin("Mean %s after so many %s, on %s:", yardstick.Measure, Axes[axis], scores[0].Oracle)
			a.Digest.Tabulate(nil, curveRows(scores, axis, yardstick.Measure))
		}
	}
	ratio := func(x float64) string { return fmt.Sprintf("%.3fx", x) }
	for _, s := range strangers {
		a.Answer.Begin("%s, leaving each program out in turn (geometric-mean speed-ups, from %.1f counters):", s.Oracle, s.Counters)
		a.Answer.Tabulate(nil, [][]string{
			{"first suggestion", ratio(s.First)}, {fmt.Sprint("best of ", s.Trials), ratio(s.Tried)}, {"best fixed setting", ratio(s.Fixed)}, {"each program's best", ratio(s.Perfect)},
		})
	}
	return a
}

func sayBestLearner(t *Text, oracles [][]replay.LearningScore) {
	race := race{seeds: oracles[0][0].Seeds}
	for _, scores := range oracles {
		var entries []entry
		for _, s := range scores {
			judged := replay.Yardsticks[s.Subject].Measure
			if final := s.Final[judged]; quality.HigherIsBetter(judged) {
				entries = append(entries, entry{s.Strategy, -final.High, -final.Low})
			} else {
				entries = append(entries, entry{s.Strategy, final.Low, final.High})
			}
		}
		race.oracles = append(race.oracles, entries)
	}
	if len(oracles[0]) == 1 {
		t.Say("How well the %s strategy learns within the limits given.", oracles[0][0].Strategy)
	} else {
		race.say(t, "the best learner within the limits given", "learn")
	}
}

// sayFinals gives the interval of the measure by which the subject is judged.
func sayFinals(t *Text, scores []replay.LearningScore) {
	judged := replay.Yardsticks[scores[0].Subject].Measure
	measures := slices.DeleteFunc([]string{quality.Accuracy, quality.Kappa, quality.TimeLost, quality.MAE, quality.RMSE, quality.LogRMSE}, func(name string) bool {
		_, has := scores[0].Final[name]
		return !has
	})
	var rows [][]string
	for _, s := range scores {
		row := []string{s.Strategy, figure(s.Spent[replay.Cost].Median)}
		for _, name := range measures {
			final, spell := s.Final[name], func(f replay.Figure) string { return Measure(name, float64(f), "") }
			row = append(row, spell(final.Median)+only(name == judged, " ("+spell(final.Low)+" to "+spell(final.High)+")"))
		}
		rows = append(rows, row)
	}
	t.Begin("%s, at the end; medians of %s, with the %s of %s:", scores[0].Oracle, Counted(scores[0].Seeds, "seed"), Spread(scores[0].Seeds), judged)
	t.Tabulate(append([]string{"Strategy", "Seconds"}, measures...), rows)
}

func curveRows(scores []replay.LearningScore, axis replay.Axis, measure string) [][]string {
	const shown = 8
	first, last := scores[0].Curves[axis][0].Spent, 0.0
	for _, s := range scores {
		first, last = min(first, s.Curves[axis][0].Spent), max(last, s.Curves[axis][len(s.Curves[axis])-1].Spent)
	}
	// The columns halve from the largest cost, or quarter if that shows too little.
	step := 2.0
	if last > first*(1<<shown) {
		step = 4
	}
	var columns []float64
	for spent := last; spent >= first && len(columns) < shown; spent /= step {
		columns = slices.Insert(columns, 0, spent)
	}
	rows := [][]string{{""}}
	for _, spent := range columns {
		rows[0] = append(rows[0], Figure(spent))
	}
	for _, s := range scores {
		row := []string{s.Strategy}
		for _, spent := range columns {
			cell := ""
			for _, point := range s.Curves[axis] {
				if point.Spent <= spent {
					cell = Measure(measure, float64(point.Quality[measure]), "")
				}
			}
			row = append(row, cell)
		}
		rows = append(rows, row)
	}
	return rows
}
