package timing

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hone/modeler/heuristic"
)

// A regressor is a factor that a law may use, with its mean over the examples.
type regressor struct {
	heuristic.Factor
	mean   float64
	reach  float64 // the most that it departs from the mean within the domain
	column []float64
}

// fitTrend returns a sum of power laws in the sizes, if one explains nearly all
// of the examples' variance, and the log likelihood that it must gain to be
// worth its weights. Unlike a kernel or a tree, it stays right far from the data.
func fitTrend(axes []axis, examples []example, rng *rand.Rand) (parts []heuristic.Sum, penalty float64) {
	const mostExamples, mostParts, tries = 300, 4, 4
	examples = head(examples, mostExamples)
	mean, variance := moments(examples)
	if variance < resolution*resolution {
		return nil, 0
	}
	regressors := chooseRegressors(axes, examples)
	best := law{rows: matrix(len(examples), 1+len(regressors))}
	for i, row := range best.rows {
		row[0] = 1
		for r := range regressors {
			row[1+r] = regressors[r].column[i]
		}
		best.targets = append(best.targets, examples[i].y-mean)
	}
	unexplained := func() float64 { return best.misfit / variance }
	best = best.withPart(make([]float64, 1+len(regressors))).pruned()
	for best.parts < mostParts && unexplained() < 0.5/float64(best.parts) {
		var wider law
		for try := range tries {
			// The first try is a constant overhead, and the others are random.
			start := make([]float64, 1+len(regressors))
			start[0] = slices.Min(best.targets) - 1
			for r := range regressors {
				if try > 0 && regressors[r].Log {
					start[0], start[1+r] = -2, float64(rng.IntN(3))
				}
			}
			if l := best.withPart(start); try == 0 || l.score() < wider.score()-0.1 {
				wider = l
			}
		}
		if wider = wider.pruned(); wider.score() >= best.score() || !wider.plausible(regressors, mean) {
			break
		}
		best = wider
	}
	if unexplained() > 0.1 || best.misfit >= 0.2*best.withoutSizes(regressors).misfit || !best.plausible(regressors, mean) {
		return nil, 0
	}
	const search = 1.6 // the law was picked from many, which flatters it
	return best.sums(regressors, mean), search * best.penalty()
}

// chooseRegressors returns the logs of sizes and the tests of labels that best
// predict the values, each given those before it.
func chooseRegressors(axes []axis, examples []example) []regressor {
	var all []regressor
	for i := range axes {
		a := &axes[i]
		factors := []heuristic.Factor{a.line}
		if !a.Ordered {
			factors = a.factors(head(a.Levels, fewLevels))
		} else if !a.line.Log {
			continue
		}
		for _, f := range factors {
			r := regressor{Factor: f, reach: 1, column: make([]float64, len(examples))}
			for j, e := range examples {
				r.column[j] = f.At(e.x)
				r.mean += r.column[j] / float64(len(examples))
			}
			floats.AddConst(-r.mean, r.column)
			if f.Log {
				r.reach = max(r.mean-a.scale.Low, a.scale.Low+a.scale.Span-r.mean)
			}
			all = append(all, r)
		}
	}
	values, rest := make([]float64, len(examples)), matrix(len(all), len(examples))
	for i, e := range examples {
		values[i] = e.y
	}
	for r := range all {
		copy(rest[r], all[r].column)
	}
	var chosen []regressor
	for range min(8, len(examples)/3) {
		best, highest := -1, 0.0
		for r, column := range rest {
			norm, along := floats.Dot(column, column), floats.Dot(column, values)
			if norm > leastSpread && along*along/norm+leastSpread > 1.001*highest {
				best, highest = r, along*along/norm+leastSpread
			}
		}
		if best < 0 {
			break
		}
		unit := slices.Clone(rest[best])
		floats.Scale(1/math.Sqrt(floats.Dot(unit, unit)), unit)
		for _, column := range rest {
			floats.AddScaled(column, -floats.Dot(column, unit), unit)
		}
		chosen = append(chosen, all[best])
	}
	slices.SortStableFunc(chosen, func(a, b regressor) int { return cmp.Compare(a.Input, b.Input) })
	return chosen
}

// withoutSizes returns a law of one part that knows only the labels.
func (l law) withoutSizes(regressors []regressor) law {
	l.parts, l.slots = 1, []slot{{}}
	for r := range regressors {
		if !regressors[r].Log {
			l.slots = append(l.slots, slot{0, 1 + r})
		}
	}
	l.weights = make([]float64, len(l.slots))
	l.fit(normalTails)
	return l
}

// plausible reports whether the exponents are those of an algorithm rather than
// of a cliff, and whether every part stays finite throughout the domain.
func (l *law) plausible(regressors []regressor, mean float64) bool {
	const steepest, largestLog = 5, 600
	extremes := slices.Repeat([]float64{math.Abs(mean)}, l.parts)
	for i, s := range l.slots {
		size := math.Abs(l.weights[i])
		if s.regressor > 0 {
			r := &regressors[s.regressor-1]
			if r.Log && size > steepest {
				return false
			}
			size *= r.reach
		}
		extremes[s.part] += size
	}
	return slices.Max(extremes) < largestLog
}

// sums returns the law as the parts of a formula.
func (l *law) sums(regressors []regressor, mean float64) []heuristic.Sum {
	parts := make([]heuristic.Sum, l.parts)
	for i, s := range l.slots {
		if s.regressor == 0 {
			parts[s.part] = heuristic.Sum{{Weight: mean + l.weights[i]}}
			continue
		}
		r := &regressors[s.regressor-1]
		weight := decimal(l.weights[i], 10*resolution/r.reach, math.Round)
		parts[s.part][0].Weight -= weight * r.mean
		parts[s.part] = append(parts[s.part], heuristic.Term{Weight: weight, Factors: []heuristic.Factor{r.Factor}})
	}
	for _, part := range parts {
		part[0].Weight = decimal(part[0].Weight, resolution, math.Round)
	}
	return parts
}
