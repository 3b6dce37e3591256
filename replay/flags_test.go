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

func TestIdleAndUnsafeFlagsAreLeftAlone(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	c := tuning{spec: switches(60, true), limits: events.Limits{Evaluations: 200}}
	c.world = synthetic{noise: 0.01, live: []int{0, 1, 2, 3, 4, 5}, truth: func(c space.Config) float64 { return (1 - 0.1*c[0]) * (1 - c[1]) * (1 - c[2]) }}
	r := c.run(t, 1)
	runs := 0
	for _, trial := range r.Trials {
		if trial.Subject == trial {
			runs++
		}
	}
	if got := r.best().Differences(r.Baseline().Config); !slices.Equal(got, []int{0}) || r.Failures[events.Crashed] > 12 || runs > 40 {
		t.Errorf("kept %v, after running %d programs with the failures %v", got, runs, r.Failures)
	}
	if _, err := Verify(r.source); err != nil {
		t.Error(err)
	}
}

func TestAHugeGainOfAPairIsKept(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	c := tuning{spec: switches(40, false), limits: events.Limits{Evaluations: 150}}
	c.world = synthetic{noise: 0.03, truth: func(c space.Config) float64 { return math.Exp(-1.3*c[3]*c[9] - 0.1*c[20] + 0.3*c[5]) }}
	for seed := range uint64(4) {
		if r := c.run(t, seed); !slices.Equal(r.best().Differences(r.Baseline().Config), []int{3, 9, 20}) {
			t.Errorf("seed %d: got %s", seed, r.Describe(r.Trials[r.Finished.Best]))
		}
	}
}

func TestConditionsAndConstraintsAmongManyFlags(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	c := tuning{spec: switches(40, false), limits: events.Limits{Evaluations: 150}}
	c.spec.Params[1].When, c.spec.Constraints = "flag0 == 1", []string{"flag2 == flag3", "flag4 + flag5 < 2"}
	c.world = synthetic{noise: 0.01, slowdowns: map[string]float64{"a": 1.3, "b": 1, "c": 1.1}}
	c.world.truth = func(c space.Config) float64 { return math.Exp(-0.1*c[1] - 0.1*c[2] - 0.2*c[4] - 0.1*c[5]) }
	for seed := range uint64(3) {
		r := c.run(t, seed)
		if got := r.best().Differences(r.Baseline().Config); !slices.Equal(got, []int{0, 1, 2, 3, 4}) || !r.Result().Contributions[2].Needed {
			t.Errorf("seed %d: got %v with %+v", seed, got, r.Result().Contributions)
		}
		if _, err := Verify(r.source); err != nil {
			t.Error(err)
		}
	}
}

func TestPromisingFlagsComeFirst(t *testing.T) {
	c := tuning{spec: switches(300, false), limits: events.Limits{Evaluations: 8}, world: synthetic{truth: flat, noise: 0.01}}
	for i := range c.spec.Params {
		if c.spec.Params[i].Promise = []float64{0, 0.005}; i%50 == 0 {
			c.spec.Params[i].Promise[1] = 0.3
		}
	}
	tried := map[int]bool{}
	for _, trial := range c.run(t, 1).Trials {
		for flag := 0; flag < 300; flag += 50 {
			if trial.Config[flag] == 1 {
				tried[flag] = true
			}
		}
	}
	if len(tried) < 5 {
		t.Errorf("of six promising flags, only %v were tried", tried)
	}
}

// tiled has three tile sizes beside some flags, of which three help and four harm.
func tiled(flags int) tuning {
	c := tuning{spec: switches(flags, false), world: synthetic{noise: 0.02}}
	for _, name := range []string{"i", "j", "k"} {
		c.spec.Params = append(c.spec.Params, space.Param{Name: name, Kind: space.Int, Values: []float64{4, 8, 16, 32, 64, 128, 256, 512, 1024}, Default: 1024, ToRun: true})
	}
	c.world.truth = func(c space.Config) float64 {
		i, j, k := math.Log2(c[flags]), math.Log2(c[flags+1]), math.Log2(c[flags+2])
		tiles := 0.03*math.Abs(i-6) + 0.15*max(8-j, 0)*(1+c[0]) + 0.06*math.Abs(j+k-13)
		return 0.3 * math.Exp(tiles-0.5*c[0]-0.3*c[0]*c[1]-0.1*c[1]-0.06*c[2]+0.4*c[3]*c[0]+0.1*c[4]+0.03*(c[5]+c[6]))
	}
	return c
}

