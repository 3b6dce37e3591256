// Package linear holds the linear algebra of the learners. Its results are the
// same bit for bit on every run, which replay needs.
package linear

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// MinVariance keeps rounding errors from making a variance negative.
const MinVariance = 1e-9

// A Triangle is the lower half of a square matrix: row i has i+1 entries.
// Unlike gonum's factorisations it grows a row at a time and starts no
// goroutines.
type Triangle [][]float64

// NewTriangle returns n rows of zeros.
func NewTriangle(n int) Triangle {
	t := make(Triangle, n)
	cells := make([]float64, n*(n+1)/2)
	for i := range t {
		t[i], cells = cells[:i+1:i+1], cells[i+1:]
	}
	return t
}

// Cholesky returns the factor of a matrix of n rows, each of which fill sets up
// to the diagonal.
func Cholesky(n int, fill func(i int, row []float64)) Triangle {
	t := NewTriangle(n)
	for i, row := range t {
		fill(i, row)
		t.FactorRow(i)
	}
	return t
}

// FactorRow turns row i of a covariance matrix into that of its Cholesky
// factor, given that the rows above are done.
func (t Triangle) FactorRow(i int) {
	row := t[i]
	t.Forward(row[:i], 0)
	row[i] = math.Sqrt(max(row[i]-floats.Dot(row[:i], row[:i]), MinVariance))
}

// Forward replaces b by L⁻¹b, using the first len(b) rows. The first done
// entries have been replaced already.
func (t Triangle) Forward(b []float64, done int) {
	for i := done; i < len(b); i++ {
		b[i] = (b[i] - floats.Dot(t[i][:i], b[:i])) / t[i][i]
	}
}

// Solve returns (LLᵀ)⁻¹b.
func (t Triangle) Solve(b []float64) []float64 {
	x := slices.Clone(b)
	t.Forward(x, 0)
	for i := len(x) - 1; i >= 0; i-- {
		x[i] /= t[i][i]
		floats.AddScaled(x[:i], -x[i], t[i][:i])
	}
	return x
}

// Inverse returns (LLᵀ)⁻¹.
func (t Triangle) Inverse() Triangle {
	n := len(t)
	columns := make([][]float64, n) // of L⁻¹, from the diagonal down
	for j, column := range NewTriangle(n) {
		first := n - 1 - j
		column[0] = 1 / t[first][first]
		for k := 1; k < len(column); k++ {
			row := t[first+k]
			column[k] = -floats.Dot(row[first:first+k], column[:k]) / row[first+k]
		}
		columns[first] = column
	}
	result := NewTriangle(n)
	for i, row := range result {
		for j := range row {
			row[j] = floats.Dot(columns[i], columns[j][i-j:])
		}
	}
	return result
}
