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
	times := l.glance(examples)
	const mostTaken = 400
	taken := append(pointsOf(examples), pending...)
	if len(examples) == 0 {
		// Until something works, the best hope is far from all that has failed.
		for _, o := range observed {
			taken = append(taken, o.X)
		}
	}
	chances := l.chances(observed, points)
	importance := floats.MulTo(make([]float64, len(points)), chances, times.surprises(points))
	worth := floats.DivTo(make([]float64, len(points)), chances, l.prices(observed, points))
	d := newDesign(hedged(times.kernel), times.noise, head(shuffled(taken, rng), mostTaken), points, importance)
	for range n {
		best := d.best(worth)
		d.take(best)
		picks = append(picks, order[best])
	}
	return picks, nil
}

// glance returns a rough and quick model of the first examples.
func (l *Learner) glance(examples []example) *process {
	const steps, mostLearned, mostKnown = 3, 150, 300
	t := temper{roughness: 0.1, noise: 0.03, tails: normalTails}
	return l.fitProcess(t, head(examples, mostLearned), steps).extended(head(examples, mostKnown))
}

// hedged returns a kernel between the learned one and the prior. A design that
// trusts the learned one never varies what it has wrongly found idle.
func hedged(learned kernel) kernel {
	const trust = 0.3
	mix := priorKernel(learned.axes, learned.roughness)
	for i, weights := range mix.weights {
		floats.Scale(1-trust, weights)
		floats.AddScaled(weights, trust, learned.weights[i])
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
	model := l.glance(logCosts(observed))
	prices := model.predict(points)
	floats.AddScaled(prices, 0.5, model.variances(points)) // the mean of a log-normal
	highest, mean := slices.Max(prices), 0.0
	for i, price := range prices {
		prices[i] = math.Exp(price - highest)
		mean += prices[i] / float64(len(prices))
	}
	// Without a toll, thousands of nearly free points would crowd out the rest.
	const toll = 0.02
	floats.AddConst(toll*mean, prices)
	return prices
}

// logCosts returns the logs of the known costs. A failure counts for at least
// a typical success, or failing at once would look like a bargain.
func logCosts(observed []Observation) []example {
	var costs, paid []example
	var failures []int
	for _, o := range observed {
		if o.Cost <= 0 || !finite(o.Cost) {
			continue
		}
		cost := example{x: o.X, y: math.Log(o.Cost)}
		if o.succeeded() {
			paid = append(paid, cost)
		} else {
			failures = append(failures, len(costs))
		}
		costs = append(costs, cost)
	}
	if typical, _ := moments(paid); len(paid) > 0 {
		for _, i := range failures {
			costs[i].y = max(costs[i].y, typical)
		}
	}
	return costs
}

// surprises returns how much worse than usual the process does near each point:
// a local mean of its squared leave-one-out errors, each over its variance
// (5.12 of Rasmussen and Williams). A kernel alone holds all regions equally
// hard, and would never follow up a lone sign of a slow pocket.
func (p *process) surprises(points [][]float64) []float64 {
	surprises := slices.Repeat([]float64{1}, len(points))
	var squares []float64
	var usual float64
	for i, row := range p.Factor.Inverse() {
		squares = append(squares, p.Alpha[i]*p.Alpha[i]/row[i])
		usual += squares[i] / float64(len(p.Alpha))
	}
	const fewest = 10
	if len(squares) < fewest || usual < leastSpread {
		return surprises
	}
	const locality, floor = 6, 0.2
	distances := make([]float64, len(squares))
	for i, x := range points {
		p.distances(distances, x)
		typical := leastSpread
		for _, r := range distances {
			typical += r / float64(len(distances))
		}
		var sum, total float64
		for j, r := range distances {
			weight := math.Exp(-locality * r / typical)
			sum, total = sum+weight*squares[j], total+weight
		}
		surprises[i] = floor + sum/total/usual
	}
	return surprises
}
