package suite

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hone/modeler/gauss"
	"hone/modeler/heuristic"
	"hone/modeler/linear"
)

const (
	maxPoints   = 160     // of one program, as fitting is cubic in them
	pointsBytes = 250_000 // the room for all points in a ranker
	priorSpread = 2.0     // of each log hyperparameter about the suite's mean
	priorWeight = 3       // of the first guess in that mean, in programs
)

// A process is the Gaussian process of one program's gains.
type process struct {
	heuristic.Profile
	axes  heuristic.Axes
	gains []float64
	// logs holds the logarithms of each input's relevance, of the variance of
	// the gains, and of that of their noise.
	logs            []float64
	variance, noise float64
	posterior       gauss.Posterior // in units of variance
}

// fit returns a process for each program. Hyperparameters take some steps of
// Rprop (Riedmiller and Braun, 1993) towards their posterior mode, under a
// prior centred on the suite's mean, so that programs learn from each other
// which inputs matter.
func (m *model) fit(h History, steps int) []process {
	d := len(m.Inputs)
	guess := append(slices.Repeat([]float64{math.Log(min(0.4, 2.8/float64(d)))}, d), math.Log(0.01), math.Log(3e-5))
	processes := make([]process, m.Programs)
	strides, slopes := make([][]float64, m.Programs), make([][]float64, m.Programs)
	for i := range processes {
		processes[i] = process{axes: m.axes, logs: slices.Clone(guess)}
		strides[i], slopes[i] = slices.Repeat([]float64{6 / float64(steps)}, d+2), make([]float64, d+2)
	}
	room := max(min(maxPoints, pointsBytes/(m.Programs*(d+12))), 1)
	for _, in := range h.Instances {
		if p := &processes[in.Program]; len(p.Points) < room {
			p.Points, p.gains = append(p.Points, m.axes.Place(in.X)), append(p.gains, in.label())
		} else if worst := floats.MinIdx(p.gains[room/2:]) + room/2; in.label() > p.gains[worst] {
			// Half stay as they came, and half are the best of the rest.
			p.Points[worst], p.gains[worst] = m.axes.Place(in.X), in.label()
		}
	}
	for range steps {
		centre := make([]float64, d+2)
		floats.AddScaled(centre, priorWeight/float64(m.Programs+priorWeight), guess)
		for i := range processes {
			floats.AddScaled(centre, 1/float64(m.Programs+priorWeight), processes[i].logs)
		}
		for i := range processes {
			p := &processes[i]
			p.condition()
			for k, slope := range p.gradient() {
				slope -= (p.logs[k] - centre[k]) / (priorSpread * priorSpread)
				if agreement := slope * slopes[i][k]; agreement > 0 {
					strides[i][k] *= 1.2
				} else if agreement < 0 {
					strides[i][k] /= 2
				}
				p.logs[k] = min(max(p.logs[k]+math.Copysign(strides[i][k], slope), -14), 3)
				slopes[i][k] = slope
			}
		}
	}
	for i := range processes {
		processes[i].condition()
	}
	return processes
}

// condition computes the posterior for p.logs.
func (p *process) condition() {
	d := len(p.axes)
	p.Relevance = make([]float64, d)
	for k := range d {
		p.Relevance[k] = math.Exp(p.logs[k])
	}
	p.variance, p.noise = math.Exp(p.logs[d]), math.Exp(p.logs[d+1])
	p.posterior, p.Nugget = gauss.NewPosterior(p.gains), p.noise/p.variance
	p.posterior.Condition(func(i int, row []float64) {
		for j := range row {
			row[j], _ = p.Kernel(p.axes, p.Points[i], p.Points[j])
		}
		row[i] += p.Nugget
	})
	p.Weights = p.posterior.Alpha
}

// gradient returns that of the log marginal likelihood in p.logs (Rasmussen
// and Williams, 2006, equation 5.9).
func (p *process) gradient() []float64 {
	d := len(p.axes)
	gradient := make([]float64, d+2)
	for i, row := range p.posterior.Factor.Inverse() {
		for j, inverse := range row {
			w := p.Weights[i]*p.Weights[j]/p.variance - inverse
			if i == j {
				w /= 2
				gradient[d+1] += w * p.noise / p.variance
			}
			value, slope := p.Kernel(p.axes, p.Points[i], p.Points[j])
			gradient[d] += w * value
			for k, relevance := range p.Relevance {
				gradient[k] += w * slope * relevance * p.axes[k].Apart(p.Points[i][k], p.Points[j][k])
			}
		}
	}
	return gradient
}

// predict returns the posterior of the gain at a point, without noise.
func (p *process) predict(point []byte) (mean, deviation float64) {
	k := make([]float64, len(p.Points))
	for i, known := range p.Points {
		k[i], _ = p.Kernel(p.axes, point, known)
	}
	mean = p.posterior.Mean(k)
	prior, _ := p.Kernel(p.axes, point, point)
	return mean, math.Sqrt(p.variance * max(prior-p.posterior.Explain(k), linear.MinVariance))
}
