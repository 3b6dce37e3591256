package suite

import (
	"math"
	"math/rand/v2"
	"slices"

	"hone/modeler/tree"
)

const (
	minChange     = 0.001 // Δ, above which a counter is bought again
	exploration   = 0.05  // ε, the chance of a never-seen instance
	maxCandidates = 1000
)

// roundRobin is absolute biased round robin (Deng and others, 2013) with
// epsilon-greedy entropy. It stays with each of width counters for as long as
// buying it changes the predictions.
type roundRobin struct {
	trees
	width int
}

// A turn is what one call of Choose bought.
type turn struct {
	cursor    int   // the counter whose turn is next
	instances int   // how many there were before
	counters  []int // the group
	revisited []int // the known instances that it was bought for
}

func (t *turn) encode() (state []float64) {
	for _, v := range slices.Concat([]int{t.cursor, t.instances, len(t.counters)}, t.counters, t.revisited) {
		state = append(state, float64(v))
	}
	return state
}

func decode(state []float64) turn {
	var v []int
	for _, f := range state {
		v = append(v, int(f))
	}
	if len(v) < 3 {
		return turn{}
	}
	return turn{v[0], v[1], v[3 : 3+v[2]], v[3+v[2]:]}
}

func (r *roundRobin) Choose(h History, candidates []Candidate, state []float64, n int, rng *rand.Rand) ([]Purchase, []float64) {
	supported := r.supported(h)
	if len(h.Instances) < firstInstances || len(supported) == 0 {
		if missing := firstInstances - len(h.Instances); missing > 0 {
			n = min(n, missing)
		}
		return buy(candidates, n, supported), nil
	}
	last, classifier := decode(state), r.learn(h, false)
	next := turn{cursor: last.cursor, instances: len(h.Instances), counters: r.profitable(h, last, classifier)}
	unseen := r.uncertain(h, &classifier, candidates)
	// Once all instances are seen, pass over the counters that none lacks.
	for range r.Counters {
		for len(next.counters) < min(r.width, len(supported)) {
			if c := next.cursor; slices.Contains(supported, c) && !slices.Contains(next.counters, c) {
				next.counters = append(next.counters, c)
			}
			next.cursor = (next.cursor + 1) % r.Counters
		}
		if purchases := r.pick(h, &classifier, unseen, &next, n, rng); len(purchases) > 0 {
			return purchases, next.encode()
		}
		next.counters = nil
	}
	return nil, nil
}

// pick buys the turn's counters for up to n instances.
func (r *roundRobin) pick(h History, classifier *tree.Tree, unseen []Candidate, t *turn, n int, rng *rand.Rand) (purchases []Purchase) {
	var partial []Instance
	var positions []int
	for _, i := range rng.Perm(len(h.Instances)) {
		if len(partial) < maxCandidates && len(h.lacking(&h.Instances[i], t.counters).Counters) > 0 {
			partial, positions = append(partial, h.Instances[i]), append(positions, i)
		}
	}
	order := r.byEntropy(h, classifier, partial)
	for range n {
		explore := rng.Float64() < exploration || len(order)+len(purchases) == 0
		if explore && len(unseen) > 0 {
			purchases, unseen = append(purchases, buy(unseen, 1, t.counters)...), unseen[1:]
		} else if len(order) > 0 {
			purchases = append(purchases, h.lacking(&partial[order[0]], t.counters))
			t.revisited, order = append(t.revisited, positions[order[0]]), order[1:]
		}
	}
	return purchases
}

// profitable returns those of the last turn's counters whose purchase alone
// changed the predictions by more than Δ.
func (r *roundRobin) profitable(h History, last turn, classifier tree.Tree) (counters []int) {
	if len(last.counters) == 0 {
		return nil
	}
	earlier := last.keeping(h, -1)
	earlier.Instances = earlier.Instances[:min(last.instances, len(h.Instances))]
	before := r.learn(earlier, r.regression)
	for _, c := range last.counters {
		if !slices.Contains(r.supported(h), c) {
			continue
		}
		with, after := last.keeping(h, c), classifier
		if r.regression || len(last.counters) > 1 {
			after = r.learn(with, r.regression)
		}
		var change float64
		for i := range with.Instances {
			row := r.row(with, &with.Instances[i])
			old := before.Predict(row)
			for k, v := range after.Predict(row) {
				change += math.Abs(v - old[k])
			}
		}
		if change > minChange*float64(len(with.Instances)) {
			counters = append(counters, c)
		}
	}
	return counters
}

// keeping returns h as if the turn had bought only the one counter.
func (t *turn) keeping(h History, counter int) History {
	h.Instances = slices.Clone(h.Instances)
	for i := range h.Instances {
		if in := &h.Instances[i]; i >= t.instances || slices.Contains(t.revisited, i) {
			in.Known = slices.DeleteFunc(slices.Clone(in.Known), func(c int) bool {
				return c != counter && slices.Contains(t.counters, c)
			})
		}
	}
	return h
}
