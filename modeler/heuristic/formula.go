package heuristic

import "math"

// A Formula predicts the natural logarithm of a value as a sum of terms.
type Formula struct {
	Terms []Term `msgpack:"terms"`
}

// A Term is a weight times its factors, of which it may have none.
type Term struct {
	Weight  float64  `msgpack:"weight"`
	Factors []Factor `msgpack:"factors,omitempty"`
}

// A Factor is a function of one input.
type Factor struct {
	Input int     `msgpack:"input"`
	Shape Shape   `msgpack:"shape"`
	Knot  float64 `msgpack:"knot,omitempty"`
}

// A Shape is the kind of function that a factor is.
type Shape string

// The shapes.
const (
	// These are 1 where the input compares so with the knot, and else 0.
	Above  Shape = ">"
	AtMost Shape = "<="
	Equal  Shape = "=="
	// Log is the logarithm of the input plus the knot.
	Log Shape = "log"
)

// At returns the factor's value for x.
func (f *Factor) At(x []float64) float64 {
	v := x[f.Input]
	switch {
	case f.Shape == Log:
		return math.Log(v + f.Knot)
	case f.Shape == Above && v > f.Knot, f.Shape == AtMost && v <= f.Knot, f.Shape == Equal && v == f.Knot:
		return 1
	}
	return 0
}

// Log returns the predicted logarithm for x.
func (f *Formula) Log(x []float64) float64 {
	var sum float64
	for _, term := range f.Terms {
		product := term.Weight
		for i := range term.Factors {
			product *= term.Factors[i].At(x)
		}
		sum += product
	}
	return sum
}
