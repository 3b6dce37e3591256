package timing

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"

	"hone/modeler/domain"
	"hone/modeler/heuristic"
)

var cubic = program{inputs: []domain.Input{size(1e6)}, time: func(x []float64) float64 { return 1e-3 + 1e-12*x[0]*x[0]*x[0] }}

func TestPowerLawExtrapolates(t *testing.T) {
	small := cubic
	small.inputs = []domain.Input{size(1e4)}
	f := cubic.fit(small.measure(small.draw(15, seeded(1)), seeded(2)))
	atMost(t, "the error up to a hundred times the sizes seen", cubic.miss(f), 0.005)
	if len(f.Parts) != 2 || len(f.Terms) > 1 {
		t.Errorf("a + b*n³ became %+v", f)
	}
}

func TestFitsSmoothAndSteppedTimes(t *testing.T) {
	slow(t)
	for name, c := range map[string]struct {
		program
		points int
		limit  float64
	}{
		"product of sizes": {program{
			inputs: []domain.Input{size(4096), size(4096), size(4096), levels(0, 1)},
			time:   func(x []float64) float64 { return 1e-3 + 1e-9*x[0]*x[1]*x[2]*(1+2*x[3]) + 2e-8*x[0]*x[1] },
		}, 50, 0.01},
		"n log n": {program{
			inputs: []domain.Input{size(1e7)},
			time:   func(x []float64) float64 { return 1e-3 + 1e-8*x[0]*math.Log1p(x[0]) },
		}, 30, 0.01},
		"a law for each label": {program{
			inputs: []domain.Input{labels(3), size(1e5)},
			time: func(x []float64) float64 {
				return 1e-3 + []float64{1e-9 * x[1] * x[1], 1e-7 * x[1], 3e-6*x[1] + 0.01}[int(x[0])]
			},
		}, 70, 0.03},
		"cliff": {program{
			inputs: []domain.Input{size(4096), levels(1, 2, 4, 8, 16)},
			time: func(x []float64) float64 {
				if x[0] > 700 {
					return 1e-3 + 3e-9*x[0]*x[0]*x[0]/min(x[1], 8)
				}
				return 1e-3 + 1e-9*x[0]*x[0]*x[0]/min(x[1], 8)
			},
		}, 100, 0.12},
		"waves": {program{
			inputs: []domain.Input{{Min: -1, Max: 1}, {Max: 5}},
			time:   func(x []float64) float64 { return 2 + math.Sin(3*x[0])*math.Cos(x[1]) },
		}, 100, 0.03},
		"many labels": {program{
			inputs: []domain.Input{labels(80), levels(0, 1)},
			time:   func(x []float64) float64 { return (1 + math.Mod(x[0]*7, 5)) * (1 + x[1]) },
		}, 400, 0.1},
		"loop nest": {loopNest(5), 150, 0.12},
	} {
		t.Run(name, func(t *testing.T) { atMost(t, "the error", c.miss(c.fitRandom(c.points)), c.limit) })
	}
}

func TestDisturbedRunsCountForLittle(t *testing.T) {
	slow(t)
	p := cubic
	p.noise = 0.03
	observed := p.measure(p.draw(60, seeded(1)), seeded(2))
	for i := range 3 {
		observed[i].Loss += math.Log(3)
	}
	atMost(t, "the error", p.miss(p.fit(observed)), 0.05)
}

func TestMoreDataKeepsHelping(t *testing.T) {
	slow(t)
	p := loopNest(0)
	p.noise = 0.2
	previous := math.Inf(1)
	for _, n := range []int{100, 1600, 13_000} {
		f := p.fitRandom(n)
		atMost(t, fmt.Sprint("the error after ", n), p.miss(f), 0.7*previous)
		previous = p.miss(f)
	}
}

func TestScantData(t *testing.T) {
	p := loopNest(0)
	p.inputs = append(p.inputs, levels(7), domain.Input{Min: 2, Max: 2}, labels(4), size(1e18), domain.Input{Min: -1e9, Max: 1e9})
	for n := 1; n <= 6; n++ {
		observed := p.measure(p.draw(n, seeded(3)), seeded(4))
		byLoss := func(a, b Observation) int { return int(math.Copysign(1, a.Loss-b.Loss)) }
		low, high := slices.MinFunc(observed, byLoss).Loss, slices.MaxFunc(observed, byLoss).Loss
		for _, unlabelled := range [][][]float64{nil, p.draw(40, seeded(5))} {
			f := New(p.inputs).Fit(observed, unlabelled, seeded(6))
			for _, x := range p.draw(100, seeded(7)) {
				if got := f.Log(x); !finite(got) || math.Abs(got-(low+high)/2) > 1.5*(high-low)+resolution {
					t.Fatalf("%d logs from %.3g to %.3g predict %.3g at %v", n, low, high, got, x)
				}
			}
		}
	}
}

