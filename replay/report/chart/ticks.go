package chart

import (
	"math"
	"slices"
	"strconv"
)

const mostTicks = 7

// tickValues returns round numbers between two places. The library's own are too
// few to read a ratio by, and on a logarithmic axis only powers of ten.
func (a *Axis) tickValues(low, high float64) []float64 {
	if len(a.Ticks) > 0 {
		return a.Ticks
	}
	if a.Log {
		if low, high = math.Exp(low), math.Exp(high); high > 4*low {
			return geometricTicks(low, high)
		}
	}
	rough := (high - low) / mostTicks
	if a.Whole {
		rough = max(rough, 1)
	}
	unit := math.Pow10(int(math.Floor(math.Log10(rough))))
	multiples := []float64{1, 2, 5, 10, 20}
	step := unit * multiples[slices.IndexFunc(multiples, func(m float64) bool { return m*unit >= rough })]
	var values []float64
	for n := math.Ceil(low / step); n*step <= high; n++ {
		values = append(values, n*step+0) // which is never -0
	}
	return values
}

func geometricTicks(low, high float64) (values []float64) {
	for _, multiples := range [][]float64{{1, 1.5, 2, 3, 5, 7}, {1, 2, 5}, {1, 3}, {1}} {
		values = values[:0]
		for power := int(math.Floor(math.Log10(low))); math.Pow10(power) <= high; power++ {
			for _, multiple := range multiples {
				if value := multiple * math.Pow10(power); value >= low && value <= high {
					values = append(values, value)
				}
			}
		}
		if len(values) <= mostTicks {
			return values
		}
	}
	var sparse []float64
	for chunk := range slices.Chunk(values, len(values)/mostTicks+1) {
		sparse = append(sparse, chunk[0])
	}
	return sparse
}

// number drops the rounding errors of a tick's value.
func number(value float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 9, 64), 64) // its own output always parses
	if size := math.Abs(rounded); size >= 1e-4 && size < 1e7 {
		return strconv.FormatFloat(rounded, 'f', -1, 64)
	}
	return strconv.FormatFloat(rounded, 'g', -1, 64)
}
