package timing

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A kernel says how alike the values at two points are expected to be. It is
// a blend of the Matérn 3/2 and 1/2 functions of a weighted sum of the views'
// squared distances.
type kernel struct {
	axes      []axis
	weights   [][]float64 // by axis and view
	roughness float64     // the share of the Matérn 1/2
}

// meanVariance is the part of every covariance that stands for the unknown mean.
const meanVariance = 2

// covariance returns the covariance at squared distance r, and its derivative.
func (k *kernel) covariance(r float64) (value, slope float64) {
	s := math.Sqrt(3 * r)
	decay := math.Exp(-s)
	return meanVariance + (1+(1-k.roughness)*s)*decay, -1.5 * decay * (1 - k.roughness + k.roughness/max(s, 1e-9))
}

// priorKernel returns the kernel expected before any data. The more inputs
// there are, the less each is expected to matter.
func priorKernel(axes []axis, roughness float64) kernel {
	prior := kernel{axes, make([][]float64, len(axes)), roughness}
	for i := range axes {
		for _, v := range axes[i].views {
			prior.weights[i] = append(prior.weights[i], priorWeights[v]/float64(max(len(axes), 4)))
		}
	}
	return prior
}

// A panel is a list of points, prepared for comparing others with all of them.
type panel struct {
	kernel
	points  [][]float64
	codes   [][][]float64           // by axis, view and point
	known   []map[float64][]float64 // by axis and value: the distances along that axis
	scratch []float64
}

func newPanel(k kernel, points [][]float64) *panel {
	p := &panel{points: points, codes: make([][][]float64, len(k.axes)), scratch: make([]float64, len(points))}
	for i := range k.axes {
		a := &k.axes[i]
		for _, v := range a.views {
			codes := make([]float64, len(points))
			for j, x := range points {
				codes[j] = a.encode(v, a.value(x))
			}
			p.codes[i] = append(p.codes[i], codes)
		}
	}
	p.use(k)
	return p
}

// use changes the kernel to another on the same axes.
func (p *panel) use(k kernel) {
	p.kernel, p.known = k, make([]map[float64][]float64, len(k.axes))
	for i := range p.known {
		p.known[i] = map[float64][]float64{}
	}
}

// distances sets dst to the squared distances from x to the first len(dst) points.
func (p *panel) distances(dst, x []float64) {
	clear(dst)
	for i := range p.axes {
		value := p.axes[i].value(x)
		if len(p.axes[i].Levels) == 0 {
			p.addDistances(dst, i, value)
			continue
		}
		row, ok := p.known[i][value]
		if !ok {
			row = make([]float64, len(p.points))
			p.addDistances(row, i, value)
			p.known[i][value] = row
		}
		floats.AddScaled(dst, 1, row[:len(dst)])
	}
}

func (p *panel) addDistances(dst []float64, i int, value float64) {
	a, apart := &p.axes[i], p.scratch[:len(dst)]
	for f, v := range a.views {
		v.distances(apart, a.encode(v, value), p.codes[i][f])
		floats.AddScaled(dst, p.weights[i][f], apart)
	}
}

// covariances sets dst to those of x with the first len(dst) points.
func (p *panel) covariances(dst, x []float64) {
	p.distances(dst, x)
	for i, r := range dst {
		dst[i], _ = p.covariance(r)
	}
}
