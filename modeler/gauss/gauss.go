// Package gauss holds what the learners' Gaussian processes share: the posterior
// that follows from any covariances. Each learner brings its own kernel, and its
// own way to fit that.
//
// The formulas are those of Rasmussen and Williams, Gaussian Processes for
// Machine Learning, 2006.
package gauss

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"hone/modeler/linear"
)

// A Posterior is a process of mean zero, given some targets.
type Posterior struct {
	Targets []float64
	// Factor is L, the Cholesky factor of the covariances K of the targets.
	Factor linear.Triangle
	// Whitened is L⁻¹ Targets, and Alpha is K⁻¹ Targets.
	Whitened, Alpha []float64
}

// NewPosterior returns one that has yet to be conditioned.
func NewPosterior(targets []float64) Posterior {
	return Posterior{Targets: targets, Factor: linear.NewTriangle(len(targets)), Whitened: make([]float64, len(targets))}
}

// Condition works out the posterior afresh. It has covariances fill each row of
// K up to the diagonal, noise included.
func (p *Posterior) Condition(covariances func(i int, row []float64)) {
	for i, row := range p.Factor {
		covariances(i, row)
		p.Absorb(i)
	}
	p.Solve()
}

// Absorb is the step of Condition for one target, whose row of Factor must hold
// its covariances. It lets a caller give up part of the way.
func (p *Posterior) Absorb(i int) {
	p.Factor.FactorRow(i)
	p.Whitened[i] = p.Targets[i]
	p.Factor.Forward(p.Whitened[:i+1], i)
}

// Solve sets Alpha, once all targets are absorbed.
func (p *Posterior) Solve() { p.Alpha = p.Factor.Solve(p.Targets) }

// Surprise returns what an absorbed target takes off the log likelihood, less a constant.
func (p *Posterior) Surprise(i int) float64 {
	return p.Whitened[i]*p.Whitened[i]/2 + math.Log(p.Factor[i][i])
}

// Mean returns the mean at a point that has these covariances with the targets.
func (p *Posterior) Mean(covariances []float64) float64 { return floats.Dot(covariances, p.Alpha) }

// Explain returns how much of a point's prior variance the targets remove. It
// multiplies the covariances by L⁻¹, after which the product of two points' is
// the covariance that is removed, and that with Whitened is the mean.
func (p *Posterior) Explain(covariances []float64) float64 {
	p.Factor.Forward(covariances, 0)
	return floats.Dot(covariances, covariances)
}

// A Stationary process has covariances that fall with distance. They are in
// units of Amplitude, and its targets have a variance near 1.
type Stationary struct {
	Posterior
	// Slope holds the derivative of each covariance by its distance.
	Slope     linear.Triangle
	Amplitude float64
}

// NewStationary returns one that has yet to be conditioned.
func NewStationary(targets []float64) Stationary {
	return Stationary{Posterior: NewPosterior(targets), Slope: linear.NewTriangle(len(targets))}
}

// ConditionOn is Condition for a kernel, which turns a distance into a
// covariance and its derivative. It has distances fill each row, and return the
// noise of that target.
func (p *Stationary) ConditionOn(kernel func(distance float64) (value, slope float64), distances func(i int, row []float64) (noise float64)) {
	p.Condition(func(i int, row []float64) {
		noise := distances(i, row)
		for j, distance := range row {
			row[j], p.Slope[i][j] = kernel(distance)
		}
		row[i] += noise
	})
	// The likeliest amplitude, pulled towards 1 as if by a few more targets.
	const pull = 3
	p.Amplitude = (floats.Dot(p.Alpha, p.Targets) + pull) / float64(len(p.Alpha)+pull)
}
