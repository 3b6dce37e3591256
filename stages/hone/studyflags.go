package main

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"hone/events"
	"hone/modeler"
	"hone/modeler/quality"
	"hone/replay"
)

// The published settings of Dynamic Trees, and the samples of a suite's instance.
const (
	publishedParticles    = 5000
	publishedObservations = 35
	publishedSuiteSamples = 5
	suiteSamples          = 3
	mostParticles         = 100_000
	mostObservations      = 1000
)

// studyFlags are the flags of the commands that learn.
type studyFlags struct {
	choose, prefer          string
	particles, observations int
	leaves, score           string
}

func (f *studyFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.choose, "choose", "", "learn which value of an oracle's `COLUMN` is best, with the other columns as inputs")
	flags.StringVar(&f.prefer, "prefer", "", "the `VALUE` of that column that wins ties (default: its first)")
	flags.IntVar(&f.particles, "particles", publishedParticles, "particles of Dynamic Trees")
	flags.StringVar(&f.leaves, "leaves", "constant", "leaves of Dynamic Trees: constant or linear")
	flags.StringVar(&f.score, "score", events.ScoreALC, "how Dynamic Trees score a candidate: alc, alc-points or alm")
	flags.IntVar(&f.observations, "observations", 0, "the most samples of a configuration (default: 35 for Dynamic Trees, 3 or 5 in a suite)")
}

// open reads an oracle, arranged for what is to be learned.
func (f *studyFlags) open(columns *columnFlags, name string) (*replay.Recording, error) {
	recording, err := columns.open(name)
	if err != nil || f.choose == "" && f.prefer == "" {
		return recording, err
	}
	choose, prefer := f.choose, f.prefer
	if recording.Subject() == events.Choice && cmp.Or(choose, recording.Study.Choose) == recording.Study.Choose {
		choose, prefer = recording.Study.Choose, cmp.Or(prefer, recording.Params[0].Format(recording.Params[0].Default))
	} else if choose == "" {
		return nil, badUsage("--prefer names a value of the column that --choose names; add that")
	}
	if recording, err = recording.ForChoice(choose, prefer); err != nil {
		return nil, badInput{err}
	}
	return recording, nil
}

// learning returns the settings that a strategy has for a subject.
func (f *studyFlags) learning(subject events.Subject, strategy string, recorded bool) (*events.Learning, error) {
	for _, err := range []error{
		checkChoice("strategy", strategy, modeler.Strategies(subject)),
		checkChoice("kind of leaf", f.leaves, []string{"constant", "linear"}),
		checkChoice("score", f.score, []string{events.ScoreALC, events.ScoreALCPoints, events.ScoreALM}),
	} {
		if err != nil {
			return nil, err
		}
	}
	switch {
	case f.particles < 1 || f.particles > mostParticles:
		return nil, badUsage("--particles takes 1 to %d, not %d", mostParticles, f.particles)
	case f.observations < 0 || f.observations > mostObservations:
		return nil, badUsage("--observations takes 1 to %d, not %d", mostObservations, f.observations)
	case subject == events.Speedups && recorded:
		return &events.Learning{Samples: cmp.Or(f.observations, 1)}, nil
	case subject == events.Speedups && strategy == events.StrategyModel:
		return &events.Learning{Samples: cmp.Or(f.observations, suiteSamples)}, nil
	case subject == events.Speedups:
		return &events.Learning{Samples: cmp.Or(f.observations, publishedSuiteSamples)}, nil
	case subject == events.Choice || strategy == events.StrategyModel || strategy == events.StrategyRandom:
		return &events.Learning{}, nil
	}
	return &events.Learning{Samples: cmp.Or(f.observations, publishedObservations), Particles: f.particles, Linear: f.leaves == "linear", Score: f.score}, nil
}

var targetMeasures = map[events.Subject][]string{
	events.Choice:   {quality.Accuracy, quality.Kappa, quality.TimeLost},
	events.RunTime:  {quality.LogRMSE, quality.RMSE, quality.MAE},
	events.Speedups: {quality.Accuracy, quality.Kappa, quality.UnseenAccuracy},
}

// parseTarget reads text such as accuracy=95%.
func parseTarget(text string, subject events.Subject) (*quality.Target, error) {
	name, bound, _ := strings.Cut(text, "=")
	digits, percent := strings.CutSuffix(strings.TrimSpace(bound), "%")
	target := &quality.Target{Name: strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "-", "_")}
	if err := checkChoice("measure of a "+string(subject)+" in --until:", target.Name, targetMeasures[subject]); err != nil {
		return nil, err
	}
	var err error
	if target.Value, err = strconv.ParseFloat(digits, 64); percent {
		target.Value /= 100
	}
	switch {
	case err != nil || !(target.Value > 0) || math.IsInf(target.Value, 1) || percent && (target.Name == quality.RMSE || target.Name == quality.MAE):
		return nil, badUsage("--until takes a measure and a number above 0, such as accuracy=95%%, log_rmse=10%% or rmse=0.05, not %q", text)
	case quality.HigherIsBetter(target.Name) && target.Value >= 1:
		return nil, badUsage("no number of cases can show that %s reaches %s; give a fraction below 1, such as 0.95 or 95%%", target.Name, bound)
	}
	return target, nil
}
