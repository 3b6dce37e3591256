package surrogate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// centre shifts values to mean 0. It avoids floats.Sum, whose rounding depends
// on where in memory the slice starts and so cannot be replayed.
func centre(values []float64) {
	sum := 0.0
	for _, v := range values {
		sum += v
	}
	floats.AddConst(-sum/float64(len(values)), values)
}

// standardise shifts and scales values, in place, to mean 0 and variance 1.
// Equal values become 0.
func standardise(values []float64) []float64 {
	centre(values)
	if sd := math.Sqrt(floats.Dot(values, values) / float64(len(values))); sd > 1e-12 {
		floats.Scale(1/sd, values)
	} else {
		clear(values)
	}
	return values
}

// ranks counts from 0. Equal values share their mean rank.
func ranks(values []float64) []float64 {
	sorted := slices.Sorted(slices.Values(values))
	result := make([]float64, len(values))
	for i, v := range values {
		first, _ := slices.BinarySearch(sorted, v)
		last := first
		for last+1 < len(sorted) && sorted[last+1] == v {
			last++
		}
		result[i] = float64(first+last) / 2
	}
	return result
}

// rankCorrelation is Spearman's, or 0 where that is undefined.
func rankCorrelation(a, b []float64) float64 {
	if len(a) < 2 {
		return 0
	}
	r := floats.Dot(standardise(ranks(a)), standardise(ranks(b))) / float64(len(a))
	return max(-1, min(r, 1))
}
