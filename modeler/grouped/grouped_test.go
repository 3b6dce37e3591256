package grouped

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestLearnsEachOutputAndDiscountsALargeGroup(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var groups [][]Example
	for range 60 {
		x := 4*rng.Float64() - 2
		groups = append(groups, []Example{{[]float64{x, 7}, []float64{x + 0.1*rng.NormFloat64(), -x}}})
	}
	// Counted one by one, these would outweigh all the others.
	groups = append(groups, slices.Repeat([]Example{{[]float64{1, 7}, []float64{-1, 1}}}, 60))
	m := Fit(groups, rng)
	for _, x := range []float64{-1, 0, 1} {
		if got := m.Predict([]float64{x, 7}); math.Abs(got[0]-x) > 0.2 || math.Abs(got[1]+x) > 0.2 {
			t.Errorf("at %v: got %v", x, got)
		}
	}
	if far := m.Predict([]float64{1e3, 7}); far[0] != 0 {
		t.Errorf("far from all examples: got %v", far)
	}
}
