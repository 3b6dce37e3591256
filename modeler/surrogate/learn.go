package surrogate

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// learn takes one step towards the posterior mode of the hyperparameters.
// One is enough, since the next proposal carries on from it. It returns the
// rank correlation of the targets with their leave-one-out predictions.
//
// The formulas are 5.9 and 5.12 of Rasmussen and Williams, Gaussian Processes
// for Machine Learning, 2006.
func (p *process) learn() (quality float64) {
	n := len(p.Targets)
	weights := make([]gradient, len(p.weights))
	var noise gradient
	fit, complexity, leftOut := make([]float64, n), make([]float64, n), make([]float64, n)
	for i, inverse := range p.Factor.Inverse() {
		scaled := p.Alpha[i] / p.Amplitude
		for j, slope := range p.Slope[i][:i] {
			fit[j], complexity[j] = scaled*p.Alpha[j]*slope, inverse[j]*slope
		}
		for f := range weights {
			weights[f].fit += floats.Dot(fit[:i], p.apart[f][i])
			weights[f].complexity += floats.Dot(complexity[:i], p.apart[f][i])
		}
		noise.fit += scaled * p.Alpha[i] / 2
		noise.complexity += inverse[i] / 2
		leftOut[i] = p.Targets[i] - p.Alpha[i]/inverse[i]
	}
	for f, g := range weights {
		p.weights[f] = g.climb(p.weights[f], p.features[f].prior)
	}
	p.noise = noise.climb(p.noise, priorNoise)
	p.condition()

	const fewest = 5 // with fewer, the correlation is mostly chance
	if n < fewest {
		return 0
	}
	return rankCorrelation(leftOut, p.Targets)
}

// A gradient is the derivative of the log likelihood by one hyperparameter,
// in two parts: it equals fit - complexity.
type gradient struct{ fit, complexity float64 }

// climb returns the next value of a hyperparameter with a log-normal prior.
// It is a Newton step in the log, with complexity standing in for curvature.
func (g gradient) climb(value, prior float64) float64 {
	const precision = 0.6 // of the prior
	slope := value*(g.fit-g.complexity) - precision*math.Log(value/prior)
	curvature := value*math.Abs(g.complexity) + precision
	return value * math.Exp(max(-1, min(slope/curvature, 1)))
}

// state returns the logs of the hyperparameters in whole hundredths, which keeps
// the record short.
func (p *process) state() []float64 {
	state := append([]float64{p.noise}, p.weights...)
	for i, v := range state {
		// Adding 0 turns -0, which some encodings drop, into 0.
		state[i] = math.Round(100*math.Log(v)) + 0
	}
	return state
}

// restore undoes state, skipping values that it cannot have returned.
func (p *process) restore(state []float64) {
	for i, v := range state {
		switch {
		case math.IsNaN(v) || math.Abs(v) > 3000:
		case i == 0:
			p.noise = math.Exp(v / 100)
		default:
			p.weights[i-1] = math.Exp(v / 100)
		}
	}
}
