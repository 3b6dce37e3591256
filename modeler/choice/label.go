package choice

import (
	"math"
	"slices"

	"hone/modeler/stats"
)

// A Verdict is what the samples so far say about one input.
type Verdict struct {
	// Best is the best guess so far, or -1 if every variant failed.
	Best int
	// Losses holds each variant's typical ln(value), or +Inf if it failed.
	Losses []float64
	// Contenders lists the variants to sample again. It is empty once the
	// verdict is settled.
	Contenders []int
	// Rounds is how many more samples to take of each contender.
	Rounds int
	// Tie reports that no variant is shown to be better than all others.
	Tie bool
}

const (
	// indifference is the share of the time that is not worth choosing for.
	indifference = 0.01
	// errorRate bounds the chance of declaring the wrong winner.
	errorRate = 0.05

	// maxRounds is low because a wrong label costs little where variants are
	// close, and the learner averages the times of neighbouring inputs.
	maxRounds = 6
	// hopeless is a gap in loss, a factor of 20, that needs no second sample.
	hopeless = 3
	// noiseFreedom is how many samples the pooled noise is worth.
	noiseFreedom = 6
)

// Label races the variants at one input. It takes the ln(value) of each
// variant's samples, none if it failed, and the standard deviation of such a
// sample elsewhere in the run, or zero if that is unknown.
//
// A variant leaves the race once a confidence sequence, which stays valid
// however often it is looked at, shows the leader to be better.
func Label(losses [][]float64, preferred int, noise float64) Verdict {
	summaries := make([]stats.Summary, len(losses))
	v := Verdict{Losses: slices.Repeat([]float64{math.Inf(1)}, len(losses))}
	for i, samples := range losses {
		if len(samples) > 0 {
			summaries[i] = stats.Summarize(undisturbed(samples, noise))
			v.Losses[i] = summaries[i].Mean
		}
	}
	leader := lowest(v.Losses, preferred)
	if v.Best = leader; leader < 0 {
		return v
	}

	alpha := 2 * errorRate / float64(max(len(losses)-1, 1)) // only one side can err
	var rivals []int
	open := false
	for i, samples := range losses {
		if i == leader || len(samples) == 0 {
			continue
		}
		gap := gapBetween(summaries[i], summaries[leader], noise)
		radius := stats.SequentialRadius(gap, alpha)
		switch {
		case len(samples) == 1 && gap.Mean < hopeless:
			radius = math.Inf(1) // one sample may be an outlier
		case len(samples) == 1, gap.Variance == 0:
			radius = 0
		}
		if gap.Mean-radius > 0 && (gap.Mean > indifference || i != preferred) {
			continue
		}
		rivals = append(rivals, i)
		open = open || gap.Mean+radius > indifference && min(len(samples), len(losses[leader])) < maxRounds
		if i == preferred && gap.Mean <= indifference+gap.Difference().Error {
			v.Best = preferred
		}
	}
	v.Tie = len(rivals) > 0
	if open {
		v.Contenders = slices.Sorted(slices.Values(append(rivals, leader)))
		v.Rounds = min(len(losses[leader]), 2)
	}
	return v
}

// undisturbed drops the samples that lie far from the median. Disturbances
// mostly add time, so of two samples that disagree it keeps the lower.
func undisturbed(samples []float64, noise float64) []float64 {
	centre := slices.Sorted(slices.Values(samples))[(len(samples)-1)/2]
	deviations := make([]float64, len(samples))
	for i, s := range samples {
		deviations[i] = math.Abs(s - centre)
	}
	if len(samples) > 3 || !(noise > 0) {
		const deviationsPerSigma = 0.6745
		noise = max(noise, stats.Median(deviations)/deviationsPerSigma)
	}
	return slices.DeleteFunc(slices.Clone(samples), func(s float64) bool { return math.Abs(s-centre) > 4*noise })
}

// gapBetween describes a - b as if the samples came in pairs.
func gapBetween(a, b stats.Summary, noise float64) stats.Summary {
	if noise > 0 {
		a, b = a.WithPrior(noise*noise, noiseFreedom), b.WithPrior(noise*noise, noiseFreedom)
	}
	return stats.Summary{
		Mean:     a.Mean - b.Mean,
		Variance: a.Variance + b.Variance,
		Count:    min(a.Count, b.Count),
		Freedom:  min(a.Freedom, b.Freedom),
	}
}

// lowest returns the position of the lowest finite value, the preferred one
// among equals, or -1.
func lowest(values []float64, preferred int) int {
	best := preferred
	for i, value := range values {
		if value < values[best] {
			best = i
		}
	}
	if math.IsInf(values[best], 1) {
		return -1
	}
	return best
}
