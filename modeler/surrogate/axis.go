package surrogate

import (
	"math"
	"math/rand/v2"
)

// An axis is an input that varies, with the scale on which it is compared.
type axis struct {
	Input
	index     int     // in a point
	ordered   bool    // and has more than two values
	mixed     bool    // some of its values are round and some are not
	shift     float64 // added before the log, so that 0 has one
	low, span float64 // of the scaled values

	firstFeature int // index of the first of its features
}

func newAxes(inputs []Input) []axis {
	var axes []axis
	for i, in := range inputs {
		if len(in.Levels) > 1 || len(in.Levels) == 0 && in.Max > in.Min {
			axes = append(axes, newAxis(i, in))
		}
	}
	return axes
}

func newAxis(index int, in Input) axis {
	a := axis{Input: in, index: index, ordered: !in.Categorical && len(in.Levels) != 2}
	a.Integer = in.Integer || in.Categorical
	mixed := true
	if n := len(in.Levels); n > 0 {
		a.Min, a.Max, a.Integer = in.Levels[0], in.Levels[n-1], true
		round := 0
		for _, v := range in.Levels {
			a.Integer = a.Integer && v == math.Trunc(v)
			if isRound(v) {
				round++
			}
		}
		mixed = 0 < round && round < n
	}
	// Sizes and counts act through their ratios, whether or not the user said so.
	isCount := a.Integer && a.Min >= 0
	a.mixed = mixed && isCount && a.ordered
	a.Log = isCount || in.Log && a.Min > 0
	if a.Log && a.Min == 0 {
		a.shift = 1
	}
	a.low = a.scale(a.Min)
	a.span = a.scale(a.Max) - a.low
	return a
}

// isRound reports whether v is zero or a power of two.
func isRound(v float64) bool {
	fraction, _ := math.Frexp(v)
	return v == 0 || fraction == 0.5
}

func (a *axis) scale(v float64) float64 {
	if a.Log {
		return math.Log(v + a.shift)
	}
	return v
}

// position maps v to [0, 1].
func (a *axis) position(v float64) float64 {
	switch {
	case v <= a.Min:
		return 0
	case v >= a.Max:
		return 1
	}
	return (a.scale(v) - a.low) / a.span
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
	v = a.low + a.span*(a.position(v)+step)
	if a.Log {
		v = math.Exp(v) - a.shift
	}
	if a.mixed && v >= 1 && rng.IntN(4) == 0 {
		v = math.Exp2(math.Round(math.Log2(v))) // chance alone would never hit one
	}
	if a.Integer {
		v = math.Round(v)
	}
	return max(a.Min, min(v, a.Max))
}
