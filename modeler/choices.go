package modeler

import (
	"math/rand/v2"
	"slices"

	"hone/events"
	"hone/events/space"
	"hone/modeler/choice"
	"hone/modeler/quality"
)

// choices learns which variant is fastest on each workload.
type choices struct {
	book    *events.Notebook
	space   *caseSpace
	learner choice.Learner
}

func newChoices(book *events.Notebook, cases *caseSpace) *choices {
	experiment := &book.Experiment
	problem := choice.Problem{
		Inputs:   cases.inputs[len(cases.inputs)-experiment.Study.Inputs:],
		Variants: int(book.Space.Params[experiment.Chosen()].Size()), Preferred: experiment.Preferred(),
	}
	c := &choices{book: book, space: cases}
	switch strategy := book.Settings.Strategy; strategy {
	case events.StrategyModel:
		c.learner = choice.New(problem)
	case events.StrategyRandom:
		c.learner = choice.NewPassive(problem)
	default:
		c.learner = choice.NewCommittee(problem, strategy == events.StrategyExplorer)
	}
	return c
}

func (c *choices) examples(cases []*events.Case) []choice.Example {
	examples := make([]choice.Example, len(cases))
	for i, known := range cases {
		counts := make([]int, len(known.Variants))
		for variant := range counts {
			if subject := known.Subject(variant); subject != nil {
				counts[variant] = max(len(c.book.Runs[subject.ID].Values), 1)
			}
		}
		examples[i] = choice.Example{
			X: c.book.Experiment.Workload(known.Config), Losses: known.Label.Losses, Counts: counts, Best: known.Label.Best, Cost: c.book.Seconds(known),
		}
	}
	return examples
}

func (c *choices) choose(candidates []space.Config, n int, state []float64, rng *rand.Rand) *events.Shortlist {
	if len(candidates) == 0 {
		return &events.Shortlist{}
	}
	var known []*events.Case
	// A workload on which nothing works counts as pending, or it would draw the learner for ever.
	var pending []space.Config
	for _, each := range slices.Concat(c.book.Cases, c.book.Queue) {
		if !each.Test && each.Succeeded() {
			known = append(known, each)
		} else if !each.Test {
			pending = append(pending, each.Config)
		}
	}
	workload := c.book.Experiment.Workload
	picks, state := c.learner.Choose(c.examples(known), points(pending, workload), points(candidates, workload), state, min(n, len(candidates)), rng)
	return &events.Shortlist{Configs: picked(candidates, picks), Absorbed: len(known), State: state}
}

func (c *choices) fit(model *events.Model, cases []*events.Case, rng *rand.Rand) {
	model.Tree = new(c.learner.Fit(c.examples(cases), points(c.space.unlabelled, c.book.Experiment.Workload), rng))
}

func (c *choices) score(model *events.Model, tests []*events.Case) quality.Report {
	var losses [][]float64
	var best, chosen []int
	for _, test := range tests {
		losses, best = append(losses, test.Label.Losses), append(best, test.Label.Best)
		chosen = append(chosen, model.Tree.Choose(c.book.Experiment.Workload(test.Config)))
	}
	return quality.Choices(losses, best, chosen)
}
