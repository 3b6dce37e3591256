package choice

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"hone/modeler/heuristic"
	"hone/modeler/tree"
	"hone/modeler/tree/distil"
)

const (
	committeeSize = 5
	forestSize    = 10
	// exploreEvery is how many labels pass between two that explore.
	exploreEvery = 5
)

// NewCommittee returns the query by committee of Ogilvie (2017, chapter 4): five
// random forests learn the winners, and the candidate with the highest entropy
// of their votes is labelled next. If it explores, every fifth label goes
// instead to the region farthest from all known inputs, where islands may lie.
func NewCommittee(p Problem, explores bool) Learner {
	return &committee{p, newAxes(p.Inputs), committeeSize, explores}
}

// NewPassive returns the baseline of the same chapter: one random forest
// learns the winners at random inputs.
func NewPassive(p Problem) Learner { return &committee{p, newAxes(p.Inputs), 1, false} }

// A committee of one never disagrees, so all candidates tie.
type committee struct {
	Problem
	axes     []axis
	size     int
	explores bool
}

func (c *committee) Choose(examples []Example, pending, candidates [][]float64, _ []float64, n int, rng *rand.Rand) ([]int, []float64) {
	if n = min(n, len(candidates)); n <= 0 {
		return nil, nil
	}
	order := rng.Perm(len(candidates))
	if len(examples) == 0 || c.size == 1 {
		return order[:n], nil
	}
	picks := c.disputed(examples, candidates, order, n, rng)
	known := len(examples) + len(pending)
	explorers := (known+n)/exploreEvery - known/exploreEvery
	if !c.explores || explorers == 0 {
		return picks, nil
	}

	picks = picks[:n-explorers]
	order = slices.DeleteFunc(order, func(i int) bool { return slices.Contains(picks, i) })
	points := newPoints(c.axes, gather(candidates, order))
	gaps := newCoverage(c.axes, points, newPoints(c.axes, slices.Concat(inputsOf(examples), pending, gather(candidates, picks))))
	taken := make([]bool, len(points))
	for range explorers {
		pick := gaps.emptiest(taken)
		taken[pick] = true
		gaps.add(points[pick])
		picks = append(picks, order[pick])
	}
	return picks, nil
}

// disputed returns the n candidates with the highest vote entropy, and of
// equals those that come first in order.
func (c *committee) disputed(examples []Example, candidates [][]float64, order []int, n int, rng *rand.Rand) []int {
	winners := map[int]bool{}
	for _, e := range examples {
		winners[e.Best] = true
	}
	votes := make([]float64, c.Variants)
	for member := range c.size {
		votes[member%len(winners)]++
	}
	highest := entropy(votes)

	forests := c.train(examples, rng)
	entropies := make([]float64, len(candidates))
	unbeatable := 0
	for _, i := range order {
		poll(votes, forests, candidates[i])
		if entropies[i] = entropy(votes); entropies[i] == highest {
			if unbeatable++; unbeatable == n {
				break
			}
		}
	}
	ranked := slices.SortedStableFunc(slices.Values(order), func(i, j int) int { return cmp.Compare(entropies[j], entropies[i]) })
	return ranked[:n]
}

// entropy sorts the votes first, so that equal splits tie to the last bit.
func entropy(votes []float64) float64 {
	slices.Sort(votes)
	sum := 0.0
	for _, count := range votes {
		if share := count / committeeSize; share > 0 {
			sum -= share * math.Log(share)
		}
	}
	return sum
}

func (c *committee) train(examples []Example, rng *rand.Rand) []tree.Forest {
	data := tree.Data{X: inputsOf(examples), Classes: c.Variants}
	for _, e := range examples {
		data.Y = append(data.Y, float64(e.Best))
	}
	for _, input := range c.Inputs {
		data.Categorical = append(data.Categorical, input.Categorical)
	}
	forests := make([]tree.Forest, c.size)
	for i := range forests {
		forests[i] = tree.NewForest(data, forestSize, rng)
	}
	return forests
}

// poll counts the forests that choose each variant for x.
func poll(votes []float64, forests []tree.Forest, x []float64) {
	clear(votes)
	for _, f := range forests {
		votes[f.Classify(x)]++
	}
}

// Fit copies the majority vote into one tree. To pin down the boundaries it
// also polls blends of two inputs on which the vote differs.
func (c *committee) Fit(examples []Example, unlabelled [][]float64, rng *rand.Rand) heuristic.Tree {
	forests := c.train(examples, rng)
	var lessons []distil.Lesson
	var winners []int
	teach := func(x []float64) {
		costs := make([]float64, c.Variants)
		poll(costs, forests, x)
		for v := range costs {
			costs[v] = -costs[v]
		}
		winner := lowest(costs, c.Preferred)
		for v := range costs {
			costs[v] = 1
		}
		costs[winner] = 0
		lessons, winners = append(lessons, distil.Lesson{X: x, Costs: costs}), append(winners, winner)
	}
	for _, e := range examples {
		teach(e.X)
		for v := range e.Losses {
			if e.failed(v) {
				lessons[len(lessons)-1].Costs[v] = distil.Forbidden
			}
		}
	}
	for _, x := range unlabelled {
		teach(x)
	}
	const blends, attempts = 8000, 400_000
	for attempt, goal := 0, len(lessons)+blends; attempt < attempts && len(lessons) < goal; attempt++ {
		if i, j := rng.IntN(len(lessons)), rng.IntN(len(lessons)); winners[i] != winners[j] {
			teach(c.blend(lessons[i].X, lessons[j].X, rng))
		}
	}
	return distil.Transcript(c.Inputs, lessons, c.Preferred)
}

// blend returns a random point of the box that x and y span.
func (c *committee) blend(x, y []float64, rng *rand.Rand) []float64 {
	z := slices.Clone(x)
	for _, a := range c.axes {
		share := rng.Float64()
		if a.Categorical {
			share = math.Round(share)
		}
		z[a.Index] += share * (y[a.Index] - x[a.Index])
	}
	return z
}
