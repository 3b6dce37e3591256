package surrogate

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"
)

func square(v float64) float64 { return v * v }

// tiling resembles a loop nest: tile sizes with a cache cliff, an unroll
// factor, an optimisation level and flags.
func tiling() problem {
	tile, flag := levels(4, 8, 16, 32, 64, 128, 256, 512), between(0, 1)
	return problem{
		inputs:   []Input{tile, tile, between(1, 16), labels(4), flag, flag, flag, flag},
		baseline: []float64{32, 32, 1, 2, 0, 0, 0, 0},
		loss: func(x []float64) float64 {
			if x[0]*x[1] > 32768 {
				return math.NaN()
			}
			return 0.06*square(math.Log2(x[0]/16)) + 0.06*square(math.Log2(x[1]/128)) + 0.2*square(math.Log2(x[2]/6)) +
				[]float64{1, 0.1, 0.3, 0}[int(x[3])] + 0.2*(1-x[4]*x[5])
		},
		noise: 0.02,
		goal:  0.05,
	}
}

func TestTunesALoopNest(t *testing.T) {
	for _, batch := range []int{1, 4} {
		p := tiling()
		p.batch = batch
		if got := p.median(t, 120); got > 50 {
			t.Errorf("batches of %d took %d evaluations, want at most 50", batch, got)
		}
	}
}

func TestTunesContinuousInputs(t *testing.T) {
	p := problem{
		box: boxOf(Input{Min: -5, Max: 5}, Input{Min: 1e-6, Max: 1, Log: true}, Input{Min: 0, Max: 1e6, Integer: true}),
		loss: func(x []float64) float64 {
			return math.Log1p(square(x[0]+2)/4 + square(math.Log10(x[1])+4)/2 + square(math.Log10(x[2]+1)-3)/2)
		},
		goal: 0.02,
	}
	if got := p.median(t, 100); got > 50 {
		t.Errorf("took %d evaluations, want at most 50", got)
	}
}

func TestFindsTheFewFlagsThatMatter(t *testing.T) {
	p := problem{
		inputs: slices.Repeat([]Input{between(0, 1)}, 100), baseline: make([]float64, 100),
		loss: func(x []float64) float64 {
			return 0.1 * (3 - x[7] - x[40] - x[93])
		},
		noise: 0.01,
		goal:  math.Inf(-1),
	}
	// One random point in 8 has all three, so ask for more than a single hit.
	hits := 0
	for _, o := range p.run(t, 1, 60)[40:] {
		if p.loss(o.X) == 0 {
			hits++
		}
	}
	if hits < 15 {
		t.Errorf("%d of proposals 41 to 60 set all three flags, want at least 15", hits)
	}
}

func TestHints(t *testing.T) {
	p := tiling()
	cold := p.median(t, 120)
	p.hints = sample(p.box, 150, func(x []float64) float64 { return 7 + 3*p.loss(x) }, seeded(9))
	if got := p.median(t, 120); got >= cold {
		t.Errorf("took %d evaluations with good hints and %d without", got, cold)
	}
	for i := range p.hints {
		p.hints[i].Loss *= -1
	}
	if got := p.median(t, 120); got > 2*cold {
		t.Errorf("took %d evaluations with misleading hints and %d without", got, cold)
	}
}

func TestKeepsProposingInAwkwardCases(t *testing.T) {
	sum := func(x []float64) float64 { return x[0] + x[len(x)-1] }
	mixed := boxOf(between(-4, 4), levels(0, 3, 8), levels(7), Input{Min: 2, Max: 2}, labels(3), Input{Min: -1, Max: 0, Log: true})
	constrained := mixed
	constrained.valid = func(x []float64) bool { return x[0] > x[1] }
	for name, p := range map[string]problem{
		"only failures":   {box: mixed, loss: func([]float64) float64 { return math.NaN() }},
		"equal losses":    {box: mixed, loss: func([]float64) float64 { return 0.3 }},
		"infinite losses": {box: mixed, loss: func(x []float64) float64 { return 1 / x[0] }},
		"constraint":      {box: constrained, loss: sum},
		"one input":       {box: boxOf(Input{Min: 0, Max: 1}), loss: sum},
		"200 inputs":      {box: boxOf(slices.Repeat([]Input{between(1, 9)}, 200)...), loss: sum, batch: 10},
		"large batch":     {box: mixed, loss: sum, batch: 1000},
		"foreign hints":   {box: mixed, loss: sum, hints: []Observation{{X: []float64{99, -5, 0, 0, 8, 3}}}},
	} {
		t.Run(name, func(t *testing.T) {
			p.goal = math.Inf(-1)
			if got, want := len(p.run(t, 1, 60)), max(60, p.batch); got != want {
				t.Errorf("made %d proposals, want %d", got, want)
			}
		})
	}
}

