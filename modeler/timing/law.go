package timing

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hone/modeler/linear"
)

// A law is a sum of power laws, such as a + b*n³ + c*n*m. The log of each part
// is linear in a few regressors, of which the first is the constant 1.
type law struct {
	rows    [][]float64 // by example and regressor
	targets []float64

	parts   int
	slots   []slot
	weights []float64 // by slot

	misfit    float64
	curvature linear.Triangle // Cholesky factor of its Gauss-Newton Hessian
}

// A slot is a regressor that one part uses.
type slot struct{ part, regressor int }

// predict returns the log of the sum for a row, and sets each part's share of it.
func (l *law) predict(shares, row, weights []float64) float64 {
	clear(shares)
	for i, s := range l.slots {
		shares[s.part] += weights[i] * row[s.regressor]
	}
	highest, total := slices.Max(shares), 0.0
	for i, v := range shares {
		shares[i] = math.Exp(v - highest)
		total += shares[i]
	}
	floats.Scale(1/total, shares)
	return highest + math.Log(total)
}

// assess returns the misfit of some weights, and how far to trust each example.
// For normal errors the misfit is their mean square, and for others it is the
// mean square that would be as likely.
func (l *law) assess(weights []float64, freedom float64) (misfit float64, trust []float64) {
	n := float64(len(l.rows))
	shares, squares := make([]float64, l.parts), make([]float64, len(l.rows))
	for i, row := range l.rows {
		miss := l.targets[i] - l.predict(shares, row, weights)
		squares[i] = miss*miss + resolution*resolution
	}
	trust = slices.Repeat([]float64{1}, len(l.rows))
	var variance float64
	for range 8 {
		variance = floats.Dot(trust, squares) / n
		for i, square := range squares {
			trust[i] = (freedom + 1) / (freedom + square/variance)
		}
	}
	var surprise float64
	for _, square := range squares {
		surprise += (freedom + 1) * math.Log1p(square/variance/freedom) / n
	}
	return variance * math.Exp(surprise-1), trust
}

// fit lowers the misfit by the method of Levenberg and Marquardt.
func (l *law) fit(freedom float64) {
	const mostSteps, enough = 30, 1e-3
	var trust []float64
	l.misfit, trust = l.assess(l.weights, freedom)
	damping := 1e-2
	for range mostSteps {
		hessian, gradient := l.linearise(trust)
		l.curvature = damped(hessian, 1e-6)
		before := l.misfit
		for ; l.misfit == before && damping < 1e4; damping *= 5 {
			weights := damped(hessian, damping).Solve(gradient)
			floats.Add(weights, l.weights)
			if misfit, next := l.assess(weights, freedom); misfit < before {
				l.weights, l.misfit, trust, damping = weights, misfit, next, damping/25
			}
		}
		if before-l.misfit <= enough*before {
			return
		}
	}
}

// linearise returns the normal equations for a change in the weights.
func (l *law) linearise(trust []float64) (hessian linear.Triangle, gradient []float64) {
	n := len(l.slots)
	shares, slopes := make([]float64, l.parts), make([]float64, n)
	hessian, gradient = linear.NewTriangle(n), make([]float64, n)
	for i, row := range l.rows {
		miss := l.targets[i] - l.predict(shares, row, l.weights)
		for j, s := range l.slots {
			slopes[j] = shares[s.part] * row[s.regressor]
			floats.AddScaled(hessian[j], trust[i]*slopes[j], slopes[:j+1])
		}
		floats.AddScaled(gradient, trust[i]*miss, slopes)
	}
	return hessian, gradient
}

// damped returns the Cholesky factor of a matrix with more on its diagonal.
func damped(matrix linear.Triangle, damping float64) linear.Triangle {
	return linear.Cholesky(len(matrix), func(i int, row []float64) {
		copy(row, matrix[i])
		row[i] += damping
	})
}

// penalty returns the charge for the weights, in units of log likelihood. It is
// that of the Bayesian information criterion, raised where the examples are few.
func (l *law) penalty() float64 {
	n, p := float64(len(l.rows)), float64(len(l.slots))
	return p / 2 * math.Log(n) * n / max(n-p-1, 1e-3)
}

// score is lower for a better law.
func (l *law) score() float64 { return float64(len(l.rows))/2*math.Log(l.misfit) + l.penalty() }

// withPart returns the law refitted with one more part, which starts from the
// given weight for each regressor.
func (l law) withPart(weights []float64) law {
	l.slots, l.weights = slices.Clone(l.slots), slices.Concat(l.weights, weights)
	for r := range weights {
		l.slots = append(l.slots, slot{l.parts, r})
	}
	l.parts++
	// Heavy tails from the start would write off the examples that the part is for.
	l.fit(normalTails)
	l.fit(heavyTails)
	return l
}

// pruned returns the law without the slots that do not pay for themselves.
func (l law) pruned() law {
	for {
		weakest, least := -1, math.Inf(1)
		for i, row := range l.curvature.Inverse() {
			if loss := l.weights[i] * l.weights[i] / row[i]; l.slots[i].regressor > 0 && loss < least {
				weakest, least = i, loss
			}
		}
		if weakest < 0 {
			return l
		}
		simpler := l
		simpler.slots = slices.Delete(slices.Clone(l.slots), weakest, weakest+1)
		simpler.weights = slices.Delete(slices.Clone(l.weights), weakest, weakest+1)
		if simpler.fit(heavyTails); simpler.score() > l.score() {
			return l
		}
		l = simpler
	}
}
