package surrogate

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// A process is a Gaussian process whose covariance falls with a weighted sum
// of the features' distances.
type process struct {
	features []feature
	data     trainingSet
	codes    [][]float64   // by feature and point
	apart    [][][]float64 // by feature and pair of points; equal codes share a row

	logWeights []float64
	logNoise   float64

	slope  triangle // derivative of each covariance by its distance
	factor triangle
	alpha  []float64
	left   []float64 // leave-one-out predictions
}

const (
	priorLogNoise = -4.0
	levelVariance = 1.0
)

// matern is the Matérn 3/2 covariance at squared distance r, and its slope.
func matern(r float64) (k, slope float64) {
	s := math.Sqrt(3 * max(r, 0))
	e := math.Exp(-s)
	return (1+s)*e + levelVariance, -1.5 * e
}

func (m *Model) newProcess(data trainingSet, state []float64) *process {
	p := &process{features: m.features, data: data, logNoise: priorLogNoise}
	n := len(data.points)
	for _, f := range p.features {
		codes := make([]float64, n)
		for i, x := range data.points {
			codes[i] = f.encode(x[f.axis.input])
		}
		apart := make([][]float64, n)
		rows := map[float64][]float64{}
		for i, c := range codes {
			if apart[i] = rows[c]; apart[i] == nil {
				apart[i] = make([]float64, n)
				f.distances(apart[i], c, codes)
				rows[c] = apart[i]
			}
		}
		p.codes, p.apart = append(p.codes, codes), append(p.apart, apart)
		p.logWeights = append(p.logWeights, math.Log(f.prior))
	}
	if len(state) == len(p.features)+1 && !floats.HasNaN(state) {
		p.logNoise = state[0]
		copy(p.logWeights, state[1:])
	}
	p.slope, p.factor = newTriangle(n), newTriangle(n)
	return p
}

func (p *process) state() []float64 {
	state := append([]float64{p.logNoise}, p.logWeights...)
	for i, v := range state {
		state[i] = math.Round(v*100) / 100
	}
	return state
}

func (p *process) condition() {
	weights := make([]float64, len(p.logWeights))
	for f, w := range p.logWeights {
		weights[f] = math.Exp(w)
	}
	for i, row := range p.factor {
		clear(row)
		for f, w := range weights {
			floats.AddScaled(row, w, p.apart[f][i][:i+1])
		}
		for j, r := range row {
			row[j], p.slope[i][j] = matern(r)
		}
		row[i] += math.Exp(p.logNoise)
		p.factor.factorRow(i)
	}
	p.alpha = p.factor.solve(p.data.targets)
}

// learn moves the hyperparameters towards their posterior mode.
func (p *process) learn(_ *rand.Rand) {
	p.condition()
	p.step()
	p.condition()
}

func (p *process) step() {
	inverse := p.factor.inverse()
	n := len(inverse)
	fit, size := make([]float64, len(p.features)), make([]float64, len(p.features))
	a, b := make([]float64, n), make([]float64, n)
	p.left = make([]float64, n)
	var noiseFit, noiseSize float64
	for i, row := range inverse {
		for j := range i {
			a[j], b[j] = p.alpha[i]*p.alpha[j]*p.slope[i][j], row[j]*p.slope[i][j]
		}
		for f := range fit {
			fit[f] += floats.Dot(a[:i], p.apart[f][i][:i])
			size[f] += floats.Dot(b[:i], p.apart[f][i][:i])
		}
		noiseFit += p.alpha[i] * p.alpha[i] / 2
		noiseSize += row[i] / 2
		p.left[i] = p.data.targets[i] - p.alpha[i]/row[i]
	}
	for f := range fit {
		p.logWeights[f] = climb(p.logWeights[f], fit[f], size[f], math.Log(p.features[f].prior))
	}
	p.logNoise = climb(p.logNoise, noiseFit, noiseSize, priorLogNoise)
}

func climb(at, fit, size, prior float64) float64 {
	const precision = 0.5
	w := math.Exp(at)
	step := (w*(fit-size) - precision*(at-prior)) / (w*math.Abs(size) + precision)
	return at + max(-1, min(step, 1))
}

func (p *process) quality() float64 {
	if len(p.left) < 5 {
		return 0
	}
	r := stat.Correlation(ranks(p.left), ranks(p.data.targets), nil)
	if math.IsNaN(r) {
		return 0
	}
	return r
}
