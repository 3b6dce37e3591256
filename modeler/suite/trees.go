package suite

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"hone/modeler/heuristic"
	"hone/modeler/tree"
)

const (
	firstInstances = 5 // random, and with all counters
	classes        = len(heuristic.Bounds) + 1
	// A regression tree has about this many leaves at most, to fit in a ranker.
	maxLeaves = 500
)

// trees is what the published strategies share: they learn trees whose inputs
// are a setting and the counters bought for that very instance.
type trees struct {
	Problem
	regression bool
}

func (t *trees) row(h History, in *Instance) []float64 {
	row := slices.Concat(in.X, slices.Repeat([]float64{math.NaN()}, t.Counters))
	for _, c := range in.Known {
		row[len(in.X)+c] = h.Readings[in.Program][c]
	}
	return row
}

func (t *trees) learn(h History, regression bool) tree.Tree {
	d := tree.Data{Categorical: make([]bool, len(t.Inputs)+t.Counters)}
	for i, in := range t.Inputs {
		d.Categorical[i] = in.Categorical
	}
	for _, in := range h.Instances {
		d.X, d.Y = append(d.X, t.row(h, &in)), append(d.Y, in.label())
	}
	if regression {
		return tree.NewRegression(d, max(2, float64(len(d.Y))/maxLeaves))
	}
	d.Classes = classes
	for i, gain := range d.Y {
		d.Y[i] = float64(Class(gain))
	}
	return tree.NewC45(d, true)
}

// Fit ranks by a regression tree, as classes would leave most settings tied.
func (t *trees) Fit(h History, settings [][]float64, _ *rand.Rand) (r heuristic.Ranker) {
	if len(h.Instances) > 0 {
		r.Gains = t.learn(h, true)
		if !t.regression {
			r.Classes = t.learn(h, false)
		}
	}
	first := len(t.Inputs)
	for c := range t.Counters {
		if r.Gains.Asks(first+c) || r.Classes.Asks(first+c) {
			r.Counters = append(r.Counters, c)
		}
	}
	for _, nodes := range [][]tree.Node{r.Gains.Nodes, r.Classes.Nodes} {
		for i := range nodes {
			if n := &nodes[i]; n.Branches > 0 && n.Input >= first {
				n.Input = first + slices.Index(r.Counters, n.Input-first)
			}
		}
	}
	t.shortlist(&r, h, settings)
	return r
}

// byEntropy returns the positions of instances, the least certain first.
func (t *trees) byEntropy(h History, classifier *tree.Tree, instances []Instance) []int {
	order, entropy := make([]int, len(instances)), make([]float64, len(instances))
	for i := range instances {
		order[i] = i
		for _, p := range classifier.Predict(t.row(h, &instances[i])) {
			if p > 0 {
				entropy[i] -= p * math.Log(p)
			}
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(entropy[b], entropy[a]) })
	return order
}

// uncertain returns the candidates, the least certain first. They are judged
// without counters, as none has been bought for them.
func (t *trees) uncertain(h History, classifier *tree.Tree, candidates []Candidate) (sorted []Candidate) {
	instances := make([]Instance, len(candidates))
	for i, c := range candidates {
		instances[i] = Instance{Program: c.Program, X: c.X}
	}
	for _, i := range t.byEntropy(h, classifier, instances) {
		sorted = append(sorted, candidates[i])
	}
	return sorted
}

// buy returns the purchase of the first n candidates.
func buy(candidates []Candidate, n int, counters []int) (purchases []Purchase) {
	for _, c := range candidates[:min(n, len(candidates))] {
		purchases = append(purchases, Purchase{c, slices.Clone(counters)})
	}
	return purchases
}

// complete buys every counter for every instance, which it takes at random or
// if active by entropy.
type complete struct {
	trees
	active bool
}

func (c *complete) Choose(h History, candidates []Candidate, _ []float64, n int, _ *rand.Rand) ([]Purchase, []float64) {
	if c.active && len(h.Instances) >= firstInstances {
		classifier := c.learn(h, false)
		candidates = c.uncertain(h, &classifier, candidates)
	}
	return buy(candidates, n, c.supported(h)), nil
}
