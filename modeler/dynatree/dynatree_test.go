package dynatree

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func grown(points [][]float64, linear bool, response func(x []float64) float64) *Cloud {
	c := New(len(points[0]), Options{Particles: 100, Linear: linear}, rand.New(rand.NewPCG(3, 4)))
	for _, x := range points {
		c.Add(x, response(x))
	}
	return c
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestOneConstantLeaf(t *testing.T) {
	c := grown([][]float64{{1}, {2}, {3}, {4}, {5}}, false, func(x []float64) float64 { return x[0] }) // S = 10
	at := [][]float64{{9}}
	mean, variance := c.Predict(at)
	near(t, "mean", mean[0], 3, 1e-12)
	near(t, "variance", variance[0], 10*1.2/2, 1e-12)
	near(t, "ALC", c.ALC(at, nil)[0], 10.0/(2*5*6), 1e-12)
}

func TestOneLinearLeaf(t *testing.T) {
	// The residuals are orthogonal to 1 and x: S = 4, ν = 5, G = 1/28.
	// The second input is constant, and must count for nothing.
	residuals := []float64{1, -1, 0, 0, 0, -1, 1}
	c := grown([][]float64{{-3, 7}, {-2, 7}, {-1, 7}, {0, 7}, {1, 7}, {2, 7}, {3, 7}}, true,
		func(x []float64) float64 { return 5 + 2*x[0] + residuals[int(x[0])+3] })
	at, h := [][]float64{{2, 7}}, 1.0/7+4.0/28
	mean, variance := c.Predict(at)
	near(t, "mean", mean[0], 9, 1e-9)
	near(t, "variance", variance[0], 4*(1+h)/3, 1e-9)
	near(t, "ALC", c.ALC(at, [][]float64{{0, 7}, {2, 7}})[0], 4.0/3*(1.0/49+h*h)/2/(1+h), 1e-9)
}

func TestFirstSplitHasItsPosteriorOdds(t *testing.T) {
	c := New(1, Options{Particles: 20000}, rand.New(rand.NewPCG(1, 1)))
	for i, y := range []float64{-1, 1, -1, 1, 1, -1, 1, -1} {
		c.Add([]float64{float64(i)}, y/100)
	}
	evidence := func(n float64) float64 {
		return math.Pow(n*1e-4/math.Pi, (1-n)/2) * math.Gamma((n-1)/2) / math.Sqrt(n)
	}
	grow, stay := 0.95*math.Pow((1-0.95/4)*evidence(4), 2), 0.05*evidence(8)
	near(t, "share of stumps", float64(c.forest.census().leaves[0])/20000, stay/(grow+stay), 0.005)
}

func TestVolumeIsTheLimitOfUniformReferences(t *testing.T) {
	for _, linear := range []bool{false, true} {
		rng := rand.New(rand.NewPCG(5, 6))
		points := uniform(rng, 20000, 2)
		for _, x := range points {
			x[1] = math.Round(x[1])
		}
		c := grown(points[:100], linear, func(x []float64) float64 { return math.Sin(5*x[0]) + x[1]/4 + rng.NormFloat64()/10 })
		candidates := append([][]float64{{0, 0}, {1, 1}}, points[:10]...)
		sampled := c.ALC(candidates, points)
		for i, exact := range c.ALC(candidates, nil) {
			near(t, "ratio", sampled[i]/exact, 1, 0.1)
		}
	}
}

func TestLearnsAStepAndItsNoise(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	c := grown(uniform(rng, 400, 2), false, func(x []float64) float64 {
		if x[0] < 0.5 {
			return rng.NormFloat64() / 10
		}
		return 10 + rng.NormFloat64()
	})
	mean, variance := c.Predict([][]float64{{0.2, 0.5}, {0.8, 0.5}})
	near(t, "low mean", mean[0], 0, 0.1)
	near(t, "high mean", mean[1], 10, 0.7)
	near(t, "low variance", variance[0], 0.01, 0.01)
	near(t, "high variance", variance[1], 1, 0.7)
}

func TestNoiseFreeData(t *testing.T) {
	for name, response := range map[string]func([]float64) float64{
		"zero":     func([]float64) float64 { return 0 },
		"constant": func([]float64) float64 { return 1e9 / 3 },
		"step":     func(x []float64) float64 { return math.Round(x[0]) },
	} {
		for _, linear := range []bool{false, true} {
			c := New(2, Options{Particles: 100, Linear: linear}, rand.New(rand.NewPCG(1, 2)))
			at := [][]float64{{0.1, 0.5}, {0.9, 0.5}}
			var mean, variance []float64
			for _, x := range uniform(rand.New(rand.NewPCG(2, 3)), 150, 2) {
				mean, variance = c.Predict(at)
				for _, v := range slices.Concat(variance, c.ALC(at, nil)) {
					if !finite(v) || v <= 0 {
						t.Fatalf("%s: a variance or score is %v at %d rows", name, v, c.Len())
					}
				}
				c.Add(x, response(x))
			}
			for i, x := range at {
				near(t, name, mean[i], response(x), 0.01)
			}
		}
	}
}

func TestQueriesChangeNothing(t *testing.T) {
	points := uniform(rand.New(rand.NewPCG(9, 9)), 100, 5)
	quiet, asked := grown(points, false, friedman), grown(points[:1], false, friedman)
	for _, x := range points[1:] {
		asked.Predict(points[:5])
		asked.ALC([][]float64{{9, 9, 9, 9, 9}}, points[:5])
		asked.Add(x, friedman(x))
	}
	if !slices.Equal(quiet.ALC(points, nil), asked.ALC(points, nil)) {
		t.Error("the scores differ")
	}
}
