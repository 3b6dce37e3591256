// Package timing learns a formula for a program's run time from few and cheap
// measurements.
//
// It works on the log of the time, so the unit does not matter. Gaussian
// processes model that log, the cost of measuring and the chance of failure,
// and [Learner.Choose] buys the most certainty for each second. [Learner.Fit]
// first looks for a sum of power laws in the sizes, lets processes and a random
// walk among sparse models learn what that leaves, and condenses their mean into
// a short sum of products.
//
// Results depend only on the arguments, so replaying a log repeats them bit for bit.
package timing

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hone/modeler/domain"
	"hone/modeler/heuristic"
)

// An Observation is what is known about one measured point.
type Observation struct {
	X      []float64
	Loss   float64 // mean natural log of the value
	Count  int     // of samples
	Failed bool
	Cost   float64 // seconds to build and run once
}

// A Learner learns about one space. It is never modified after New.
type Learner struct{ axes, products []axis }

// New returns a learner for points with these inputs.
func New(inputs []domain.Input) *Learner {
	axes := newAxes(inputs)
	return &Learner{axes, productsOf(axes)}
}

// Fit returns a formula for the observations, which is empty if none succeeded.
// The unlabelled points are a random sample of the space, and tell it where the
// formula has to be right.
func (l *Learner) Fit(observed []Observation, unlabelled [][]float64, rng *rand.Rand) heuristic.Formula {
	examples := shuffled(successes(observed), rng)
	if len(examples) == 0 {
		return heuristic.Formula{}
	}
	formula := heuristic.Formula{Parts: l.worthwhileTrend(examples, rng)}
	formula.Terms = l.fitTerms(less(examples, formula.Log), shuffled(unlabelled, rng), rng)
	return formula
}

// fitTerms condenses a committee of processes and a walk into terms. With more
// examples than a process can hold, it fits them directly and the committee
// only fills the gaps between them.
func (l *Learner) fitTerms(examples []example, unlabelled [][]float64, rng *rand.Rand) heuristic.Sum {
	const mostKnown, plenty, mostUnlabelled, probes = 1500, 6000, 3000, 64
	if len(examples) >= plenty {
		return grow(l.axes, examples, significant)
	}
	teacher, points := l.newCommittee(head(examples, mostKnown)), head(unlabelled, mostUnlabelled)
	if len(examples) > mostKnown {
		points = head(points, len(points)*(plenty-len(examples))/(plenty-mostKnown))
		return grow(l.axes, append(examples, label(points, teacher.predict(points))...), significant)
	}
	points = slices.Concat(pointsOf(examples), points)
	logs := teacher.predict(points)
	if means, misses := wander(l.axes, examples, points, rng); means != nil {
		share := walkShare(misses, teacher.misses())
		floats.Scale(1-share, logs)
		floats.AddScaled(logs, share, means)
	}
	return grow(l.axes, label(points, logs), faithful(teacher.doubt(points[max(0, len(points)-probes):])))
}

// walkShare returns the weight of a walk beside a committee, given their
// leave-one-out errors. The walk's are flattered, as it chose its terms on the
// same examples: it must seem about three times as good to get half.
func walkShare(walk, committee []float64) float64 {
	const flattery = 0.35
	ratio := floats.Dot(walk, walk) / (flattery * floats.Dot(committee, committee))
	return 1 / (1 + ratio*ratio)
}

// worthwhileTrend returns a trend if a process explains the examples better with it.
func (l *Learner) worthwhileTrend(examples []example, rng *rand.Rand) []heuristic.Sum {
	parts, penalty := fitTrend(l.axes, examples, rng)
	if parts == nil {
		return nil
	}
	trend := heuristic.Formula{Parts: parts}
	if l.glance(less(examples, trend.Log)).evidence()-penalty < l.glance(examples).evidence() {
		return nil
	}
	return parts
}

// Distil returns a compact formula for the logs that another model predicts at
// the points, which should be a random sample of the space.
func Distil(inputs []domain.Input, points [][]float64, logs []float64, rng *rand.Rand) heuristic.Formula {
	l, examples := New(inputs), shuffled(label(points, logs), rng)
	if len(examples) == 0 {
		return heuristic.Formula{}
	}
	formula := heuristic.Formula{Parts: l.worthwhileTrend(examples, rng)}
	examples = less(examples, formula.Log)
	// The model's own error is unknown, and taken to be a tenth of the variance.
	_, variance := moments(examples)
	formula.Terms = grow(l.axes, examples, faithful(variance/10))
	return formula
}
