package unrolling

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"hone/modeler/grouped"
)

// The variants that a model may compare the others with.
const (
	asWritten = 0
	forbidden = 1
)

// A model is the default learner. It predicts what a factor gains over a
// reference from the loop's source, the baseline's profile and counts, and the
// compiler's output. It sees no time of any variant.
type model struct {
	fitted    *grouped.Model
	reference int
}

// A prediction is a gain, and the chance that the gain is above zero.
type prediction struct{ gain, chance float64 }

// fitModel returns nil if there is nothing to learn from.
func fitModel(samples []Sample, reference int, rng *rand.Rand) *model {
	m := &model{reference: reference}
	// A loop's gains by one factor are alike on all workloads, for reasons such as alignment.
	type build struct {
		program, loop string
		factor        int
	}
	var groups [][]grouped.Example
	places := map[build]int{}
	for _, s := range samples {
		for _, g := range s.Gains {
			base := s.Gain(reference)
			if g.Factor <= reference || base == nil || !g.Verdict.Measured() || !base.Verdict.Measured() || min(g.Seconds, base.Seconds) <= 0 || reference == asWritten && !s.changes(g.Factor) {
				continue
			}
			key := build{s.Program, s.Name(), g.Factor}
			if _, known := places[key]; !known {
				places[key], groups = len(groups), append(groups, nil)
			}
			// The first output is the evidence for the sign, which a few huge gains cannot dominate.
			standardError := math.Hypot(g.High-g.Low, base.High-base.Low)/4 + 0.001
			outputs := []float64{math.Tanh((g.Gain - base.Gain) / standardError / 3), math.Log(base.Seconds / g.Seconds)}
			groups[places[key]] = append(groups[places[key]], grouped.Example{X: m.features(s, g.Factor), Y: outputs})
		}
	}
	if len(groups) == 0 {
		return nil
	}
	m.fitted = grouped.Fit(groups, rng)
	return m
}

func (m *model) predict(s Sample, factor int) prediction {
	outputs := m.fitted.Predict(m.features(s, factor))
	// With few examples the fit is closer to them than it will be to others.
	spread := max(m.fitted.Spread(0), 0.3)
	return prediction{-math.Expm1(-outputs[1]), distuv.UnitNormal.CDF(outputs[0] / spread)}
}

func fitDefault(training []Sample, factor int, rng *rand.Rand) func(Sample) guess {
	m := fitModel(training, forbidden, rng)
	return func(s Sample) guess { return guess{helps: m != nil && m.predict(s, factor).chance > 0.5} }
}

func (m *model) features(s Sample, factor int) []float64 {
	rolled, unrolled := s.Code, s.Gain(factor).Code
	if g := s.Gain(forbidden); g != nil {
		rolled = g.Code
	}
	size := func(count int) float64 { return math.Log2(1 + float64(max(count, 0))) }
	copies, operations := max(unrolled.Unrolled, 1), float64(s.FloatOps+s.IntOps+s.Loads+s.Stores+1)
	trips, nanoseconds := max(s.Trips, 0), 1.0
	if s.Iterations > 0 && s.Seconds > 0 {
		nanoseconds = 1e9 * s.Seconds / s.Iterations
	}
	x := []float64{
		// The source.
		float64(s.Depth), size(s.Statements), size(s.FloatOps), size(s.IntOps), math.Log2(1 + operations), float64(s.FloatDivs),
		size(s.Loads), size(s.Stores), float64(s.Unit) / operations, float64(s.Strided) / operations, float64(s.Indirect), size(s.Invariant), size(s.MaxStride),
		bit(s.Reductions > 0), bit(s.Recurrences > 0), float64(min(s.Branches, 2)), bit(s.Calls+s.MathCalls > 0), bit(s.Fixed), bit(s.OpenMP),
		// The baseline's runs.
		float64(s.Workload.Threads), math.Log2(1 + trips), math.Log2(1 + max(s.WorkingSet(), 0)),
		math.Log2(nanoseconds), math.Log2(nanoseconds / operations), math.Log2(nanoseconds * max(trips, 1)),
		// The compiler's output.
		bit(rolled.Vectorised), bit(unrolled.Vectorised) - bit(rolled.Vectorised), bit(unrolled.Complete), size(copies),
		size(rolled.Bytes), size(unrolled.Bytes), size(unrolled.Bytes) - size(rolled.Bytes), size((unrolled.Bytes - rolled.Bytes) / max(copies-1, 1)),
		math.Log2(1 + trips/(1+bit(rolled.Vectorised))/float64(copies)),
	}
	if m.reference == asWritten {
		x = append(x, bit(s.Code.Complete), size(s.Code.Unrolled), bit(s.Code.Vectorised)-bit(unrolled.Vectorised))
	}
	return x
}
