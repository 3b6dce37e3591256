package statistician

import (
	"math"

	"hone/events"
	"hone/modeler/stats"
)

const (
	// Before any repeat the noise is taken to be priorNoise, with the weight of
	// priorWeight repeats.
	priorNoise  = 0.02
	priorWeight = 2
	// minNoise lets the estimate grow again after a stretch of exact repeats.
	minNoise = 1e-4
	// noiseWindow is about how many of the latest repeats the noise follows.
	noiseWindow = 100
	// levelReadings is how many readings must agree before the level moves.
	levelReadings = 3
)

// noise estimates the standard deviation of one pass's loss.
type noise struct {
	deviation float64
	repeats   int
}

// add takes a repeat's distance from what was expected of it. The mean absolute
// error, with a cap, is swayed far less by a spike than the variance.
func (n *noise) add(surprise float64) {
	n.repeats++
	deviation := min(math.Abs(surprise)*math.Sqrt(math.Pi/2), 5*n.deviation)
	n.deviation = max(n.deviation+(deviation-n.deviation)/float64(min(n.repeats+priorWeight, noiseWindow)), minNoise)
}

// A host follows one machine's speed, as it differs from others' and drifts.
type host struct {
	// level is the loss that the host adds to every sample at present.
	level    float64
	readings []float64
}

// newHost takes a host's level from its first round.
func newHost(passes []pass, known []series) *host {
	level, _ := reading(passes, known)
	return &host{level: level}
}

// reading returns the level that a round suggests, and its variance in units of
// the noise's, which is zero if it suggests none. A trial with a single sample
// tells nothing: it is repeated because that sample was good, so its next one is
// bound to look like a slowdown.
func reading(passes []pass, known []series) (level, variance float64) {
	var weights float64
	for _, p := range passes {
		if trial := &known[p.trial]; p.status == events.OK && trial.Count > 1 {
			weight := float64(min(trial.Count-1, 8))
			level += weight * (p.loss - trial.Loss)
			weights += weight
			variance += weight * weight * (1 + 1/float64(trial.Count))
		}
	}
	if weights == 0 {
		return 0, 0
	}
	return level / weights, variance / (weights * weights)
}

// read updates the level from a round, and returns the round's own drift.
func (h *host) read(passes []pass, known []series, noise float64) float64 {
	level, variance := reading(passes, known)
	if variance == 0 {
		return h.level
	}
	// The round itself is corrected only by the part that noise does not explain.
	drift, explained := h.level, 2*variance*noise*noise
	if jump := level - h.level; jump*jump > explained {
		drift += jump - explained/jump
	}
	h.readings = append(h.readings, level)
	if len(h.readings) >= levelReadings {
		h.readings = h.readings[len(h.readings)-levelReadings:]
		if middle := stats.Median(h.readings); math.Abs(middle-h.level) > 1.5*noise {
			h.level = middle
		}
	}
	return drift
}