func TestConstantTimeGivesOneTerm(t *testing.T) {
	for _, inputs := range [][]domain.Input{loopNest(0).inputs, {levels(3)}} {
		f := program{inputs: inputs, time: func([]float64) float64 { return math.E }}.fitRandom(20)
		if want := (heuristic.Formula{Terms: heuristic.Sum{{Weight: 1}}}); !reflect.DeepEqual(f, want) {
			t.Errorf("got %+v, want %+v", f, want)
		}
	}
}

func TestTinySpaceIsReproduced(t *testing.T) {
	p := program{inputs: []domain.Input{levels(0, 1), labels(3)}, time: func(x []float64) float64 {
		return []float64{1, 5, 2, 3, 1, 9}[int(3*x[0]+x[1])]
	}}
	points := [][]float64{{0, 0}, {0, 1}, {0, 2}, {1, 0}, {1, 1}, {1, 2}}
	atMost(t, "the error", p.miss(New(p.inputs).Fit(p.measure(points, seeded(1)), points, seeded(2))), 0.1)
}

func TestUnitAndRepetitionChangeNothing(t *testing.T) {
	slow(t)
	p := loopNest(0)
	l, candidates := New(p.inputs), p.draw(60, seeded(3))
	seconds := p.measure(p.draw(25, seeded(1)), seeded(2))
	nanoseconds := slices.Clone(seconds)
	for i := range nanoseconds {
		nanoseconds[i].Loss += math.Log(1e9)
		nanoseconds[i].Cost *= 1e9
	}
	first, _ := l.Choose(seconds, nil, candidates, nil, 5, seeded(4))
	second, _ := l.Choose(nanoseconds, nil, candidates, nil, 5, seeded(4))
	if !slices.Equal(first, second) {
		t.Errorf("chose %v in seconds and %v in nanoseconds", first, second)
	}
	f, g := l.Fit(seconds, candidates, seeded(5)), l.Fit(nanoseconds, candidates, seeded(5))
	for _, x := range candidates {
		if gap := g.Log(x) - f.Log(x) - math.Log(1e9); math.Abs(gap) > resolution {
			t.Fatalf("the unit moves the log at %v by %g", x, gap)
		}
	}
	if again := l.Fit(seconds, candidates, seeded(5)); !reflect.DeepEqual(f, again) {
		t.Error("the same arguments gave two formulas")
	}
}

func TestChooseGivesDistinctCandidates(t *testing.T) {
	p := loopNest(0)
	candidates := p.draw(12, seeded(1))
	candidates[1] = candidates[0]
	odd := p.measure(p.draw(4, seeded(2)), seeded(3))
	odd[0].Loss, odd[1].Cost, odd[2].Cost, odd[3].Failed = math.NaN(), 0, math.Inf(1), true
	for _, observed := range [][]Observation{nil, odd[:1], odd[3:], odd} {
		for _, n := range []int{0, 1, 11, 20} {
			picks, _ := New(p.inputs).Choose(observed, candidates[:2], candidates, nil, n, seeded(4))
			slices.Sort(picks)
			if len(slices.Compact(picks)) != min(n, len(candidates)) || n > 0 && picks[0] < 0 {
				t.Errorf("asked for %d after %d observations, got %v", n, len(observed), picks)
			}
		}
	}
}

func TestChooseKeepsAwayFromPending(t *testing.T) {
	p := program{inputs: []domain.Input{{Max: 1}}}
	candidates := p.draw(50, seeded(1))
	for _, side := range []float64{0, 0.6} {
		picks, _ := New(p.inputs).Choose(nil, [][]float64{{side}, {side + 0.2}, {side + 0.4}}, candidates, nil, 1, seeded(2))
		if x := candidates[picks[0]][0]; math.Abs(x-side-0.2) < 0.3 {
			t.Errorf("chose %.2f with three pending around %.1f", x, side+0.2)
		}
	}
}

func TestChooseLearnsWhatFails(t *testing.T) {
	slow(t)
	p := loopNest(0)
	works := p.time
	p.time = func(x []float64) float64 {
		if x[0] > 4 || x[2] > 2 { // eight points in nine
			return 0
		}
		return works(x)
	}
	observed := p.explore(func(o []Observation) bool { return len(o) == 100 }, seeded(1))
	atMost(t, "the number of failures", float64(100-len(successes(observed))), 70)
	atMost(t, "the error", p.miss(p.fit(observed)), 0.1)
}

