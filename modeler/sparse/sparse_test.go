package sparse

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

func onOff(flags int) Space {
	space := Space{Baseline: make([]float64, flags), Admit: func([]float64) bool { return true }}
	for i := range flags {
		space.Changes = append(space.Changes, Change{Input: i, Value: 1, Promise: 0.05})
	}
	return space
}

// groups observes random points that have a quarter of 40 flags on.
func groups(count int, observe func(o *Observation)) []Observation {
	rng := rand.New(rand.NewPCG(1, 2))
	observed := make([]Observation, count)
	for i := range observed {
		o := &observed[i]
		o.X, o.Loss, o.Error = make([]float64, 40), 0.01*rng.NormFloat64(), 0.01
		for j := range o.X {
			o.X[j] = float64(rng.IntN(4) / 3)
		}
		observe(o)
	}
	return observed
}

func fit(observed []Observation) *Model { return Fit(onOff(40), observed, rand.New(rand.NewPCG(3, 4))) }

func TestFewerTestsThanFlagsShowTheEffects(t *testing.T) {
	observed := groups(32, func(o *Observation) { o.Loss += 0.3*o.X[2] - 0.2*o.X[11] - 0.08*o.X[30] })
	m := fit(observed)
	favourite, inputs := m.Favourite(m.Baseline)
	if len(inputs) < 2 || len(inputs) > 3 || !slices.Equal(inputs[:2], []int{11, 30}) || math.Abs(m.Effect(favourite)+0.28) > 0.04 {
		t.Errorf("the favourite has %v, for an effect of %v", inputs, m.Effect(favourite))
	}
	if !reflect.DeepEqual(m.beliefs, fit(observed).beliefs) {
		t.Error("the same arguments gave another fit")
	}
}

func TestSettingsHaveLevelsOfTheirOwn(t *testing.T) {
	// Flag 5 is on only in a setting that is faster anyway.
	m := fit(groups(60, func(o *Observation) { o.Setting, o.Loss = int(o.X[5]), o.Loss-o.X[5]-0.1*o.X[7] }))
	if _, inputs := m.Favourite(m.Baseline); !slices.Equal(inputs, []int{7}) {
		t.Errorf("the favourite has %v", inputs)
	}
}

func TestUnsafeAndIdleChangesAreSeldomDrawn(t *testing.T) {
	observed := groups(20, func(o *Observation) { o.Failed = o.X[3] == 1 })
	twin := make([]float64, 40)
	for j := 20; j < 40; j++ {
		twin[j] = 1
	}
	m := fit(append(observed, Observation{X: make([]float64, 40), Error: 0.01}, Observation{X: twin, Twin: make([]float64, 40), Error: 0.01}))
	var live, idle float64
	rates := m.Design(m.Baseline).rates
	for j := range 20 {
		live, idle = live+rates[j], idle+rates[20+j]
	}
	if m.beliefs[3].risk < 0.95 || rates[3] > 0.01 || idle >= live/2 {
		t.Errorf("the unsafe change has the risk %v and the rate %v; a group has %v idle changes and %v others", m.beliefs[3].risk, rates[3], idle, live)
	}
}
