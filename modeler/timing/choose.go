package timing

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Choose returns the positions of up to n candidates to measure next, best
// first. Each is expected to remove the most variance from the predictions for
// each second that it costs. The candidates should be a random sample of the
// space, as they also stand for the points to be predicted.
//
// It learns afresh from a bounded sample of the observations, which costs
// little, so it needs no state and returns none.
func (l *Learner) Choose(observed []Observation, pending, candidates [][]float64, _ []float64, n int, rng *rand.Rand) (picks []int, next []float64) {
	if n = min(n, len(candidates)); n <= 0 {
		return nil, nil
	}
	order := rng.Perm(len(candidates))
	if n == len(candidates) || len(l.axes) == 0 {
		return order[:n], nil
	}
	points := make([][]float64, len(order))
	for i, c := range order {
		points[i] = candidates[c]
	}
	observed = shuffled(observed, rng)
	examples := successes(observed)
	times := l.glance(head(examples, glanceLearns))
	chances, prices := l.chances(observed, points), l.prices(observed, points)

	taken := head(shuffled(append(pointsOf(examples), pending...), rng), 400)
	d := newDesign(hedged(times.kernel), times.noise*1, taken, points, chances)
	worth := make([]float64, len(points))
	floats.DivTo(worth, chances, prices)
	for range n {
		best := d.best(worth)
		d.take(best)
		picks = append(picks, order[best])
	}
	return picks, nil
}

var glanceLearns = 150

// glance returns a rough and quick model.
func (l *Learner) glance(examples []example) *process {
	return fitProcess(l.axes, head(examples, 300), glanceLearns, 3)
}

// hedged returns a kernel between the learned one and the prior. A design that
// trusts the learned one never varies what it has wrongly found idle.
func hedged(learned kernel) kernel {
	trust := float64(0.3)
	mix := priorKernel(learned.axes)
	for i, weights := range mix.weights {
		floats.Scale(1-trust, weights)
		floats.AddScaled(weights, trust, learned.weights[i])
		floats.Scale(1.5, weights)
	}
	return mix
}

// chances returns how likely each point is to succeed.
func (l *Learner) chances(observed []Observation, points [][]float64) []float64 {
	outcomes := make([]example, len(observed))
	for i, o := range observed {
		outcomes[i].x = o.X
		if o.succeeded() {
			outcomes[i].y = 1
		}
	}
	if _, variance := moments(outcomes); variance < leastSpread {
		return slices.Repeat([]float64{1}, len(points))
	}
	const least = 0.02 // nothing is ruled out for good
	chances := l.glance(outcomes).predict(points)
	for i, chance := range chances {
		chances[i] = max(least, min(chance, 1))
	}
	return chances
}

// prices returns what each point is expected to cost, in some unit.
func (l *Learner) prices(observed []Observation, points [][]float64) []float64 {
	var costs []example
	for _, o := range observed {
		if o.Cost > 0 && !math.IsInf(o.Cost, 0) {
			costs = append(costs, example{x: o.X, y: math.Log(o.Cost)})
		}
	}
	prices := l.glance(costs).predict(points)
	highest, mean := slices.Max(prices), 0.0
	for i, price := range prices {
		prices[i] = math.Exp(1.2 * (price - highest))
		mean += prices[i] / float64(len(prices))
	}
	// Without a toll, thousands of nearly free points would crowd out the rest.
	toll := float64(0.02)
	floats.AddConst(toll*mean, prices)
	return prices
}
