package timing

import (
	"math"
	"math/rand/v2"
	"testing"

	"hone/modeler/domain"
	"hone/modeler/heuristic"
)

// A program is a made-up space with known times. A time of 0 is a failure.
type program struct {
	inputs []domain.Input
	time   func(x []float64) float64
	noise  float64
}

func size(high float64) domain.Input {
	return domain.Input{Min: 1, Max: high, Integer: true, Log: true}
}

func levels(values ...float64) domain.Input {
	return domain.Input{Levels: values, Min: values[0], Max: values[len(values)-1], Integer: true}
}

func labels(n int) domain.Input {
	in := domain.Input{Max: float64(n - 1), Categorical: true}
	for i := range n {
		in.Levels = append(in.Levels, float64(i))
	}
	return in
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 1)) }

// loopNest has two tiles, an unroll factor, two switches and some idle inputs.
func loopNest(idle int) program {
	tile := levels(1, 2, 4, 8, 16, 32, 64, 128, 256)
	p := program{inputs: []domain.Input{tile, tile, levels(1, 2, 3, 4, 6, 8), levels(0, 1), levels(0, 1)}, noise: 0.02}
	for i := range idle {
		p.inputs = append(p.inputs, p.inputs[i%5])
	}
	p.time = func(x []float64) float64 {
		t := 1 + 2/x[1] + 0.5/x[2]*(1+x[4])
		if x[0]*x[1] > 2048 {
			t *= 1.6
		}
		return t / (1 + x[3]*min(3, 256/x[0]-1))
	}
	return p
}

func (p program) draw(n int, rng *rand.Rand) [][]float64 {
	points := matrix(n, len(p.inputs))
	for _, x := range points {
		for i, in := range p.inputs {
			switch {
			case in.Levels != nil:
				x[i] = in.Levels[rng.IntN(len(in.Levels))]
			case in.Log:
				x[i] = math.Round(in.Min * math.Pow(in.Max/in.Min, rng.Float64()))
			default:
				x[i] = in.Min + (in.Max-in.Min)*rng.Float64()
			}
		}
	}
	return points
}

func (p program) measure(points [][]float64, rng *rand.Rand) []Observation {
	var observed []Observation
	for _, x := range points {
		t := p.time(x) * math.Exp(p.noise*rng.NormFloat64())
		observed = append(observed, Observation{X: x, Loss: math.Log(t), Count: 1, Failed: t == 0, Cost: t + 0.005})
	}
	return observed
}

// explore measures what the learner chooses until it has had enough.
func (p program) explore(enough func([]Observation) bool, rng *rand.Rand) []Observation {
	l := New(p.inputs)
	var observed []Observation
	for !enough(observed) {
		candidates := p.draw(100, rng)
		picks, _ := l.Choose(observed, nil, candidates, nil, max(2, len(observed)/5), rng)
		for _, pick := range picks {
			if !enough(observed) {
				observed = append(observed, p.measure(candidates[pick:pick+1], rng)...)
			}
		}
	}
	return observed
}

func (p program) fit(observed []Observation) heuristic.Formula {
	return New(p.inputs).Fit(observed, p.draw(600, seeded(100)), seeded(101))
}

// fitRandom fits n random points.
func (p program) fitRandom(n int) heuristic.Formula {
	return p.fit(p.measure(p.draw(n, seeded(1)), seeded(2)))
}

// miss returns the root mean squared error of the log on fresh points that succeed.
func (p program) miss(f heuristic.Formula) float64 {
	var sum, n float64
	for _, x := range p.draw(400, seeded(102)) {
		if t := p.time(x); t > 0 {
			sum, n = sum+math.Pow(f.Log(x)-math.Log(t), 2), n+1
		}
	}
	return math.Sqrt(sum / n)
}

func atMost(t *testing.T, what string, got, limit float64) {
	t.Helper()
	t.Logf("%s: %.4g", what, got)
	if math.IsNaN(got) || got > limit {
		t.Errorf("%s is %.4g, want at most %.4g", what, got, limit)
	}
}

func slow(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
}
