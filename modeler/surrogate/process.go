package surrogate

import (
	"gonum.org/v1/gonum/floats"

	"hone/modeler/gauss"
)

// A process is a Gaussian process whose covariance falls with a weighted sum
// of the features' distances.
type process struct {
	gauss.Stationary
	observed []Observation
	features []feature
	codes    [][]float64   // by feature and observation
	apart    [][][]float64 // by feature and pair of observations

	weights []float64 // by feature
	noise   float64
}

// covariance returns the rational quadratic covariance at squared distance r,
// plus a constant for the unknown mean, and its derivative. It mixes many
// length scales, and needs no exponential.
func covariance(r float64) (k, slope float64) {
	u := 1 / (1 + r)
	return u + 1, -u * u
}

const (
	priorVariance = 2 // the covariance at distance 0
	priorNoise    = 0.007
)

// newProcess fits a process to data, with the hyperparameters in state or,
// where that is nil, their priors.
func newProcess(features []feature, data trainingSet, state []float64) *process {
	n := len(data.observed)
	p := &process{Stationary: gauss.NewStationary(data.targets), observed: data.observed, features: features, noise: priorNoise}
	scratch := make(map[float64]int, n)
	for i := range features {
		p.tabulate(&features[i], scratch)
		p.weights = append(p.weights, features[i].prior)
	}
	p.restore(state)
	p.condition()
	return p
}

// tabulate records the distances between the observations under f. Equal
// values share a row, which reaches as far as the last of them. It
// overwrites last.
func (p *process) tabulate(f *feature, last map[float64]int) {
	n := len(p.observed)
	codes, apart := make([]float64, n), make([][]float64, n)
	lastOf := make([]int, n)
	clear(last)
	for i := n - 1; i >= 0; i-- {
		v := p.observed[i].X[f.axis.Index]
		if j, ok := last[v]; ok {
			lastOf[i], codes[i] = j, codes[j]
		} else {
			last[v], lastOf[i], codes[i] = i, i, f.encode(v)
		}
	}
	for i := n - 1; i >= 0; i-- {
		if lastOf[i] != i {
			apart[i] = apart[lastOf[i]][:i]
			continue
		}
		row := make([]float64, i)
		f.addDistances(row, 1, codes[i], codes[:i])
		apart[i] = row
	}
	p.codes, p.apart = append(p.codes, codes), append(p.apart, apart)
}

// condition brings the posterior up to date with the hyperparameters.
func (p *process) condition() {
	p.ConditionOn(covariance, func(i int, row []float64) float64 {
		clear(row)
		for f, w := range p.weights {
			floats.AddScaled(row[:i], w, p.apart[f][i])
		}
		return p.noise
	})
}

// addDistances adds to dst the weighted distances, under feature f, from the
// value v to each observation.
func (p *process) addDistances(dst []float64, f int, v float64) {
	if len(dst) > 0 {
		feature := &p.features[f]
		feature.addDistances(dst, p.weights[f], feature.encode(v), p.codes[f])
	}
}

// distance returns the weighted distance between two points.
func (p *process) distance(x, y []float64) float64 {
	var sum [1]float64
	for i, f := range p.features {
		if a, b := x[f.axis.Index], y[f.axis.Index]; a != b {
			f.addDistances(sum[:], p.weights[i], f.encode(a), []float64{f.encode(b)})
		}
	}
	return sum[0]
}

// predict returns the posterior mean at a point, given its distances to the
// observations, and sets covariances to its covariances with them.
func (p *process) predict(covariances, distances []float64) float64 {
	for i, r := range distances {
		covariances[i], _ = covariance(r)
	}
	return p.Mean(covariances)
}
