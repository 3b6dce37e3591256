package unrolling

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// Savings gives the part of the hot loops' time that advice saves, on each
// benchmark from what the others taught: the geometric mean over the benchmarks.
type Savings struct {
	// Always is against unrolling every loop by the evaluation's factor, Never against
	// forbidding it, and Written against leaving it to the compiler.
	Always  float64 `json:"against_always"`
	Never   float64 `json:"against_never"`
	Written float64 `json:"against_written"`
	// Changed counts the loops that it changes, of Loops, and Helped those that were then
	// faster than as written. Expected is the sum of its confidences in them.
	Loops    int     `json:"loops"`
	Changed  int     `json:"changed"`
	Helped   int     `json:"helped"`
	Expected float64 `json:"expected_to_help"`
}

// savings returns nil if no benchmark has another to learn from.
func (c Corpus) savings(ctx context.Context, factor int, seed uint64) (*Savings, error) {
	tested, advice := make([][]Sample, len(c)), make([][]Recommendation, len(c))
	err := inParallel(ctx, len(c), func(i int) {
		tested[i] = slices.DeleteFunc(slices.Clone(c[i].Samples), func(s Sample) bool { return !s.timed(0, 1, factor) })
		if m := fitModel(c.samples(c[i]), asWritten, rand.New(rand.NewPCG(seed, uint64(i)))); m != nil {
			advice[i] = m.advise(tested[i])
		}
	})
	total := &Savings{}
	var always, never, written mean
	for i, samples := range tested {
		if len(advice[i]) == 0 {
			continue
		}
		advised := 0.0
		for _, r := range advice[i] {
			own := slices.DeleteFunc(slices.Clone(samples), func(s Sample) bool { return s.Name() != r.Name() })
			if total.Loops, advised = total.Loops+1, advised+cost(own, r.Factor); r.Factor > 0 {
				total.Changed, total.Expected = total.Changed+1, total.Expected+r.Confidence
				total.Helped += int(bit(cost(own, r.Factor) < cost(own, 0)))
			}
		}
		always.add(math.Log(advised / cost(samples, factor)))
		never.add(math.Log(advised / cost(samples, 1)))
		written.add(math.Log(advised / cost(samples, 0)))
	}
	if err != nil || total.Loops == 0 {
		return nil, err
	}
	total.Always, total.Never, total.Written = -math.Expm1(*always.value()), -math.Expm1(*never.value()), -math.Expm1(*written.value())
	return total, nil
}

// timed reports whether a case has a time with each factor, which the compiler
// may have ignored, and with none of its work moved to a library.
func (c *Case) timed(factors ...int) bool {
	return !slices.ContainsFunc(c.Gains, func(g Gain) bool { return g.Verdict == Replaced || g.Seconds <= 0 }) &&
		!slices.ContainsFunc(factors, func(factor int) bool { return c.Gain(factor) == nil })
}

// cost adds up the samples' times with a factor, each as a part of its workload's.
func cost(samples []Sample, factor int) (sum float64) {
	for _, s := range samples {
		sum += s.Gain(factor).Seconds / s.Workload.Seconds
	}
	return sum
}
