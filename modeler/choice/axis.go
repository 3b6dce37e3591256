package choice

import (
	"math"
	"slices"

	"hone/modeler/domain"
	"hone/modeler/stats"
)

// An axis has the scales on which its values are modelled.
type axis struct {
	domain.Axis
	// sizes and values describe size(x) and x over random inputs.
	sizes, values scale
}

type scale struct{ mean, deviation float64 }

func (s scale) standard(x float64) float64 { return (x - s.mean) / s.deviation }

func newScale(samples []float64) scale {
	s := stats.Summarize(samples)
	return scale{s.Mean, math.Sqrt(s.Variance)}
}

func newAxes(inputs []domain.Input) []axis {
	var axes []axis
	for _, plain := range domain.Axes(inputs) {
		a := axis{Axis: plain}
		values := a.typical()
		a.values = newScale(values)
		for i, x := range values {
			values[i] = a.size(x)
		}
		a.sizes = newScale(values)
		axes = append(axes, a)
	}
	return axes
}

// typical returns values spread as those of random inputs are.
func (a *axis) typical() []float64 {
	if len(a.Levels) > 0 {
		return slices.Clone(a.Levels)
	}
	values := make([]float64, 64)
	for i := range values {
		share := (float64(i) + 0.5) / float64(len(values))
		values[i] = a.Min + share*(a.Max-a.Min)
		if a.Log && a.Min > 0 {
			values[i] = a.Min * math.Pow(a.Max/a.Min, share)
		}
	}
	return values
}

// size returns the logarithm of x, or x itself where it has none.
func (a *axis) size(x float64) float64 {
	if a.Min < 0 || a.Categorical {
		return a.values.standard(x)
	}
	return a.LogSize(x)
}

// rank returns the share of random inputs that lie below x.
func (a *axis) rank(x float64) float64 {
	switch {
	case len(a.Levels) > 0:
		level, _ := slices.BinarySearch(a.Levels, x)
		return (float64(level) + 0.5) / float64(len(a.Levels))
	case a.Log && a.Min > 0:
		return math.Log(x/a.Min) / math.Log(a.Max/a.Min)
	}
	return (x - a.Min) / (a.Max - a.Min)
}

// A reading is the value of one axis on three scales, each of which has mean
// 0 and variance 1 over random inputs. For a category each holds its label.
type reading struct{ size, value, rank float64 }

// A point holds a reading for each axis.
type point []reading

func newPoints(axes []axis, xs [][]float64) []point {
	points := make([]point, len(xs))
	cells := make([]reading, len(xs)*len(axes))
	for i, x := range xs {
		points[i], cells = cells[:len(axes)], cells[len(axes):]
		for k := range axes {
			a := &axes[k]
			if v := x[a.Index]; a.Categorical {
				points[i][k] = reading{v, v, v}
			} else {
				points[i][k] = reading{a.sizes.standard(a.size(v)), a.values.standard(v), (a.rank(v) - 0.5) * math.Sqrt(12)}
			}
		}
	}
	return points
}

// apart returns the squared distance between the ranks of two points.
func apart(axes []axis, p, q point) float64 {
	sum := 0.0
	for k := range p {
		d := p[k].rank - q[k].rank
		if axes[k].Categorical && d != 0 {
			d = 1
		}
		sum += d * d
	}
	return sum
}

func inputsOf(examples []Example) [][]float64 {
	xs := make([][]float64, len(examples))
	for i := range examples {
		xs[i] = examples[i].X
	}
	return xs
}

// gather returns the items at the given positions.
func gather[T any](items []T, positions []int) []T {
	result := make([]T, len(positions))
	for i, position := range positions {
		result[i] = items[position]
	}
	return result
}

// thin returns at most limit items, evenly spaced.
func thin[T any](items []T, limit int) []T {
	if len(items) <= limit {
		return items
	}
	result := make([]T, limit)
	for i := range result {
		result[i] = items[i*len(items)/limit]
	}
	return result
}

// upTo returns the positions of n items.
func upTo(n int) []int {
	positions := make([]int, n)
	for i := range positions {
		positions[i] = i
	}
	return positions
}
