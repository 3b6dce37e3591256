package modeler

import (
	"math"
	"math/rand/v2"

	"hone/events"
	"hone/events/space"
	"hone/modeler/sparse"
	"hone/modeler/surrogate"
)

// A flagSearch searches a space of many flags. The sparse model sets the flags,
// and a Gaussian process any quantities beside them, such as tile sizes. They
// take turns, each holding the other's part at its best.
type flagSearch struct {
	flags sparse.Space
	// quantities lists the parameters that are not flags.
	quantities []int
}

func newFlagSearch(s *space.Space, hints []events.Hint) *flagSearch {
	f := &flagSearch{flags: sparse.Space{Baseline: s.Baseline(), Admit: func(x []float64) bool { return s.Admit(x) }}}
	for i := range s.Params {
		p := &s.Params[i]
		if !p.IsFlag() {
			if p.Size() > 1 {
				f.quantities = append(f.quantities, i)
			}
			continue
		}
		for level := range int(p.Size()) {
			// A short list was picked with more care than a long one.
			change := sparse.Change{Input: i, Value: p.At(level), Promise: min(0.2, 4/float64(len(s.Params)))}
			if level < len(p.Promise) {
				change.Promise = max(0.001, min(p.Promise[level], 0.8))
			}
			if change.Value != p.Default {
				f.flags.Changes = append(f.flags.Changes, change)
			}
		}
	}
	f.heed(hints)
	return f
}

// heed raises the promise of the changes that the best few hints make.
func (f *flagSearch) heed(hints []events.Hint) {
	const heeded, most = 5, 0.5
	hints = hints[:min(len(hints), heeded)]
	for j := range f.flags.Changes {
		c, share := &f.flags.Changes[j], 0.0
		for _, hint := range hints {
			if !hint.Failed && hint.Config[c.Input] == c.Value {
				share += 1 / float64(len(hints))
			}
		}
		c.Promise = max(c.Promise, most*share*share)
	}
}

// setting returns the quantities of a point.
func (f *flagSearch) setting(x []float64) space.Config {
	setting := make(space.Config, len(f.quantities))
	for k, i := range f.quantities {
		setting[k] = x[i]
	}
	return setting
}

// observations adds to a history what the sparse model needs to know.
func (f *flagSearch) observations(ledger *events.Ledger, history surrogate.History, trials []int, noise float64) []sparse.Observation {
	observed := make([]sparse.Observation, len(trials))
	settings := map[string]int{}
	for i, o := range history.Observed {
		trial, key := ledger.Trials[trials[i]], f.setting(o.X).Key()
		if _, known := settings[key]; !known {
			settings[key] = len(settings)
		}
		observed[i] = sparse.Observation{X: o.X, Loss: o.Loss, Failed: o.Failed, Error: noise / math.Sqrt(float64(max(trial.Subject.Count, 1))), Setting: settings[key]}
		if trial.Subject != trial {
			observed[i].Twin = trial.Subject.Config
		}
	}
	return observed
}

// screen returns a shortlist for a space of many flags. It is empty if the few
// points that are left have to be found another way.
func (m *Modeler) screen(history surrogate.History, trials []int, rng *rand.Rand) *events.Shortlist {
	f := m.flags
	observed := f.observations(&m.ledger, history, trials, m.ledger.BlendedNoise(m.pool.Weights))
	model := sparse.Fit(f.flags, observed, rng)
	settings, best := f.settings(model, observed, history)
	favourite, backed := model.Favourite(best)
	shortlist := &events.Shortlist{Absorbed: len(trials), State: m.fit.State, Favourite: favourite, Backed: backed}
	listed := map[string]bool{}
	add := func(config space.Config) {
		if key := config.Key(); len(shortlist.Configs) < m.pool.Count && !m.taken[key] && !listed[key] {
			shortlist.Configs, listed[key] = append(shortlist.Configs, config), true
		}
	}
	if hints := m.ledger.Hints; len(hints) > 0 && !hints[0].Failed {
		add(hints[0].Config)
	}
	// The favourite is tried alone now and then, so that a short point can lead.
	if m.steps%2 == 0 || len(m.pool.Weights) > 0 {
		add(favourite)
	}
	if turns := f.turns(len(m.ledger.Trials), m.pool.Count, len(settings.Observed), rng); turns > 0 {
		view := &quantityView{f, m.view, favourite}
		points, fit := surrogate.New(view).Propose(settings, surrogate.Plan(settings), m.fit, turns, rng)
		shortlist.State, shortlist.Quality = fit.State, fit.Quality
		for _, point := range points {
			add(view.whole(point))
		}
	}
	design := model.Design(best)
	for tries := 0; tries < 20*m.pool.Count && len(shortlist.Configs) < m.pool.Count; tries++ {
		add(design.Draw(rng))
	}
	return shortlist
}
