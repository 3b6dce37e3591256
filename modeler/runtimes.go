package modeler

import (
	"math/rand/v2"

	"hone/events"
	"hone/events/space"
	"hone/modeler/quality"
	"hone/modeler/timing"
)

// enoughSamples is how many each configuration gets once none is untried.
const enoughSamples = 5

// runTimes learns the objective of each configuration.
type runTimes struct {
	book    *events.Notebook
	space   *caseSpace
	learner *timing.Learner
}

func newRunTimes(book *events.Notebook, cases *caseSpace) subject {
	r := &runTimes{book: book, space: cases}
	if strategy := book.Settings.Strategy; strategy != events.StrategyModel && strategy != events.StrategyRandom {
		return newDynamicTrees(r)
	}
	r.learner = timing.New(cases.inputs)
	return r
}

// log returns the logarithm of a case's value.
func (r *runTimes) log(c *events.Case) float64 {
	if r.book.Experiment.Run.Maximize {
		return -c.Subject(0).Loss
	}
	return c.Subject(0).Loss
}

func (r *runTimes) observe(c *events.Case) timing.Observation {
	// A twin cost no run, but a configuration like it would.
	subject := c.Subject(0)
	cost := r.book.Seconds(c) - r.book.Runs[c.Trials[0].ID].Seconds + r.book.Runs[subject.ID].MeanSeconds()
	return timing.Observation{X: c.Config, Loss: r.log(c), Count: subject.Count, Failed: !c.Succeeded(), Cost: cost}
}

func (r *runTimes) choose(candidates []space.Config, n int, state []float64, rng *rand.Rand) *events.Shortlist {
	if len(candidates) == 0 {
		revisits := r.revisits(enoughSamples)
		rng.Shuffle(len(revisits), func(i, j int) { revisits[i], revisits[j] = revisits[j], revisits[i] })
		return &events.Shortlist{Configs: revisits[:min(n, len(revisits))]}
	}
	if n = min(n, len(candidates)); r.book.Settings.Strategy == events.StrategyRandom {
		return &events.Shortlist{Configs: candidates[:n]}
	}
	var observed []timing.Observation
	for _, c := range r.book.Cases {
		if c.Settled && !c.Test {
			observed = append(observed, r.observe(c))
		}
	}
	picks, state := r.learner.Choose(observed, points(unseen(r.book), whole), points(candidates, whole), state, n, rng)
	return &events.Shortlist{Configs: picked(candidates, picks), Absorbed: len(observed), State: state}
}

// revisits returns the known configurations that have under so many samples.
func (r *runTimes) revisits(samples int) []space.Config {
	var configs []space.Config
	for _, c := range r.book.Cases {
		if subject := c.Subject(0); c.Settled && !c.Test && r.book.Runnable(subject) && subject.Count < samples {
			configs = append(configs, c.Config)
		}
	}
	return configs
}

func (r *runTimes) fit(model *events.Model, cases []*events.Case, rng *rand.Rand) {
	observed := make([]timing.Observation, len(cases))
	for i, c := range cases {
		observed[i] = r.observe(c)
	}
	model.Formula = new(r.learner.Fit(observed, points(r.space.unlabelled, whole), rng))
}

func (r *runTimes) score(model *events.Model, tests []*events.Case) quality.Report {
	var truth, predicted []float64
	for _, test := range tests {
		truth, predicted = append(truth, r.log(test)), append(predicted, model.Formula.Log(test.Config))
	}
	return quality.Values(truth, predicted)
}