func TestQuantitiesBesideFlags(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	const seeds, optimum = 2, -0.96
	for flags, budget := range map[int]float64{26: 45, 200: 90} {
		c := tiled(flags)
		c.limits.Seconds, c.strategy = budget, events.StrategyModel
		gap, useless := 0.0, 0
		for seed := range uint64(seeds) {
			best := c.run(t, seed).best()
			gap += (math.Log(c.world.truth(best)/0.3) - optimum) / seeds
			for _, value := range best[3:flags] {
				useless += int(value)
			}
		}
		if t.Logf("%d flags: the mean gap is %.3f, and %d useless flags are left in %d answers", flags, gap, useless, seeds); gap > 0.15 || useless > 2 {
			t.Fail()
		}
	}
}

func TestEachChangeShowsItsContribution(t *testing.T) {
	gains := []float64{1.25, 1.1, 1, 1, 1}
	truth := func(c space.Config) float64 { return math.Pow(gains[0], -c[0]) * math.Pow(gains[1], -c[1]) }
	for _, workers := range []int{1, 4} {
		r := tuning{spec: switches(len(gains), false), world: synthetic{truth: truth, noise: 0.01}, workers: workers}.run(t, 1)
		contributions := r.Result().Contributions
		for i, c := range contributions {
			if c.Speedup == nil || c.Speedup.Low <= 1 || c.Speedup.Low > gains[i] || c.Speedup.High < gains[i] {
				t.Errorf("%d workers: %s contributes %v, want %v", workers, c.Name, c.Speedup, gains[i])
			}
		}
		if len(contributions) != 2 {
			t.Errorf("%d workers: got %+v", workers, contributions)
		}
	}
}

func TestAFrontHoldsOnlyDistinctTradeOffs(t *testing.T) {
	// 0 is the baseline, which 2 dominates; 4 is dominated; 5 cannot be told from 1.
	times, sizes := []float64{1, 0.5, 0.8, 1.5, 0.9, 0.501}, []float64{100, 200, 90, 40, 150, 200}
	for seed := range uint64(10) {
		c := tuning{spec: variants(6), workers: 1 + int(seed%2)*3}
		c.spec.Params = append(c.spec.Params, integers("idle", 0, 3))
		c.world = synthetic{noise: 0.02, truth: func(c space.Config) float64 { return times[int(c[0])] }, size: func(c space.Config) float64 { return sizes[int(c[0])] }}
		r := c.run(t, seed)
		result := r.Result()
		var got []float64
		for _, member := range result.Front {
			if got = append(got, math.Round(member.Values[1].Value)); len(member.Changes) != 1 || member.Values[0].Gain.High == 0 {
				t.Errorf("seed %d: got the member %+v", seed, member)
			}
		}
		if !slices.Equal(got, []float64{200, 90, 40}) || result.Verdict != events.Better || math.Abs(result.Speedup.Estimate-2) > 0.1 {
			t.Errorf("seed %d: the sizes are %v, and the verdict %s at %v", seed, got, result.Verdict, result.Speedup)
		}
		if _, err := Verify(r.source); err != nil {
			t.Error(err)
		}
	}
}

func TestAFrontOfManyFlagsReachesBothEnds(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	c := tuning{spec: switches(60, false), limits: events.Limits{Evaluations: 250}}
	c.world = synthetic{noise: 0.01,
		truth: func(c space.Config) float64 { return math.Exp(-0.2*c[0] - 0.1*c[1] + 0.15*c[2]) },
		size:  func(c space.Config) float64 { return math.Exp(0.3*c[0] - 0.4*c[2] - 0.1*c[3]) },
	}
	for seed := range uint64(3) {
		r := c.run(t, seed)
		var got [][]int
		for _, member := range r.Finished.Front {
			got = append(got, r.Trials[member.Trial].Config.Differences(r.Baseline().Config))
		}
		if len(got) < 3 || !slices.Equal(got[0], []int{0, 1, 3}) || !slices.Equal(got[len(got)-1], []int{1, 2, 3}) {
			t.Errorf("seed %d: got %v", seed, got)
		}
	}
}
