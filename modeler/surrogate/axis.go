package surrogate

import (
	"math"
	"math/rand/v2"
	"slices"

	"hone/modeler/domain"
)

// An axis has the scale on which its values are compared.
type axis struct {
	domain.Axis
	scale domain.Scale
	mixed bool // some of its values are round and some are not

	firstFeature int // index of the first of its features
}

func newAxes(inputs []Input) []axis {
	var axes []axis
	for _, a := range domain.Axes(inputs) {
		mixed := len(a.Levels) == 0 || slices.ContainsFunc(a.Levels, isRound) && slices.ContainsFunc(a.Levels, func(v float64) bool { return !isRound(v) })
		axes = append(axes, axis{Axis: a, scale: domain.NewScale(&a, a.IsCount() || a.Log && a.Min > 0), mixed: mixed && a.IsCount() && a.Ordered})
	}
	return axes
}

// isRound reports whether v is zero or a power of two.
func isRound(v float64) bool {
	fraction, _ := math.Frexp(v)
	return v == 0 || fraction == 0.5
}

// position maps v to [0, 1].
func (a *axis) position(v float64) float64 {
	switch {
	case v <= a.Min:
		return 0
	case v >= a.Max:
		return 1
	}
	return a.scale.Position(v)
}

// mutate returns a random value to try instead of v.
func (a *axis) mutate(v float64, rng *rand.Rand) float64 {
	if last := len(a.Levels) - 1; last > 0 {
		if other := a.Levels[rng.IntN(last)]; other != v {
			return other
		}
		return a.Levels[last]
	}
	// Steps come in all sizes from a fiftieth of the range up.
	step := rng.NormFloat64() * math.Exp(-4*rng.Float64())
	v = a.scale.Value(a.position(v) + step)
	if a.mixed && v >= 1 && rng.IntN(4) == 0 {
		v = math.Exp2(math.Round(math.Log2(v))) // chance alone would never hit one
	}
	if a.Whole {
		v = math.Round(v)
	}
	return max(a.Min, min(v, a.Max))
}
