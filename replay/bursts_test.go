package replay

import (
	"math"
	"math/rand/v2"
	"testing"

	"hone/events"
	"hone/events/space"
)

// A host that is slow now and then always comes back to its speed. If its level
// did not come back too, later configurations would seem ever faster.
func TestSlowSpellsDoNotAddUp(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	const runs, samples = 12, 1200
	// Most variants are within 30% of the best.
	truth := func(c space.Config) float64 {
		if c[0] == 0 {
			return 3
		}
		return 1 + 0.3*rand.New(rand.NewPCG(uint64(c[0]), 1)).Float64()
	}
	var flattery, regret float64
	for seed := range uint64(runs) {
		rng, speeds := rand.New(rand.NewPCG(seed, 2)), []float64{}
		for len(speeds) <= samples {
			for i := range 100 + rng.IntN(60) {
				speeds = append(speeds, 1+0.4*float64(min(i/100, 1)))
			}
		}
		world := synthetic{truth: truth, noise: 0.03, drift: func(n int) float64 { return speeds[n] }}
		r := tuning{spec: variants(5000), world: world, limits: events.Limits{Samples: samples}, strategy: events.StrategyRandom}.run(t, seed)
		var searched Summary
		for _, e := range r.log {
			if searched.Phase != events.PhasePlayoff && searched.Fold(e) != nil {
				t.Fatal("the log does not fold")
			}
		}
		leader := searched.Leader()
		flattery += math.Log(searched.ApparentSpeedup(leader)*truth(leader.Config)/3) / runs
		regret += math.Log(truth(r.best())) / runs
	}
	if t.Logf("the search overrates its leader by %.3f, and the answer is %.3f from the best, in logarithms", flattery, regret); flattery > 0.45 || regret > 0.03 {
		t.Fail()
	}
}
