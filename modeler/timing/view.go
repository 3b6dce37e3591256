package timing

import (
	"math"

	"hone/modeler/heuristic"
)

// A view is one way in which two values of an input can be alike.
type view int

const (
	bySwitch    view = iota // equal or not, for an input without order
	byIdentity              // equal or not, for one with order
	byPosition              // a trend across the whole scale
	byNearness              // smooth bumps
	bySteps                 // jumps anywhere, as in a tree
	byAmount                // a trend in the value itself, where the scale is logarithmic
	byFade                  // an overhead that falls as 1/x
	byOff                   // the lowest value against the others
	byRoundness             // powers of two against the others
	views
)

// priorWeights says how much each view is expected to matter.
var priorWeights = [views]float64{
	bySwitch: 0.9, byIdentity: 0.05, byPosition: 0.45, byNearness: 0.08, bySteps: 0.08,
	byAmount: 0.45, byFade: 1.2, byOff: 0.15, byRoundness: 0.15,
}

// suitableViews returns the views that can tell values of the axis apart.
func (a *axis) suitableViews() []view {
	suits := [views]bool{
		bySwitch:    !a.Ordered,
		byIdentity:  a.Ordered && a.discrete(),
		byPosition:  a.Ordered,
		byNearness:  a.Ordered,
		bySteps:     a.Ordered,
		byAmount:    a.line.Log,
		byFade:      a.line.Log,
		byOff:       a.second > 0,
		byRoundness: a.mixed,
	}
	var suitable []view
	for v, ok := range suits {
		if ok {
			suitable = append(suitable, view(v))
		}
	}
	return suitable
}

// fade returns the overhead that is greatest at the first value that is not off.
func (a *axis) fade() heuristic.Factor {
	return heuristic.Factor{Input: a.Index, Shape: heuristic.Fade, Knot: max(a.second, a.Min)}
}

// encode returns what a view sees of the value v.
func (a *axis) encode(by view, v float64) float64 {
	var factor heuristic.Factor
	switch by {
	case bySwitch, byIdentity:
		return v
	case byAmount:
		return (v - a.Min) / (a.Max - a.Min)
	case byFade:
		factor = a.fade()
	case byOff:
		factor = heuristic.Factor{Shape: heuristic.AtMost, Knot: a.Min}
	case byRoundness:
		factor = heuristic.Factor{Shape: heuristic.PowerOfTwo}
	default:
		return a.scale.Position(v)
	}
	return factor.Of(v)
}

// distances sets dst to the squared distances, at most 1, from code to each of codes.
func (by view) distances(dst []float64, code float64, codes []float64) {
	codes = codes[:len(dst)]
	switch by {
	case bySwitch, byIdentity:
		for i, other := range codes {
			dst[i] = 0
			if other != code {
				dst[i] = 1
			}
		}
	case byNearness:
		const reach = 0.3
		for i, other := range codes {
			d := (code - other) * (code - other)
			dst[i] = d / (d + reach*reach)
		}
	case bySteps:
		for i, other := range codes {
			dst[i] = math.Abs(code - other)
		}
	default:
		for i, other := range codes {
			dst[i] = (code - other) * (code - other)
		}
	}
}
