package affine

import (
	"maps"
	"slices"
)

// Elimination drops the inequalities that exceed these limits. That only
// enlarges the set, so its answers stay on the safe side.
const (
	maxRows        = 400
	maxCoefficient = 1 << 20
	maxConstant    = 1 << 40
)

// Equal returns the two inequalities that say a = b.
func Equal(a, b Sum) []Sum { return []Sum{a.Minus(b), b.Minus(a)} }

// Feasible reports whether all sums might be at least zero at one integer
// point. False is a proof that they cannot. It is Fourier-Motzkin elimination,
// with each inequality tightened to the integers as in Pugh's Omega test.
func Feasible(sums []Sum) bool {
	s := newSystem(sums)
	for !s.empty {
		best, least := 0, 0
		for column := 1; column < len(s.terms); column++ {
			var above, below int
			for _, row := range s.rows {
				if row[column] > 0 {
					above++
				} else if row[column] < 0 {
					below++
				}
			}
			if growth := above*below - above - below; above+below > 0 && (best == 0 || growth < least) {
				best, least = column, growth
			}
		}
		if best == 0 {
			return true
		}
		s.eliminate(best)
	}
	return false
}

// Project returns inequalities without the given names that hold wherever all
// of sums do. It leaves out those that have no unknown, even false ones.
func Project(sums []Sum, names []string) []Sum {
	s := newSystem(sums)
	for _, name := range names {
		if column := slices.Index(s.terms, name); column > 0 {
			s.eliminate(column)
		}
	}
	var projected []Sum
	for _, row := range s.rows {
		sum := Sum{}
		for column, c := range row {
			if c != 0 {
				sum[s.terms[column]] = c
			}
		}
		projected = append(projected, sum)
	}
	return projected
}

// A system holds inequalities as rows of coefficients, the constant first.
type system struct {
	terms []string
	rows  [][]int64
	empty bool // a contradiction was found
}

func newSystem(sums []Sum) *system {
	columns := map[string]int{"": 0}
	for _, sum := range sums {
		for term := range sum {
			columns[term] = 0
		}
	}
	s := &system{terms: slices.Sorted(maps.Keys(columns))}
	for column, term := range s.terms {
		columns[term] = column
	}
	for _, sum := range sums {
		row := make([]int64, len(s.terms))
		for term, c := range sum {
			row[columns[term]] = c
		}
		s.add(row)
	}
	return s
}

func (s *system) add(row []int64) {
	var divisor, largest int64
	for _, c := range row[1:] {
		if c != 0 {
			divisor, largest = gcd(divisor, max(c, -c)), max(largest, c, -c)
		}
	}
	if divisor == 0 {
		s.empty = s.empty || row[0] < 0
		return
	}
	if divisor > 1 {
		row[0] -= (row[0]%divisor + divisor) % divisor // round down
		for i := range row {
			row[i] /= divisor
		}
	}
	if largest/divisor > maxCoefficient || max(row[0], -row[0]) > maxConstant {
		return
	}
	for _, other := range s.rows {
		if slices.Equal(other[1:], row[1:]) {
			other[0] = min(other[0], row[0])
			return
		}
	}
	if len(s.rows) < maxRows {
		s.rows = append(s.rows, row)
	}
}

func (s *system) eliminate(column int) {
	var lower, upper, rest [][]int64
	for _, row := range s.rows {
		switch {
		case row[column] > 0:
			lower = append(lower, row)
		case row[column] < 0:
			upper = append(upper, row)
		default:
			rest = append(rest, row)
		}
	}
	s.rows = rest
	for _, a := range lower {
		for _, b := range upper {
			row := make([]int64, len(a))
			for i := range row {
				row[i] = a[column]*b[i] - b[column]*a[i]
			}
			s.add(row)
		}
	}
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
