package timing

import (
	"math"
	"slices"

	"hone/modeler/domain"
	"hone/modeler/heuristic"
)

// An axis is an input that varies, with the scale on which it is compared.
type axis struct {
	domain.Input
	index   int              // in a point
	ordered bool             // and has more than two values
	line    heuristic.Factor // the scale
	low     float64          // of the scaled values
	span    float64
	// second is the next value of a count that starts at 0 or 1, and else 0.
	// Such a start often turns something off, and so breaks the trend.
	second float64
	mixed  bool // some of its few values are powers of two and some are not
	views  []view
	// partner is the input that multiplies this one, in an axis that stands for a product.
	partner *axis
}

// fewLevels is the most values that may each have an effect of their own.
const fewLevels = 64

func newAxes(inputs []domain.Input) []axis {
	var axes []axis
	for i, in := range inputs {
		if len(in.Levels) > 1 || len(in.Levels) == 0 && in.Max > in.Min {
			axes = append(axes, newAxis(i, in))
		}
	}
	return axes
}

func newAxis(index int, in domain.Input) axis {
	a := axis{Input: in, index: index, ordered: !in.Categorical && len(in.Levels) != 2}
	a.line = heuristic.Factor{Input: index, Shape: heuristic.Line}
	if n := len(in.Levels); n > 0 {
		a.Min, a.Max = in.Levels[0], in.Levels[n-1]
		a.Integer = !slices.ContainsFunc(in.Levels, func(v float64) bool { return v != math.Trunc(v) })
	}
	// Sizes and counts act through their ratios, whether or not the user said so.
	count := a.ordered && a.Integer && a.Min >= 0
	// Over a narrow range the log is as good as straight, and only loses digits.
	a.line.Log = a.ordered && (count || a.Min > 0) && a.Max > 1.5*a.Min
	if count && a.Min == 0 {
		a.line.Shift = 1
	}
	a.low = a.line.Of(a.Min)
	a.span = a.line.Of(a.Max) - a.low
	if count && a.Min <= 1 {
		a.second = a.Min + 1
		if len(a.Levels) > 0 {
			a.second = a.Levels[1]
		}
	}
	if count && a.discrete() {
		round := heuristic.Factor{Shape: heuristic.PowerOfTwo}
		a.mixed = slices.ContainsFunc(a.Levels, func(v float64) bool { return v > 0 && round.Of(v) == 0 }) &&
			slices.ContainsFunc(a.Levels, func(v float64) bool { return v > 2 && round.Of(v) == 1 })
	}
	a.views = a.suitableViews()
	return a
}

// productsOf returns axes for the products of sizes that are listed side by
// side. What fills a cache or a group of threads is often such a product.
func productsOf(axes []axis) []axis {
	sizes := slices.DeleteFunc(slices.Clone(axes), func(a axis) bool { return !a.line.Log || a.Min < 1e-100 || a.Max > 1e100 })
	var products []axis
	for i := 1; i < len(sizes); i++ {
		a, b := &sizes[i-1], &sizes[i]
		in := domain.Input{Min: a.Min * b.Min, Max: a.Max * b.Max}
		if a.discrete() && b.discrete() {
			for _, v := range a.Levels {
				for _, w := range b.Levels {
					in.Levels = append(in.Levels, v*w)
				}
			}
			slices.Sort(in.Levels)
			in.Levels = slices.Compact(in.Levels)
		}
		product := newAxis(a.index, in)
		product.partner = b
		product.views = []view{byPosition, byNearness, bySteps, byAmount}
		products = append(products, product)
	}
	return products
}

func (a *axis) value(x []float64) float64 {
	if a.partner != nil {
		return x[a.index] * x[a.partner.index]
	}
	return x[a.index]
}

// discrete reports whether each value may have an effect of its own.
func (a *axis) discrete() bool {
	return !a.ordered || len(a.Levels) > 0 && len(a.Levels) <= fewLevels
}

// position maps v to [0, 1].
func (a *axis) position(v float64) float64 { return (a.line.Of(v) - a.low) / a.span }
