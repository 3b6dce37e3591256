package source

import (
	"strings"

	"hone/events/space"
	"hone/modeler/heuristic"
)

// branch prints a node. Each path ends in a return, so none needs an else.
func (p *printer) branch(at int) {
	node := &p.Tree.Nodes[at]
	if node.Question == nil {
		p.linef("return %s%s", p.variant(node.Variant), p.end)
		return
	}
	// Nesting the smaller side keeps even the largest tree within Python's limit.
	inner, rest, negated := node.Yes, node.No, p.size(node.Yes) > p.size(node.No)
	if negated {
		inner, rest = rest, inner
	}
	p.block(p.question(node.Question, negated), func() { p.branch(inner) })
	p.branch(rest)
}

func (p *printer) size(at int) int {
	if node := &p.Tree.Nodes[at]; node.Question != nil {
		return 1 + p.size(node.Yes) + p.size(node.No)
	}
	return 1
}

func (p *printer) variant(variant int) string {
	switch value := p.Chosen.At(variant); p.Chosen.Kind {
	case space.Text:
		return p.quote(p.Chosen.Format(value))
	case space.Bool:
		return p.truths[int(value)]
	default:
		return p.Chosen.Format(value)
	}
}

func (p *printer) question(q *heuristic.Question, negated bool) string {
	if first := q.Left[0]; p.Arguments[first].Kind == space.Text {
		x := make([]float64, len(p.Arguments))
		test := p.oneOf(first, func(label float64) bool {
			x[first] = label
			return q.Holds(x)
		})
		if negated {
			return p.not + "(" + test + ")"
		}
		return test
	}
	relation := map[[2]bool]string{{false, false}: " <= ", {false, true}: " > ", {true, false}: " == ", {true, true}: " != "}[[2]bool{q.Equals, negated}]
	right := mapped(q.Right, p.operand)
	if q.Threshold != 1 || len(right) == 0 {
		right = append([]string{number(q.Threshold)}, right...)
	}
	return strings.Join(mapped(q.Left, p.operand), " * ") + relation + strings.Join(right, " * ")
}
