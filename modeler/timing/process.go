package timing

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hone/modeler/linear"
)

// A process is a Gaussian process, as in Rasmussen and Williams, Gaussian
// Processes for Machine Learning, 2006. It works on standardised values, and
// its covariances are in units of amplitude.
type process struct {
	*panel
	mean, scale float64
	targets     []float64

	noise     float64
	tails     float64   // the degrees of freedom of its t distribution
	noisiness []float64 // by point: a multiple of noise
	averaging []float64 // by point: the share of its noise that repeats have left

	slope     linear.Triangle // of each covariance against its distance
	factor    linear.Triangle // Cholesky factor of the covariances K
	alpha     []float64       // K⁻¹ targets
	amplitude float64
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
	n := len(examples)
	p := &process{
		panel: newPanel(k, pointsOf(examples)), mean: mean, scale: scale, noise: noise,
		slope: linear.NewTriangle(n), factor: linear.NewTriangle(n),
	}
	for _, e := range examples {
		p.targets = append(p.targets, (e.y-mean)/scale)
		p.noisiness = append(p.noisiness, 1)
		// Half of the noise is taken to be the point's own, which no repeat removes.
		p.averaging = append(p.averaging, 0.5+0.5/float64(max(e.count, 1)))
	}
	return p
}

func (p *process) noiseAt(i int) float64 { return p.noise * p.noisiness[i] * p.averaging[i] }

// condition brings the posterior up to date with the kernel and the noise.
func (p *process) condition() {
	for i, row := range p.factor {
		p.distances(row, p.points[i])
		for j, r := range row {
			row[j], p.slope[i][j] = p.covariance(r)
		}
		row[i] += p.noiseAt(i)
		p.factor.FactorRow(i)
	}
	p.alpha = p.factor.Solve(p.targets)

	// The likeliest amplitude, pulled towards 1 as if by a few more examples.
	const pull = 3
	p.amplitude = (floats.Dot(p.alpha, p.targets) + pull) / float64(len(p.alpha)+pull)
}

// predict returns the posterior mean at each point.
func (p *process) predict(points [][]float64) []float64 {
	means, covariances := make([]float64, len(points)), make([]float64, len(p.points))
	for i, x := range points {
		p.covariances(covariances, x)
		means[i] = p.mean + p.scale*floats.Dot(covariances, p.alpha)
	}
	return means
}

// variances returns the posterior variance at each point.
func (p *process) variances(points [][]float64) []float64 {
	variances, row := make([]float64, len(points)), make([]float64, len(p.points))
	for i, x := range points {
		p.covariances(row, x)
		p.factor.Forward(row, 0)
		variances[i] = max(meanVariance+1-floats.Dot(row, row), 0) * p.amplitude * p.scale * p.scale
	}
	return variances
}

// evidence returns the log likelihood of the examples, less a constant that
// depends only on their number. Writing an example off as noisy has a price.
func (p *process) evidence() float64 {
	sum := -floats.Dot(p.alpha, p.targets) / (2 * p.amplitude)
	for i, row := range p.factor {
		sum -= math.Log(row[i] * p.scale * math.Sqrt(p.amplitude))
		sum -= p.tails / 2 * (math.Log(p.noisiness[i]) + 1/p.noisiness[i] - 1)
	}
	return sum
}
