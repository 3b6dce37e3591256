package surrogate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// A trainingSet is the observations that a process is fitted to, best first.
type trainingSet struct {
	points   [][]float64
	targets  []float64
	logCosts []float64
}

func (o Observation) usable() bool {
	return !o.Failed && !math.IsNaN(o.Loss) && !math.IsInf(o.Loss, 0)
}

// sortKey ranks failures last.
func (o Observation) sortKey() float64 {
	if !o.usable() {
		return math.Inf(1)
	}
	return o.Loss
}

// bestFirst returns the indexes of observed in order of loss.
func bestFirst(observed []Observation) []int {
	order := make([]int, len(observed))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(observed[a].sortKey(), observed[b].sortKey()), a-b)
	})
	return order
}

func (m *Model) trainingSet(observed []Observation) trainingSet {
	order := thin(bestFirst(observed), 128)
	var t trainingSet
	keys := make([]float64, len(order))
	for k, i := range order {
		o := observed[i]
		keys[k] = o.sortKey()
		t.points = append(t.points, o.X)
		t.logCosts = append(t.logCosts, math.Log(max(o.Cost, 0.01)))
	}
	for _, rank := range ranks(keys) {
		t.targets = append(t.targets, distuv.UnitNormal.Quantile((rank+0.5)/float64(len(keys))))
	}
	return t
}

// thin keeps the best and the latest of order, and an even spread of the rest.
func thin(order []int, limit int) []int {
	if len(order) <= limit {
		return order
	}
	best, latest := limit/2, limit/4
	kept := slices.Clone(order[:best])
	credit := 0
	for _, i := range order[best:] {
		if i >= len(order)-latest {
			kept = append(kept, i)
		} else if credit += limit - best - latest; credit >= len(order)-best {
			credit -= len(order) - best
			kept = append(kept, i)
		}
	}
	return kept
}

// ranks counts from 0. Equal values share their mean rank.
func ranks(values []float64) []float64 {
	sorted := slices.Sorted(slices.Values(values))
	result := make([]float64, len(values))
	for i, v := range values {
		first, _ := slices.BinarySearch(sorted, v)
		last := first
		for last+1 < len(sorted) && sorted[last+1] == v {
			last++
		}
		result[i] = float64(first+last) / 2
	}
	return result
}
