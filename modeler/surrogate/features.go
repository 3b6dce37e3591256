package surrogate

import "math"

// An axis is an input that varies, with the scale on which it is compared.
type axis struct {
	input       int
	log         bool
	shift       float64 // added before the log, so that a level of 0 has one
	low, span   float64
	hasRound    bool // some of its values are powers of two and some are not
	isMagnitude bool // ordered, with more than two values
}

func (a *axis) scale(v float64) float64 {
	if a.log {
		return math.Log(v + a.shift)
	}
	return v
}

// position maps v to [0, 1].
func (a *axis) position(v float64) float64 {
	p := (a.scale(v) - a.low) / a.span
	if !(p > 0) { // also NaN, from a hint outside the range
		return 0
	}
	return min(p, 1)
}

// A view is one way in which two values of an input can be alike.
type view int

const (
	byPosition  view = iota // near values behave alike
	byIdentity              // each value behaves in its own way
	byRoundness             // powers of two behave alike
)

// A feature is one view of one axis. The process learns a weight for each.
type feature struct {
	axis  *axis
	view  view
	prior float64 // the weight expected before any data
}

func (f *feature) encode(v float64) float64 {
	switch f.view {
	case byPosition:
		return f.axis.position(v)
	case byRoundness:
		return roundness(v)
	default:
		return v
	}
}

// distances sets dst to the distances from code to each of codes.
func (f *feature) distances(dst []float64, code float64, codes []float64) {
	for i, c := range codes {
		d := code - c
		if f.view == byIdentity && d != 0 {
			d = 1
		}
		dst[i] = d * d
	}
}

// roundness is 1 for zero and the powers of two, and otherwise 0.
func roundness(v float64) float64 {
	if fraction, _ := math.Frexp(v); v == 0 || fraction == 0.5 {
		return 1
	}
	return 0
}

func describe(inputs []Input) ([]axis, []feature) {
	var axes []axis
	for i, in := range inputs {
		if len(in.Levels) > 1 || in.Levels == nil && in.Max > in.Min {
			axes = append(axes, newAxis(i, in))
		}
	}
	// The more inputs there are, the less each is expected to matter.
	share := 1 / float64(max(len(axes), 4))
	var features []feature
	for i := range axes {
		a := &axes[i]
		if !a.isMagnitude {
			features = append(features, feature{a, byIdentity, share})
			continue
		}
		features = append(features, feature{a, byPosition, 3 * share})
		if inputs[a.input].Levels != nil {
			features = append(features, feature{a, byIdentity, 0.2 * share})
		}
		if a.hasRound {
			features = append(features, feature{a, byRoundness, 0.5 * share})
		}
	}
	return axes, features
}

func newAxis(index int, in Input) axis {
	low, high := in.Min, in.Max
	whole, round := in.Integer, 0
	if in.Levels != nil {
		low, high = in.Levels[0], in.Levels[len(in.Levels)-1]
		whole = true
		for _, v := range in.Levels {
			whole = whole && v == math.Trunc(v)
			round += int(roundness(v))
		}
	}
	a := axis{input: index, isMagnitude: !in.Categorical && len(in.Levels) != 2}
	a.hasRound = a.isMagnitude && whole && low >= 0 && (in.Levels == nil || 0 < round && round < len(in.Levels))
	a.log = whole && low >= 0 || in.Log && low > 0
	if a.log && low == 0 {
		a.shift = 1
	}
	a.low = a.scale(low)
	a.span = a.scale(high) - a.low
	return a
}
