// Package surrogate proposes which configurations to measure next.
//
// It fits a Gaussian process to the losses seen so far, learning how much
// each input matters and in what way. From a pool of random points and
// mutants of the best ones it picks those with the highest expected
// improvement (Jones, Schonlau and Welch, 1998), discounted for being costly,
// for not being powers of two, and for having done badly in an earlier run.
// There is no separate initial design: with no data the same rule picks
// cheap, round points that lie far apart.
//
// A proposal depends only on the arguments of [Model.Propose], so replaying
// a log repeats it bit for bit.
package surrogate

import (
	"math/rand/v2"
	"slices"

	"hone/modeler/domain"
)

// Input describes one parameter.
type Input = domain.Input

// A Space says which points exist.
type Space interface {
	Inputs() []Input

	// Listed returns every valid point, or nil when there are too many.
	Listed() [][]float64

	// Draw returns a random valid point, or nil if it finds none.
	Draw(rng *rand.Rand) []float64

	// Admit resets the inactive inputs of x to their defaults, in place,
	// and reports whether x is valid.
	Admit(x []float64) bool

	// Baseline returns the user's current setting, or nil.
	Baseline() []float64
}

// An Observation is what is known about one measured point.
type Observation struct {
	X      []float64
	Loss   float64 // natural log of the objective; lower is better
	Failed bool
	Cost   float64 // seconds to build and first measure such a point
}

// History is everything a proposal may depend on.
type History struct {
	Observed []Observation // in order; repeats may revise a Loss
	Pending  [][]float64   // chosen, but the result is not in yet
	Hints    []Observation // from another run: on another scale, maybe misleading
}

// Fit is what one proposal hands to the next.
type Fit struct {
	// State holds hyperparameters to start from: up to three for each input,
	// and as many again with hints. One of the wrong length is ignored.
	State []float64

	// Quality is the rank correlation between the losses and their
	// leave-one-out predictions, or 0 when unknown.
	Quality float64
}

// A Model proposes points of one space. It is never modified after New.
type Model struct {
	space    Space
	listed   [][]float64
	axes     []axis
	features []feature
}

// New returns a model of space.
func New(space Space) *Model {
	axes := newAxes(space.Inputs())
	return &Model{space: space, listed: space.Listed(), axes: axes, features: newFeatures(axes)}
}

// Propose returns up to n distinct valid points, best first, that are neither
// observed nor pending. It returns none only when it can find no such point.
func (m *Model) Propose(h History, pool Recipe, previous Fit, n int, rng *rand.Rand) ([][]float64, Fit) {
	if n <= 0 {
		return nil, previous
	}
	size := len(m.features) + 1
	var lossState, hintState []float64
	switch len(previous.State) {
	case size:
		lossState = previous.State
	case 2 * size:
		lossState, hintState = previous.State[:size], previous.State[size:]
	}

	data := newTrainingSet(h.Observed, m.capacity())
	losses := newProcess(m.features, data, lossState)
	quality := losses.learn()
	hints := m.newAdviser(h.Hints, hintState, data)

	s := m.newSearch(losses, hints, m.fitCost(data), h)
	var points [][]float64
	if c := s.takeBestHint(); c != nil {
		s.believe(c)
		points = append(points, c.x)
	}
	s.fill(h.Observed, pool, n, rng)
	for len(points) < n {
		c := s.popBest()
		if c == nil {
			break
		}
		s.believe(c)
		points = append(points, slices.Clone(c.x))
	}
	return points, Fit{State: append(losses.state(), hints.state()...), Quality: quality}
}
