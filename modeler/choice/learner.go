package choice

import (
	"math/rand/v2"
	"slices"

	"hone/modeler/heuristic"
	"hone/modeler/tree/distil"
)

// New returns the default learner. It regresses the log ratio of each two
// variants' values on the inputs, and labels where that most reduces the doubt
// about the winner.
func New(p Problem) Learner { return &regression{p, newAxes(p.Inputs)} }

type regression struct {
	Problem
	axes []axis
}

var (
	choosing = effort{members: 4, budget: 1.5e6, capacity: 200}
	fitting  = effort{members: 8, budget: 12e6, capacity: 400}
)

// Fit distils the model's forecasts, and the examples themselves.
func (r *regression) Fit(examples []Example, unlabelled [][]float64, rng *rand.Rand) heuristic.Tree {
	if covers(examples, unlabelled) {
		lessons := make([]distil.Lesson, len(examples))
		for i := range examples {
			lessons[i] = distil.Lesson{X: examples[i].X, Costs: examples[i].costs()}
		}
		return distil.Tree(r.Inputs, lessons, r.Preferred)
	}
	m := newModel(r.Problem, r.axes, examples, fitting, rng)
	if len(unlabelled) == 0 {
		unlabelled = thin(inputsOf(examples), fitting.capacity)
	}
	forecasts := m.forecast(newPoints(r.axes, unlabelled))
	useful := m.useful(forecasts)

	lessons := make([]distil.Lesson, 0, len(unlabelled)+len(examples))
	for i, x := range unlabelled {
		lessons = append(lessons, distil.Lesson{X: x, Costs: forecasts[i].costs()})
	}
	for i := range examples {
		lessons = append(lessons, distil.Lesson{X: examples[i].X, Costs: examples[i].costs()})
	}
	for _, l := range lessons {
		for v := range l.Costs {
			if !useful[v] {
				l.Costs[v] += distil.Ruinous
			}
		}
	}
	return distil.Tree(r.Inputs, lessons, r.Preferred)
}

// covers reports whether every input is an example. Nothing is then left to
// forecast, and smoothing could only undo what was measured.
func covers(examples []Example, inputs [][]float64) bool {
	return len(inputs) > 0 && len(inputs) <= len(examples) && !slices.ContainsFunc(inputs, func(x []float64) bool {
		return !slices.ContainsFunc(examples, func(e Example) bool { return slices.Equal(e.X, x) })
	})
}

// The cost of choosing a variant is about 1 where it is surely not the best,
// and up to 1 more for the time that it loses.
func (f *forecast) costs() []float64 {
	costs := make([]float64, len(f.behind))
	for v, gap := range f.behind {
		if v != f.winner {
			costs[v] = max(2*gap.positive()-1, 0) + clamp(gap.mean, 0, 1)
		}
		costs[v] += distil.Ruinous * max(f.failing[v].positive()-0.1, 0)
	}
	return costs
}

func (e *Example) costs() []float64 {
	const sure = 0.1 // a gap that noise seldom makes
	costs := make([]float64, len(e.Losses))
	for v, loss := range e.Losses {
		gap := max(loss-e.Losses[e.Best], 0)
		costs[v] = min(gap/sure, 1) + min(gap, 1)
		if e.failed(v) {
			costs[v] = distil.Forbidden
		}
	}
	return costs
}

// useful reports which variants may be chosen: the preferred one, and those
// that somewhere beat it beyond reasonable doubt, or must stand in for it.
func (m *model) useful(forecasts []forecast) []bool {
	const deviations = 3 // many, as every input is a chance to be fooled
	useful := make([]bool, m.Variants)
	beaten := !slices.ContainsFunc(m.examples, func(e Example) bool { return e.Best == m.Preferred })
	for _, v := range m.order {
		useful[v] = v == m.Preferred || m.fails[m.Preferred] || beaten
	}
	const plain = 0.4 // a measured gap that needs no model to be believed
	for _, e := range m.examples {
		useful[e.Best] = useful[e.Best] || e.Losses[m.Preferred]-e.Losses[e.Best] > plain
	}
	for _, f := range forecasts {
		gap := f.behind[m.Preferred]
		useful[f.winner] = useful[f.winner] || gap.mean > indifference/2+deviations*gap.deviation
	}
	return useful
}
