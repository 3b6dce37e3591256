package timing

import (
	"slices"

	"hone/modeler/domain"
	"hone/modeler/heuristic"
)

// An axis has the scale on which its values are compared.
type axis struct {
	domain.Axis
	scale domain.Scale
	line  heuristic.Factor // the scale, as a formula has it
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
	for _, a := range domain.Axes(inputs) {
		axes = append(axes, newAxis(a))
	}
	return axes
}

func newAxis(plain domain.Axis) axis {
	a := axis{Axis: plain}
	count := a.Ordered && a.IsCount()
	// Over a narrow range the log is as good as straight, and only loses digits.
	a.scale = domain.NewScale(&plain, a.Ordered && (count || a.Min > 0) && a.Max > 1.5*a.Min)
	a.line = heuristic.Factor{Input: a.Index, Shape: heuristic.Line, Log: a.scale.Log, Shift: a.scale.Shift}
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
		product := newAxis(domain.NewAxis(a.Index, in))
		product.partner = b
		product.views = []view{byPosition, byNearness, bySteps, byAmount}
		products = append(products, product)
	}
	return products
}

func (a *axis) value(x []float64) float64 {
	if a.partner != nil {
		return x[a.Index] * x[a.partner.Index]
	}
	return x[a.Index]
}

// discrete reports whether each value may have an effect of its own.
func (a *axis) discrete() bool {
	return !a.Ordered || len(a.Levels) > 0 && len(a.Levels) <= fewLevels
}
