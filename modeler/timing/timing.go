// Package timing learns a formula for a program's run time from few and cheap
// measurements.
package timing

import (
	"math/rand/v2"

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
type Learner struct{ inputs []domain.Input }

// New returns a learner for points with these inputs.
func New(inputs []domain.Input) *Learner { return &Learner{inputs} }

// Choose returns the positions of up to n candidates to measure next, and the
// state to pass to the next call.
func (l *Learner) Choose(_ []Observation, _, candidates [][]float64, state []float64, n int, rng *rand.Rand) (picks []int, next []float64) {
	return rng.Perm(len(candidates))[:min(n, len(candidates))], state
}

// Fit returns a formula for the observations, of which one must be a success.
func (l *Learner) Fit(observed []Observation, _ [][]float64, rng *rand.Rand) heuristic.Formula {
	var points [][]float64
	var logs []float64
	for _, o := range observed {
		if !o.Failed {
			points, logs = append(points, o.X), append(logs, o.Loss)
		}
	}
	return Distil(l.inputs, points, logs, rng)
}

// Distil returns a compact formula for another model's predicted logs.
func Distil(inputs []domain.Input, points [][]float64, logs []float64, _ *rand.Rand) heuristic.Formula {
	f := heuristic.Formula{Terms: heuristic.Sum{{}}}
	for i, in := range inputs {
		f.Terms = append(f.Terms, heuristic.Term{Factors: []heuristic.Factor{{Input: i, Shape: heuristic.Line, Log: true, Shift: 1 - in.Min}}})
	}
	for range 50 {
		for t := range f.Terms {
			unit := heuristic.Sum{{Weight: 1, Factors: f.Terms[t].Factors}}
			slope, norm := 0.0, 1e-9
			for i, x := range points {
				v := unit.At(x)
				slope, norm = slope+v*(logs[i]-f.Log(x)), norm+v*v
			}
			f.Terms[t].Weight += slope / norm
		}
	}
	return f
}
