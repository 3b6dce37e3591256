package tree

import (
	"math"
	"slices"

	"hone/modeler/tree/sweep"
)

// The settings of C4.5 release 8, which are also those of Weka's J48.
const (
	minCases   = 2                  // in each of two branches
	confidence = 0.25               // of the bound on a leaf's error rate
	deviations = 0.6744897501960817 // of a normal tail of that size
	// A simpler tree is preferred unless it would err this much more often.
	pruneMargin = 0.1
	slack       = 1e-3
)

// NewC45 grows a classifier by C4.5 (Quinlan, 1993 and 1996), and prunes it if
// asked to. Thresholds lie midway between examples, where C4.5 lowers them to
// a value that it has seen.
func NewC45(d Data, pruned bool) Tree {
	g := newGrower(d)
	all := g.all()
	g.grow(all, g.greatestRatio(len(all)))
	g.collapse(&g.nodes[0])
	if pruned {
		g.prune(&g.nodes[0], all, nil)
	}
	return g.reachable()
}

// greatestRatio chooses the highest gain ratio among the splits of at least
// average gain.
func (g *grower) greatestRatio(examples int) chooser {
	forLabels := func(float64) float64 { return minCases }
	forNumbers := func(known float64) float64 { return min(max(0.1*known/float64(g.Classes), minCases), 25) }
	// Inputs that almost name the examples would inflate the average.
	plain := func(c column) bool { return float64(c.labels) < 0.3*float64(examples) }
	anyPlain := slices.ContainsFunc(g.columns, plain)
	var splits []split
	return func(parts []sweep.Part, weight float64) (best split) {
		splits = splits[:0]
		var sum, averaged float64
		for input, c := range g.columns {
			var s split
			if c.labels > 0 {
				if s = g.search(parts, input, forLabels); s.choices == 0 {
					continue
				}
			} else {
				s = g.search(parts, input, forNumbers)
				// Naming the threshold costs bits too (Quinlan, 1996).
				if s.gain -= math.Log2(float64(max(s.choices, 1))); s.gain < tiny {
					continue
				}
			}
			splits = append(splits, s)
			if plain(c) || !anyPlain {
				sum += s.gain
				averaged++
			}
		}
		var highest float64
		for _, s := range splits {
			// The examples that lack the input count as one more branch.
			ratio := s.gain / (xLogX(weight) - s.spread - xLogX(weight-s.known))
			if s.gain >= sum/averaged-slack*weight && ratio > highest+tiny {
				best, highest = s, ratio
			}
		}
		return best
	}
}

func (g *grower) children(n *Node) []Node { return g.nodes[n.First : n.First+n.Branches] }

func (n *Node) makeLeaf() { *n = Node{Weight: n.Weight, Value: n.Value} }

func mistakes(weight float64, shares []float64) float64 { return weight * (1 - slices.Max(shares)) }

// collapse removes the subtrees that fit the examples no better than a leaf,
// and returns the mistakes that remain.
func (g *grower) collapse(n *Node) float64 {
	var asTree float64
	for i := range g.children(n) {
		asTree += g.collapse(&g.nodes[n.First+i])
	}
	if asLeaf := mistakes(n.Weight, n.Value); n.Branches == 0 || asTree >= asLeaf-slack {
		n.makeLeaf()
		return asLeaf
	}
	return asTree
}

// prune replaces subtrees by a leaf or by their heaviest branch where that
// should err no more, and returns the errors to expect of what remains.
func (g *grower) prune(n *Node, parts []sweep.Part, inherited []float64) float64 {
	n.Weight, n.Value = g.summarize(parts, inherited)
	asLeaf := pessimistic(n.Weight, n.Value)
	if n.Branches == 0 {
		return asLeaf
	}
	var asTree float64
	heaviest := &g.nodes[n.First]
	for i, branch := range g.divide(n, parts) {
		child := &g.nodes[n.First+i]
		asTree += g.prune(child, branch, n.Value)
		if child.Weight >= heaviest.Weight {
			heaviest = child
		}
	}
	raised := g.errorsOn(heaviest, parts)
	switch {
	case asLeaf <= min(asTree, raised)+pruneMargin:
		n.makeLeaf()
		return asLeaf
	case raised <= asTree+pruneMargin:
		*n = *heaviest
		return g.prune(n, parts, inherited)
	}
	return asTree
}

// errorsOn returns the errors to expect of n if parts were its examples.
func (g *grower) errorsOn(n *Node, parts []sweep.Part) (errors float64) {
	if n.Branches == 0 {
		return pessimistic(g.summarize(parts, n.Value))
	}
	for i, branch := range g.divide(n, parts) {
		errors += g.errorsOn(&g.nodes[n.First+i], branch)
	}
	return errors
}

// pessimistic returns the upper confidence limit of a leaf's errors.
func pessimistic(weight float64, shares []float64) float64 {
	if weight < tiny {
		return 0
	}
	return upperLimit(weight, mistakes(weight, shares))
}

// upperLimit is exact for no errors in n, Wilson's limit with a continuity
// correction from one error on, and linear in between.
func upperLimit(n, errors float64) float64 {
	if errors < 1 {
		none := n * (1 - math.Pow(confidence, 1/n))
		return none + errors*(upperLimit(n, 1)-none)
	}
	if errors+0.5 >= n {
		return max(n, errors)
	}
	const z2 = deviations * deviations
	rate := (errors + 0.5) / n
	return (errors + 0.5 + z2/2 + deviations*math.Sqrt(n*rate*(1-rate)+z2/4)) / (1 + z2/n)
}

// reachable returns the tree without the nodes that were cut off.
func (g *grower) reachable() Tree {
	nodes := []Node{g.nodes[0]}
	for i := 0; i < len(nodes); i++ {
		if n := nodes[i]; n.Branches > 0 {
			nodes[i].First = len(nodes)
			nodes = append(nodes, g.children(&n)...)
		}
	}
	return Tree{nodes}
}
