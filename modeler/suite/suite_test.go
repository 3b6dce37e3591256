package suite

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/vmihailenco/msgpack/v5"

	"hone/modeler/domain"
	"hone/modeler/heuristic"
)

// The toy suite has two kinds of program, which gain from opposite flags.
// Counter 1 is unsupported, and the last flag breaks program 0.
var toy = Problem{
	Inputs:   slices.Repeat([]domain.Input{{Levels: []float64{0, 1}}}, 4),
	Programs: 8, Counters: 4, PerRun: 2,
}

func toyGain(program int, x []float64) float64 {
	return 0.4*(x[program%2]-x[1-program%2]) - 0.05*x[2] - 0.05
}

func toyCounters(program int) []float64 {
	v := float64(program%2) + 0.01*float64(program)
	return []float64{v, math.NaN(), 2 * v, 3 * v}
}

func toySettings() (settings [][]float64) {
	for s := range 16 {
		settings = append(settings, []float64{float64(s & 1), float64(s >> 1 & 1), float64(s >> 2 & 1), float64(s >> 3)})
	}
	return settings
}

// study buys for the toy until it has enough instances or the learner stops.
func study(t *testing.T, strategy string, enough int) (History, heuristic.Ranker) {
	t.Helper()
	rng, learner := rand.New(rand.NewPCG(1, 2)), New(toy, strategy)
	h := History{Unsupported: make([]bool, toy.Counters)}
	var unseen []Candidate
	for p := range toy.Programs {
		h.Readings = append(h.Readings, slices.Repeat([]float64{math.NaN()}, toy.Counters))
		for _, x := range toySettings() {
			unseen = append(unseen, Candidate{p, x})
		}
	}
	var state []float64
	for len(h.Instances) < enough {
		rng.Shuffle(len(unseen), func(i, j int) { unseen[i], unseen[j] = unseen[j], unseen[i] })
		var purchases []Purchase
		if purchases, state = learner.Choose(h, unseen, state, 16, rng); len(purchases) == 0 {
			break
		}
		for _, p := range purchases {
			at := slices.IndexFunc(h.Instances, func(in Instance) bool { return in.Program == p.Program && slices.Equal(in.X, p.X) })
			if at < 0 {
				at = len(h.Instances)
				h.Instances = append(h.Instances, Instance{Program: p.Program, X: p.X, Gain: toyGain(p.Program, p.X), Failed: p.Program == 0 && p.X[3] == 1, Cost: 1})
				unseen = slices.DeleteFunc(unseen, func(c Candidate) bool { return c.Program == p.Program && slices.Equal(c.X, p.X) })
			} else if len(p.Counters) == 0 {
				t.Fatalf("bought nothing new for %v", p)
			}
			for _, c := range p.Counters {
				if slices.Contains(h.Instances[at].Known, c) {
					t.Fatalf("bought counter %d twice for %v", c, p)
				}
				h.Instances[at].Known = append(h.Instances[at].Known, c)
				h.Readings[p.Program][c], h.Unsupported[c] = toyCounters(p.Program)[c], c == 1
			}
		}
	}
	return h, learner.Fit(h, toySettings(), rng)
}

func TestStrategiesAdviseAnUnseenProgram(t *testing.T) {
	for _, strategy := range Strategies {
		t.Run(strategy, func(t *testing.T) {
			h, fitted := study(t, strategy, math.MaxInt)
			if len(h.Instances) != 128 {
				t.Errorf("stopped after %d of 128 instances", len(h.Instances))
			}
			var r heuristic.Ranker
			if stored, err := msgpack.Marshal(fitted); err != nil || msgpack.Unmarshal(stored, &r) != nil {
				t.Fatalf("the ranker cannot be stored: %v", err)
			}
			if slices.Contains(r.Needs(), 1) {
				t.Error("needs an unsupported counter")
			}
			for _, program := range []int{8, 9} {
				counters := toyCounters(program)
				first := r.Rank(counters, 1)[0]
				if toyGain(program, first.X) < 0.29 || r.Classify(counters, first.X) != 3 {
					t.Errorf("program %d: suggested %v", program, first)
				}
			}
		})
	}
}

func TestPortfolioCoversBothKinds(t *testing.T) {
	_, r := study(t, "model", 80)
	two := r.Rank(slices.Repeat([]float64{math.NaN()}, toy.Counters), 2)
	for program := range 2 {
		if max(toyGain(program, two[0].X), toyGain(program, two[1].X)) < 0.29 {
			t.Errorf("nothing for kind %d in %v", program, two)
		}
	}
	if _, again := study(t, "model", 80); !reflect.DeepEqual(r, again) {
		t.Error("the same seed gave another ranker")
	}
}

func TestRoundRobinLeavesAnIdleCounter(t *testing.T) {
	var h History
	h.Readings = [][]float64{{1, 1, 1, 1}}
	for _, x := range toySettings() {
		h.Instances = append(h.Instances, Instance{X: x, Known: []int{0}})
	}
	h.Instances[15].Known = nil
	last := turn{cursor: 1, instances: 16, counters: []int{0}, revisited: []int{3}}
	purchases, _ := New(toy, "abrr").Choose(h, nil, last.encode(), 1, rand.New(rand.NewPCG(1, 2)))
	if len(purchases) != 1 || !slices.Equal(purchases[0].Counters, []int{1}) {
		t.Errorf("bought %v, want the next counter", purchases)
	}
}

func TestFitWithoutInstances(t *testing.T) {
	for _, strategy := range Strategies {
		if _, r := study(t, strategy, 0); len(r.Rank(toyCounters(0), 99)) != 16 {
			t.Errorf("%s does not rank each setting once", strategy)
		}
	}
}

func TestClass(t *testing.T) {
	for speedup, want := range map[float64]int{0.74: 0, 0.75: 1, 0.99: 1, 1: 2, 1.24: 2, 1.25: 3} {
		if got := Class(math.Log(speedup)); got != want {
			t.Errorf("%v is in class %d, want %d", speedup, got, want)
		}
	}
}

func TestRankerOfALargeSpaceIsSmall(t *testing.T) {
	if testing.Short() {
		t.Skip("fits 1,200 instances of 100 flags")
	}
	rng := rand.New(rand.NewPCG(1, 2))
	problem := Problem{Inputs: slices.Repeat(toy.Inputs[:1], 100), Programs: 12, Counters: 4}
	var h History
	var settings [][]float64
	for p := range problem.Programs {
		h.Readings = append(h.Readings, toyCounters(p))
		for range 100 {
			x := make([]float64, len(problem.Inputs))
			for i := range x {
				x[i] = float64(rng.IntN(2))
			}
			settings = append(settings, x)
			h.Instances = append(h.Instances, Instance{Program: p, X: x, Gain: toyGain(p, x) + 0.02*rng.NormFloat64()})
		}
	}
	r := New(problem, "model").Fit(h, settings, rng)
	if stored, err := msgpack.Marshal(r); err != nil || len(stored) > 500_000 {
		t.Errorf("the ranker takes %d bytes: %v", len(stored), err)
	}
	if gain := toyGain(12, r.Rank(toyCounters(12), 1)[0].X); gain < 0.29 {
		t.Errorf("the first suggestion gains %v", gain)
	}
}
