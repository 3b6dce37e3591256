package tree

import (
	"math"
	"testing"
)

// seasons returns days whose class follows from a label and, for the first
// label, from a number.
func seasons() Data {
	d := Data{Classes: 2, Categorical: []bool{true, false}}
	for i := range 60 {
		label, number := i%3, float64(i/3)
		var y float64
		if label == 1 || label == 0 && number >= 10 {
			y = 1
		}
		d.X, d.Y = append(d.X, []float64{float64(label), number}), append(d.Y, y)
	}
	return d
}

func TestC45SharesOutMissingValues(t *testing.T) {
	d := seasons()
	tree := NewC45(d, true)
	if len(tree.Nodes) != 6 || accuracy(tree.Classify, d) != 1 {
		t.Fatalf("learnt %+v", tree)
	}
	if p := tree.Predict([]float64{math.NaN(), 15}); math.Abs(p[1]-2.0/3) > 1e-9 {
		t.Errorf("two labels of three give class 1, but the probabilities are %v", p)
	}
	d.X, d.Y = append(d.X, []float64{math.NaN(), 15}), append(d.Y, 1)
	tree = NewC45(d, true)
	if p := tree.Predict([]float64{2, 15}); math.Abs(p[1]-1.0/61) > 1e-9 {
		t.Errorf("a third of an example among twenty gives %v", p)
	}
}

func TestC45PrunesNoise(t *testing.T) {
	rng := newRand()
	d := Data{Classes: 2, Categorical: []bool{true, true, true, true, true, true, true}}
	for range 300 {
		x := make([]float64, 7)
		for i := range x {
			x[i] = float64(rng.IntN(2))
		}
		y := x[0]
		if rng.Float64() < 0.15 {
			y = 1 - y
		}
		d.X, d.Y = append(d.X, x), append(d.Y, y)
	}
	if pruned, full := len(NewC45(d, true).Nodes), len(NewC45(d, false).Nodes); pruned != 3 || full <= 3 {
		t.Errorf("%d nodes pruned and %d unpruned, where one input matters", pruned, full)
	}
}

func TestUpperLimit(t *testing.T) {
	// With no errors in n, the limit p solves (1-p)ⁿ = 0.25.
	for _, c := range [][3]float64{{1, 0, 0.75}, {2, 0, 1}, {16, 1, 2.4757}} {
		if got := upperLimit(c[0], c[1]); math.Abs(got-c[2]) > 1e-3 {
			t.Errorf("%v errors in %v: got %v, want %v", c[1], c[0], got, c[2])
		}
	}
}
