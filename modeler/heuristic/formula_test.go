package heuristic

import (
	"math"
	"testing"
)

func TestFactorShapes(t *testing.T) {
	for factor, want := range map[Factor][4]float64{
		{Shape: Above, Knot: 2}:                     {0, 0, 1, 1},
		{Shape: AtMost, Knot: 2}:                    {1, 1, 0, 0},
		{Shape: Equal, Knot: 3}:                     {0, 0, 1, 0},
		{Shape: PowerOfTwo}:                         {0, 1, 0, 1},
		{Shape: Fade, Knot: 2}:                      {0, 1, 2.0 / 3, 0.25},
		{Shape: Line, Knot: 3}:                      {-3, -1, 0, 5},
		{Shape: Fall, Knot: 3}:                      {3, 1, 0, 0},
		{Shape: Rise, Knot: 2, Log: true, Shift: 1}: {0, 0, 0, math.Log(9) - 2},
	} {
		for i, x := range []float64{0, 2, 3, 8} {
			if got := factor.Of(x); got != want[i] {
				t.Errorf("%+v of %v is %v, want %v", factor, x, got, want[i])
			}
		}
	}
}

func TestPartsAddAndTermsScale(t *testing.T) {
	f := Formula{
		Terms: Sum{{Weight: math.Log(2), Factors: []Factor{{Input: 1, Shape: Equal, Knot: 1}}}},
		Parts: []Sum{{{Weight: math.Log(5)}}, {{Weight: 3, Factors: []Factor{{Shape: Line, Log: true}}}}},
	}
	if got := math.Exp(f.Log([]float64{10, 1})); math.Abs(got-2010) > 1e-9 {
		t.Errorf("2*(5 + 10³) is %v", got)
	}
}
