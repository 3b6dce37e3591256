package choice

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"hone/modeler/domain"
)

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func slow(t *testing.T) {
	if testing.Short() {
		t.Skip("runs whole studies")
	}
}

func learners(p Problem) []Learner {
	return []Learner{New(p), NewCommittee(p, false), NewCommittee(p, true), NewPassive(p)}
}

func TestFewLabelsGiveASmallAccurateTree(t *testing.T) {
	slow(t)
	for _, s := range []synthetic{overhead, corner, step, island, wide} {
		rng, l := seeded(), New(s.problem())
		tree := l.Fit(s.learn(l, 25, rng), s.draw(4000, rng), rng)
		if k := kappa(tree, s.best, s.draw(4000, rng)); k < 0.7 || len(tree.Nodes) > 60 {
			t.Errorf("%s: kappa %.2f with %d nodes", s.name, k, len(tree.Nodes))
		}
	}
}

func TestTranscribedForestIsFaithful(t *testing.T) {
	slow(t)
	rng, c := seeded(), NewPassive(cliff.problem()).(*committee)
	examples := cliff.learn(c, 100, rng)
	forest, tree := c.train(examples, seeded())[0], c.Fit(examples, cliff.draw(4000, rng), seeded())
	if k := kappa(tree, forest.Classify, cliff.draw(2000, rng)); k < 0.93 {
		t.Errorf("kappa against the forest is %.3f", k)
	}
}

func TestNoTreeChoosesASeenFailure(t *testing.T) {
	slow(t)
	rng := seeded()
	examples := limited.learn(NewPassive(limited.problem()), 40, rng)
	examples = append(examples, Example{[]float64{600, 900}, []float64{1, math.Inf(1)}, []int{2, 0}, 0, 1})
	for i, l := range learners(limited.problem()) {
		tree := l.Fit(examples, limited.draw(1000, rng), rng)
		if !slices.ContainsFunc(examples, func(e Example) bool { return tree.Choose(e.X) == 1 }) {
			t.Errorf("learner %d shuns the variant everywhere", i)
		}
		for _, e := range examples {
			if e.failed(tree.Choose(e.X)) {
				t.Errorf("learner %d fails at %v", i, e.X)
			}
		}
	}
}

func TestPlainMapsGiveOneLeaf(t *testing.T) {
	slow(t)
	fixed := func(times ...float64) func([]float64) []float64 { return func([]float64) []float64 { return times } }
	constant := []domain.Input{{Levels: []float64{4}, Min: 4, Max: 4}}
	for _, c := range []struct {
		synthetic
		want int
	}{
		{synthetic{"equal", sizes(2, 100), 0.03, fixed(1, 1)}, 0},
		{synthetic{"equal without noise", sizes(1, 100), 0, fixed(1, 1, 1)}, 0},
		{synthetic{"always wins", sizes(1, 100), 0.05, fixed(2, 1)}, 1},
		{synthetic{"always fails", sizes(1, 100), 0.05, fixed(math.Inf(1), 1)}, 1},
		{synthetic{"constant input", constant, 0, fixed(2, 1)}, 1},
	} {
		rng, l := seeded(), New(c.problem())
		if tree := l.Fit(c.learn(l, 12, rng), c.draw(200, rng), rng); len(tree.Nodes) != 1 || tree.Nodes[0].Variant != c.want {
			t.Errorf("%s: got %+v", c.name, tree.Nodes)
		}
	}
}

func TestPicksAreDistinctAndRepeatable(t *testing.T) {
	rng := seeded()
	examples, pending, candidates := overhead.learn(NewPassive(overhead.problem()), 3, rng), overhead.draw(2, rng), overhead.draw(40, rng)
	for i, l := range learners(overhead.problem()) {
		picks, _ := l.Choose(examples, pending, candidates, nil, 50, seeded())
		again, _ := l.Choose(examples, pending, candidates, nil, 50, seeded())
		if !reflect.DeepEqual(picks, again) || !slices.Equal(slices.Sorted(slices.Values(picks)), upTo(40)) {
			t.Errorf("learner %d picks %v, then %v", i, picks, again)
		}
	}
}

func TestUnitOfTimeDoesNotMatter(t *testing.T) {
	slow(t)
	scaled := overhead
	scaled.times = func(x []float64) []float64 { v := overhead.times(x); return []float64{v[0] / 1e9, v[1] / 1e9} }
	l := New(overhead.problem())
	if a, b := inputsOf(overhead.learn(l, 8, seeded())), inputsOf(scaled.learn(l, 8, seeded())); !reflect.DeepEqual(a, b) {
		t.Errorf("labelled %v, and in another unit %v", a, b)
	}
}

func BenchmarkLearner(b *testing.B) {
	threads := synthetic{"threads", sizes(2, 1000), 0.05, func(x []float64) (times []float64) {
		for n := 1.0; n <= 16; n++ {
			times = append(times, 3000*n+x[0]*x[1]/n)
		}
		return times
	}}
	for _, s := range []synthetic{overhead, cliff, threads} {
		for _, n := range []int{100, 20_000} {
			rng, l := seeded(), New(s.problem())
			var examples []Example
			for _, x := range s.draw(n, rng) {
				examples = append(examples, s.label(x, rng))
			}
			xs := s.draw(4000, rng)
			b.Run(fmt.Sprint("choose/", s.name, "/", n), func(b *testing.B) {
				for b.Loop() {
					l.Choose(examples, nil, xs[:2000], nil, n/20, rng)
				}
			})
			b.Run(fmt.Sprint("fit/", s.name, "/", n), func(b *testing.B) {
				for b.Loop() {
					l.Fit(examples, xs, rng)
				}
			})
		}
	}
}
