package stats

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestWelch(t *testing.T) {
	// By hand: the variances of the means are 2.5/5 and 100/3.
	d := Welch(Summarize([]float64{1, 2, 3, 4, 5}), Summarize([]float64{10, 20, 30}))
	freedom := (203.0 / 6) * (203.0 / 6) / (0.25/4 + 10000.0/9/2)
	if d.Estimate != -17 || math.Abs(d.Error-5.816643) > 1e-6 || math.Abs(d.Freedom-freedom) > 1e-9 {
		t.Errorf("got %+v", d)
	}
	// 2.228 is the tabulated 97.5% point of t with 10 degrees of freedom.
	if p := (Difference{2.228, 1, 10}).Above(0); math.Abs(p-0.025) > 1e-4 {
		t.Errorf("p = %v", p)
	}
}

func TestEquivalenceNeedsEvidence(t *testing.T) {
	if exact, vague := (Difference{0, 0.1, 30}).Within(1), (Difference{0, 10, 30}).Within(1); exact > 0.001 || vague < 0.4 {
		t.Errorf("p is %v with a small error and %v with a large one", exact, vague)
	}
}

func TestSequentialIntervalSurvivesRepeatedLooks(t *testing.T) {
	const runs, looks = 2000, 150
	rng := rand.New(rand.NewPCG(1, 2))
	sequential, plain := 0, 0
	for range runs {
		var samples []float64
		missed, rejected := false, false
		for range looks {
			samples = append(samples, rng.NormFloat64())
			s := Summarize(samples)
			missed = missed || math.Abs(s.Mean) > SequentialRadius(s, 0.05)
			rejected = rejected || s.Count >= 10 && math.Abs(s.Mean) > 2.3*s.Difference().Error
		}
		if missed {
			sequential++
		}
		if rejected {
			plain++
		}
	}
	if sequential > runs*5/100 || sequential < runs/100 || plain < runs*10/100 {
		t.Errorf("of %d runs the sequential interval missed in %d, and a plain one in %d", runs, sequential, plain)
	}
}

func TestMedianInterval(t *testing.T) {
	var samples []float64
	for i := range 31 {
		samples = append(samples, float64(31-i))
	}
	if low, high := MedianInterval(samples); low != 10 || high != 22 || Median(samples) != 16 {
		t.Errorf("got %v to %v", low, high)
	}
}

func TestFences(t *testing.T) {
	if low, high := Fences([]float64{1, 2, 3, 4, 100}, 0); low != -1 || high != 7 {
		t.Errorf("got %v to %v", low, high)
	}
	if low, high := Fences([]float64{5, 5, 9}, 1); low != 3.5 || high != 6.5 {
		t.Errorf("got %v to %v", low, high)
	}
}

func TestSummaryDoesNotDependOnMemoryAlignment(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		samples := make([]float64, 21)
		for i := range samples {
			samples[i] = rng.NormFloat64()
		}
		if shifted := append([]float64{0}, samples...)[1:]; Summarize(shifted) != Summarize(samples) {
			t.Fatalf("%v differs from %v", Summarize(shifted), Summarize(samples))
		}
	}
}
