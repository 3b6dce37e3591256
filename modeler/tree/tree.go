// Package tree learns decision trees: C4.5, regression trees and random
// forests, all grown by one search for splits.
//
// Inputs are numbers or labels, and NaN where missing. An example that lacks
// the input of a question goes down every branch in part, in learning as in
// prediction (Quinlan, 1993, chapter 3).
package tree

import "gonum.org/v1/gonum/floats"

// Data is a set of examples, of which at least one must have weight.
type Data struct {
	X [][]float64
	// Y holds class numbers from 0, or if Classes is 0 the values to predict.
	Y       []float64
	Classes int
	// Weights is nil if each example counts once.
	Weights []float64
	// Categorical marks the inputs that hold the index of a label. It is nil
	// if none does.
	Categorical []bool
}

// A Tree is plain data. Its root is the first node.
type Tree struct {
	Nodes []Node `msgpack:"nodes"`
}

// A Node is a question about an input, or a leaf if it has no branches.
type Node struct {
	Input int `msgpack:"input,omitempty"`
	// A Categorical input has a branch for each label. Any other takes the
	// first of two if it is at most Threshold.
	Categorical bool    `msgpack:"categorical,omitempty"`
	Threshold   float64 `msgpack:"threshold,omitempty"`
	// The branches lead to consecutive nodes, from First on.
	First    int `msgpack:"first,omitempty"`
	Branches int `msgpack:"branches,omitempty"`
	// Weight is that of the examples that came here.
	Weight float64 `msgpack:"weight,omitempty"`
	// Value is the share of each class among them, or their one mean.
	Value []float64 `msgpack:"value"`
}

// branch returns the branch that v takes, or -1 if v is missing or a label
// beyond those learnt.
func (n *Node) branch(v float64) int {
	switch {
	case n.Categorical:
		if v >= 0 && v < float64(n.Branches) {
			return int(v)
		}
	case v <= n.Threshold:
		return 0
	case v > n.Threshold:
		return 1
	}
	return -1
}

// Predict returns the probability of each class for x, or the one value of a
// regression.
func (t *Tree) Predict(x []float64) []float64 {
	sum := make([]float64, len(t.Nodes[0].Value))
	t.add(sum, &t.Nodes[0], x, 1)
	return sum
}

// Classify returns the likeliest class for x, and of equals the first.
func (t *Tree) Classify(x []float64) int { return floats.MaxIdx(t.Predict(x)) }

// add adds to sum a share of what n predicts for x.
func (t *Tree) add(sum []float64, n *Node, x []float64, share float64) {
	for n.Branches > 0 {
		branch := n.branch(x[n.Input])
		if branch < 0 {
			for i := n.First; i < n.First+n.Branches; i++ {
				if child := &t.Nodes[i]; child.Weight > 0 {
					t.add(sum, child, x, share*child.Weight/n.Weight)
				}
			}
			return
		}
		n = &t.Nodes[n.First+branch]
	}
	for i, v := range n.Value {
		sum[i] += share * v
	}
}

// Asks reports whether any question is about the input.
func (t *Tree) Asks(input int) bool {
	for i := range t.Nodes {
		if n := &t.Nodes[i]; n.Branches > 0 && n.Input == input {
			return true
		}
	}
	return false
}
