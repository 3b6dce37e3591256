package timing

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hone/modeler/linear"
)

// A design tracks how much measuring each candidate would lower the variance
// at a sample of reference points: the criterion of Cohn (1996), known as ALC.
// Variances do not depend on the values measured, so points that are only
// planned count in full.
type design struct {
	candidates *panel
	noise      float64
	taken      []bool
	whitened   [][]float64 // by candidate: L⁻¹ times its covariances with the points taken
	variances  []float64   // by candidate
	shared     [][]float64 // by candidate: its covariances with the references, weighted
}

// newDesign returns the design after the points taken. The first candidates are
// the references, each of some importance.
func newDesign(k kernel, noise float64, taken, candidates [][]float64, importance []float64) *design {
	const mostReferences = 150
	references := min(len(candidates), mostReferences)
	known := newPanel(k, taken)
	factor := linear.Cholesky(len(taken), func(i int, row []float64) {
		known.covariances(row, taken[i])
		row[i] += noise
	})
	d := &design{
		candidates: newPanel(k, candidates), noise: noise, taken: make([]bool, len(candidates)),
		whitened: matrix(len(candidates), len(taken)), shared: matrix(len(candidates), references),
	}
	for i, row := range d.whitened {
		known.covariances(row, candidates[i])
		factor.Forward(row, 0)
		d.variances = append(d.variances, meanVariance+1-floats.Dot(row, row))
	}
	for i, row := range d.shared {
		d.candidates.covariances(row, candidates[i])
		for r := range row {
			row[r] = (row[r] - floats.Dot(d.whitened[i], d.whitened[r])) * math.Sqrt(importance[r])
		}
	}
	return d
}

// best returns the free candidate whose fall in variance, times its worth, is greatest.
func (d *design) best(worth []float64) int {
	best, highest := slices.Index(d.taken, false), 0.0
	for i, row := range d.shared {
		fall := floats.Dot(row, row)
		if i < len(row) {
			fall -= row[i] * row[i] // being a reference is no merit
		}
		if score := worth[i] * fall / d.spread(i); !d.taken[i] && score > highest {
			best, highest = i, score
		}
	}
	return best
}

// spread returns the variance of a measurement of a candidate.
func (d *design) spread(i int) float64 { return max(d.variances[i], 0) + d.noise }

// take conditions on a measurement of a candidate.
func (d *design) take(pick int) {
	d.taken[pick] = true
	deviation, whitened, shared := math.Sqrt(d.spread(pick)), d.whitened[pick], slices.Clone(d.shared[pick])
	covariances := make([]float64, len(d.taken))
	d.candidates.covariances(covariances, d.candidates.points[pick])
	for i, c := range covariances {
		if d.taken[i] {
			continue
		}
		c = (c - floats.Dot(d.whitened[i], whitened)) / deviation
		d.whitened[i] = append(d.whitened[i], c)
		d.variances[i] -= c * c
		floats.AddScaled(d.shared[i], -c/deviation, shared)
	}
}
