package choice

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"hone/modeler/heuristic"
)

// A vote asks for a lesson to be grouped with others of its class.
type vote struct {
	lesson, class int
	weight        float64
}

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
	axes []axis
	xs   [][]float64
	// sizes holds logarithms by axis and lesson, or nil for an axis that
	// cannot be a factor.
	sizes [][]float64
}

func newSplitter(axes []axis, lessons []lesson) *splitter {
	s := &splitter{axes: axes, sizes: make([][]float64, len(axes))}
	for _, l := range lessons {
		s.xs = append(s.xs, l.x)
	}
	return s
}

// allowProducts lets questions multiply the inputs that are never negative.
func (s *splitter) allowProducts() {
	for k := range s.axes {
		if a := &s.axes[k]; !a.Categorical && a.Min >= 0 {
			for _, x := range s.xs {
				s.sizes[k] = append(s.sizes[k], a.size(x[a.index]))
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
	votes     []vote
	criterion criterion
	totals    []float64 // by class
	perfect   float64   // the score of a split that separates all classes

	keys, bins, yes, no []float64 // scratch
}

// best returns the best question it finds, or nil if none separates the votes.
// It also searches near the current question, if there is one.
func (s *splitter) best(votes []vote, c criterion, current *heuristic.Question) *heuristic.Question {
	classes := 2
	for _, v := range votes {
		classes = max(classes, v.class+1)
	}
	f := &search{splitter: s, votes: votes, criterion: c, totals: make([]float64, classes), no: make([]float64, classes), yes: make([]float64, classes)}
	for _, v := range votes {
		f.totals[v.class] += v.weight
		f.perfect += v.weight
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
			consider(f.cut(&heuristic.Question{Left: []int{a.index}}))
		}
	}
	if q := f.product(best, current); q != nil {
		consider(f.cut(q))
	}
	return best
}

// flaw returns the impurity that a split leaves, raised for its factors.
func (f *search) flaw(score float64, factors int) float64 {
	return (max(f.perfect-score, 0) + 0.1) * (1 + factorPrice*float64(factors))
}

// score rates the split that puts the given weights on one side.
func (f *search) score(yes []float64) float64 {
	for class, total := range f.totals {
		f.no[class] = max(total-yes[class], 0)
	}
	return f.criterion(yes) + f.criterion(f.no)
}

// label returns the best question about a category.
func (f *search) label(a axis) (*heuristic.Question, float64) {
	classes := len(f.totals)
	weights, counts := make([]float64, classes*(int(a.Max)+1)), make([]int, int(a.Max)+1)
	for _, v := range f.votes {
		label := int(f.xs[v.lesson][a.index])
		weights[label*classes+v.class] += v.weight
		counts[label]++
	}
	q, most := &heuristic.Question{Left: []int{a.index}, Equals: true}, math.Inf(-1)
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
		key  float64
		vote int
	}
	sorted := make([]keyed, len(f.votes))
	for i, v := range f.votes {
		key := 1.0
		for _, input := range q.Left {
			key *= f.xs[v.lesson][input]
		}
		for _, input := range q.Right {
			key /= f.xs[v.lesson][input]
		}
		sorted[i] = keyed{key, i}
	}
	slices.SortFunc(sorted, func(a, b keyed) int { return cmp.Compare(a.key, b.key) })
	clear(f.yes)
	most := math.Inf(-1)
	for i := 1; i < len(sorted); i++ {
		v, low, high := f.votes[sorted[i-1].vote], sorted[i-1].key, sorted[i].key
		f.yes[v.class] += v.weight
		if !(high-low > 1e-12*math.Abs(high)) { // equal but for rounding
			continue
		}
		if score := f.score(f.yes); score > most {
			q.Threshold, most = low/2+high/2, score
		}
	}
	return q, most
}

// whole reports whether the left of q is an integer that has no right to
// be compared with.
func (s *splitter) whole(q *heuristic.Question) bool {
	return len(q.Right) == 0 && !slices.ContainsFunc(s.axes, func(a axis) bool { return !a.Integer && slices.Contains(q.Left, a.index) })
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
