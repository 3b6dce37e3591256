package stages

import "hone/events"

// A studyGenerator answers each demand of a study with a pool of random cases.
type studyGenerator struct {
	started *events.Started
	demand  *events.Demand
}

func (g *studyGenerator) Fold(e events.Event) error {
	switch body := e.Body.(type) {
	case *events.Started:
		g.started = body
	case *events.Demand:
		g.demand = body
	case *events.Pool:
		g.demand = nil
	}
	return nil
}

func (g *studyGenerator) Decide() events.Body {
	if g.demand == nil {
		return nil
	}
	pool := &events.Pool{Count: g.demand.Count, Random: g.demand.Count, Test: g.demand.Test}
	if strategy := g.started.Settings.Strategy; !pool.Test && strategy != events.StrategyRandom {
		pool.Random = max(candidates(g.started.Experiment.Study.Subject(), strategy), 4*pool.Count)
	}
	return pool
}

// candidates returns how many cases a learner picks among. Those of the
// published strategies are as published.
func candidates(subject events.Subject, strategy string) int {
	switch {
	case subject == events.RunTime:
		return 500
	case subject == events.Speedups:
		return 1000
	case strategy == events.StrategyModel:
		return 2000
	}
	return 10_000
}
