package stages

import (
	"hone/events"
	"hone/modeler"
	"hone/modeler/surrogate"
)

// A generator answers each demand with the recipe of a pool of candidates.
type generator struct {
	ledger events.Ledger
	demand *events.Demand
}

func (g *generator) Fold(e events.Event) error {
	switch body := e.Body.(type) {
	case *events.Demand:
		g.demand = body
	case *events.Pool:
		g.demand = nil
	}
	return g.ledger.Fold(e)
}

func (g *generator) Decide() events.Body {
	if g.demand == nil {
		return nil
	}
	pool := &events.Pool{Count: g.demand.Count}
	switch g.ledger.Settings.Strategy {
	case events.StrategyExhaustive:
		pool.InOrder = true
	case events.StrategyRandom:
		pool.Random = pool.Count
	default:
		if others := len(g.ledger.Experiment.Run.Others); others > 0 && g.ledger.Settings.Job == events.JobTune {
			pool.Weights = modeler.DrawWeights(1+others, events.Random(g.ledger.Settings.Seed, events.Generator, len(g.ledger.Trials)))
		}
		history, trials := modeler.Blend(&g.ledger, pool.Weights)
		recipe := surrogate.Plan(history)
		pool.Random, pool.Mutants = recipe.Random, recipe.Mutants
		for _, index := range recipe.Around {
			pool.Around = append(pool.Around, trials[index])
		}
	}
	return pool
}
