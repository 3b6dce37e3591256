package modeler

import (
	"math"
	"math/rand/v2"
	"slices"

	"hone/modeler/sparse"
	"hone/modeler/surrogate"
)

// turns returns how many of the next count points vary the quantities. Their
// share falls once they have had some twenty settings each.
func (f *flagSearch) turns(trials, count, settings int, rng *rand.Rand) int {
	enough := 20 * float64(len(f.quantities))
	if enough == 0 || trials < 3 {
		return 0
	}
	return int(float64(count)*0.6*enough/(enough+float64(settings)) + rng.Float64())
}

// settings returns the history of the quantities alone, with the effects of the
// flags taken out, and a point that has their best setting.
func (f *flagSearch) settings(model *sparse.Model, observed []sparse.Observation, whole surrogate.History) (surrogate.History, []float64) {
	var history surrogate.History
	best := f.flags.Baseline
	if len(f.quantities) == 0 {
		return history, best
	}
	// The best point of a setting stands for it: the effects are truest there.
	var standing []*sparse.Observation
	var counts []float64
	for i := range observed {
		o := &observed[i]
		if o.Setting == len(standing) {
			standing, counts = append(standing, o), append(counts, 0)
			history.Observed = append(history.Observed, surrogate.Observation{X: f.setting(o.X), Failed: true, Cost: whole.Observed[i].Cost})
		}
		if earlier := standing[o.Setting]; !o.Failed && (earlier.Failed || o.Loss <= earlier.Loss) {
			standing[o.Setting] = o
		}
	}
	for i := range observed {
		if o := &observed[i]; !o.Failed && o.Loss <= standing[o.Setting].Loss+4*o.Error {
			mean := &history.Observed[o.Setting]
			counts[o.Setting]++
			mean.Loss, mean.Failed = mean.Loss+(o.Loss-model.Effect(o.X)-mean.Loss)/counts[o.Setting], false
		}
	}
	lowest := math.Inf(1)
	for k, o := range history.Observed {
		if bound := o.Loss + standing[k].Error/math.Sqrt(counts[k]); !o.Failed && bound < lowest {
			best, lowest = standing[k].X, bound
		}
	}
	for _, x := range whole.Pending {
		history.Pending = append(history.Pending, f.setting(x))
	}
	for _, hint := range whole.Hints {
		hint.X = f.setting(hint.X)
		history.Hints = append(history.Hints, hint)
	}
	return history, best
}

// A quantityView shows a learner only the quantities, with the flags held fixed.
type quantityView struct {
	*flagSearch
	all   *spaceView
	fixed []float64
}

func (v *quantityView) whole(setting []float64) []float64 {
	x := slices.Clone(v.fixed)
	for k, i := range v.quantities {
		x[i] = setting[k]
	}
	v.all.Admit(x)
	return x
}

func (v *quantityView) Inputs() []surrogate.Input {
	all, inputs := v.all.Inputs(), make([]surrogate.Input, len(v.quantities))
	for k, i := range v.quantities {
		inputs[k] = all[i]
	}
	return inputs
}

func (v *quantityView) Listed() [][]float64 { return nil }

func (v *quantityView) Baseline() []float64 { return v.setting(v.flags.Baseline) }

func (v *quantityView) Admit(setting []float64) bool {
	x := v.whole(setting)
	copy(setting, v.setting(x))
	return v.all.Admit(x)
}

func (v *quantityView) Draw(rng *rand.Rand) []float64 {
	if x := v.all.Draw(rng); x != nil {
		if setting := v.setting(x); v.Admit(setting) {
			return setting
		}
	}
	return nil
}
