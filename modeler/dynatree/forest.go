package dynatree

import (
	"math"
	"slices"
)

// A forest holds the trees of all particles. Its nodes and cells refer to each
// other by index, which spares the garbage collector, and their order is that
// of their making: a node comes after its children, a cell after its parent.
type forest struct {
	trees []tree
	nodes []node

	// cells[0] is the whole space. The rest are pairs, the two sides of
	// splits[i] being cells[2i+1] and cells[2i+2].
	cells  []cell
	splits []split

	kept int // nodes left by the last compaction
}

// A tree is the state of one or more particles.
type tree struct {
	root   ref
	copies int32
}

// A ref is the index of a node or, for a leaf, the complement of its cell's.
type ref int32

func leafOf(cell int32) ref { return ^ref(cell) }
func (r ref) isLeaf() bool  { return r < 0 }
func (r ref) cell() int32   { return int32(^r) }

// A node is a split with a subtree on each side. Its shape never changes: a
// move copies the path to it.
type node struct {
	children [2]ref
	split    int32
	visit    int32   // see step.visits
	score    float64 // log prior and evidence of the subtree
}

// A split cuts a cell in two. The first side has x[input] ≤ value.
type split struct {
	cell, input int32
	value       float64
}

func (s *split) side(columns [][]float64, row int32) int32 {
	if columns[s.input][row] <= s.value {
		return 0
	}
	return 1
}

// A cell is a box. It may be a leaf of some trees and be split, in different
// ways, by others.
type cell struct {
	moments
	score  float64 // log prior and evidence, as a leaf
	depth  int32
	visit  int32     // see step.visits
	rows   []int32   // in order; nil until a new row falls here
	sorted [][]int32 // by input, the first rows in order of that input
}

func firstSide(split int32) int32 { return 2*split + 1 }

// origin returns the split that made a cell, and which side of it the cell is.
func origin(cell int32) (split, side int32) { return (cell - 1) / 2, (cell - 1) % 2 }

// A prior is the log probability that a node is split, and that it is not.
type prior struct{ split, leaf float64 }

// priorAt is Chipman, George and McCulloch's α(1+depth)^-β, at α = 0.95, β = 2.
func priorAt(depth int32) prior {
	p := 0.95 / float64(1+depth) / float64(1+depth)
	return prior{math.Log(p), math.Log1p(-p)}
}

func newForest(particles int, empty moments) forest {
	return forest{trees: []tree{{leafOf(0), int32(particles)}}, cells: []cell{{moments: empty}}}
}

func (f *forest) score(r ref) float64 {
	if r.isLeaf() {
		return f.cells[r.cell()].score
	}
	return f.nodes[r].score
}

// A census counts the particles that hold each node, each split, and each cell
// as a leaf.
type census struct{ nodes, splits, leaves []int32 }

func (f *forest) census() census {
	// One array serves both kinds of ref, which saves a branch for each.
	counts := make([]int32, len(f.cells)+len(f.nodes))
	base := ref(len(f.cells))
	c := census{nodes: counts[base:], splits: make([]int32, len(f.splits)), leaves: counts[:base]}
	for _, t := range f.trees {
		counts[base+t.root] += t.copies
	}
	for i := len(f.nodes) - 1; i >= 0; i-- {
		n, held := &f.nodes[i], c.nodes[i]
		counts[base+n.children[0]] += held
		counts[base+n.children[1]] += held
		c.splits[n.split] += held
	}
	slices.Reverse(c.leaves)
	return c
}

// compact drops what no particle holds, once that may be half of the forest.
func (f *forest) compact() {
	if len(f.nodes) < 2*f.kept+1024 {
		return
	}
	held := f.census()
	splitAt, nodeAt := held.splits, held.nodes // counts give way to new indices
	cellAt := func(cell int32) int32 {
		if cell == 0 {
			return 0
		}
		split, side := origin(cell)
		return firstSide(splitAt[split]) + side
	}
	moved := func(r ref) ref {
		if r.isLeaf() {
			return leafOf(cellAt(r.cell()))
		}
		return ref(nodeAt[r])
	}

	splits, cells := f.splits[:0], f.cells[:1]
	for i, s := range f.splits {
		if held.splits[i] > 0 {
			splitAt[i] = int32(len(splits))
			s.cell = cellAt(s.cell)
			splits = append(splits, s)
			cells = append(cells, f.cells[firstSide(int32(i)):][:2]...)
		}
	}
	clear(f.cells[len(cells):])

	nodes := f.nodes[:0]
	for i, n := range f.nodes {
		if held.nodes[i] > 0 {
			nodeAt[i] = int32(len(nodes))
			n.children, n.split = [2]ref{moved(n.children[0]), moved(n.children[1])}, splitAt[n.split]
			nodes = append(nodes, n)
		}
	}
	for i, t := range f.trees {
		f.trees[i].root = moved(t.root)
	}
	f.splits, f.cells, f.nodes, f.kept = splits, cells, nodes, len(nodes)
}
