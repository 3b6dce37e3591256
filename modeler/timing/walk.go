package timing

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hone/modeler/heuristic"
)

// A walk wanders among short sums of products, staying longest with those that
// explain the examples best, as in Bayesian MARS (Denison, Mallick and Smith,
// 1998). Its mean keeps the sharp edges that a process blurs. New terms favour
// the inputs and factors already in use, and that stands in for a prior.
type walk struct {
	*dictionary
	regression
	rng   *rand.Rand
	odds  [][]float64 // by axis: the running total of its entries' prior odds
	live  []int       // the axes that have entries
	terms []product   // by column; the first is the constant
	noise float64

	scratch []float64
}

const mostWalked = 80 // terms at once

// wander returns the walk's mean prediction at the points, which start with
// those of the examples, and an estimate of its error on each example left out.
// It returns nil if there is nothing to learn, or too much.
func wander(axes []axis, examples []example, points [][]float64, rng *rand.Rand) (means, misses []float64) {
	const fewest, most, rounds = 10, 800, 160
	n := len(examples)
	mean, variance := moments(examples)
	scale := math.Sqrt(variance)
	if n < fewest || n > most || scale < resolution {
		return nil, nil
	}
	w := newWalk(newDictionary(axes, points), axes, n, rng)
	if len(w.live) == 0 {
		return nil, nil
	}
	chains, moves := min(3, most/n), min(150, 15*len(w.live))
	for _, e := range examples {
		w.targets = append(w.targets, (e.y-mean)/scale)
	}

	var visited []product
	totals, visits := map[product]float64{}, 0.0
	misses = make([]float64, n)
	for range chains {
		w.restart()
		for round := range rounds {
			for range moves {
				w.move()
			}
			factor := w.reset(w.learnVariances())
			if round < rounds/4 {
				continue
			}
			visits++
			floats.Add(misses, w.leftOut(factor))
			for i, term := range w.terms {
				if _, seen := totals[term]; !seen {
					visited = append(visited, term)
				}
				totals[term] += w.weights[i]
			}
		}
	}
	floats.Scale(scale/visits, misses)
	means, column := slices.Repeat([]float64{mean}, len(points)), make([]float64, len(points))
	for _, term := range visited {
		w.evaluate(column, term)
		floats.AddScaled(means, scale*totals[term]/visits, column)
	}
	return means, misses
}

func newWalk(d *dictionary, axes []axis, examples int, rng *rand.Rand) *walk {
	w := &walk{dictionary: d, rng: rng, odds: make([][]float64, len(axes)), scratch: make([]float64, examples)}
	w.inverse = matrix(mostWalked, mostWalked)
	for a, s := range d.shelves {
		for _, e := range d.entries[s.first:s.end] {
			// A shape with a knot in every bin shares its odds among them.
			odds := 1 / float64(s.size)
			switch {
			case e.Shape == heuristic.Fade, e.Shape == heuristic.PowerOfTwo:
				odds = 1
			case axes[a].second > 0 && e.Knot == axes[a].Min && (e.Shape == heuristic.Above || e.Shape == heuristic.AtMost):
				odds += 0.4
			case e.Shape == heuristic.Equal:
				odds /= 3
			}
			w.odds[a] = append(w.odds[a], odds)
		}
		if s.end > s.first {
			floats.CumSum(w.odds[a], w.odds[a])
			w.live = append(w.live, a)
		}
	}
	return w
}

func (w *walk) restart() {
	w.terms, w.columns, w.noise = []product{{}}, [][]float64{slices.Repeat([]float64{1}, len(w.targets))}, 0.3
	w.reset(0.5)
}

// learnVariances updates those of the noise and of the weights, by one step of
// the EM algorithm with weak priors, and returns their ratio.
func (w *walk) learnVariances() (ridge float64) {
	residuals, m := slices.Clone(w.targets), len(w.terms)
	var trace float64
	for i, column := range w.columns {
		floats.AddScaled(residuals, -w.weights[i], column)
		trace += w.inverse[i][i]
	}
	spread := (floats.Dot(w.weights, w.weights) + w.noise*trace + 2) / float64(m+4)
	w.noise = (floats.Dot(residuals, residuals) + w.noise*(float64(m)-w.ridge*trace) + 0.06) / float64(len(residuals)+3)
	return w.noise / spread
}
