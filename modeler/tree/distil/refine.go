package distil

import (
	"math"
	"strconv"

	"hone/modeler/tree/sweep"
)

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
		sum += d.lessons[i].Costs[b.choose(d.lessons[i].X)]
	}
	return sum
}

// sides returns the votes of the lessons that care which way b sends them:
// class 0 for yes, and 1 for no.
func (d *distiller) sides(b *branch, group []int) []sweep.Part {
	var votes []sweep.Part
	for _, i := range group {
		l := &d.lessons[i]
		if saving := l.Costs[b.no.choose(l.X)] - l.Costs[b.yes.choose(l.X)]; saving > 0 {
			votes = append(votes, d.vote(i, 0, saving))
		} else if saving < 0 {
			votes = append(votes, d.vote(i, 1, -saving))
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

// roundings returns x with ever more digits, and last as it is.
func roundings(x float64, whole bool) []float64 {
	if whole {
		x = math.Floor(x)
	}
	var result []float64
	for digits := 1; digits < 10; digits++ {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64)
		result = append(result, rounded)
	}
	return append(result, x)
}
