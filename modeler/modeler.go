// Package modeler turns samples into a model, and ranks candidates by it.
//
// The stage only translates between events and the learners in its
// subpackages, which take plain numbers.
package modeler

import (
	"math/rand/v2"

	"hone/events"
	"hone/events/space"
	"hone/modeler/surrogate"
)

// Limits on listing a space's points, for the model and for exhaustive search.
const (
	listLimit       = 20_000
	ExhaustiveLimit = 250_000
)

// A Modeler answers each pool with a shortlist.
type Modeler struct {
	ledger events.Ledger
	space  *space.Space
	pool   *events.Pool
	steps  int
	fit    surrogate.Fit
	// taken holds the keys of all requested configurations.
	taken map[string]bool
	// These follow from the space alone, and are made on first use.
	view  *spaceView
	model *surrogate.Model
	flags *flagSearch
	// scanned is a number of listed points that are known to be taken.
	scanned int
}

// New returns a modeler that has folded nothing.
func New() *Modeler { return &Modeler{taken: map[string]bool{}} }

// Fold implements events.Decider.
func (m *Modeler) Fold(e events.Event) (err error) {
	if err := m.ledger.Fold(e); err != nil {
		return err
	}
	switch body := e.Body.(type) {
	case *events.Started:
		m.space, err = space.New(body.Experiment.Space)
	case *events.Request:
		m.taken[body.Config.Key()] = true
	case *events.Pool:
		m.pool = body
	case *events.Shortlist:
		m.pool, m.fit = nil, surrogate.Fit{State: body.State, Quality: body.Quality}
		m.steps++
	}
	return err
}

// Costly reports whether the next decision is work that could disturb a timed run.
func (m *Modeler) Costly() bool { return m.pool != nil }

// Decide implements events.Decider.
func (m *Modeler) Decide() events.Body {
	if m.pool == nil {
		return nil
	}
	if m.view == nil {
		m.view = newSpaceView(m.space, &m.ledger)
	}
	rng := events.Random(m.ledger.Settings.Seed, events.Modeler, m.steps)
	switch {
	case m.pool.InOrder:
		return &events.Shortlist{Configs: m.inOrder(m.pool.Count)}
	case m.ledger.Settings.Strategy == events.StrategyRandom:
		return &events.Shortlist{Configs: m.atRandom(m.pool.Count, rng)}
	}
	var suggested []space.Config
	for _, hint := range m.ledger.Hints {
		if hint.First && !m.taken[hint.Config.Key()] && len(suggested) < m.pool.Count {
			suggested = append(suggested, hint.Config)
		}
	}
	if len(suggested) > 0 {
		return &events.Shortlist{Configs: suggested}
	}
	return m.rank(rng)
}

func (m *Modeler) rank(rng *rand.Rand) *events.Shortlist {
	history, trials := Blend(&m.ledger, m.pool.Weights)
	if m.ledger.ManyFlags {
		if m.flags == nil {
			m.flags = newFlagSearch(m.space, m.ledger.Hints)
		}
		if shortlist := m.screen(history, trials, rng); len(shortlist.Configs) > 0 {
			return shortlist
		}
	}
	if m.model == nil {
		m.model = surrogate.New(m.view)
	}
	recipe := surrogate.Recipe{Random: m.pool.Random, Mutants: m.pool.Mutants}
	for _, centre := range m.pool.Around {
		for index, trial := range trials {
			if trial == centre {
				recipe.Around = append(recipe.Around, index)
			}
		}
	}
	points, fit := m.model.Propose(history, recipe, m.fit, m.pool.Count, rng)
	shortlist := &events.Shortlist{Absorbed: len(trials), Quality: fit.Quality, State: fit.State}
	for _, point := range points {
		shortlist.Configs = append(shortlist.Configs, point)
	}
	return shortlist
}

func (m *Modeler) inOrder(count int) []space.Config {
	var configs []space.Config
	for row := m.scanned; row < len(m.view.listed) && len(configs) < count; row++ {
		if config := space.Config(m.view.listed[row]); !m.taken[config.Key()] {
			configs = append(configs, config)
		} else if len(configs) == 0 {
			m.scanned = row + 1
		}
	}
	return configs
}

// atRandom draws without replacement.
func (m *Modeler) atRandom(count int, rng *rand.Rand) []space.Config {
	var configs []space.Config
	drawn := map[string]bool{}
	for misses := 0; len(configs) < count && misses < 1000; misses++ {
		config := space.Config(m.view.Draw(rng))
		if key := config.Key(); config != nil && !m.taken[key] && !drawn[key] {
			configs, drawn[key], misses = append(configs, config), true, 0
		}
	}
	if len(configs) == 0 {
		return m.inOrder(count) // too few are left to hit by chance
	}
	return configs
}

// History returns a run's results as a learner takes them, and the trial of
// each observation.
func History(ledger *events.Ledger) (surrogate.History, []int) {
	history := surrogate.History{Observed: make([]surrogate.Observation, 0, len(ledger.Trials))}
	trials := make([]int, 0, len(ledger.Trials))
	for _, trial := range ledger.Trials {
		if !trial.Resolved() {
			history.Pending = append(history.Pending, trial.Config)
			continue
		}
		history.Observed = append(history.Observed, surrogate.Observation{
			X: trial.Config, Loss: trial.Subject.Loss, Failed: trial.Subject.Status.Failed(),
			Cost: max(trial.BuildSeconds()+ledger.PassSeconds(trial), events.CostFloor),
		})
		trials = append(trials, trial.ID)
	}
	for _, hint := range ledger.Hints {
		history.Hints = append(history.Hints, surrogate.Observation{X: hint.Config, Loss: hint.Loss, Failed: hint.Failed, Cost: events.CostFloor})
	}
	return history, trials
}
