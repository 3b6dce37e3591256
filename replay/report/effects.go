package report

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"hone/events/space"
)

const (
	// A number with more values than mostLevels is cut into ranges.
	mostLevels = 8
	// mostEffects bounds the parameters of a fit.
	mostEffects = 12
	// falseAlarm is the chance that one step picks any idle parameter.
	falseAlarm = 0.01
	// patience is how many steps in a row may fail the test. Several strong effects
	// hide each other until all are in.
	patience = 3
	sweeps   = 12
)

// An observation is a configuration with its loss.
type observation struct {
	config space.Config
	loss   float64
}

// An effect is what the value of one parameter adds to the loss.
type effect struct {
	param int
	// level is by observation, and adds by level.
	level []int
	adds  []float64
	// share is the part of the losses' variance that is lost without it.
	share float64
}

// A fit explains losses as a sum of effects.
type fit struct {
	effects []*effect
	// residuals is by observation, and squares their sum of squares.
	residuals []float64
	squares   float64
	freedom   int
}

// explain selects the parameters whose effects stand clear of chance: forward
// and then backward, by F tests with Bonferroni's correction. It also returns the
// share of the variance that they explain together.
func explain(params []space.Param, observations []observation) (best *fit, explained float64) {
	var candidates []*effect
	for i := range params {
		if e := newEffect(&params[i], i, observations); len(e.adds) > 1 {
			candidates = append(candidates, e)
		}
	}
	threshold := falseAlarm / float64(len(candidates))
	best = newFit(observations, nil)
	total := best.squares
	for current, misses := best, 0; misses < patience && len(current.effects) < mostEffects && current.squares > 1e-12*total; {
		next := current.likeliest(candidates)
		if next < 0 {
			break
		}
		larger := newFit(observations, append(slices.Clip(current.effects), candidates[next]))
		if misses++; larger.chance(current) < threshold {
			best, misses = larger, 0
		}
		current, candidates = larger, slices.Delete(candidates, next, next+1)
	}
	for i := range slices.Backward(best.effects) {
		smaller := newFit(observations, slices.Delete(slices.Clone(best.effects), i, i+1))
		if best.chance(smaller) >= threshold {
			best = smaller
		}
	}
	for i, e := range best.effects {
		e.share = (newFit(observations, slices.Delete(slices.Clone(best.effects), i, i+1)).squares - best.squares) / total
	}
	slices.SortStableFunc(best.effects, func(a, b *effect) int { return cmp.Compare(b.share, a.share) })
	return best, 1 - best.squares/total
}

// newEffect gives each value a level, or each of a few equally full ranges.
func newEffect(p *space.Param, param int, observations []observation) *effect {
	values := make([]float64, len(observations))
	for i, o := range observations {
		values[i] = o.config[param]
	}
	sorted := slices.Sorted(slices.Values(values))
	starts := slices.Compact(slices.Clone(sorted))
	if count := min(mostLevels, max(len(values)/6, 2)); p.Kind != space.Text && len(starts) > max(count, min(mostLevels, len(values)/2)) {
		second := starts[1]
		starts = starts[:0]
		for i := range count {
			starts = append(starts, sorted[i*len(sorted)/count])
		}
		if starts = slices.Compact(starts); len(starts) == 1 {
			starts = append(starts, second)
		}
	}
	e := &effect{param: param, level: make([]int, len(values)), adds: make([]float64, len(starts))}
	for i, value := range values {
		level, found := slices.BinarySearch(starts, value)
		if e.level[i] = level; !found {
			e.level[i]--
		}
	}
	return e
}

// means returns the mean of some values at each level, and the squares that those explain.
func (e *effect) means(values []float64) (means []float64, squares float64) {
	means, counts := make([]float64, len(e.adds)), make([]float64, len(e.adds))
	for i, level := range e.level {
		means[level] += values[i]
		counts[level]++
	}
	for level, count := range counts {
		means[level] /= count
		squares += count * means[level] * means[level]
	}
	return means, squares
}

// newFit finds the least squares by backfitting. It changes none of the effects given.
func newFit(observations []observation, effects []*effect) *fit {
	f := &fit{residuals: make([]float64, len(observations)), freedom: len(observations) - 1}
	var mean float64
	for _, o := range observations {
		mean += (o.loss - observations[0].loss) / float64(len(observations))
	}
	for i, o := range observations {
		f.residuals[i] = o.loss - observations[0].loss - mean
	}
	for _, e := range effects {
		f.effects, f.freedom = append(f.effects, &effect{param: e.param, level: e.level, adds: make([]float64, len(e.adds))}), f.freedom-len(e.adds)+1
	}
	for range sweeps {
		for _, e := range f.effects {
			means, _ := e.means(f.residuals)
			for level, mean := range means {
				e.adds[level] += mean
			}
			for i, level := range e.level {
				f.residuals[i] -= means[level]
			}
		}
	}
	for _, residual := range f.residuals {
		f.squares += residual * residual
	}
	return f
}

// likeliest returns the candidate that explains the most beyond what its levels
// would by chance, or -1 if none would leave enough to test it by.
func (f *fit) likeliest(candidates []*effect) int {
	const fewestFreedom = 2
	best, highest := -1, 0.0
	for i, e := range candidates {
		_, squares := e.means(f.residuals)
		merit := squares - float64(len(e.adds)-1)*f.squares/float64(f.freedom)
		if f.freedom-len(e.adds)+1 >= fewestFreedom && (best < 0 || merit > highest) {
			best, highest = i, merit
		}
	}
	return best
}

// chance returns the p-value of what f explains beyond a smaller fit.
func (f *fit) chance(smaller *fit) float64 {
	if f.squares >= smaller.squares {
		return 1
	}
	// This is the F test, in a form that holds for a perfect fit too.
	return distuv.Beta{Alpha: float64(f.freedom) / 2, Beta: float64(smaller.freedom-f.freedom) / 2}.CDF(f.squares / smaller.squares)
}
