package report

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"hone/events/space"
)

// observe draws configurations of flags, and of one number that comes first.
func observe(seed uint64, flags, count int, loss func(space.Config) float64) ([]space.Param, []observation) {
	rng := rand.New(rand.NewPCG(seed, 1))
	params := append([]space.Param{{Kind: space.Real, Max: 1}}, slices.Repeat([]space.Param{{Kind: space.Bool}}, flags)...)
	observations := make([]observation, count)
	for i := range observations {
		config := space.Config{rng.Float64()}
		for range flags {
			config = append(config, float64(rng.IntN(2)))
		}
		observations[i] = observation{config, loss(config) + 0.02*rng.NormFloat64()}
	}
	return params, observations
}

func TestPlantedEffectsAreFoundAmongIdleFlags(t *testing.T) {
	params, observations := observe(1, 200, 300, func(c space.Config) float64 { return 0.4*c[7] - 0.2*c[150] + 0.8*(c[0]-0.5)*(c[0]-0.5) })
	f, explained := explain(params, observations)
	var found []int
	for _, e := range f.effects {
		found = append(found, e.param)
	}
	if !slices.Equal(found, []int{7, 150, 0}) || explained < 0.95 {
		t.Fatalf("%v explain %.2f", found, explained)
	}
	if added := f.effects[1].adds[1] - f.effects[1].adds[0]; math.Abs(added+0.2) > 0.01 {
		t.Errorf("a flag that takes 0.2 off the loss adds %.3f", added)
	}
}

func TestNoiseIsSeldomTakenForAnEffect(t *testing.T) {
	const runs = 60
	alarms := 0
	for seed := range uint64(runs) {
		if f, _ := explain(observe(seed, []int{3, 60}[seed%2], 30, func(space.Config) float64 { return 0 })); len(f.effects) > 0 {
			alarms++
		}
	}
	if alarms > runs/20 {
		t.Errorf("%d of %d searches of noise found an effect", alarms, runs)
	}
}

func TestEqualEffectsDoNotHideEachOther(t *testing.T) {
	params := slices.Repeat([]space.Param{{Kind: space.Bool, Values: space.Indexes(2)}}, 3)
	var observations, level []observation
	for _, c := range space.Combinations(params) {
		observations, level = append(observations, observation{c, c[0] + c[1] + c[2]}), append(level, observation{c, 0.1})
	}
	if f, _ := explain(params, observations); len(f.effects) != 3 {
		t.Errorf("found %d of 3", len(f.effects))
	}
	if f, _ := explain(params, level); len(f.effects) != 0 {
		t.Errorf("found %d in equal losses", len(f.effects))
	}
}

func TestASeriesStaysSmallAndEven(t *testing.T) {
	var s series[int]
	for i := range 100_000 {
		s.offer(func() int { return i })
	}
	for i, item := range s.items {
		if item != i*s.items[1] {
			t.Fatalf("item %d is %d", i, item)
		}
	}
	if count := len(s.items); count < mostPoints || count > 2*mostPoints || s.items[count-1] < 99_000 {
		t.Errorf("%d items end at %d", count, s.items[count-1])
	}
}
