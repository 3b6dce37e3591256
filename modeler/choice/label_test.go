package choice

import (
	"math"
	"testing"
)

// simulate returns the share of races that declare a winner other than the
// last variant, and the mean samples of a variant.
func simulate(times []float64, label func([][]float64) Verdict) (wrong, samples float64) {
	rng, races := seeded(), when(testing.Short(), 100, 1000)
	for range int(races) {
		v, counts := race(times, 0.05, label, rng)
		wrong += when(!v.Tie && v.Best != len(times)-1, 1/races, 0)
		samples += float64(counts[0]) / races
	}
	return wrong, samples
}

func TestLabelRarelyDeclaresTheWrongWinner(t *testing.T) {
	for _, times := range [][]float64{{1.0001, 1}, {1.02, 1}, {1.0001, 1.0001, 1.0001, 1}} {
		for _, noise := range []float64{0, 0.04, 0.05} {
			wrong, samples := simulate(times, func(l [][]float64) Verdict { return Label(l, 0, noise) })
			t.Logf("%v, told of noise %v: %.3f wrong, %.1f samples", times, noise, wrong, samples)
			if wrong > errorRate || samples > maxRounds+1 {
				t.Fail()
			}
		}
	}
}

func TestLabelIsCheapWhenVariantsAreFarApart(t *testing.T) {
	wrong, samples := simulate([]float64{1.5, 1}, func(l [][]float64) Verdict { return Label(l, 0, 0.05) })
	t.Logf("%.3f wrong, %.2f samples", wrong, samples)
	if wrong > 0.02 || samples > 2.5 {
		t.Fail()
	}
}

func TestPublishedLabelErrsOftenOnEqualVariants(t *testing.T) {
	slow(t)
	rng, declared := seeded(), 0
	for range 100 {
		v, counts := race([]float64{1, 1}, 0.05, func(l [][]float64) Verdict { return LabelPublished(l, 1) }, rng)
		if counts[0] < minPublished || counts[0] > maxPublished || v.Tie && v.Best != 1 {
			t.Fatalf("%+v after %v samples", v, counts)
		}
		declared += int(when(v.Tie, 0, 1))
	}
	t.Logf("declared a winner in %d of 100 races", declared)
	if declared < 15 {
		t.Fail()
	}
}

func TestLabelsWithoutNoise(t *testing.T) {
	failed := math.Inf(1)
	for _, c := range []struct {
		times []float64
		best  int
		tie   bool
	}{
		{[]float64{1, 2}, 0, false},
		{[]float64{1, 1}, 1, true},
		{[]float64{2, failed, 1}, 2, false},
		{[]float64{failed, failed}, -1, false},
	} {
		for _, label := range []func([][]float64) Verdict{
			func(l [][]float64) Verdict { return Label(l, 1, 0) },
			func(l [][]float64) Verdict { return LabelPublished(l, 1) },
		} {
			if v, _ := race(c.times, 0, label, seeded()); v.Best != c.best || v.Tie != c.tie {
				t.Errorf("%v: got %+v", c.times, v)
			}
		}
	}
}

func TestARaceCutShortGoesToItsLeader(t *testing.T) {
	if v := LabelPublished([][]float64{{0.4, 0.7}, {0, 0.3}}, 0); v.Best != 1 || len(v.Contenders) != 2 {
		t.Errorf("got %+v", v)
	}
}
