package dynatree

import (
	"math"
	"slices"
)

// A step is the scratch space for learning one row.
type step struct {
	row int32

	// The distinct nodes and cells that the row falls in. Each of those
	// holds an index into these lists, which counts only if the entry points
	// back at it, so that no index ever has to be cleared.
	visits []visit
	hits   []hit

	paths     []path // by tree
	remainder []float64
	next      []tree
	priors    []prior // by depth
}

// A visit is the row's passage through a node.
type visit struct {
	node   ref
	side   int32
	hit    int32 // of the leaf at which the row ends
	parent ref   // of that leaf
	pruned ref   // this node after pruning parent, or unpruned
}

const unpruned = math.MaxInt32

// A hit is the row's arrival in a cell.
type hit struct {
	cell       int32
	logDensity float64
	weight     float64
	copies     int32 // particles with the cell as a leaf, after resampling
	first      int32 // the first of their trees, or -1
}

// A path is where a tree sends the row.
type path struct {
	hit  int32
	next int32 // tree with the same leaf, or -1
}

// learn is one round of particle learning: weigh, resample, propagate.
func (c *Cloud) learn(row int32) {
	s, f := &c.step, &c.forest
	s.row, s.visits, s.hits, s.paths = row, s.visits[:0], s.hits[:0], s.paths[:0]
	for _, t := range f.trees {
		s.paths = append(s.paths, path{hit: c.insert(t.root)})
	}
	c.resample()

	for i, t := range f.trees {
		if h := &s.hits[s.paths[i].hit]; t.copies > 0 {
			s.paths[i].next, h.first = h.first, int32(i)
			h.copies += t.copies
		}
	}
	s.next = s.next[:0]
	for _, h := range s.hits {
		if h.copies == 0 {
			continue
		}
		proposals := c.propose(h.cell, int(h.copies))
		for i := h.first; i >= 0; i = s.paths[i].next {
			t := f.trees[i]
			c.propagate(t.root, h.cell, proposals[:t.copies])
			proposals = proposals[t.copies:]
		}
	}
	f.trees, s.next = s.next, f.trees
	f.compact()
}

func (c *Cloud) prior(depth int32) prior {
	s := &c.step
	for len(s.priors) <= int(depth) {
		s.priors = append(s.priors, priorAt(int32(len(s.priors))))
	}
	return s.priors[depth]
}

// insert adds the row to a subtree, unless another tree already has, and
// returns the hit of its leaf.
func (c *Cloud) insert(r ref) int32 {
	if r.isLeaf() {
		return c.enter(r.cell())
	}
	s, f := &c.step, &c.forest
	n := &f.nodes[r]
	if int(n.visit) < len(s.visits) && s.visits[n.visit].node == r {
		return s.visits[n.visit].hit
	}
	split := &f.splits[n.split]
	c.enter(split.cell)
	v := visit{node: r, side: split.side(c.data.columns, s.row), parent: r, pruned: unpruned}
	child := n.children[v.side]
	v.hit = c.insert(child)
	if !child.isLeaf() {
		v.parent = s.visits[f.nodes[child].visit].parent
	}
	c.rescore(n)
	n.visit = int32(len(s.visits))
	s.visits = append(s.visits, v)
	return v.hit
}

func (c *Cloud) rescore(n *node) {
	f := &c.forest
	n.score = c.step.priors[f.cells[f.splits[n.split].cell].depth].split + f.score(n.children[0]) + f.score(n.children[1])
}

// enter adds the row to a cell, unless it is there, and returns the hit.
func (c *Cloud) enter(index int32) int32 {
	s, f := &c.step, &c.forest
	cell := &f.cells[index]
	if int(cell.visit) < len(s.hits) && s.hits[cell.visit].cell == index {
		return cell.visit
	}
	h := hit{cell: index, first: -1}
	if cell.n >= c.data.minLeaf() {
		c.fit.set(&cell.moments)
		h.logDensity = c.fit.logDensity(s.row)
	}
	if cell.rows == nil && index > 0 {
		// Most cells die before any row comes, so only now are theirs listed.
		// The parent has the new row already.
		made, side := origin(index)
		split := &f.splits[made]
		cell.rows = make([]int32, 0, cell.n+4)
		for _, row := range f.cells[split.cell].rows {
			if split.side(c.data.columns, row) == side {
				cell.rows = append(cell.rows, row)
			}
		}
	} else {
		cell.rows = append(cell.rows, s.row)
	}
	c.fit.add(&cell.moments, c.data.columns, c.data.y, s.row)
	cell.score = c.leafScore(&cell.moments, cell.depth)
	cell.visit = int32(len(s.hits))
	s.hits = append(s.hits, h)
	return cell.visit
}

func (c *Cloud) leafScore(m *moments, depth int32) float64 {
	c.fit.set(m)
	return c.prior(depth).leaf + c.fit.evidence()
}

// resample is residual resampling (Liu and Chen, 1998): a particle of weight w
// gets ⌊Nw⌋ copies, and the rest are drawn in proportion to what is left.
func (c *Cloud) resample() {
	s, trees := &c.step, c.forest.trees
	best := math.Inf(-1)
	for _, p := range s.paths {
		best = max(best, s.hits[p.hit].logDensity)
	}
	if !finite(best) {
		return
	}
	for i, h := range s.hits {
		s.hits[i].weight = math.Exp(h.logDensity - best)
	}
	total := 0.0
	for i, t := range trees {
		total += float64(t.copies) * s.hits[s.paths[i].hit].weight
	}

	free, left := int32(c.options.Particles), 0.0
	s.remainder = slices.Grow(s.remainder[:0], len(trees))
	for i, t := range trees {
		due := s.hits[s.paths[i].hit].weight * (float64(c.options.Particles) / total)
		whole := int32(due)
		left += float64(t.copies) * (due - float64(whole))
		s.remainder = append(s.remainder, left)
		trees[i].copies *= whole
		free -= trees[i].copies
	}
	// Uniform draws are made in ascending order, so one pass places them all.
	i, logTail := 0, 0.0
	for ; free > 0; free-- {
		logTail -= c.rng.ExpFloat64() / float64(free)
		for u := left * (1 - math.Exp(logTail)); i < len(trees)-1 && s.remainder[i] <= u; {
			i++
		}
		trees[i].copies++
	}
}
