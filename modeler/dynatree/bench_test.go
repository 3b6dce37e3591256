package dynatree

import (
	"math"
	"math/rand/v2"
	"testing"
)

// friedman is Friedman's first function, of the first five inputs.
func friedman(x []float64) float64 {
	return 10*math.Sin(math.Pi*x[0]*x[1]) + 20*(x[2]-0.5)*(x[2]-0.5) + 10*x[3] + 5*x[4]
}

func uniform(rng *rand.Rand, n, inputs int) [][]float64 {
	points := make([][]float64, n)
	for i := range points {
		for range inputs {
			points[i] = append(points[i], rng.Float64())
		}
	}
	return points
}

// BenchmarkStep times a step of active learning, which adds a row and scores
// 500 candidates, with 5,000 particles, 10 inputs and 2,500 rows. Each step
// adds to the rows, so give a count: -benchtime 200x.
func BenchmarkStep(b *testing.B) {
	for _, bench := range []struct {
		name       string
		linear     bool
		references int
	}{{"volume", false, 0}, {"references", false, 500}, {"linear", true, 500}} {
		b.Run(bench.name, func(b *testing.B) {
			rng := rand.New(rand.NewPCG(1, 2))
			cloud := New(10, Options{Particles: 5000, Linear: bench.linear}, rng)
			add := func() {
				x := uniform(rng, 1, 10)[0]
				cloud.Add(x, friedman(x)+rng.NormFloat64())
			}
			for range 2500 {
				add()
			}
			candidates, references := uniform(rng, 500, 10), uniform(rng, bench.references, 10)
			for b.Loop() {
				add()
				cloud.ALC(candidates, references)
			}
		})
	}
}
