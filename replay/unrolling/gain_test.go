package unrolling

import (
	"math/rand/v2"
	"testing"

	"hone/events"
)

// The host's speed drifts by far more than the gains, which pairing must cancel.
func TestIntervalsCoverTheGainAndEqualLoopsTie(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for _, truth := range []float64{0, 0.2, -0.3} {
		covered, verdicts := 0, map[Verdict]int{}
		for range 2000 {
			var without, with []float64
			for range 10 {
				speed := 1 + rng.Float64()
				without, with = append(without, speed*(1+0.05*rng.NormFloat64())), append(with, speed*(1-truth)*(1+0.05*rng.NormFloat64()))
			}
			g := compare(without, with)
			if verdicts[g.Verdict]++; g.Low <= truth && truth <= g.High {
				covered++
			}
		}
		want := map[float64]Verdict{0: Tie, 0.2: Faster, -0.3: Slower}[truth]
		if covered < 1860 || covered > 1940 || verdicts[want] < 1860 {
			t.Errorf("a gain of %v is covered %d times in 2000, with the verdicts %v", truth, covered, verdicts)
		}
	}
	if g := compare([]float64{0, 0, 0}, []float64{0, 1, 0}); g.Verdict != Unmeasured {
		t.Errorf("a loop that was never sampled has the verdict %s", g.Verdict)
	}
}

func TestAGainThatIsNotOfUnrollingIsWithdrawn(t *testing.T) {
	c := Case{Gains: []Gain{
		{Factor: 1, Verdict: Tie}, {Factor: 2, Verdict: Faster},
		{Factor: 4, Verdict: Faster, Code: events.LoopCode{Unrolled: 4, Replaced: true}}, {Factor: 8, Verdict: Faster, Code: events.LoopCode{Unrolled: 4}},
	}}
	c.verify()
	for factor, want := range map[int]string{2: "ignored", 4: "replaced", 8: "+0.0% ±0.0 [4]"} {
		if g := c.Gain(factor); g.String()+g.Copies() != want {
			t.Errorf("factor %d: got %q, want %q", factor, g.String()+g.Copies(), want)
		}
	}
}
