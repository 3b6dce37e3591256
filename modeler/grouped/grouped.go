// Package grouped is Gaussian-process regression for examples that come in groups,
// such as the measurements of one loop.
//
// Each group has an offset of its own, which no feature explains, so a group of
// many examples does not count as many confirmations. The process is approximated
// by a subset of regressors, and its cost is linear in the examples.
package grouped

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"hone/modeler/stats"
)

const (
	landmarks = 256
	// The kernel is exp(-decay * the mean squared difference of standardised features).
	decay = 0.2
	// These are the variances of a group's offset and of an example's noise, as
	// multiples of the process's.
	offsetVariance = 0.6
	noiseVariance  = 1.0
)

// An Example has features, and a value for each output.
type Example struct{ X, Y []float64 }

// A Model predicts the outputs for an example of a new group.
type Model struct {
	scaler    stats.Scaler
	landmarks [][]float64
	weights   mat.Dense
	// spreads holds each output's standard deviation about the fit.
	spreads []float64
}

// Fit learns from at least one group, none of which is empty.
func Fit(groups [][]Example, rng *rand.Rand) *Model {
	var x [][]float64
	for _, group := range groups {
		for _, e := range group {
			x = append(x, e.X)
		}
	}
	m, outputs := &Model{scaler: stats.NewScaler(x)}, len(groups[0][0].Y)
	for _, row := range rng.Perm(len(x))[:min(len(x), landmarks)] {
		m.landmarks = append(m.landmarks, m.scaler.Scale(x[row]))
	}
	size := len(m.landmarks)
	// Each row has the basis, and then the outputs.
	rows, next := mat.NewDense(len(x), size+outputs, nil), 0
	for _, group := range groups {
		sum := make([]float64, size+outputs)
		for i, e := range group {
			rows.SetRow(next+i, append(m.basis(m.scaler.Scale(e.X)), e.Y...))
			floats.Add(sum, rows.RawRowView(next+i))
		}
		// Taking this much of its mean from a group makes its errors independent.
		n := float64(len(group))
		part := 1 - math.Sqrt(noiseVariance/(noiseVariance+n*offsetVariance))
		for range group {
			floats.AddScaled(rows.RawRowView(next), -part/n, sum)
			next++
		}
	}
	basis := rows.Slice(0, len(x), 0, size)
	var normal mat.SymDense
	normal.SymOuterK(1, basis.T())
	for i, landmark := range m.landmarks {
		for j, covariance := range m.basis(landmark)[:i+1] {
			normal.SetSym(i, j, normal.At(i, j)+noiseVariance*covariance)
		}
		normal.SetSym(i, i, normal.At(i, i)+1e-6) // landmarks may coincide
	}
	var factor mat.Cholesky
	factor.Factorize(&normal)
	m.weights.Mul(basis.T(), rows.Slice(0, len(x), size, size+outputs))
	_ = factor.SolveTo(&m.weights, &m.weights) // it only warns of the condition number, which the diagonal bounds
	m.measureSpreads(groups, len(x))
	return m
}

func (m *Model) basis(x []float64) []float64 {
	basis := make([]float64, len(m.landmarks))
	for i, landmark := range m.landmarks {
		distance := 0.0
		for k, value := range x {
			distance += (value - landmark[k]) * (value - landmark[k])
		}
		basis[i] = math.Exp(-decay * distance / float64(len(x)))
	}
	return basis
}

func (m *Model) measureSpreads(groups [][]Example, count int) {
	m.spreads = make([]float64, len(groups[0][0].Y))
	for _, group := range groups {
		for _, e := range group {
			for k, mean := range m.Predict(e.X) {
				m.spreads[k] = math.Hypot(m.spreads[k], (e.Y[k]-mean)/math.Sqrt(float64(count)))
			}
		}
	}
}

// Predict returns the mean of each output. Far from all examples it is zero.
func (m *Model) Predict(x []float64) []float64 {
	var means mat.VecDense
	means.MulVec(m.weights.T(), mat.NewVecDense(len(m.landmarks), m.basis(m.scaler.Scale(x))))
	return means.RawVector().Data
}

// Spread returns the standard deviation of an output about the fit.
func (m *Model) Spread(output int) float64 { return m.spreads[output] }
