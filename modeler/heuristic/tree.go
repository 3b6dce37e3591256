// Package heuristic holds what a run learns, as data that a log can store and
// that is small enough to print as source code.
package heuristic

// A Tree chooses a variant for an input. Its root is the first node.
type Tree struct {
	Nodes []Node `msgpack:"nodes"`
}

// A Node is a question, or a leaf if it has none.
type Node struct {
	Question *Question `msgpack:"question,omitempty"`
	// Yes and No are the positions of the nodes that follow the answer.
	Yes int `msgpack:"yes,omitempty"`
	No  int `msgpack:"no,omitempty"`
	// Variant is a leaf's choice.
	Variant int `msgpack:"variant,omitempty"`
}

// A Question compares products of inputs, such as rows*cols <= 4096 or
// rows <= 3*cols. It only multiplies, so every language gives the same answer.
type Question struct {
	// The question is whether the product of the inputs in Left is at most
	// Threshold times that of those in Right, each multiplied in order.
	Left      []int   `msgpack:"left"`
	Right     []int   `msgpack:"right,omitempty"`
	Threshold float64 `msgpack:"threshold"`
	// Equals asks instead whether the one input in Left equals Threshold.
	Equals bool `msgpack:"equals,omitempty"`
}

// Holds answers the question for x.
func (q *Question) Holds(x []float64) bool {
	left, right := 1.0, q.Threshold
	for _, input := range q.Left {
		left *= x[input]
	}
	for _, input := range q.Right {
		right *= x[input]
	}
	if q.Equals {
		return left == right
	}
	return left <= right
}

// Choose returns the variant for x.
func (t *Tree) Choose(x []float64) int {
	node := &t.Nodes[0]
	for node.Question != nil {
		if node.Question.Holds(x) {
			node = &t.Nodes[node.Yes]
		} else {
			node = &t.Nodes[node.No]
		}
	}
	return node.Variant
}
