package heuristic

import "math"

// A Formula predicts a positive value as
//
//	exp(Terms) * (exp(Parts[0]) + exp(Parts[1]) + ...)
//
// where the second factor is 1 if there are no parts. The parts hold costs
// that add up, such as a + b*n³, and the terms whatever scales them all.
type Formula struct {
	Terms Sum   `msgpack:"terms"`
	Parts []Sum `msgpack:"parts,omitempty"`
}

// A Sum is the sum of its terms, or 0 if it has none.
type Sum []Term

// A Term is a weight times its factors, of which it may have none.
type Term struct {
	Weight  float64  `msgpack:"weight"`
	Factors []Factor `msgpack:"factors,omitempty"`
}

// A Factor is a function of one input, x.
type Factor struct {
	Input int     `msgpack:"input"`
	Shape Shape   `msgpack:"shape"`
	Knot  float64 `msgpack:"knot,omitempty"`
	// Log makes a slope act on u = ln(x + Shift) instead of u = x. The shift
	// keeps that finite within the input's domain.
	Log   bool    `msgpack:"log,omitempty"`
	Shift float64 `msgpack:"shift,omitempty"`
}

// A Shape is the kind of function that a factor is.
type Shape string

// The tests are 1 where they hold, and else 0.
const (
	Above      Shape = ">"    // x > Knot
	AtMost     Shape = "<="   // x <= Knot
	Equal      Shape = "=="   // x == Knot
	PowerOfTwo Shape = "pow2" // the fraction of frexp(x) is 0.5
)

// The slopes are continuous. Their knots are on the scale of u.
const (
	Line Shape = "line" // u - Knot
	Rise Shape = "rise" // max(u - Knot, 0)
	Fall Shape = "fall" // max(Knot - u, 0)
)

// Fade is Knot/x where x >= Knot, and else 0: an overhead that starts at a
// positive size and is shared among ever more work.
const Fade Shape = "fade"

// At returns the factor's value for a point.
func (f *Factor) At(point []float64) float64 { return f.Of(point[f.Input]) }

// Of returns the factor's value where its input is x.
func (f *Factor) Of(x float64) float64 {
	var holds bool
	switch f.Shape {
	case Line:
		return f.scale(x) - f.Knot
	case Rise:
		return max(f.scale(x)-f.Knot, 0)
	case Fall:
		return max(f.Knot-f.scale(x), 0)
	case Fade:
		if x >= f.Knot {
			return f.Knot / x
		}
	case Above:
		holds = x > f.Knot
	case AtMost:
		holds = x <= f.Knot
	case Equal:
		holds = x == f.Knot
	case PowerOfTwo:
		fraction, _ := math.Frexp(x)
		holds = fraction == 0.5
	}
	if holds {
		return 1
	}
	return 0
}

func (f *Factor) scale(x float64) float64 {
	if f.Log {
		return math.Log(x + f.Shift)
	}
	return x
}

// At returns the sum's value for a point.
func (s Sum) At(point []float64) float64 {
	var sum float64
	for _, term := range s {
		product := term.Weight
		for i := range term.Factors {
			product *= term.Factors[i].At(point)
		}
		sum += product
	}
	return sum
}

// Log returns the natural logarithm of the value predicted for a point.
func (f *Formula) Log(point []float64) float64 {
	if len(f.Parts) == 0 {
		return f.Terms.At(point)
	}
	var total float64
	for _, part := range f.Parts {
		total += math.Exp(part.At(point))
	}
	return f.Terms.At(point) + math.Log(total)
}
