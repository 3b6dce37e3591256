package tree

import (
	"cmp"
	"math"
	"slices"

	"hone/modeler/tree/sweep"
)

// tiny is the weight or gain that counts as none.
const tiny = 1e-9

// A column is one input of all examples.
type column struct {
	values []float64
	ranks  []uint32 // in ascending order of value, so that nodes sort integers
	labels int      // 0 for a number
}

// A grower grows trees from one set of examples.
type grower struct {
	Data
	columns []column
	nodes   []Node
	sweep.Sweep
}

func newGrower(d Data) *grower {
	g := &grower{Data: d, columns: make([]column, len(d.X[0])), Sweep: sweep.New(d.Y, d.Classes)}
	order := make([]int, len(d.X))
	for input := range g.columns {
		c := &g.columns[input]
		c.values = make([]float64, len(d.X))
		for row, x := range d.X {
			c.values[row], order[row] = x[input], row
		}
		if d.Categorical != nil && d.Categorical[input] {
			c.labels = 1
			for _, v := range c.values {
				if !math.IsNaN(v) {
					c.labels = max(c.labels, int(v)+1)
				}
			}
			continue
		}
		slices.SortFunc(order, func(a, b int) int { return cmp.Compare(c.values[a], c.values[b]) })
		c.ranks = make([]uint32, len(d.X))
		for i := 1; i < len(order); i++ {
			c.ranks[order[i]] = c.ranks[order[i-1]]
			if c.values[order[i]] != c.values[order[i-1]] {
				c.ranks[order[i]]++
			}
		}
	}
	return g
}

// all returns every example that has weight.
func (g *grower) all() []sweep.Part {
	parts := make([]sweep.Part, 0, len(g.X))
	for row := range g.X {
		weight := 1.0
		if g.Weights != nil {
			weight = g.Weights[row]
		}
		if weight > 0 {
			parts = append(parts, sweep.Part{Row: row, Weight: weight})
		}
	}
	return parts
}

// A chooser returns the split for a node's examples, or one without gain.
type chooser func(parts []sweep.Part, weight float64) split

// grow returns the tree that choose makes of parts.
func (g *grower) grow(parts []sweep.Part, choose chooser) Tree {
	g.nodes = make([]Node, 1, len(g.nodes)+1)
	g.extend(0, parts, nil, choose)
	return Tree{g.nodes}
}

func (g *grower) extend(at int, parts []sweep.Part, inherited []float64, choose chooser) {
	n := &g.nodes[at]
	n.Weight, n.Value = g.summarize(parts, inherited)
	if !slices.ContainsFunc(parts, func(p sweep.Part) bool { return g.Y[p.Row] != g.Y[parts[0].Row] }) {
		return
	}
	s := choose(parts, n.Weight)
	if s.gain <= 0 {
		return
	}
	labels := g.columns[s.input].labels
	n.Input, n.Threshold, n.Categorical = s.input, s.threshold, labels > 0
	n.First, n.Branches = len(g.nodes), max(labels, 2)
	parent := *n
	g.nodes = append(g.nodes, make([]Node, parent.Branches)...)
	for i, branch := range g.divide(&parent, parts) {
		g.extend(parent.First+i, branch, parent.Value, choose)
	}
}

// summarize returns the Weight and Value of a node. One that no example
// reaches inherits its parent's value.
func (g *grower) summarize(parts []sweep.Part, inherited []float64) (weight float64, value []float64) {
	if len(parts) == 0 {
		return 0, inherited
	}
	t := g.NewTally()
	for _, p := range parts {
		g.Count(&t, p)
	}
	for i := range t.Sums {
		t.Sums[i] /= t.Weight
	}
	return t.Weight, t.Sums
}

// divide sends parts down the branches of n. One that lacks the input is
// shared out as the others are.
func (g *grower) divide(n *Node, parts []sweep.Part) [][]sweep.Part {
	values := g.columns[n.Input].values
	weights, sizes := make([]float64, n.Branches), make([]int, n.Branches)
	var known float64
	var missing int
	for _, p := range parts {
		if b := n.branch(values[p.Row]); b >= 0 {
			weights[b] += p.Weight
			known += p.Weight
			sizes[b]++
		} else {
			missing++
		}
	}
	branches := make([][]sweep.Part, n.Branches)
	for b := range branches {
		branches[b] = make([]sweep.Part, 0, sizes[b]+missing)
		if known == 0 {
			weights[b] = 1 / float64(n.Branches)
		} else {
			weights[b] /= known
		}
	}
	for _, p := range parts {
		if b := n.branch(values[p.Row]); b >= 0 {
			branches[b] = append(branches[b], p)
			continue
		}
		for b, share := range weights {
			if share > 0 {
				branches[b] = append(branches[b], sweep.Part{Row: p.Row, Weight: p.Weight * share})
			}
		}
	}
	return branches
}
