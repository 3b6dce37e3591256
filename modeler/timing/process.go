package timing

import (
	"math"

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

// fitProcess learns a kernel from the first few examples, in so many steps,
// and returns a process that knows them all.
func fitProcess(axes []axis, examples []example, few, steps int) *process {
	mean, variance := moments(examples)
	scale := max(math.Sqrt(variance), leastSpread)
	p := newProcess(priorKernel(axes), priorNoise, head(examples, few), mean, scale)
	p.condition()
	for range steps {
		p.learn()
	}
	if len(examples) <= few {
		return p
	}
	all := newProcess(p.kernel, p.noise, examples, mean, scale)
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
			row[j], p.slope[i][j] = covariance(r)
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

// doubt returns the mean posterior variance over points.
func (p *process) doubt(points [][]float64) float64 {
	var sum float64
	row := make([]float64, len(p.points))
	for _, x := range points {
		p.covariances(row, x)
		p.factor.Forward(row, 0)
		sum += max(meanVariance+1-floats.Dot(row, row), linear.MinVariance)
	}
	return sum / float64(len(points)) * p.amplitude * p.scale * p.scale
}

// evidence returns the log likelihood of the examples, less a constant that
// depends only on their number.
func (p *process) evidence() float64 {
	sum := -floats.Dot(p.alpha, p.targets) / (2 * p.amplitude)
	for i, row := range p.factor {
		sum -= math.Log(row[i] * p.scale * math.Sqrt(p.amplitude))
	}
	return sum
}
