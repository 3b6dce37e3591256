// Package sweep finds the places where a node's examples can be cut in two. It
// is the core of every tree learner: they differ in what they sort the examples
// by, in how they score the sides, and in how they prune.
package sweep

import "iter"

// A Part is an example, or the fraction of it that reaches a node.
type Part struct {
	Row    int
	Weight float64
}

// A Tally sums examples: their weight by class, or their weighted values.
type Tally struct {
	Weight float64
	Sums   []float64
}

// Reset empties the tally.
func (t *Tally) Reset() {
	t.Weight = 0
	clear(t.Sums)
}

// A Key places a part: by the rank of its value, then by its position among the parts.
type Key uint64

// NewKey needs the same rank for values that no cut may separate.
func NewKey(rank uint32, position int) Key { return Key(rank)<<32 | Key(position) }

// Position returns that of the key's part.
func (k Key) Position() int { return int(uint32(k)) }

// A Sweep passes over parts in the order of Keys, and tallies those on either
// side. The caller sets Keys, and counts their parts into All.
type Sweep struct {
	Keys             []Key
	All, Left, Right Tally

	y       []float64
	classes int
}

// New takes each row's class, or if there are no classes its value.
func New(y []float64, classes int) Sweep {
	s := Sweep{y: y, classes: classes}
	s.All, s.Left, s.Right = s.NewTally(), s.NewTally(), s.NewTally()
	return s
}

// NewTally returns an empty one.
func (s *Sweep) NewTally() Tally { return Tally{Sums: make([]float64, max(s.classes, 1))} }

// Count adds a part to a tally.
func (s *Sweep) Count(t *Tally, p Part) {
	t.Weight += p.Weight
	if s.classes > 0 {
		t.Sums[int(s.y[p.Row])] += p.Weight
	} else {
		t.Sums[0] += p.Weight * s.y[p.Row]
	}
}

// EndsRun reports whether the i-th key is the last of its rank.
func (s *Sweep) EndsRun(i int) bool {
	return i+1 == len(s.Keys) || s.Keys[i]>>32 != s.Keys[i+1]>>32
}

// Cuts yields the positions of each two parts between which a cut leaves enough
// weight on both sides. Meanwhile Left and Right tally the sides.
func (s *Sweep) Cuts(parts []Part, enough float64) iter.Seq2[int, int] {
	return func(yield func(low, high int) bool) {
		s.Left.Reset()
		for i := 0; i+1 < len(s.Keys); i++ {
			low := s.Keys[i].Position()
			s.Count(&s.Left, parts[low])
			if !s.EndsRun(i) || s.Left.Weight < enough {
				continue
			}
			if s.Right.Weight = s.All.Weight - s.Left.Weight; s.Right.Weight < enough {
				return
			}
			for k, sum := range s.All.Sums {
				s.Right.Sums[k] = sum - s.Left.Sums[k]
			}
			if !yield(low, s.Keys[i+1].Position()) {
				return
			}
		}
	}
}

// Between returns the threshold for a cut: the midpoint, or low if that would not part the two.
func Between(low, high float64) float64 {
	if middle := low/2 + high/2; low <= middle && middle < high {
		return middle
	}
	return low
}
