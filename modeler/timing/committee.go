package timing

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// tempers are those of a committee: smooth, rough and noisy.
var tempers = []temper{
	{noise: priorNoise, tails: normalTails, products: true},
	{roughness: 0.4, noise: priorNoise, tails: normalTails},
	{roughness: 0.1, noise: 0.3, tails: heavyTails},
}

// A committee is a weighted mean of processes.
type committee struct {
	members []*process
	weights []float64
}

// newCommittee fits a process of each temper and weighs it by its evidence,
// much softened, since each has tuned many weights to these very examples.
func (l *Learner) newCommittee(examples []example) committee {
	const steps, mostLearned, softness = 10, 500, 0.25
	if len(examples) > mostLearned {
		// Large processes are slow and differ less, so a compromise stands for all.
		compromise := temper{roughness: 0.15, noise: 0.03, tails: 10, products: true}
		return committee{[]*process{l.fitProcess(compromise, examples[:mostLearned], steps).extended(examples)}, []float64{1}}
	}
	var c committee
	for _, t := range tempers {
		p := l.fitProcess(t, examples, steps)
		c.members, c.weights = append(c.members, p), append(c.weights, p.evidence()/(softness*float64(len(examples))))
	}
	highest, total := slices.Max(c.weights), 0.0
	for i, w := range c.weights {
		c.weights[i] = math.Exp(w - highest)
		total += c.weights[i]
	}
	floats.Scale(1/total, c.weights)
	return c
}

func (c committee) predict(points [][]float64) []float64 {
	means := make([]float64, len(points))
	for i, p := range c.members {
		floats.AddScaled(means, c.weights[i], p.predict(points))
	}
	return means
}

// doubt returns the mean posterior variance over points.
func (c committee) doubt(points [][]float64) float64 {
	var variance float64
	for i, p := range c.members {
		for _, v := range p.variances(points) {
			variance += c.weights[i] * v / float64(len(points))
		}
	}
	return variance
}

// misses returns the error on each example, had it been left out (5.12 of
// Rasmussen and Williams).
func (c committee) misses() []float64 {
	misses := make([]float64, len(c.members[0].points))
	for m, p := range c.members {
		for i, row := range p.Factor.Inverse() {
			misses[i] += c.weights[m] * p.scale * p.Alpha[i] / row[i]
		}
	}
	return misses
}
