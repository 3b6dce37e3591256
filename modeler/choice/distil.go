package choice

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hone/modeler/heuristic"
)

// A lesson is an input, with the cost of choosing each variant there.
type lesson struct {
	x     []float64
	costs []float64
}

// A branch is a tree under construction: a leaf if it has no question.
type branch struct {
	question *heuristic.Question
	yes, no  *branch
	variant  int
}

// A distiller fits a small tree to lessons, which it refers to by position.
type distiller struct {
	*splitter
	lessons   []lesson
	preferred int
	// price is the cost that a question must save.
	price    float64
	maxDepth int
}

const (
	maxNodes, maxTranscribed = 199, 3999
	// questionPrice is a share of what the best single leaf loses.
	questionPrice = 0.002
)

// distil grows a tree greedily, then alternates between pruning it and fitting
// each question to the subtrees below it (Carreira-Perpiñán and Tavallali's
// tree alternating optimisation). It exceeds maxNodes only to avoid what is
// forbidden.
func distil(axes []axis, lessons []lesson, preferred int) heuristic.Tree {
	d := &distiller{splitter: newSplitter(axes, lessons), lessons: lessons, preferred: preferred, maxDepth: 12}
	d.allowProducts()
	stakes := make([]float64, len(lessons[0].costs))
	for _, l := range lessons {
		floats.AddConst(-slices.Min(l.costs), l.costs)
		for v, cost := range l.costs {
			stakes[v] += min(cost, failureCost)
		}
	}
	d.price = max(questionPrice*slices.Min(stakes), 0.25)

	all := upTo(len(lessons))
	root := d.grow(all, 0)
	d.prune(root, all)
	for range 2 {
		d.refine(root, all)
		d.prune(root, all)
	}
	d.shrink(root, all, maxNodes)
	d.round(root, all)
	d.prune(root, all)
	return heuristic.Tree{Nodes: root.flatten(nil)}
}

// transcribe fits every lesson, with questions about single inputs, so that it
// adds no knowledge of its own.
func transcribe(axes []axis, lessons []lesson, preferred int) heuristic.Tree {
	d := &distiller{splitter: newSplitter(axes, lessons), lessons: lessons, preferred: preferred, price: 0.1, maxDepth: 60}
	all := upTo(len(lessons))
	root := d.grow(all, 0)
	d.shrink(root, all, maxTranscribed)
	return heuristic.Tree{Nodes: root.flatten(nil)}
}

// shrink raises the price until the tree is small enough, or has no question
// left but for what is forbidden.
func (d *distiller) shrink(root *branch, all []int, nodes int) {
	for 2*root.questions()+1 > nodes && d.price < failureCost*float64(len(all)) {
		d.price *= 1.5
		d.prune(root, all)
	}
}

// leaf returns the best single variant for some lessons, and its cost.
func (d *distiller) leaf(group []int) (variant int, cost float64) {
	totals := make([]float64, len(d.lessons[0].costs))
	for _, i := range group {
		floats.Add(totals, d.lessons[i].costs)
	}
	variant = lowest(totals, d.preferred)
	return variant, totals[variant]
}

func (d *distiller) divide(q *heuristic.Question, group []int) (yes, no []int) {
	for _, i := range group {
		if q.Holds(d.lessons[i].x) {
			yes = append(yes, i)
		} else {
			no = append(no, i)
		}
	}
	return yes, no
}

func (d *distiller) grow(group []int, depth int) *branch {
	variant, cost := d.leaf(group)
	b := &branch{variant: variant}
	if cost <= d.price || depth >= d.maxDepth && cost < forbidden/2 {
		return b
	}
	// A lesson matters as much as this leaf, or else its next best variant, would lose.
	votes := make([]vote, len(group))
	for k, i := range group {
		costs := d.lessons[i].costs
		best, weight := lowest(costs, variant), costs[variant]
		if best == variant {
			weight = math.Inf(1)
			for v, cost := range costs {
				if v != best {
					weight = min(weight, cost)
				}
			}
		}
		votes[k] = vote{i, best, min(weight, failureCost) + 1e-6}
	}
	if q := d.best(votes, purity, nil); q != nil {
		if yes, no := d.divide(q, group); len(yes) > 0 && len(no) > 0 {
			b.question, b.yes, b.no = q, d.grow(yes, depth+1), d.grow(no, depth+1)
		}
	}
	return b
}

// prune removes the questions that do not earn their price, and returns the
// cost of what remains, prices included.
func (d *distiller) prune(b *branch, group []int) float64 {
	variant, asLeaf := d.leaf(group)
	if b.question != nil {
		yes, no := d.divide(b.question, group)
		cost := d.price + d.prune(b.yes, yes) + d.prune(b.no, no)
		for _, child := range []*branch{b.yes, b.no} {
			if raised := d.cost(child, group) + d.price*float64(child.questions()); raised <= cost {
				*b, cost = *child, raised
			}
		}
		if cost < asLeaf {
			return cost
		}
	}
	*b = branch{variant: variant}
	return asLeaf
}

func (d *distiller) cost(b *branch, group []int) float64 {
	sum := 0.0
	for _, i := range group {
		sum += d.lessons[i].costs[b.choose(d.lessons[i].x)]
	}
	return sum
}

// sides returns the votes of the lessons that care which way b sends them:
// class 0 for yes, and 1 for no.
func (d *distiller) sides(b *branch, group []int) []vote {
	var votes []vote
	for _, i := range group {
		l := &d.lessons[i]
		if saving := l.costs[b.no.choose(l.x)] - l.costs[b.yes.choose(l.x)]; saving > 0 {
			votes = append(votes, vote{i, 0, saving})
		} else if saving < 0 {
			votes = append(votes, vote{i, 1, -saving})
		}
	}
	return votes
}

func (d *distiller) refine(b *branch, group []int) {
	if b.question == nil {
		return
	}
	if q := d.best(d.sides(b, group), agreement, b.question); q != nil {
		least := d.cost(b, group)
		for _, other := range []branch{{question: q, yes: b.yes, no: b.no}, {question: q, yes: b.no, no: b.yes}} {
			if cost := d.cost(&other, group); cost < least {
				*b, least = other, cost
			}
		}
	}
	yes, no := d.divide(b.question, group)
	d.refine(b.yes, yes)
	d.refine(b.no, no)
}

// round gives each threshold as few digits as cost almost nothing.
func (d *distiller) round(b *branch, group []int) {
	if b.question == nil {
		return
	}
	if q := b.question; !q.Equals {
		allowed := d.cost(b, group) + d.price/8
		for _, q.Threshold = range roundings(q.Threshold, d.whole(q)) {
			if d.cost(b, group) <= allowed {
				break
			}
		}
	}
	yes, no := d.divide(b.question, group)
	d.round(b.yes, yes)
	d.round(b.no, no)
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
