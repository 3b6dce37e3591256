package choice

import (
	"math"
	"math/rand/v2"
	"slices"

	"hone/modeler/domain"
	"hone/modeler/heuristic"
)

// A synthetic map gives the true time of each variant, or +Inf if it fails.
type synthetic struct {
	name   string
	inputs []domain.Input
	noise  float64
	times  func(x []float64) []float64
}

func sizes(count int, most float64) []domain.Input {
	return slices.Repeat([]domain.Input{{Min: 1, Max: most, Integer: true}}, count)
}

func when(condition bool, yes, no float64) float64 {
	if condition {
		return yes
	}
	return no
}

func bump(dx, dy, radius float64) float64 { return math.Exp(-(dx*dx + dy*dy) / (radius * radius)) }

var (
	overhead = synthetic{"overhead", sizes(2, 1000), 0.03, func(x []float64) []float64 {
		return []float64{x[0] * x[1], 1.5e5 + x[0]*x[1]/4}
	}}
	corner = synthetic{"corner", sizes(2, 1000), 0.05, func(x []float64) []float64 {
		return []float64{x[0] * x[1], 2200 + x[0]*x[1]/4}
	}}
	cliff = synthetic{"cliff", sizes(3, 256), 0.05, func(x []float64) []float64 {
		work, slow := x[0]*x[1]*x[2], when(x[1]*x[2] > 25000, 1.8, 1)
		return []float64{work * slow, 3e5 + work*slow/3, 1.2e6 + 20*x[0]*x[1] + work/12}
	}}
	island = synthetic{"island", sizes(2, 1000), 0.05, func(x []float64) []float64 {
		return []float64{x[0] * x[1], (1e5 + x[0]*x[1]/3) * (1 + 3*bump(x[0]-750, x[1]-700, 160))}
	}}
	step = synthetic{"step", sizes(2, 1000), 0.05, func(x []float64) []float64 {
		return []float64{1, when(x[0]*x[1] > 2e5, 0.7, 1.4)}
	}}
	limited = synthetic{"limited", sizes(2, 1000), 0.03, func(x []float64) []float64 {
		return []float64{x[0] * x[1], when(x[0] > 700, math.Inf(1), 1e5+x[0]*x[1]/4)}
	}}
	wide = synthetic{"wide", append(sizes(4, 100), domain.Input{Levels: []float64{0, 1, 2}, Max: 2, Integer: true, Categorical: true}), 0.1,
		func(x []float64) []float64 {
			work := x[0] * x[1] * x[2] * []float64{1, 2, 0.5}[int(x[4])]
			return []float64{work, 1e4 + work/2, 5e4 + work/4, 1e5 + 1000*x[3] + work/16}
		}}
)

func (s synthetic) problem() Problem {
	return Problem{Inputs: s.inputs, Variants: len(s.times(make([]float64, len(s.inputs))))}
}

func (s synthetic) draw(n int, rng *rand.Rand) [][]float64 {
	xs := make([][]float64, n)
	for i := range xs {
		for _, input := range s.inputs {
			xs[i] = append(xs[i], input.Min+float64(rng.IntN(int(input.Max-input.Min)+1)))
		}
	}
	return xs
}

// sample returns a noisy loss. One in thirty is an outlier, up to 4.5 times slower.
func sample(time, noise float64, rng *rand.Rand) float64 {
	return math.Log(time) + noise*rng.NormFloat64() + when(noise > 0 && rng.IntN(30) == 0, 1.5*rng.Float64(), 0)
}

// race samples the variants for as long as label asks.
func race(times []float64, noise float64, label func([][]float64) Verdict, rng *rand.Rand) (v Verdict, counts []int) {
	losses, counts := make([][]float64, len(times)), make([]int, len(times))
	for v = (Verdict{Contenders: upTo(len(times)), Rounds: 1}); len(v.Contenders) > 0; v = label(losses) {
		for _, i := range v.Contenders {
			for range int(when(math.IsInf(times[i], 1), 0, float64(v.Rounds))) {
				losses[i] = append(losses[i], sample(times[i], noise, rng))
				counts[i]++
			}
		}
	}
	return v, counts
}

func (s synthetic) label(x []float64, rng *rand.Rand) Example {
	v, counts := race(s.times(x), s.noise, func(losses [][]float64) Verdict { return Label(losses, 0, s.noise) }, rng)
	cost := 0.0
	for i, count := range counts {
		cost += when(count > 0, float64(count)*math.Exp(v.Losses[i]), 0)
	}
	return Example{x, v.Losses, counts, v.Best, cost}
}

func (s synthetic) learn(l Learner, labels int, rng *rand.Rand) (examples []Example) {
	for len(examples) < labels {
		candidates := s.draw(500, rng)
		picks, _ := l.Choose(examples, nil, candidates, nil, 1+len(examples)/4, rng)
		for _, x := range gather(candidates, picks) {
			examples = append(examples, s.label(x, rng))
		}
	}
	return examples[:labels]
}

func (s synthetic) best(x []float64) int { return lowest(s.times(x), 0) }

// kappa returns Cohen's kappa of a tree against the truth.
func kappa(t heuristic.Tree, truth func([]float64) int, xs [][]float64) float64 {
	var chosen, best [16]float64
	agreed, chance, share := 0.0, 0.0, 1/float64(len(xs))
	for _, x := range xs {
		c, b := t.Choose(x), truth(x)
		chosen[c], best[b], agreed = chosen[c]+share, best[b]+share, agreed+when(c == b, share, 0)
	}
	for v := range best {
		chance += chosen[v] * best[v]
	}
	return (agreed - chance) / (1 - chance)
}
