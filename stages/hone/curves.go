package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"hone/events"
	"hone/modeler/quality"
	"hone/replay"
)

// learningSeeds is the number of repeats in the thesis.
const learningSeeds = 10

var axisNames = map[replay.Axis]string{replay.Cases: "cases", replay.Cost: "seconds", replay.ThesisCost: "seconds, as the thesis counts them"}

func (a *app) compareLearners(command *cobra.Command, f *compareFlags, recordings []*replay.Recording) error {
	if !command.Flags().Changed("seeds") {
		f.Seeds = learningSeeds
	}
	var scores []replay.LearningScore
	var strangers []replay.StrangerScore
	for _, recording := range recordings {
		comparison := replay.StudyComparison{FirstSeed: f.FirstSeed, Seeds: f.Seeds}
		for _, strategy := range f.Strategies {
			learning, err := f.study.learning(recording.Subject(), strategy, true)
			if err != nil {
				return err
			}
			comparison.Courses = append(comparison.Courses, replay.Course{
				Settings: events.Settings{Strategy: strategy, Learning: learning},
				Limits:   events.Limits{Seconds: f.budget.Seconds(), Evaluations: f.Evaluations}, Workers: f.Workers,
			})
		}
		a.sayf("%s: %s, %s", recording.Name, counted(len(recording.Points), "point"), counted(len(recording.Params), "parameter"))
		some, err := comparison.Run(command.Context(), recording)
		if err != nil {
			return err
		}
		if scores = append(scores, some...); recording.Subject() == events.Speedups && slices.Contains(f.Strategies, events.StrategyModel) {
			score, err := recording.Strangers(events.StrategyModel, f.FirstSeed)
			if err != nil {
				return err
			}
			strangers = append(strangers, score)
		}
	}
	if f.json {
		return printJSON(a.stdout, map[string]any{
			"budget_s": f.budget.Seconds(), "evaluations": f.Evaluations, "workers": f.Workers, "results": scores, "unseen_programs": strangers,
		})
	}
	p := &page{}
	for group := range slices.Chunk(scores, len(f.Strategies)) {
		addLearningScores(p, group)
	}
	for _, s := range strangers {
		p.linef("%s, leaving each program out in turn (geometric-mean speed-ups, from %.1f counters):", s.Oracle, s.Counters)
		p.linef("  first suggestion\t%.3fx\n  best of %d\t%.3fx\n  best fixed setting\t%.3fx\n  each program's best\t%.3fx", s.First, s.Trials, s.Tried, s.Fixed, s.Perfect)
	}
	return p.print(a.stdout)
}

// addLearningScores shows how the strategies did on one oracle.
func addLearningScores(p *page, scores []replay.LearningScore) {
	yardstick := replay.Yardsticks[scores[0].Subject]
	measures := slices.DeleteFunc([]string{quality.Accuracy, quality.Kappa, quality.TimeLost, quality.MAE, quality.RMSE, quality.LogRMSE}, func(name string) bool {
		_, has := scores[0].Final[name]
		return !has
	})
	p.linef("%s, at the end; medians of %s:", scores[0].Oracle, counted(scores[0].Seeds, "seed"))
	p.linef("  STRATEGY\tSECONDS\t%s", strings.ToUpper(strings.Join(measures, "\t")))
	for _, s := range scores {
		row := "  " + s.Strategy + "\t" + figure(float64(s.Spent[replay.Cost].Median))
		for _, name := range measures {
			row += "\t" + describeMeasure(name, float64(s.Final[name].Median), "")
		}
		p.linef("%s", row)
	}
	for _, axis := range yardstick.Axes {
		p.linef("\nMean %s after so many %s:", yardstick.Measure, axisNames[axis])
		addLearningCurves(p, scores, axis, yardstick.Measure)
		for _, s := range scores {
			if speedup, compared := s.Speedups[axis]; compared {
				p.verbatim(fmt.Sprintf("  %s reaches %s, the best that both do, after %s and %s after %s: a speed-up of %.1fx", s.Strategy,
					describeMeasure(speedup.Measure, speedup.Common, ""), figure(speedup.Spent), speedup.Baseline, figure(speedup.BaselineSpent), speedup.Ratio))
			}
		}
	}
	p.linef("")
}

func addLearningCurves(p *page, scores []replay.LearningScore, axis replay.Axis, measure string) {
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
	header := " "
	for _, spent := range columns {
		header += "\t" + figure(spent)
	}
	p.linef("%s", header)
	for _, s := range scores {
		row := "  " + s.Strategy
		for _, spent := range columns {
			cell := ""
			for _, point := range s.Curves[axis] {
				if point.Spent <= spent {
					cell = describeMeasure(measure, float64(point.Quality[measure]), "")
				}
			}
			row += "\t" + cell
		}
		p.linef("%s", row)
	}
}