func TestChooseBeatsRandomAtEqualCost(t *testing.T) {
	slow(t)
	p := loopNest(3)
	spent := func(observed []Observation) bool {
		var cost float64
		for _, o := range observed {
			cost += o.Cost
		}
		return cost > 60
	}
	var active, passive float64
	for seed := range uint64(4) {
		rng := seeded(seed)
		var random []Observation
		for !spent(random) {
			random = append(random, p.measure(p.draw(1, rng), rng)...)
		}
		active, passive = active+p.miss(p.fit(p.explore(spent, rng))), passive+p.miss(p.fit(random))
	}
	atMost(t, "the ratio of errors", active/passive, 0.9)
}

func TestDistilRecoversATree(t *testing.T) {
	p := loopNest(2)
	p.time = func(x []float64) float64 {
		switch {
		case x[3] == 0:
			return 5
		case x[0] > 16 && x[2] <= 3:
			return 2
		}
		return 1
	}
	points := p.draw(300, seeded(1))
	var logs []float64
	for _, x := range points {
		logs = append(logs, math.Log(p.time(x)))
	}
	f := Distil(p.inputs, points, logs, seeded(2))
	atMost(t, "the error", p.miss(f), 0.002)
	atMost(t, "the number of terms", float64(len(f.Terms)), 8)
	for _, term := range f.Terms {
		atMost(t, "the length of a weight", float64(len(strconv.FormatFloat(term.Weight, 'g', -1, 64))), 7)
	}
}

func TestDistilBoundsItsSize(t *testing.T) {
	slow(t)
	p := loopNest(3)
	p.noise = 1
	examples := successes(p.measure(p.draw(1500, seeded(1)), seeded(2)))
	var logs []float64
	for _, e := range examples {
		logs = append(logs, e.y)
	}
	atMost(t, "the number of terms", float64(len(Distil(p.inputs, pointsOf(examples), logs, seeded(3)).Terms)), mostTerms)
}

func TestPullsAreDerivativesOfTheLikelihood(t *testing.T) {
	p := loopNest(0)
	p.inputs = append(p.inputs, size(1000), labels(3))
	model := New(p.inputs).fitProcess(temper{roughness: 0.3, noise: 0.1, products: true}, successes(p.measure(p.draw(15, seeded(1)), seeded(2))), 0)
	amplitude := model.Amplitude
	likelihood := func(i, f int, step float64) float64 {
		model.weights[i][f] *= math.Exp(step)
		model.use(model.kernel)
		model.condition()
		model.Amplitude = amplitude
		return model.evidence()
	}
	const step = 1e-4
	for i, pulls := range model.pulls(model.Factor.Inverse()) {
		for f, pull := range pulls {
			want := (likelihood(i, f, step) - likelihood(i, f, -2*step)) / (2 * step)
			likelihood(i, f, step)
			if math.Abs(pull.slope-want) > 1e-6 {
				t.Errorf("view %d of axis %d has the slope %g, want %g", f, i, pull.slope, want)
			}
		}
	}
}

func TestRegressionUpdatesMatchAFreshFit(t *testing.T) {
	const ridge = 0.1
	columns := program{inputs: slices.Repeat([]domain.Input{{Max: 1}}, 12)}.draw(6, seeded(1))
	r := regression{targets: columns[0], columns: [][]float64{columns[1]}, inverse: matrix(5, 5)}
	r.reset(ridge)
	for _, column := range columns[2:5] {
		r.add(column)
	}
	foreseen := r.consider(columns[5], 1)
	r.remove(1)
	r.add(columns[5])
	updated := slices.Clone(r.weights)
	r.reset(ridge)
	if !floats.EqualApprox(updated, r.weights, 1e-9) {
		t.Errorf("updates gave the weights %v, want %v", updated, r.weights)
	}
	if got := r.of(3); math.Hypot(got.norm-foreseen.norm, got.along-foreseen.along) > 1e-9 {
		t.Errorf("a swap was foreseen to bring %+v, and brought %+v", foreseen, got)
	}
}

func BenchmarkLearner(b *testing.B) {
	p := loopNest(15)
	p.noise = 0.1
	l, unlabelled := New(p.inputs), p.draw(4000, seeded(1))
	for _, n := range []int{200, 1500, 20_000} {
		observed := p.measure(p.draw(n, seeded(2)), seeded(3))
		b.Run(fmt.Sprint("Choose/", n), func(b *testing.B) {
			for b.Loop() {
				l.Choose(observed, unlabelled[:n/8], unlabelled[3500:], nil, min(n/10, 499), seeded(4))
			}
		})
		b.Run(fmt.Sprint("Fit/", n), func(b *testing.B) {
			var f heuristic.Formula
			for b.Loop() {
				f = l.Fit(observed, unlabelled, seeded(4))
			}
			b.ReportMetric(float64(len(f.Terms)), "terms")
			b.ReportMetric(p.miss(f), "log-rmse")
		})
	}
}
