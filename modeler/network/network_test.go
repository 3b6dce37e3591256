package network

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestBackpropagationFollowsTheGradient(t *testing.T) {
	trainer := newTrainer([]int{2, 3, 3, 1}, rand.New(rand.NewPCG(1, 2)))
	e, before := example{[]float64{0.3, -1.2, 1}, 0.7}, trainer.snapshot()
	const rate, h = 1e-3, 1e-6
	trainer.learn(e, rate)
	after := trainer.layers
	trainer.layers = before
	halfSquare := func() float64 { return math.Pow(e.y-trainer.forward(e.x), 2) / 2 }
	for l, layer := range before {
		for unit, weights := range layer {
			for i, weight := range weights {
				low := halfSquare()
				weights[i] += h
				slope := (halfSquare() - low) / h
				if weights[i] = weight; math.Abs((weight-after[l][unit][i])/rate-slope) > 1e-5 {
					t.Errorf("weight %d of unit %d in layer %d moved by %g for a slope of %g", i, unit, l, after[l][unit][i]-weight, slope)
				}
			}
		}
	}
}

func TestLearnsASignThatNoLineSeparates(t *testing.T) {
	if testing.Short() {
		t.Skip("only arithmetic")
	}
	rng := rand.New(rand.NewPCG(3, 4))
	draw := func() ([]float64, float64) {
		a, b := 2*rng.Float64()-1, 2*rng.Float64()-1
		return []float64{1e6 * a, b, 5}, a * b / 2 // on scales as unlike as trip counts and depths
	}
	var x [][]float64
	var y []float64
	for range 100 {
		row, value := draw()
		x, y = append(x, row), append(y, value)
	}
	for _, validate := range []bool{false, true} {
		network, right := Fit(x, y, validate, rng), 0
		for range 500 {
			if row, value := draw(); network.Predict(row) > 0 == (value > 0) {
				right++
			}
		}
		if right < 450 {
			t.Errorf("with validation %t, %d of 500 signs are right", validate, right)
		}
	}
}
