package stats

import "math"

// A Scaler standardises features. One that never varied becomes zero.
type Scaler struct{ means, factors []float64 }

// NewScaler takes the mean and standard deviation of each column of at least one row.
func NewScaler(rows [][]float64) Scaler {
	s := Scaler{make([]float64, len(rows[0])), make([]float64, len(rows[0]))}
	column := make([]float64, len(rows))
	for i := range s.means {
		for row := range rows {
			column[row] = rows[row][i]
		}
		summary := Summarize(column)
		if s.means[i] = summary.Mean; summary.Variance > 1e-12 {
			s.factors[i] = 1 / math.Sqrt(summary.Variance)
		}
	}
	return s
}

// Scale returns a row in standard deviations from the means.
func (s Scaler) Scale(row []float64) []float64 {
	scaled := make([]float64, len(row))
	for i, value := range row {
		scaled[i] = (value - s.means[i]) * s.factors[i]
	}
	return scaled
}
