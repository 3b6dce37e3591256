package dynatree

import (
	"math"
	"slices"
)

// A dataset is the rows so far, and what follows from them alone.
type dataset struct {
	columns   [][]float64 // by input, then by row
	y         []float64
	low, high []float64 // each input's range
	binary    []bool    // whether each input has only been 0 or 1
	varying   []int     // the inputs that have had two values, in order

	// regressors are the inputs that leaves have slopes for.
	regressors []int

	// Tables by k, up to the number of rows: ln k and ln Γ(k/2).
	log, logGammaHalf []float64
}

func newDataset(inputs int) dataset {
	return dataset{
		columns:      make([][]float64, inputs),
		low:          slices.Repeat([]float64{math.Inf(1)}, inputs),
		high:         slices.Repeat([]float64{math.Inf(-1)}, inputs),
		binary:       slices.Repeat([]bool{true}, inputs),
		log:          []float64{0},
		logGammaHalf: []float64{0},
	}
}

func (d *dataset) add(x []float64, y float64) {
	d.varying = d.varying[:0]
	for j, v := range x {
		d.columns[j] = append(d.columns[j], v)
		d.low[j], d.high[j] = min(d.low[j], v), max(d.high[j], v)
		d.binary[j] = d.binary[j] && (v == 0 || v == 1)
		if d.low[j] < d.high[j] {
			d.varying = append(d.varying, j)
		}
	}
	d.y = append(d.y, y)
	k := float64(len(d.y))
	gamma, _ := math.Lgamma(k / 2)
	d.log, d.logGammaHalf = append(d.log, math.Log(k)), append(d.logGammaHalf, gamma)
}

func (d *dataset) regressOnVarying() { d.regressors = slices.Clone(d.varying) }

// minLeaf returns the fewest rows that a split may leave on either side.
func (d *dataset) minLeaf() int { return 2*len(d.regressors) + 4 }
