package choice

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hone/modeler/linear"
)

// An ensemble models a gap by processes whose hyperparameters are drawn from
// their posterior. A few examples fit many shapes, and the single likeliest
// one would be too sure of itself.
type ensemble []*process

// An effort bounds the work of fitting an ensemble.
type effort struct {
	members int
	// budget counts covariances computed, or work of the same length.
	budget float64
	// capacity is the most observations to condition on.
	capacity int
}

// newEnsemble runs its chains on more and more of the observations, as steps
// are cheap and long while there are few.
func newEnsemble(axes []axis, observed []observation, limit effort, rng *rand.Rand) ensemble {
	const fewest, most, maxSweeps = 20, 128, 60
	stages := []int{min(len(observed), most)}
	for stages[0] > fewest {
		stages = slices.Insert(stages, 0, (stages[0]+1)/2)
	}
	e := make(ensemble, limit.members)
	for i := range e {
		e[i] = newProcess(axes, rng)
	}
	for _, size := range stages {
		n := float64(size)
		stepCost := 80 + n*(5+n/2*(1+n/100))
		steps := min(int(limit.budget/float64(len(stages)*len(e))/stepCost), maxSweeps*len(e[0].genes))
		for _, p := range e {
			p.observe(thin(observed, size))
			p.wander(steps/2, rng)
		}
		e.cull()
		for _, p := range e {
			p.wander(steps/2, rng)
		}
	}
	e.cull()
	if len(observed) > most {
		for _, p := range e {
			p.observe(thin(observed, limit.capacity))
		}
	}
	return e
}

// cull puts the members in order of evidence, and moves those that are stuck
// far behind to where the better ones are.
func (e ensemble) cull() {
	const behind = 6
	slices.SortStableFunc(e, func(p, q *process) int { return cmp.Compare(q.evidence, p.evidence) })
	source := 0
	for _, p := range e {
		if p.evidence < e[0].evidence-behind {
			copy(p.genes, e[source].genes)
			p.condition(math.Inf(-1))
			source++
		}
	}
}

// A belief is a predicted gap.
type belief struct{ mean, deviation float64 }

// predict takes the variance within members from the first two alone, as it
// costs far more than the mean.
func (e ensemble) predict(points []point) []belief {
	sums, squares := make([]float64, len(points)), make([]float64, len(points))
	count, detailed := float64(len(e)), min(len(e), 2)
	var embedded embedding
	for member, p := range e {
		p.embed(&embedded, points)
		if member >= detailed {
			for i, mean := range p.means(&embedded) {
				sums[i] += mean / count
				squares[i] += mean * mean / count
			}
			continue
		}
		row := make([]float64, len(p.observed))
		for i := range points {
			mean, variance := p.project(row, &embedded, i)
			sums[i] += mean / count
			squares[i] += mean*mean/count + variance/float64(detailed)
		}
	}
	beliefs := make([]belief, len(points))
	for i, mean := range sums {
		beliefs[i] = belief{mean, math.Sqrt(max(squares[i]-mean*mean, linear.MinVariance))}
	}
	return beliefs
}

// covariance returns the posterior covariances among points, within and
// between members, and the variance of a measurement.
func (e ensemble) covariance(points []point) (joint linear.Triangle, noise float64) {
	joint = linear.NewTriangle(len(points))
	share := 1 / float64(len(e))
	centre, means, prior := make([]float64, len(points)), make([]float64, len(points)), make([]float64, len(points))
	var embedded embedding
	for _, p := range e {
		p.embed(&embedded, points)
		n := len(p.observed)
		rows := make([]float64, n*len(points))
		for i, sums := range joint {
			row := rows[i*n:][:n]
			means[i], _ = p.project(row, &embedded, i)
			p.covariances(prior[:i+1], &embedded, i, &embedded)
			for j := range sums {
				sums[j] += share * (prior[j] - floats.Dot(row, rows[j*n:][:n]) + means[i]*means[j])
			}
		}
		floats.AddScaled(centre, share, means)
		noise += share * p.noise
	}
	for i, sums := range joint {
		floats.AddScaled(sums, -centre[i], centre[:i+1])
	}
	return joint, noise
}
