// Package distil condenses the costs of variants at many inputs into a tree that
// is small enough to read. Unlike those of package tree, its questions may
// multiply inputs, and it minimises cost rather than mistakes.
package distil

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hone/modeler/domain"
	"hone/modeler/heuristic"
	"hone/modeler/tree/sweep"
)

// A Lesson is an input, with the cost of choosing each variant there. A plain
// mistake costs about 1.
type Lesson struct {
	X     []float64
	Costs []float64
}

const (
	// Ruinous is the highest cost that is weighed against others.
	Ruinous = 4
	// Forbidden is the cost of a choice that no tree may make, however large it gets.
	Forbidden = 1e9
)

// A distiller fits a small tree to lessons, which it refers to by position.
type distiller struct {
	*splitter
	lessons   []Lesson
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

// Tree grows a tree greedily, then alternates between pruning it and fitting
// each question to the subtrees below it (Carreira-Perpiñán and Tavallali's
// tree alternating optimisation). It exceeds maxNodes only to avoid what is
// forbidden.
func Tree(inputs []domain.Input, lessons []Lesson, preferred int) heuristic.Tree {
	d := &distiller{splitter: newSplitter(inputs, lessons), lessons: lessons, preferred: preferred, maxDepth: 12}
	d.allowProducts()
	stakes := make([]float64, len(lessons[0].Costs))
	for _, l := range lessons {
		floats.AddConst(-slices.Min(l.Costs), l.Costs)
		for v, cost := range l.Costs {
			stakes[v] += min(cost, Ruinous)
		}
	}
	d.price = max(questionPrice*slices.Min(stakes), 0.25)

	all := d.all()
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

// Transcript fits every lesson, with questions about single inputs, so that it
// adds no knowledge of its own.
func Transcript(inputs []domain.Input, lessons []Lesson, preferred int) heuristic.Tree {
	d := &distiller{splitter: newSplitter(inputs, lessons), lessons: lessons, preferred: preferred, price: 0.1, maxDepth: 60}
	all := d.all()
	root := d.grow(all, 0)
	d.shrink(root, all, maxTranscribed)
	return heuristic.Tree{Nodes: root.flatten(nil)}
}

// shrink raises the price until the tree is small enough, or has no question
// left but for what is forbidden.
func (d *distiller) shrink(root *branch, all []int, nodes int) {
	for 2*root.questions()+1 > nodes && d.price < Ruinous*float64(len(all)) {
		d.price *= 1.5
		d.prune(root, all)
	}
}

// leaf returns the best single variant for some lessons, and its cost.
func (d *distiller) leaf(group []int) (variant int, cost float64) {
	totals := make([]float64, len(d.lessons[0].Costs))
	for _, i := range group {
		floats.Add(totals, d.lessons[i].Costs)
	}
	variant = cheapest(totals, d.preferred)
	return variant, totals[variant]
}

// cheapest prefers a variant among equals.
func cheapest(costs []float64, preferred int) int {
	if best := floats.MinIdx(costs); costs[best] < costs[preferred] {
		return best
	}
	return preferred
}

func (d *distiller) all() []int {
	group := make([]int, len(d.lessons))
	for i := range group {
		group[i] = i
	}
	return group
}

func (d *distiller) divide(q *heuristic.Question, group []int) (yes, no []int) {
	for _, i := range group {
		if q.Holds(d.lessons[i].X) {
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
	if cost <= d.price || depth >= d.maxDepth && cost < Forbidden/2 {
		return b
	}
	// A lesson matters as much as this leaf, or else its next best variant, would lose.
	votes := make([]sweep.Part, len(group))
	for k, i := range group {
		costs := d.lessons[i].Costs
		best, weight := cheapest(costs, variant), costs[variant]
		if best == variant {
			weight = math.Inf(1)
			for v, cost := range costs {
				if v != best {
					weight = min(weight, cost)
				}
			}
		}
		votes[k] = d.vote(i, best, min(weight, Ruinous)+1e-6)
	}
	if q := d.best(votes, purity, nil); q != nil {
		if yes, no := d.divide(q, group); len(yes) > 0 && len(no) > 0 {
			b.question, b.yes, b.no = q, d.grow(yes, depth+1), d.grow(no, depth+1)
		}
	}
	return b
}
