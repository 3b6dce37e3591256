package timing

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hone/modeler/gauss"
)

// A process is a Gaussian process of standardised values.
type process struct {
	*panel
	gauss.Stationary
	mean, scale float64

	noise     float64
	tails     float64   // the degrees of freedom of its t distribution
	noisiness []float64 // by point: a multiple of noise
	averaging []float64 // by point: the share of its noise that repeats have left
}

const (
	priorNoise = 0.01
	// leastSpread is the standard deviation below which values count as constant.
	leastSpread = 1e-6
)

// A temper is a first guess at what the data are like. The posterior has
// several modes, and which one a process climbs to depends on it.
type temper struct {
	roughness float64 // of the kernel
	noise     float64 // to start from
	tails     float64 // of the noise
	products  bool    // whether sizes may act through their products
}

// fitProcess learns a kernel and the noise from the examples, in so many steps.
func (l *Learner) fitProcess(t temper, examples []example, steps int) *process {
	axes := l.axes
	if t.products {
		axes = slices.Concat(axes, l.products)
	}
	mean, variance := moments(examples)
	p := newProcess(priorKernel(axes, t.roughness), t.noise, examples, mean, max(math.Sqrt(variance), leastSpread))
	p.tails = t.tails
	p.condition()
	for range steps {
		p.learn()
	}
	return p
}

// extended returns the process on a list of examples that starts with its own.
func (p *process) extended(examples []example) *process {
	if len(examples) == len(p.points) {
		return p
	}
	all := newProcess(p.kernel, p.noise, examples, p.mean, p.scale)
	all.tails = p.tails
	copy(all.noisiness, p.noisiness)
	all.condition()
	return all
}

func newProcess(k kernel, noise float64, examples []example, mean, scale float64) *process {
	p := &process{panel: newPanel(k, pointsOf(examples)), mean: mean, scale: scale, noise: noise}
	var targets []float64
	for _, e := range examples {
		targets = append(targets, (e.y-mean)/scale)
		p.noisiness = append(p.noisiness, 1)
		// Half of the noise is taken to be the point's own, which no repeat removes.
		p.averaging = append(p.averaging, 0.5+0.5/float64(max(e.count, 1)))
	}
	p.Stationary = gauss.NewStationary(targets)
	return p
}

func (p *process) noiseAt(i int) float64 { return p.noise * p.noisiness[i] * p.averaging[i] }

// condition brings the posterior up to date with the kernel and the noise.
func (p *process) condition() {
	p.ConditionOn(p.covariance, func(i int, row []float64) float64 {
		p.distances(row, p.points[i])
		return p.noiseAt(i)
	})
}

// predict returns the posterior mean at each point.
func (p *process) predict(points [][]float64) []float64 {
	means, covariances := make([]float64, len(points)), make([]float64, len(p.points))
	for i, x := range points {
		p.covariances(covariances, x)
		means[i] = p.mean + p.scale*p.Mean(covariances)
	}
	return means
}

// variances returns the posterior variance at each point.
func (p *process) variances(points [][]float64) []float64 {
	variances, row := make([]float64, len(points)), make([]float64, len(p.points))
	for i, x := range points {
		p.covariances(row, x)
		variances[i] = max(meanVariance+1-p.Explain(row), 0) * p.Amplitude * p.scale * p.scale
	}
	return variances
}

// evidence returns the log likelihood of the examples, less a constant that
// depends only on their number. Writing an example off as noisy has a price.
func (p *process) evidence() float64 {
	sum := -floats.Dot(p.Alpha, p.Targets) / (2 * p.Amplitude)
	for i, row := range p.Factor {
		sum -= math.Log(row[i] * p.scale * math.Sqrt(p.Amplitude))
		sum -= p.tails / 2 * (math.Log(p.noisiness[i]) + 1/p.noisiness[i] - 1)
	}
	return sum
}
