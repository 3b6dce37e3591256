package distil

import "hone/modeler/heuristic"

// A branch is a tree under construction: a leaf if it has no question.
type branch struct {
	question *heuristic.Question
	yes, no  *branch
	variant  int
}

func (b *branch) choose(x []float64) int {
	for b.question != nil {
		if b.question.Holds(x) {
			b = b.yes
		} else {
			b = b.no
		}
	}
	return b.variant
}

func (b *branch) questions() int {
	if b.question == nil {
		return 0
	}
	return 1 + b.yes.questions() + b.no.questions()
}

// flatten appends the nodes of b, parents first.
func (b *branch) flatten(nodes []heuristic.Node) []heuristic.Node {
	if b.question == nil {
		return append(nodes, heuristic.Node{Variant: b.variant})
	}
	at := len(nodes)
	nodes = b.yes.flatten(append(nodes, heuristic.Node{Question: b.question, Yes: at + 1}))
	nodes[at].No = len(nodes)
	return b.no.flatten(nodes)
}
