package dynatree

import "math"

// propagate lets each copy of a tree stay, prune, or grow by its own proposal,
// with odds in proportion to the posterior of the result.
func (c *Cloud) propagate(root ref, leaf int32, proposals []proposal) {
	s, f := &c.step, &c.forest
	// Scores are relative to staying. either is that of staying or pruning.
	either, pruneShare := 0.0, 0.0
	if !root.isLeaf() {
		parent := &f.nodes[s.visits[f.nodes[root].visit].parent]
		prune := f.cells[f.splits[parent.split].cell].score - parent.score
		odds := math.Exp(-math.Abs(prune))
		either, pruneShare = max(prune, 0)+math.Log1p(odds), 1/(1+odds)
		if prune < 0 {
			pruneShare *= odds
		}
	}
	var stayed, pruned int32
	for _, p := range proposals {
		notGrow := 1 / (1 + math.Exp(p.gain-either))
		switch u := c.rng.Float64(); {
		case u >= notGrow:
			s.next = append(s.next, tree{c.graft(root, c.grow(leaf, p)), 1})
		case u < notGrow*pruneShare:
			pruned++
		default:
			stayed++
		}
	}
	if stayed > 0 {
		s.next = append(s.next, tree{root, stayed})
	}
	if pruned > 0 {
		s.next = append(s.next, tree{c.prune(root), pruned})
	}
}

// graft returns a subtree with branch in place of the row's leaf.
func (c *Cloud) graft(r, branch ref) ref {
	if r.isLeaf() {
		return branch
	}
	n := c.forest.nodes[r]
	side := c.step.visits[n.visit].side
	n.children[side] = c.graft(n.children[side], branch)
	return c.store(n)
}

// prune returns a subtree in which the parent of the row's leaf is a leaf.
func (c *Cloud) prune(r ref) ref {
	n := c.forest.nodes[r]
	v := &c.step.visits[n.visit]
	if v.parent == r {
		return leafOf(c.forest.splits[n.split].cell)
	}
	if v.pruned == unpruned {
		n.children[v.side] = c.prune(n.children[v.side])
		v.pruned = c.store(n)
	}
	return v.pruned
}

func (c *Cloud) store(n node) ref {
	c.rescore(&n)
	c.forest.nodes = append(c.forest.nodes, n)
	return ref(len(c.forest.nodes) - 1)
}

// grow splits a leaf as proposed and returns the new node.
func (c *Cloud) grow(leaf int32, p proposal) ref {
	f := &c.forest
	rows, depth := f.cells[leaf].sorted[p.input], f.cells[leaf].depth+1
	for _, side := range [2][]int32{rows[:p.cut], rows[p.cut:]} {
		f.cells = append(f.cells, cell{moments: newMoments(len(c.data.regressors)), depth: depth})
		child := &f.cells[len(f.cells)-1]
		c.fit.add(&child.moments, c.data.columns, c.data.y, side...)
		child.score = c.leafScore(&child.moments, depth)
	}
	made := int32(len(f.splits))
	f.splits = append(f.splits, split{cell: leaf, input: p.input, value: p.value})
	return c.store(node{children: [2]ref{leafOf(firstSide(made)), leafOf(firstSide(made) + 1)}, split: made})
}
