// Package timing learns a formula for a program's run time from few and cheap
// measurements.
//
// It works on the log of the time, so the unit does not matter. Gaussian
// processes model that log, the cost of measuring and the chance of failure,
// and [Learner.Choose] buys the most certainty for each second. [Learner.Fit]
// first looks for a sum of power laws in the sizes, lets a process learn what
// that leaves, and condenses the process into a short sum of products.
//
// Results depend only on the arguments, so replaying a log repeats them bit for bit.
package timing

import (
	"math"
	"math/rand/v2"
	"slices"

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
type Learner struct{ axes []axis }

// New returns a learner for points with these inputs.
func New(inputs []domain.Input) *Learner { return &Learner{newAxes(inputs)} }

// These bound the time that a fit takes.
var (
	fitLearns = 400  // examples that choose a kernel
	fitKnows  = 1200 // examples that a process holds
	fitGrows  = 6000 // examples that choose terms
)

// Fit returns a formula for the observations, which is empty if none succeeded.
// The unlabelled points are a random sample of the space, and tell it where the
// formula has to be right.
func (l *Learner) Fit(observed []Observation, unlabelled [][]float64, rng *rand.Rand) heuristic.Formula {
	examples := shuffled(successes(observed), rng)
	if len(examples) == 0 {
		return heuristic.Formula{}
	}
	formula := heuristic.Formula{Parts: l.worthwhileTrend(examples, rng)}
	examples = less(examples, formula.Log)
	if len(examples) > fitGrows {
		formula.Terms = grow(l.axes, examples, fitGrows, significant(fitGrows))
		return formula
	}

	teacher := fitProcess(l.axes, head(examples, fitKnows), fitLearns, 10)
	points := head(shuffled(unlabelled, rng), 3000)
	if len(examples) > fitKnows {
		// The teacher has not seen everything, so it only fills the gaps.
		points = head(points, min(fitGrows-len(examples), len(points)*fitKnows/len(examples)))
		examples = append(examples, label(points, teacher.predict(points))...)
		formula.Terms = grow(l.axes, examples, fitGrows, significant(len(examples)))
		return formula
	}
	points = slices.Concat(points, teacher.points)
	const probes = 64
	doubt := teacher.doubt(head(points, probes))
	formula.Terms = grow(l.axes, label(points, teacher.predict(points)), fitGrows, faithful(len(points), doubt))
	return formula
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
	axes, examples := newAxes(inputs), shuffled(label(points, logs), rng)
	if len(examples) == 0 {
		return heuristic.Formula{}
	}
	var formula heuristic.Formula
	formula.Parts, _ = fitTrend(axes, examples, rng)
	examples = less(examples, formula.Log)
	// The model's own error is unknown, and taken to be a tenth of the variance.
	_, variance := moments(examples)
	formula.Terms = grow(axes, examples, fitGrows, faithful(min(len(examples), fitGrows), variance/10))
	return formula
}

// label pairs points with values, and leaves out those that are not finite.
func label(points [][]float64, values []float64) []example {
	var examples []example
	for i, v := range values {
		if !math.IsNaN(v) && !math.IsInf(v, 0) {
			examples = append(examples, example{x: points[i], y: v})
		}
	}
	return examples
}

// faithful is the bar for n predictions of a model whose own error has the given
// variance. Detail that is small beside that error is not worth a line of code.
func faithful(n int, doubt float64) bar {
	return func(float64) float64 { return float64(n) * max(1e-3*doubt, resolution*resolution) }
}

// significant is the bar for n measurements, which noise seldom clears.
func significant(n int) bar {
	return func(meanSquare float64) float64 { return max(14*meanSquare, float64(n)*resolution*resolution) }
}
