package distil

import (
	"cmp"
	"math"
	"slices"

	"hone/modeler/domain"
	"hone/modeler/heuristic"
	"hone/modeler/tree/sweep"
)

// A criterion scores one side of a split by its weight of each class.
type criterion func(weights []float64) float64

// purity is Gini's criterion.
func purity(weights []float64) float64 {
	sum, squares := 1e-12, 0.0
	for _, w := range weights {
		sum, squares = sum+w, squares+w*w
	}
	return squares / sum
}

// agreement is the weight of the larger of two classes.
func agreement(weights []float64) float64 { return max(weights[0], weights[1]) }

// A splitter finds questions that separate classes.
type splitter struct {
	axes []domain.Axis
	xs   [][]float64
	// sizes holds logarithms by axis and lesson, or nil for an axis that
	// cannot be a factor.
	sizes [][]float64
	// voted holds, by lesson, the class of its latest vote.
	voted []float64
}

func newSplitter(inputs []domain.Input, lessons []Lesson) *splitter {
	axes := domain.Axes(inputs)
	s := &splitter{axes: axes, sizes: make([][]float64, len(axes)), voted: make([]float64, len(lessons))}
	for _, l := range lessons {
		s.xs = append(s.xs, l.X)
	}
	return s
}

// vote asks, in the next search, for a lesson to be grouped with others of a class.
func (s *splitter) vote(lesson, class int, weight float64) sweep.Part {
	s.voted[lesson] = float64(class)
	return sweep.Part{Row: lesson, Weight: weight}
}

func (s *splitter) class(vote sweep.Part) int { return int(s.voted[vote.Row]) }

// allowProducts lets questions multiply the inputs that are never negative.
func (s *splitter) allowProducts() {
	for k := range s.axes {
		if a := &s.axes[k]; !a.Categorical && a.Min >= 0 {
			for _, x := range s.xs {
				s.sizes[k] = append(s.sizes[k], a.LogSize(x[a.Index]))
			}
		}
	}
}

const (
	// maxFactors keeps a product readable.
	maxFactors = 7
	// factorPrice is the share of the remaining impurity that each further
	// factor must remove.
	factorPrice = 0.02
)

// A search looks for the best question for some votes.
type search struct {
	*splitter
	sweep.Sweep
	votes     []sweep.Part
	criterion criterion

	logs, bins []float64 // scratch
}

// best returns the best question it finds, or nil if none separates the votes.
// It also searches near the current question, if there is one.
func (s *splitter) best(votes []sweep.Part, c criterion, current *heuristic.Question) *heuristic.Question {
	classes := 2
	for _, v := range votes {
		classes = max(classes, s.class(v)+1)
	}
	f := &search{splitter: s, Sweep: sweep.New(s.voted, classes), votes: votes, criterion: c}
	for _, v := range votes {
		f.Count(&f.All, v)
	}

	var best *heuristic.Question
	least := math.Inf(1)
	consider := func(q *heuristic.Question, score float64) {
		if flaw := f.flaw(score, len(q.Left)+len(q.Right)); flaw < least {
			best, least = q, flaw
		}
	}
	for _, a := range s.axes {
		if a.Categorical {
			consider(f.label(a))
		} else {
			consider(f.cut(&heuristic.Question{Left: []int{a.Index}}))
		}
	}
	if q := f.product(best, current); q != nil {
		consider(f.cut(q))
	}
	return best
}

// flaw returns the impurity that a split leaves, raised for its factors.
func (f *search) flaw(score float64, factors int) float64 {
	return (max(f.All.Weight-score, 0) + 0.1) * (1 + factorPrice*float64(factors))
}

// score rates the split that puts the given weights on one side.
func (f *search) score(yes []float64) float64 {
	for class, total := range f.All.Sums {
		f.Right.Sums[class] = max(total-yes[class], 0)
	}
	return f.criterion(yes) + f.criterion(f.Right.Sums)
}

// label returns the best question about a category.
func (f *search) label(a domain.Axis) (*heuristic.Question, float64) {
	classes := len(f.All.Sums)
	weights, counts := make([]float64, classes*(int(a.Max)+1)), make([]int, int(a.Max)+1)
	for _, v := range f.votes {
		label := int(f.xs[v.Row][a.Index])
		weights[label*classes+f.class(v)] += v.Weight
		counts[label]++
	}
	q, most := &heuristic.Question{Left: []int{a.Index}, Equals: true}, math.Inf(-1)
	for label, count := range counts {
		if score := f.score(weights[label*classes:][:classes]); score > most && count > 0 && count < len(f.votes) {
			q.Threshold, most = float64(label), score
		}
	}
	return q, most
}

// cut sets the best threshold of q.
func (f *search) cut(q *heuristic.Question) (*heuristic.Question, float64) {
	type keyed struct {
		value float64
		vote  int
	}
	values, sorted := make([]float64, len(f.votes)), make([]keyed, len(f.votes))
	for i, v := range f.votes {
		value := 1.0
		for _, input := range q.Left {
			value *= f.xs[v.Row][input]
		}
		for _, input := range q.Right {
			value /= f.xs[v.Row][input]
		}
		values[i], sorted[i] = value, keyed{value, i}
	}
	slices.SortFunc(sorted, func(a, b keyed) int { return cmp.Compare(a.value, b.value) })
	f.Keys = f.Keys[:0]
	var rank uint32
	for i, k := range sorted {
		if i > 0 && k.value-sorted[i-1].value > 1e-12*math.Abs(k.value) { // more than rounding
			rank++
		}
		f.Keys = append(f.Keys, sweep.NewKey(rank, k.vote))
	}
	most := math.Inf(-1)
	for low, high := range f.Cuts(f.votes, math.Inf(-1)) {
		if score := f.score(f.Left.Sums); score > most {
			q.Threshold, most = sweep.Between(values[low], values[high]), score
		}
	}
	return q, most
}

// whole reports whether the left of q is an integer that has no right to
// be compared with.
func (s *splitter) whole(q *heuristic.Question) bool {
	return len(q.Right) == 0 && !slices.ContainsFunc(s.axes, func(a domain.Axis) bool { return !a.Integer && slices.Contains(q.Left, a.Index) })
}
