package statistician

import (
	"math"
	"slices"

	"hone/events"
	"hone/modeler/stats"
)

// A series is the passes of one trial.
type series struct {
	events.TrialEstimate
	// losses are corrected for drift. Keeping them sorted too spares a leader
	// with thousands of passes a sort at each.
	losses, sorted []float64
	// beganCold is set if no warm-up came before the first.
	beganCold bool
}

// add reports whether the loss is an outlier. One stays in the series, but
// counts only as far as the fence that it crossed. Where first runs are known
// to be slow, a trial's own serves as its warm-up once it has another.
func (t *series) add(loss float64, warmedUp, coldIsSlow bool, noise float64) bool {
	if t.losses = append(t.losses, loss); len(t.losses) == 1 {
		t.beganCold = !warmedUp
	}
	at, _ := slices.BinarySearch(t.sorted, loss)
	t.sorted = slices.Insert(t.sorted, at, loss)
	counted, sorted := t.losses, t.sorted
	if t.Cold = t.beganCold && len(t.losses) == 1; t.beganCold && coldIsSlow && !t.Cold {
		first, _ := slices.BinarySearch(sorted, counted[0])
		counted, sorted = counted[1:], slices.Concat(sorted[:first], sorted[first+1:])
	}
	low, high := stats.Fences(sorted, quartileRange*noise)
	summary := stats.Summarize(clamped(counted, low, high))
	t.Status, t.Loss, t.Spread, t.Count = events.OK, summary.Mean, math.Sqrt(summary.Variance), len(t.losses)
	return loss < low || loss > high
}

// quartileRange is that of a normal distribution, in standard deviations.
const quartileRange = 1.349

// fenced returns samples with each outlier moved to the fence that it crossed.
func fenced(samples []float64, noise float64) []float64 {
	low, high := stats.Fences(samples, quartileRange*noise)
	return clamped(samples, low, high)
}

func clamped(samples []float64, low, high float64) []float64 {
	within := make([]float64, len(samples))
	for i, each := range samples {
		within[i] = max(low, min(each, high))
	}
	return within
}

// A coldStart estimates how much slower a configuration's first run is than
// its later ones, as caches fill and kernels load. Without it no new
// configuration could displace a leader whose samples are warm.
type coldStart struct {
	loss float64
	gaps []float64
}

// add takes the loss of a trial's first run less that of its second. Only the
// latest few count, as the share that starting takes grows when programs get faster.
func (c *coldStart) add(gap, noise float64) {
	const remembered = 5
	c.gaps = append(c.gaps[max(0, len(c.gaps)+1-remembered):], gap)
	if c.loss = slices.Sorted(slices.Values(c.gaps))[(len(c.gaps)-1)/2]; c.loss < 1.5*noise {
		c.loss = 0
	}
}
