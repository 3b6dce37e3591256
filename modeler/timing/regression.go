package timing

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hone/modeler/linear"
)

// A regression is a ridge regression whose columns come and go. It keeps the
// inverse of its Gram matrix, so that each change costs a rank-one update.
type regression struct {
	targets []float64
	ridge   float64
	columns [][]float64
	inverse [][]float64 // square, with room to spare
	weights []float64

	overlaps, leverage []float64 // of the column last considered
}

// reset solves the regression afresh, and returns the Cholesky factor.
func (r *regression) reset(ridge float64) linear.Triangle {
	r.ridge = ridge
	moments := make([]float64, len(r.columns))
	factor := linear.Cholesky(len(r.columns), func(i int, row []float64) {
		for j := range row {
			row[j] = floats.Dot(r.columns[i], r.columns[j])
		}
		row[i] += ridge
		moments[i] = floats.Dot(r.columns[i], r.targets)
	})
	r.weights = factor.Solve(moments)
	for i, row := range factor.Inverse() {
		for j, v := range row {
			r.inverse[i][j], r.inverse[j][i] = v, v
		}
	}
	return factor
}

// A novelty is the part of a column that the others cannot express: its squared
// norm, and its product with the targets.
type novelty struct{ norm, along float64 }

// of returns the novelty of one of the columns.
func (r *regression) of(j int) novelty {
	return novelty{1 / r.inverse[j][j], r.weights[j] / r.inverse[j][j]}
}

// consider returns the novelty of a new column, if it replaced column j or,
// where j is negative, none.
func (r *regression) consider(column []float64, j int) novelty {
	m := len(r.columns)
	r.overlaps, r.leverage = r.overlaps[:0], r.leverage[:0]
	for _, other := range r.columns {
		r.overlaps = append(r.overlaps, floats.Dot(other, column))
	}
	for _, row := range r.inverse[:m] {
		r.leverage = append(r.leverage, floats.Dot(row[:m], r.overlaps))
	}
	n := novelty{
		norm:  max(floats.Dot(column, column)-floats.Dot(r.leverage, r.overlaps), 0) + r.ridge,
		along: floats.Dot(column, r.targets) - floats.Dot(r.overlaps, r.weights),
	}
	if j >= 0 {
		n.norm += r.leverage[j] * r.leverage[j] / r.inverse[j][j]
		n.along += r.leverage[j] * r.weights[j] / r.inverse[j][j]
	}
	return n
}

// logOdds returns the log Bayes factor for having a column, given the noise's variance.
func (r *regression) logOdds(n novelty, noise float64) float64 {
	return (math.Log(r.ridge/n.norm) + n.along*n.along/n.norm/noise) / 2
}

func (r *regression) add(column []float64) {
	n, m := r.consider(column, -1), len(r.columns)
	for i, h := range r.leverage {
		floats.AddScaled(r.inverse[i][:m], h/n.norm, r.leverage)
		r.inverse[i][m], r.inverse[m][i] = -h/n.norm, -h/n.norm
		r.weights[i] -= h * n.along / n.norm
	}
	r.inverse[m][m] = 1 / n.norm
	r.columns, r.weights = append(r.columns, slices.Clone(column)), append(r.weights, n.along/n.norm)
}

// remove drops column j, and puts the last in its place.
func (r *regression) remove(j int) {
	last := len(r.columns) - 1
	for i, row := range r.inverse[:last+1] {
		if i != j {
			share := row[j] / r.inverse[j][j]
			floats.AddScaled(row[:last+1], -share, r.inverse[j][:last+1])
			r.weights[i] -= share * r.weights[j]
			row[j] = row[last]
		}
	}
	r.inverse[j], r.inverse[last] = r.inverse[last], r.inverse[j]
	r.columns[j], r.weights[j] = r.columns[last], r.weights[last]
	r.columns, r.weights = r.columns[:last], r.weights[:last]
}

// leftOut returns the error that the regression would make on each example had
// it not seen it.
func (r *regression) leftOut(factor linear.Triangle) (misses []float64) {
	row := make([]float64, len(r.columns))
	for i, target := range r.targets {
		for j, column := range r.columns {
			row[j] = column[i]
		}
		miss := target - floats.Dot(row, r.weights)
		factor.Forward(row, 0)
		misses = append(misses, miss/max(1-floats.Dot(row, row), linear.MinVariance))
	}
	return misses
}
