package surrogate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A trainingSet is the observations that a process is fitted to, best first.
type trainingSet struct {
	observed []Observation
	targets  []float64
}

// capacity is how many observations a process may hold. Fitting takes time
// in proportion to their cube, and to their square for each feature.
func (m *Model) capacity() int {
	const most, least, budget = 160, 32, 1.3e6
	work := 1.0
	for _, f := range m.features {
		work++
		if f.axis.Levels == nil {
			work += 2 // values do not repeat, so no distances are shared
		}
	}
	return max(least, min(most, int(math.Sqrt(budget/work))))
}

func newTrainingSet(observed []Observation, capacity int) trainingSet {
	var t trainingSet
	for _, i := range thin(bestFirst(observed), capacity) {
		t.observed = append(t.observed, observed[i])
	}
	t.targets = warp(t.observed)
	return t
}

func (o Observation) succeeded() bool {
	return !o.Failed && !math.IsNaN(o.Loss) && !math.IsInf(o.Loss, 0)
}

// bestFirst returns the indexes of observed in order of loss, failures last.
func bestFirst(observed []Observation) []int {
	order, keys := make([]int, len(observed)), make([]float64, len(observed))
	for i, o := range observed {
		order[i], keys[i] = i, math.Inf(1)
		if o.succeeded() {
			keys[i] = o.Loss
		}
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(keys[a], keys[b]), a-b) })
	return order
}

// thin keeps at most limit of order: the best, where precision matters; the
// latest, or the search would return to what it has just tried; and an even
// spread of the rest.
func thin(order []int, limit int) []int {
	if len(order) <= limit {
		return order
	}
	best, latest := limit/2, limit/4
	isLatest := func(i int) bool { return i >= len(order)-latest }
	room, rest := limit-best, len(order)-best
	for _, i := range order[best:] {
		if isLatest(i) {
			room, rest = room-1, rest-1
		}
	}
	kept := slices.Clone(order[:best])
	credit := 0
	for _, i := range order[best:] {
		if isLatest(i) {
			kept = append(kept, i)
		} else if credit += room; credit >= rest {
			credit -= rest
			kept = append(kept, i)
		}
	}
	return kept
}

// warp turns observations, best first, into targets of mean 0 and variance
// near 1. Ranks resolve small gains but magnify noise on a plateau, and
// losses do the opposite, so a target is a blend of the two.
func warp(sorted []Observation) []float64 {
	const rankShare = 0.35
	losses := make([]float64, len(sorted))
	good := 0
	for ; good < len(sorted) && sorted[good].succeeded(); good++ {
		losses[good] = sorted[good].Loss
	}
	if good == 0 {
		return losses
	}
	for i := good; i < len(losses); i++ {
		losses[i] = losses[good-1] + 0.1 // a little worse than any success
	}

	targets := standardise(ranks(losses))
	if median := losses[len(losses)/2]; median > losses[0] {
		ceiling := median + (median - losses[0]) // how bad the worst are is of no use
		for i, loss := range losses {
			losses[i] = min(loss, ceiling)
		}
	}
	floats.Scale(rankShare, targets)
	floats.AddScaled(targets, 1-rankShare, standardise(losses))
	return targets
}
