package main

import (
	"slices"

	"github.com/spf13/cobra"

	"hone/events"
	"hone/replay"
	"hone/replay/report"
)

// learningSeeds is the number of repeats in the thesis.
const learningSeeds = 10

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
	return a.printComparison(f, report.Courses(slices.Collect(slices.Chunk(scores, len(f.Strategies))), strangers), map[string]any{
		"budget_s": f.budget.Seconds(), "evaluations": f.Evaluations, "workers": f.Workers, "results": scores, "unseen_programs": strangers,
	})
}
