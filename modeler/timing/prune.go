package timing

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hone/modeler/heuristic"
	"hone/modeler/linear"
)

// finish fits the weights to all the examples, drops the terms that later ones
// made needless, and returns the rest, simplest first.
func (g *grower) finish(mean, needed float64) heuristic.Sum {
	g.includeRest()
	weights := g.factor.Solve(g.moments)
	prune(weights, g.factor.Inverse(), needed)
	weights[0] += mean
	var sum heuristic.Sum
	for i, p := range g.terms {
		if term := g.term(p, weights[i]); term.Weight != 0 {
			sum = append(sum, term)
		}
	}
	slices.SortStableFunc(sum, func(a, b heuristic.Term) int {
		return cmp.Or(len(a.Factors)-len(b.Factors),
			slices.CompareFunc(a.Factors, b.Factors, func(f, g heuristic.Factor) int { return f.Input - g.Input }))
	})
	return sum
}

// includeRest adds the examples that had no say in the choice of terms.
func (g *grower) includeRest() {
	gram := linear.NewTriangle(len(g.terms))
	for i, row := range gram {
		for j := range row {
			row[j] = floats.Dot(g.factor[i][:j+1], g.factor[j])
		}
	}
	values := make([]float64, len(g.terms))
	for point := len(g.rows); point < len(g.targets); point++ {
		for i := range g.terms {
			values[i] = 1
			for _, id := range g.terms[i].list() {
				values[i] *= g.column(id)[point]
			}
			if values[i] != 0 {
				floats.AddScaled(gram[i], values[i], values[:i+1])
			}
		}
		floats.AddScaled(g.moments, g.targets[point], values)
	}
	for i := range gram {
		gram.FactorRow(i)
	}
	g.factor = gram
}

// prune zeroes, one by one, the least-squares weights after the first whose
// loss adds less squared error than needed, or that are too many, and refits
// the others. It overwrites the inverse of their Gram matrix.
func prune(weights []float64, inverse linear.Triangle, needed float64) {
	dropped := make([]bool, len(weights))
	column := make([]float64, len(weights))
	for left := len(weights); ; left-- {
		weakest, least := 0, math.Inf(1)
		for i := 1; i < len(weights); i++ {
			if loss := weights[i] * weights[i] / inverse[i][i]; !dropped[i] && loss < least {
				weakest, least = i, loss
			}
		}
		if least >= needed && left <= mostTerms {
			return
		}
		for i := range column {
			if column[i] = 0; !dropped[i] {
				column[i] = inverse[max(i, weakest)][min(i, weakest)]
			}
		}
		floats.AddScaled(weights, -weights[weakest]/column[weakest], column)
		for i, row := range inverse {
			floats.AddScaled(row, -column[i]/column[weakest], column[:i+1])
		}
		weights[weakest], dropped[weakest] = 0, true
	}
}
