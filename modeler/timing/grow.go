package timing

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hone/modeler/heuristic"
	"hone/modeler/linear"
)

const (
	mostTerms = 300
	mostGrown = 400 // before pruning
	// So many examples choose the terms, and so many set their weights.
	mostChoosing, mostWeighing = 12_000, 40_000
	// resolution is the change in a log that is too small to care about.
	resolution = 5e-4
)

// A grower fits a sum of products by adding terms greedily, each an earlier one
// times a new factor, and then pruning: Friedman's MARS (1991), with more shapes.
type grower struct {
	*dictionary
	targets, residuals []float64
	ridge              float64 // keeps a term that is nearly 0 on every example from a huge weight

	terms   []product
	rows    [][]float64     // by example and term
	factor  linear.Triangle // Cholesky factor of the terms' products with each other
	moments []float64       // the terms' products with the targets

	parents   []*parent
	byProduct map[product]*parent

	scratch []float64
	support []share
}

// A bar says how much squared error a term must remove, given the number of
// examples and the mean squared error that is left.
type bar func(n, meanSquare float64) float64

// faithful is the bar for the predictions of a model whose own error has the
// given variance. Detail that is small beside that is not worth a line of code.
func faithful(doubt float64) bar {
	return func(n, _ float64) float64 { return n * doubt / 1000 }
}

// significant is the bar for measurements, which noise seldom clears.
func significant(_, meanSquare float64) float64 { return 12 * meanSquare }

// grow returns terms that fit the examples, of which there must be one.
func grow(axes []axis, examples []example, needed bar) heuristic.Sum {
	examples = head(examples, mostWeighing)
	n := min(len(examples), mostChoosing)
	mean, _ := moments(examples)
	g := &grower{
		dictionary: newDictionary(axes, pointsOf(examples)), byProduct: map[product]*parent{},
		ridge: 2e-5 * float64(n), rows: make([][]float64, n), scratch: make([]float64, n), support: make([]share, n),
	}
	for _, e := range examples {
		g.targets = append(g.targets, e.y-mean)
	}
	g.residuals = slices.Clone(g.targets[:n])
	g.admit([]proposal{{merit: 1}}, -1)
	// A round scans few parents, so one that finds nothing is not yet the end.
	const patience, mostRounds = 3, 60
	for round, idle := 0, 0; round < mostRounds && idle < patience && len(g.terms) < mostGrown; round++ {
		if idle++; g.admit(g.propose(), g.height(needed)) {
			idle = 0
		}
	}
	return g.finish(mean, g.height(needed))
}

// height returns where a bar now stands.
func (g *grower) height(b bar) float64 {
	n := float64(len(g.residuals))
	return max(b(n, floats.Dot(g.residuals, g.residuals)/n), n*resolution*resolution)
}

// A trial is a proposal that is being scored exactly.
type trial struct {
	proposal
	column   []float64
	whitened []float64 // L⁻¹ times its products with the terms
	norm     float64   // squared, of the part that the terms cannot express
	along    float64   // that part's product with the residuals
}

func (t *trial) exactGain() float64 { return t.merit * t.along * t.along / t.norm }

// admit makes terms of the best proposals, and reports whether any gained enough.
func (g *grower) admit(proposals []proposal, needed float64) bool {
	trials, before := g.try(proposals), len(g.terms)
	for len(trials) > 0 && len(g.terms) < mostGrown {
		best := 0
		for i := range trials {
			if trials[i].exactGain() > 1.001*trials[best].exactGain() {
				best = i
			}
		}
		t := trials[best]
		if t.exactGain() <= needed {
			break
		}
		// What is far behind the round's best may lose to that one's children.
		needed = max(needed, t.exactGain()/3)
		trials = slices.Delete(trials, best, best+1)
		length := math.Sqrt(t.norm)
		for i := range trials {
			other := &trials[i]
			overlap := (floats.Dot(other.column, t.column) - floats.Dot(other.whitened, t.whitened)) / length
			other.whitened = append(other.whitened, overlap)
			other.norm = max(other.norm-overlap*overlap, g.ridge)
			other.along -= overlap * t.along / length
		}
		g.terms, g.factor = append(g.terms, t.product), append(g.factor, append(t.whitened, length))
		g.moments = append(g.moments, floats.Dot(t.column, g.targets[:len(t.column)]))
		for i, v := range t.column {
			g.rows[i] = append(g.rows[i], v)
		}
		g.adopt(t.product)
	}
	weights := g.factor.Solve(g.moments)
	for i, row := range g.rows {
		g.residuals[i] = g.targets[i] - floats.Dot(row, weights)
	}
	return len(g.terms) > before
}

// try compares the proposals with the terms, in one pass over the examples.
func (g *grower) try(proposals []proposal) []trial {
	var trials []trial
	for _, p := range proposals {
		if !slices.Contains(g.terms, p.product) {
			t := trial{proposal: p, column: make([]float64, len(g.rows)), whitened: make([]float64, len(g.terms))}
			g.evaluate(t.column, p.product)
			trials = append(trials, t)
		}
	}
	for i, row := range g.rows {
		for j := range trials {
			if t := &trials[j]; t.column[i] != 0 {
				floats.AddScaled(t.whitened, t.column[i], row)
			}
		}
	}
	for i := range trials {
		t := &trials[i]
		g.factor.Forward(t.whitened, 0)
		t.norm = max(floats.Dot(t.column, t.column)-floats.Dot(t.whitened, t.whitened), 0) + g.ridge
		t.along = floats.Dot(t.column, g.residuals)
	}
	return trials
}
