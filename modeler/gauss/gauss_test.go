package gauss

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestPosteriorAgreesWithGonum(t *testing.T) {
	xs, targets := []float64{0, 0.3, 1, 2.5}, []float64{1, 0.7, -0.4, 0.2}
	const noise, at = 0.01, 0.6
	kernel := func(distance float64) (float64, float64) { return math.Exp(-distance), -math.Exp(-distance) }
	p := NewStationary(targets)
	p.ConditionOn(kernel, func(i int, row []float64) float64 {
		for j := range row {
			row[j] = xs[i] - xs[j]
		}
		return noise
	})

	dense, covariances, surprise := mat.NewDense(len(xs), len(xs), nil), make([]float64, len(xs)), 0.0
	for i, x := range xs {
		for j, y := range xs {
			dense.Set(i, j, math.Exp(-math.Abs(x-y)))
		}
		dense.Set(i, i, 1+noise)
		covariances[i], surprise = math.Exp(-math.Abs(x-at)), surprise+p.Surprise(i)
	}
	var inverse mat.Dense
	if err := inverse.Inverse(dense); err != nil {
		t.Fatal(err)
	}
	k, y := mat.NewVecDense(len(xs), slices.Clone(covariances)), mat.NewVecDense(len(xs), targets)
	for _, c := range [][2]float64{
		{p.Mean(covariances), mat.Inner(k, &inverse, y)}, {p.Explain(covariances), mat.Inner(k, &inverse, k)},
		{2 * surprise, mat.Inner(y, &inverse, y) + math.Log(mat.Det(dense))},
	} {
		if math.Abs(c[0]-c[1]) > 1e-12 {
			t.Errorf("got %v, want %v", c[0], c[1])
		}
	}
}
