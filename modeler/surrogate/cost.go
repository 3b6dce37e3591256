package surrogate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// fitCost returns, for each axis, how much the log of the cost grows from its
// first position to its last. It is a ridge regression, solved one slope at a
// time, whose prior is that larger sizes cost a little more.
func (m *Model) fitCost(data trainingSet) []float64 {
	const sizeSlope, ridge, sweeps = 0.1, 0.7, 8
	var measured [][]float64
	var residuals []float64
	for _, o := range data.observed {
		// Failures are cheap for the wrong reason.
		if o.succeeded() && o.Cost > 0 && !math.IsInf(o.Cost, 0) {
			measured, residuals = append(measured, o.X), append(residuals, math.Log(o.Cost))
		}
	}
	centre(residuals)

	priors, columns := make([]float64, len(m.axes)), make([][]float64, len(m.axes))
	for j := range m.axes {
		a := &m.axes[j]
		if a.Ordered {
			priors[j] = sizeSlope
		}
		columns[j] = make([]float64, len(measured))
		if a.Categorical && len(a.Levels) > 2 {
			continue // the order of labels means nothing
		}
		for i, x := range measured {
			columns[j][i] = a.position(x[a.Index])
		}
		centre(columns[j])
		floats.AddScaled(residuals, -priors[j], columns[j])
	}
	slopes := slices.Clone(priors)
	for range sweeps {
		for j, column := range columns {
			step := (floats.Dot(column, residuals) - ridge*(slopes[j]-priors[j])) / (floats.Dot(column, column) + ridge)
			slopes[j] += step
			floats.AddScaled(residuals, -step, column)
		}
	}
	return slopes
}
