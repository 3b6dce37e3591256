package surrogate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// A box is a space of all the points that pass valid.
type box struct {
	inputs   []Input
	valid    func(x []float64) bool // nil admits all
	listed   [][]float64
	baseline []float64
}

func (b box) Inputs() []Input     { return b.inputs }
func (b box) Listed() [][]float64 { return b.listed }
func (b box) Baseline() []float64 { return b.baseline }

func (b box) Admit(x []float64) bool {
	for i, in := range b.inputs {
		inRange := in.Min <= x[i] && x[i] <= in.Max && (!in.Integer || x[i] == math.Trunc(x[i]))
		if !inRange || in.Levels != nil && !slices.Contains(in.Levels, x[i]) {
			return false
		}
	}
	return b.valid == nil || b.valid(x)
}

func (b box) Draw(rng *rand.Rand) []float64 {
	x := make([]float64, len(b.inputs))
	for {
		for i, in := range b.inputs {
			if in.Levels != nil {
				x[i] = in.Levels[rng.IntN(len(in.Levels))]
			} else if x[i] = in.Min + rng.Float64()*(in.Max-in.Min); in.Integer {
				x[i] = math.Round(x[i])
			}
		}
		if b.Admit(x) {
			return x
		}
	}
}

func boxOf(inputs ...Input) box { return box{inputs: inputs} }

func levels(values ...float64) Input {
	return Input{Levels: values, Min: values[0], Max: values[len(values)-1]}
}

func between(low, high int) Input {
	var values []float64
	for v := low; v <= high; v++ {
		values = append(values, float64(v))
	}
	return levels(values...)
}

func labels(n int) Input {
	in := between(0, n-1)
	in.Categorical = true
	return in
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

// observe measures x at unit cost. A loss of NaN is a failure.
func observe(x []float64, loss float64) Observation {
	if math.IsNaN(loss) {
		return Observation{X: x, Failed: true, Cost: 1}
	}
	return Observation{X: x, Loss: loss, Cost: 1}
}

func sample(b box, n int, loss func([]float64) float64, rng *rand.Rand) []Observation {
	observed := make([]Observation, n)
	for i := range observed {
		x := b.Draw(rng)
		observed[i] = observe(x, loss(x))
	}
	return observed
}

// A problem is a search to run. Its losses have no noise until run adds it.
type problem struct {
	box
	loss  func(x []float64) float64
	noise float64
	goal  float64 // stop at a loss below this
	batch int
	hints []Observation
}

// run returns the observations of a search that stops at the goal or at limit,
// and fails the test if a proposal is invalid or repeated.
func (p problem) run(t *testing.T, seed, limit int) []Observation {
	t.Helper()
	model, rng, h := New(p.box), seeded(seed), History{Hints: p.hints}
	if p.baseline != nil {
		h.Observed = []Observation{observe(p.baseline, p.loss(p.baseline))}
	}
	var fit Fit
	for len(h.Observed) < limit {
		var points [][]float64
		points, fit = model.Propose(h, Plan(h), fit, max(p.batch, 1), rng)
		for _, v := range append(fit.State, fit.Quality) {
			if math.IsNaN(v) || math.IsInf(v, 0) {
				t.Fatalf("fit is not finite: %v", fit)
			}
		}
		if len(points) == 0 {
			break
		}
		for _, x := range points {
			if !p.Admit(x) || slices.ContainsFunc(h.Observed, func(o Observation) bool { return slices.Equal(o.X, x) }) {
				t.Fatalf("proposal %d, %v, is invalid or repeated", len(h.Observed), x)
			}
			h.Observed = append(h.Observed, observe(x, p.loss(x)+p.noise*rng.NormFloat64()))
			if p.loss(x) < p.goal {
				return h.Observed
			}
		}
	}
	return h.Observed
}

// median returns the median number of evaluations to reach the goal.
func (p problem) median(t *testing.T, limit int) int {
	t.Helper()
	counts := make([]int, 7)
	for seed := range counts {
		counts[seed] = len(p.run(t, seed, limit))
	}
	slices.Sort(counts)
	t.Log("evaluations:", counts)
	return counts[len(counts)/2]
}
