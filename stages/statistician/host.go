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

// A host follows how noisy the machine is, and how its speed drifts.
type host struct {
	// level is the loss that drift adds to every sample at present.
	level    float64
	readings []float64
	// noise is the standard deviation of one pass's loss, from so many repeats.
	noise   float64
	repeats int
}

// addSurprise takes a repeat's distance from what was expected of it. The mean
// absolute error, with a cap, is swayed far less by a spike than the variance.
func (h *host) addSurprise(surprise float64) {
	h.repeats++
	deviation := min(math.Abs(surprise)*math.Sqrt(math.Pi/2), 5*h.noise)
	h.noise += (deviation - h.noise) / float64(min(h.repeats+priorWeight, noiseWindow))
	h.noise = max(h.noise, minNoise)
}

// read returns the drift of a round, from the trials in it that are known well.
// A trial with a single sample tells nothing: it is repeated because that
// sample was good, so its next one is bound to look like a slowdown.
func (h *host) read(passes []pass, known []series) float64 {
	var sum, weights, variance float64
	for _, p := range passes {
		if trial := &known[p.trial]; p.status == events.OK && trial.Count > 1 {
			weight := float64(min(trial.Count-1, 8))
			sum += weight * (p.loss - trial.Loss)
			weights += weight
			variance += weight * weight * (1 + 1/float64(trial.Count))
		}
	}
	if weights == 0 {
		return h.level
	}
	reading, noise := sum/weights, h.noise
	variance *= noise * noise / (weights * weights)

	// The round itself is corrected only by the part that noise does not explain.
	drift := h.level
	if jump := reading - h.level; jump*jump > 2*variance {
		drift += jump - 2*variance/jump
	}
	h.readings = append(h.readings, reading)
	if len(h.readings) >= levelReadings {
		h.readings = h.readings[len(h.readings)-levelReadings:]
		if middle := stats.Median(h.readings); math.Abs(middle-h.level) > 1.5*noise {
			h.level = middle
		}
	}
	return drift
}
