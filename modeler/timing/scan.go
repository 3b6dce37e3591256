package timing

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hone/modeler/heuristic"
)

// A parent is a product that one more factor may turn into a new term.
type parent struct {
	product
	isTerm   bool
	children []int   // the entries that have done so
	promise  float64 // the gain of its best child when it was last scanned
}

// A proposal is a product and an estimate of the squared error that it would remove.
type proposal struct {
	product
	gain, merit float64
}

// adopt makes parents of a new term, and of the term less each of its factors.
func (g *grower) adopt(term product) {
	g.parent(term).isTerm = true
	for i, id := range term.list() {
		p := g.parent(term.without(i))
		p.children = append(p.children, id)
	}
}

func (g *grower) parent(of product) *parent {
	p := g.byProduct[of]
	if p == nil {
		p = &parent{product: of, promise: math.Inf(1)}
		g.byProduct[of] = p
		if of.degree < len(of.entries) {
			g.parents = append(g.parents, p)
		}
	}
	return p
}

// propose returns promising new terms, best first. As in Friedman's Fast MARS
// (1993) it scans only the parents that did best last time, or are new.
func (g *grower) propose() []proposal {
	const scanned, shortlist = 48, 32
	slices.SortStableFunc(g.parents, func(a, b *parent) int { return cmp.Compare(b.promise, a.promise) })
	var proposals []proposal
	for _, p := range head(g.parents, scanned) {
		proposals = append(proposals, g.scan(p)...)
	}
	slices.SortStableFunc(proposals, func(a, b proposal) int { return cmp.Compare(b.gain, a.gain) })
	var best []proposal
	for _, p := range proposals {
		if len(best) < shortlist && !slices.ContainsFunc(best, func(q proposal) bool { return q.product == p.product }) {
			best = append(best, p)
		}
	}
	return best
}

// scan returns the best child of a parent on each axis.
func (g *grower) scan(p *parent) []proposal {
	g.evaluate(g.scratch, p.product)
	support := g.support[:0]
	for i, v := range g.scratch {
		if v != 0 {
			support = append(support, share{i, v * g.residuals[i], v * v})
		}
	}
	var proposals []proposal
	p.promise = 0
	for a, s := range g.shelves {
		// A second factor of one input is of use only to bend a curve.
		if slices.ContainsFunc(p.list(), func(id int) bool {
			return g.entries[id].axis == a && (!s.smooth || g.entries[id].Shape == heuristic.Equal)
		}) {
			continue
		}
		errors, masses := make([]float64, s.size), make([]float64, s.size)
		for _, row := range support {
			bin := s.bins[row.point]
			errors[bin] += row.error
			masses[bin] += row.mass
		}
		if best := g.bestChild(p, a, errors, masses); best.gain > 0 {
			proposals, p.promise = append(proposals, best), max(p.promise, best.gain)
		}
	}
	return proposals
}

// A share is what one point adds to a parent's histograms.
type share struct {
	point       int
	error, mass float64
}

// bestChild scores the entries of one axis, given the histograms of the
// parent times the residual and of the parent squared. It allows for the parent
// and its children on that axis, which a new child most resembles, by Gram-Schmidt.
func (g *grower) bestChild(p *parent, a int, errors, masses []float64) proposal {
	s := &g.shelves[a]
	var units, weighted [][]float64
	remove := func(table []float64) {
		for i, unit := range units {
			floats.AddScaled(table, -floats.Dot(table, weighted[i]), unit)
		}
		heavy := floats.MulTo(make([]float64, s.size), table, masses)
		if norm := floats.Dot(table, heavy); norm > g.ridge {
			floats.Scale(1/math.Sqrt(norm), table)
			floats.Scale(1/math.Sqrt(norm), heavy)
			floats.AddScaled(errors, -floats.Dot(table, errors), heavy)
			units, weighted = append(units, table), append(weighted, heavy)
		}
	}
	if p.isTerm {
		remove(slices.Repeat([]float64{1}, s.size))
	}
	for _, id := range p.children {
		if e := &g.entries[id]; e.axis == a {
			table := make([]float64, s.size)
			copy(table[e.from:], e.table)
			remove(table)
		}
	}
	var best proposal
	for id := s.first; id < s.end; id++ {
		e := &g.entries[id]
		norm := floats.Dot(e.squares, masses[e.from:e.from+len(e.squares)])
		for _, heavy := range weighted {
			along := e.dot(heavy)
			norm -= along * along
		}
		along := e.dot(errors)
		// The margin lets the first of several equal factors win, whatever the rounding.
		if gain := e.merit * along * along / (max(norm, 0) + g.ridge); gain > 1.001*best.gain {
			best = proposal{p.with(id), gain, e.merit}
		}
	}
	return best
}