func TestUsesUpAListedSpace(t *testing.T) {
	for _, size := range []int{1, 2, 1000} {
		p := problem{box: boxOf(between(1, size)), loss: func(x []float64) float64 { return x[0] }, batch: 37}
		for _, v := range p.inputs[0].Levels {
			p.listed = append(p.listed, []float64{v})
		}
		if got := len(p.run(t, 1, 2000)); got != size {
			t.Errorf("proposed %d of %d points", got, size)
		}
	}
}

func TestAFreshModelRepeatsProposals(t *testing.T) {
	p := tiling()
	h := History{Hints: sample(p.box, 30, p.loss, seeded(1)), Pending: [][]float64{p.baseline}}
	used := New(p.box)
	var fit Fit
	for round := range 15 {
		want, wantFit := used.Propose(h, Plan(h), fit, 3, seeded(round))
		got, gotFit := New(p.box).Propose(h, Plan(h), fit, 3, seeded(round))
		if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(gotFit, wantFit) {
			t.Fatalf("round %d: got %v, %v, want %v, %v", round, got, gotFit, want, wantFit)
		}
		for _, x := range got {
			h.Observed = append(h.Observed, observe(x, p.loss(x)))
		}
		fit = gotFit
	}
	if fit.Quality < 0.5 || fit.Quality > 1 {
		t.Errorf("quality is %v on a smooth function", fit.Quality)
	}
}

func TestKeepsAwayFromPendingPoints(t *testing.T) {
	b := boxOf(Input{Min: 0, Max: 1})
	h := History{Observed: []Observation{observe([]float64{0}, 1), observe([]float64{0.5}, 0), observe([]float64{1}, 1)}}
	h.Pending, _ = New(b).Propose(h, Plan(h), Fit{}, 1, seeded(1))
	next, _ := New(b).Propose(h, Plan(h), Fit{}, 1, seeded(2))
	if math.Abs(next[0][0]-h.Pending[0][0]) < 0.03 {
		t.Errorf("proposed %v while %v is pending", next, h.Pending)
	}
}

func TestPrefersTheCheaperOfEquallyPromisingPoints(t *testing.T) {
	b := boxOf(Input{Min: 0, Max: 1})
	for _, dear := range []float64{0, 1} {
		var h History
		for _, v := range []float64{0, 0.5, 1} {
			h.Observed = append(h.Observed, Observation{X: []float64{v}, Cost: math.Exp(-3 * math.Abs(v-dear))})
		}
		if got, _ := New(b).Propose(h, Plan(h), Fit{}, 1, seeded(1)); math.Abs(got[0][0]-dear) < 0.5 {
			t.Errorf("proposed %v though costs rise towards %v", got, dear)
		}
	}
}

func TestIgnoresABadStateAndRecipe(t *testing.T) {
	b := boxOf(between(0, 1), between(0, 1))
	h := History{Observed: []Observation{observe([]float64{0, 0}, 1)}}
	recipe := Recipe{Mutants: 20, Around: []int{-1, 5}}
	want, wantFit := New(b).Propose(h, recipe, Fit{}, 2, seeded(1))
	for _, state := range [][]float64{{1}, {math.NaN(), math.Inf(1), -1e9}} {
		got, gotFit := New(b).Propose(h, recipe, Fit{State: state}, 2, seeded(1))
		if len(got) != 2 || !reflect.DeepEqual(got, want) || !reflect.DeepEqual(gotFit, wantFit) {
			t.Errorf("state %v: got %v, %v, want %v, %v", state, got, gotFit, want, wantFit)
		}
	}
}

func TestPlanCentresOnTheBestSuccesses(t *testing.T) {
	h := History{Observed: []Observation{{Loss: 2}, {Loss: -9, Failed: true}, {Loss: 1}}}
	if got := Plan(h).Around; !slices.Equal(got, []int{2, 0}) {
		t.Errorf("got %v, want [2 0]", got)
	}
}

// BenchmarkPropose has a budget of 10 ms at 200 observations and 50 ms at 5,000.
func BenchmarkPropose(b *testing.B) {
	loss := func(x []float64) float64 { return math.Sin(x[0]) + math.Sin(x[1]*x[2]) }
	for _, kind := range []struct {
		name  string
		input Input
	}{{"flag", between(0, 1)}, {"count", between(1, 16)}, {"real", Input{Min: 0, Max: 1}}} {
		for _, inputs := range []int{15, 50, 200} {
			for _, size := range []struct{ observed, hints int }{{200, 0}, {200, 200}, {5000, 0}} {
				b.Run(fmt.Sprintf("%s=%d/observed=%d/hints=%d", kind.name, inputs, size.observed, size.hints), func(b *testing.B) {
					space, rng := boxOf(slices.Repeat([]Input{kind.input}, inputs)...), seeded(1)
					h := History{Observed: sample(space, size.observed, loss, rng), Hints: sample(space, size.hints, loss, rng)}
					model, recipe := New(space), Plan(h)
					_, fit := model.Propose(h, recipe, Fit{}, 1, rng)
					for b.Loop() {
						_, fit = model.Propose(h, recipe, fit, 1, rng)
					}
				})
			}
		}
	}
}
