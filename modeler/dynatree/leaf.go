package dynatree

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"hone/modeler/linear"
)

// minNoise is the least variance of a leaf. Without it a leaf of equal
// responses would have an infinite likelihood.
const minNoise = 1e-24

// moments are the sufficient statistics of some rows. They are updated by
// Welford's method, so equal values have a scatter of exactly zero.
type moments struct {
	n             int
	mean, scatter float64 // of y; scatter is Σ(y-mean)²
	x             *regressorMoments
}

// regressorMoments are what linear leaves need besides.
type regressorMoments struct {
	mean    []float64
	scatter linear.Triangle // a row for each regressor, then one against y
}

func newMoments(regressors int) moments {
	if regressors == 0 {
		return moments{}
	}
	return moments{x: &regressorMoments{make([]float64, regressors), linear.NewTriangle(regressors + 1)}}
}

func (m *moments) clear() {
	*m = moments{x: m.x}
	if m.x != nil {
		clear(m.x.mean)
		for _, row := range m.x.scatter {
			clear(row)
		}
	}
}

// A fit is the posterior of one leaf under the prior 1/σ². It is scratch
// space, which set points at one leaf after another.
type fit struct {
	data *dataset
	*moments
	dof      int     // ν
	residual float64 // S

	// A sloped leaf has the Cholesky factor of the correlations of its
	// regressors and y, which were its scatter before scaling.
	sloped bool
	factor linear.Triangle
	scale  []float64
	offset []float64
}

func newFit(data *dataset) *fit {
	d := len(data.regressors)
	return &fit{data: data, factor: linear.NewTriangle(d + 1), scale: make([]float64, d+1), offset: make([]float64, d+1)}
}

// add extends m by some rows of columns and ys.
func (f *fit) add(m *moments, columns [][]float64, ys []float64, rows ...int32) {
	n, mean, scatter := m.n, m.mean, m.scatter
	for _, row := range rows {
		n++
		share := 1 / float64(n)
		dy := ys[row] - mean
		mean += dy * share
		scatter += dy * dy * (1 - share)
		if m.x == nil {
			continue
		}
		for k, j := range f.data.regressors {
			f.offset[k] = columns[j][row] - m.x.mean[k]
			m.x.mean[k] += f.offset[k] * share
		}
		f.offset[len(m.x.mean)] = dy
		for k, products := range m.x.scatter {
			floats.AddScaled(products, f.offset[k]*(1-share), f.offset[:k+1])
		}
	}
	m.n, m.mean, m.scatter = n, mean, scatter
}

// set fits the rows that m sums up. A linear leaf acts as a constant one while
// its rows are too few, or its regressors collinear.
func (f *fit) set(m *moments) {
	f.moments, f.dof, f.residual = m, max(m.n-1, 1), m.scatter
	f.sloped = m.x != nil && m.n >= f.data.minLeaf() && f.factorise()
	if f.sloped {
		d := len(m.x.mean)
		f.dof -= d
		f.residual *= f.factor[d][d] * f.factor[d][d]
	}
	f.residual = max(f.residual, minNoise*float64(f.dof))
}

// factorise reports whether the regressors are independent. Scaling them
// first makes the answer the same in any units.
func (f *fit) factorise() bool {
	d := len(f.x.mean)
	for i, products := range f.x.scatter {
		f.scale[i] = 0
		if products[i] > 0 {
			f.scale[i] = 1 / math.Sqrt(products[i])
		}
		row := f.factor[i]
		for j, p := range products {
			row[j] = p * f.scale[i] * f.scale[j]
		}
		f.factor.FactorRow(i)
		if i < d && row[i]*row[i] < 2*linear.MinVariance {
			return false
		}
	}
	return true
}

// evidence returns the log marginal likelihood. Its constant is that of the
// dynaTree package, which charges each leaf a factor of π more than the
// integral does.
func (f *fit) evidence() float64 {
	e := f.data.logGammaHalf[f.dof] - (float64(f.dof)*math.Log(f.residual/math.Pi)+f.data.log[f.n])/2
	if f.sloped {
		for k := range f.x.mean {
			e += math.Log(f.scale[k] / f.factor[k][k])
		}
	}
	return e
}

// at returns the fitted value at a point of columns, and its leverage
// h = 1/n + xᵀGx. In a sloped leaf it leaves L⁻¹x in offset.
func (f *fit) at(columns [][]float64, point int32) (value, leverage float64) {
	value, leverage = f.mean, 1/float64(f.n)
	if !f.sloped {
		return value, leverage
	}
	d := len(f.x.mean)
	z := f.offset[:d]
	for k, j := range f.data.regressors {
		z[k] = (columns[j][point] - f.x.mean[k]) * f.scale[k]
	}
	f.factor.Forward(z, 0)
	return value + floats.Dot(z, f.factor[d][:d])*math.Sqrt(f.scatter), leverage + floats.Dot(z, z)
}

// noise returns the posterior mean of σ². Below four rows there is none, and
// the scatter stands in.
func (f *fit) noise() float64 { return f.residual / float64(max(f.dof-2, 1)) }

// logDensity returns the log of the Student-t density of a row not yet added.
func (f *fit) logDensity(row int32) float64 {
	value, leverage := f.at(f.data.columns, row)
	miss, spread := f.data.y[row]-value, f.residual*(1+leverage)
	return f.data.logGammaHalf[f.dof+1] - f.data.logGammaHalf[f.dof] -
		(math.Log(math.Pi*spread)+float64(f.dof+1)*math.Log1p(miss*miss/spread))/2
}
