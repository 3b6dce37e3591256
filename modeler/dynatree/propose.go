package dynatree

import (
	"math"
	"slices"
)

// A proposal is a way to split a leaf.
type proposal struct {
	input int32
	cut   int32 // rows on the first side, or 0 if the input cannot be split
	value float64
	gain  float64 // in score
	next  int32   // proposal on the same input, or -1
}

// A grower is the scratch space for proposing splits.
type grower struct {
	proposals []proposal
	first     []int32   // by input: its first proposal, or -1
	cuts      []int32   // the distinct cuts proposed on one input
	gains     []float64 // by cut
	running   moments
}

// propose draws a split of a leaf for each of the particles that hold it. An
// input is uniform, and a value is uniform over those that leave enough rows
// on both sides.
func (c *Cloud) propose(leaf int32, count int) []proposal {
	g, cell := &c.grower, &c.forest.cells[leaf]
	g.proposals = slices.Grow(g.proposals[:0], count)[:count]
	for i := range g.proposals {
		g.proposals[i] = proposal{gain: math.Inf(-1)}
	}
	least, inputs := c.data.minLeaf(), c.data.varying
	if cell.n < 2*least || len(inputs) == 0 {
		return g.proposals
	}
	g.first = g.first[:0]
	for range inputs {
		g.first = append(g.first, -1)
	}
	for i := range g.proposals {
		k := c.rng.IntN(len(inputs))
		g.proposals[i].next, g.first[k] = g.first[k], int32(i)
	}
	g.gains = slices.Grow(g.gains[:0], cell.n)[:cell.n]

	for k, first := range g.first {
		if first < 0 {
			continue
		}
		column := c.data.columns[inputs[k]]
		rows := c.sortedRows(cell, inputs[k])
		low, high := column[rows[least-1]], column[rows[len(rows)-least]]
		if low >= high {
			continue
		}
		clear(g.gains)
		for i := first; i >= 0; i = g.proposals[i].next {
			p := &g.proposals[i]
			p.input, p.value = int32(inputs[k]), low+(high-low)*c.rng.Float64()
			if p.value >= high { // by rounding
				p.value = low
			}
			p.cut = int32(countUpTo(p.value, column, rows))
			g.gains[p.cut] = 1
		}
		g.cuts = g.cuts[:0]
		for cut, wanted := range g.gains {
			if wanted != 0 {
				g.cuts = append(g.cuts, int32(cut))
			}
		}
		c.scoreCuts(cell, rows)
		for i := first; i >= 0; i = g.proposals[i].next {
			g.proposals[i].gain = g.gains[g.proposals[i].cut]
		}
	}
	return g.proposals
}

// scoreCuts finds the gain of every proposed cut, in one pass over the rows
// from each end.
func (c *Cloud) scoreCuts(cell *cell, rows []int32) {
	g := &c.grower
	base := c.prior(cell.depth).split - cell.score
	g.running.clear()
	for _, cut := range g.cuts {
		c.fit.add(&g.running, c.data.columns, c.data.y, rows[g.running.n:cut]...)
		g.gains[cut] = base + c.leafScore(&g.running, cell.depth+1)
	}
	g.running.clear()
	for _, cut := range slices.Backward(g.cuts) {
		c.fit.add(&g.running, c.data.columns, c.data.y, rows[cut:len(rows)-g.running.n]...)
		g.gains[cut] += c.leafScore(&g.running, cell.depth+1)
	}
}

// sortedRows returns a cell's rows in order of an input. The order is kept, so
// only the rows that came since the last call have to be placed.
func (c *Cloud) sortedRows(cell *cell, input int) []int32 {
	if cell.sorted == nil {
		cell.sorted = make([][]int32, len(c.data.columns))
	}
	column, sorted := c.data.columns[input], cell.sorted[input]
	sorted = slices.Grow(sorted, len(cell.rows)-len(sorted))
	for _, row := range cell.rows[len(sorted):] {
		at := countUpTo(column[row], column, sorted)
		sorted = append(sorted, 0)
		copy(sorted[at+1:], sorted[at:])
		sorted[at] = row
	}
	cell.sorted[input] = sorted
	return sorted
}

// countUpTo returns how many of some sorted rows have at most value in column.
// Its outcomes are random, so it bisects without branching on them.
func countUpTo(value float64, column []float64, rows []int32) int {
	count := 0
	for n := len(rows); n > 0; n /= 2 {
		count += (n + 1) / 2 * one(column[rows[count+(n-1)/2]] <= value)
	}
	return count
}

// one returns 1 for true and 0 for false, which compiles to no branch.
func one(b bool) int {
	if b {
		return 1
	}
	return 0
}
