package replay

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"hone/events"
	"hone/events/space"
)

func switches(count int, toBuild bool) space.Spec {
	var spec space.Spec
	for i := range count {
		p := integers(fmt.Sprint("flag", i), 0, 1)
		p.ToBuild, p.ToRun = toBuild, !toBuild
		spec.Params = append(spec.Params, p)
	}
	return spec
}

// planted returns a tuning of 100 flags, of which three gain 5 to 20% each and
// about twenty cost up to 2%. The rest do not change the program.
func planted(seed uint64, toBuild, together bool) (tuning, []int) {
	rng := rand.New(rand.NewPCG(seed, 7))
	live, effects := rng.Perm(100)[:23], make([]float64, 23)
	for k := range effects {
		if effects[k] = 0.02 * rng.Float64(); k < 3 {
			effects[k] = -0.05 - 0.15*rng.Float64()
		}
	}
	c := tuning{spec: switches(100, toBuild), limits: events.Limits{Evaluations: 300}}
	c.world.noise = 0.01 + 0.02*rng.Float64()
	c.world.truth = func(config space.Config) float64 {
		var loss float64
		for k, flag := range live {
			if !together || k > 1 {
				loss += config[flag] * effects[k]
			}
		}
		if together {
			loss += config[live[0]] * config[live[1]] * effects[0]
		}
		return math.Exp(loss)
	}
	if toBuild {
		c.world.live = live
	}
	return c, slices.Sorted(slices.Values(live[:3]))
}

func TestThreePlantedFlagsAmongAHundred(t *testing.T) {
	skipIfShort(t)
	const seeds = 6
	for _, toBuild := range []bool{false, true} {
		for _, together := range []bool{false, true} {
			t.Run(fmt.Sprintf("build=%t/together=%t", toBuild, together), func(t *testing.T) {
				t.Parallel()
				exact := 0
				for seed := range uint64(seeds) {
					c, want := planted(seed, toBuild, together)
					r := c.run(t, seed)
					if got := r.best().Differences(r.Baseline().Config); slices.Equal(got, want) && len(r.Trials) <= 300 {
						exact++
					} else {
						t.Logf("seed %d, noise %.3f: got %v, want %v (%.3f)", seed, c.world.noise, got, want, c.world.truth(r.best()))
					}
				}
				if t.Logf("%d of %d are exact", exact, seeds); exact < seeds*9/10 {
					t.Fail()
				}
			})
		}
	}
}
