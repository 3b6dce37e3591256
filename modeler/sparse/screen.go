package sparse

import "slices"

// activity returns, for each change, the factor by which builds that came out
// alike lower the chance that it has an effect.
//
// A change in which twins differ did nothing there. That says less where the
// twins are slow: what they have in common may mask it, and what has won since
// may wake it.
func (m *Model) activity(observed []Observation, lowest map[int]float64) []float64 {
	const nearBest, elsewhere, sibling, least = 0.03, 0.3, 0.7, 0.01
	activity := slices.Repeat([]float64{1}, len(m.Changes))
	for _, o := range observed {
		if o.Twin == nil || o.Failed {
			continue
		}
		factor := elsewhere
		if o.Loss < lowest[o.Setting]+0.05+2*o.Error {
			factor = nearBest
		}
		for j, c := range m.Changes {
			switch {
			case o.X[c.Input] == o.Twin[c.Input]:
			case o.X[c.Input] != m.Baseline[c.Input] && o.Twin[c.Input] != m.Baseline[c.Input]:
				// Two values that act alike need not be idle.
			case m.has(o.X, j) || m.has(o.Twin, j):
				activity[j] = max(activity[j]*factor, least)
			default:
				activity[j] = max(activity[j]*sibling, least)
			}
		}
	}
	return activity
}

// risks returns the chance that each change causes a failure, when any one such
// change is enough. It passes messages between changes and failed points, as
// in Sejdinovic and Johnson's belief propagation for group testing, 2010.
func risks(changes int, observed []Observation, made [][]int) []float64 {
	const (
		priorOdds = 0.01
		// cleared scales the odds of a change for having been part of a success.
		// It is not zero, as some failures take two changes.
		cleared = 0.02
		// unprovoked is the chance of a failure that no flag caused.
		unprovoked = 0.005
		passes     = 6
	)
	odds := slices.Repeat([]float64{priorOdds}, changes)
	var failures [][]int
	var blame [][]float64
	for i, o := range observed {
		if o.Failed {
			failures, blame = append(failures, made[i]), append(blame, slices.Repeat([]float64{1}, len(made[i])))
			continue
		}
		for _, j := range made[i] {
			odds[j] = max(odds[j]*cleared, priorOdds*cleared*cleared)
		}
	}
	for range passes {
		for i, suspects := range failures {
			innocent := 1 - unprovoked
			for k, j := range suspects {
				odds[j] /= blame[i][k]
				innocent /= 1 + odds[j]
			}
			for k, j := range suspects {
				blame[i][k] = 1 / max(1-innocent*(1+odds[j]), unprovoked)
				odds[j] = min(odds[j]*blame[i][k], 1e12)
			}
		}
	}
	for j := range odds {
		odds[j] /= 1 + odds[j]
	}
	return odds
}
