package choice

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"hone/modeler/gauss"
)

// An observation is a measured gap.
type observation struct {
	at  point
	gap float64
	// noisiness is the gap's variance in units of that of one sample.
	noisiness float64
}

// A process is a Gaussian process, and the state of a Markov chain over its
// hyperparameters.
type process struct {
	*kernel
	genes []float64

	observed        []observation
	points          []point
	embedded        embedding
	gauss.Posterior         // of the gaps
	evidence        float64 // log marginal likelihood
}

// newProcess starts near the prior's centre.
func newProcess(axes []axis, rng *rand.Rand) *process {
	p := &process{kernel: newKernel(axes)}
	p.decode(func() float64 {
		p.genes = append(p.genes, 0.3+0.5*rng.NormFloat64())
		return 0
	})
	return p
}

// observe replaces the data.
func (p *process) observe(observed []observation) {
	p.observed, p.points = observed, make([]point, len(observed))
	gaps := make([]float64, len(observed))
	for i, o := range observed {
		p.points[i], gaps[i] = o.at, o.gap
	}
	p.Posterior = gauss.NewPosterior(gaps)
	p.condition(math.Inf(-1))
}

// condition brings the posterior up to date with the genes, and reports
// whether the evidence exceeds needed. If not, it may leave the work undone.
func (p *process) condition(needed float64) bool {
	gene := -1
	p.decode(func() float64 { gene++; return p.genes[gene] })
	p.embed(&p.embedded, p.points)

	const minNoise = 1e-6 // keeps noise-free data well conditioned
	// No observation can add more than this to the evidence.
	most := -math.Log(p.noise*p.leastNoisiness()+minNoise) / 2
	evidence := 0.0
	for i, row := range p.Factor {
		o := &p.observed[i]
		p.covariances(row, &p.embedded, i, &p.embedded)
		row[i] += p.noise*o.noisiness + p.misfit*o.gap*o.gap + minNoise
		p.Absorb(i)
		evidence -= p.Surprise(i)
		if evidence+most*float64(len(p.Factor)-1-i) < needed {
			return false
		}
	}
	p.evidence = evidence
	return true
}

func (p *process) leastNoisiness() float64 {
	least := 2.0
	for i := range p.observed {
		least = min(least, p.observed[i].noisiness)
	}
	return least
}

// wander takes Metropolis steps, one gene at a time. The proposals leave the
// prior invariant (preconditioned Crank-Nicolson), so only the evidence
// decides. Their lengths range from a fresh draw to a slight nudge.
func (p *process) wander(steps int, rng *rand.Rand) {
	first := rng.IntN(len(p.genes))
	for step := range steps {
		gene := &p.genes[(first+step)%len(p.genes)]
		old := *gene
		length := min(1, math.Exp(0.7-4*rng.Float64()*rng.Float64()-rng.Float64()))
		*gene = math.Sqrt(1-length*length)*old + length*rng.NormFloat64()
		if !p.condition(p.evidence - rng.ExpFloat64()) {
			*gene = old
		}
	}
	p.condition(math.Inf(-1))
}

// means returns the posterior means at the points of e.
func (p *process) means(e *embedding) []float64 {
	p.Solve()
	means, row := make([]float64, len(e.work)), make([]float64, len(p.observed))
	for i := range means {
		p.covariances(row, e, i, &p.embedded)
		means[i] = p.Mean(row)
	}
	return means
}

// project returns the posterior mean and variance at point i of e, and leaves in
// row what [gauss.Posterior.Explain] does.
func (p *process) project(row []float64, e *embedding, i int) (mean, variance float64) {
	p.covariances(row, e, i, &p.embedded)
	variance = p.variance(e, i) - p.Explain(row)
	return floats.Dot(row, p.Whitened), variance
}
