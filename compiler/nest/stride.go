package nest

import (
	"cmp"
	"slices"

	"hone/compiler/affine"
)

// separateStrides reads a[i*n + j] as a[i][j]. That is sound if no two values
// of j differ by n or more, which becomes a condition. Any other subscript
// that multiplies an iterator by a symbol becomes unknown.
func (b *builder) separateStrides() {
	for _, accesses := range byObject(b.Accesses()) {
		if slices.ContainsFunc(accesses, func(a *Access) bool { return a.Write }) {
			b.separate(accesses)
		}
		for _, a := range accesses {
			for i, sum := range a.Place {
				if b.hasStrides(sum) {
					a.Place[i] = nil
				}
			}
		}
	}
}

func (b *builder) separate(accesses []*Access) {
	strides := [][]string{nil} // products of symbols, each of which must divide the next
	for _, a := range accesses {
		if len(a.Place) == 0 {
			return
		}
		for term := range a.Place[0] {
			if loop, symbols := split(term, a.path); loop != nil {
				strides = append(strides, symbols)
			}
		}
	}
	slices.SortFunc(strides, func(a, b []string) int { return cmp.Or(len(a)-len(b), slices.Compare(a, b)) })
	strides = slices.CompactFunc(strides, slices.Equal)
	var lengths []affine.Sum
	for d := 1; d < len(strides); d++ {
		length, divides := divide(strides[d], strides[d-1])
		if !divides {
			return
		}
		lengths = append(lengths, affine.Of(length))
	}
	lows, highs := make([][]affine.Sum, len(lengths)), make([][]affine.Sum, len(lengths))
	for _, a := range accesses {
		place := make([]affine.Sum, len(strides))
		if a.Place[0] != nil {
			place = digits(a.Place[0], strides)
			for d := range lengths {
				low, high, _ := extent(place[d], a.path)
				lows[d], highs[d] = append(lows[d], low), append(highs[d], high.Scale(-1))
			}
		}
		a.Place = append(place, a.Place[1:]...)
	}
	for d, length := range lengths {
		for _, low := range Tightest(lows[d]) {
			for _, negatedHigh := range Tightest(highs[d]) {
				b.Conditions = append(b.Conditions, length.Add(1, low).Add(1, negatedHigh).Shift(-1))
			}
		}
	}
}

// digits returns the sums that give sum when each is multiplied by its stride.
func digits(sum affine.Sum, strides [][]string) []affine.Sum {
	parts := slices.Repeat([]affine.Sum{{}}, len(strides))
	for term, c := range sum {
		for d, stride := range slices.Backward(strides) {
			if rest, divides := divide(affine.Factors(term), stride); divides {
				parts[d] = parts[d].Add(c, affine.Of(rest))
				break
			}
		}
	}
	return parts
}

func divide(factors, divisor []string) (term string, divides bool) {
	factors = slices.Clone(factors)
	for _, name := range divisor {
		i := slices.Index(factors, name)
		if i < 0 {
			return "", false
		}
		factors = slices.Delete(factors, i, i+1)
	}
	return affine.Term(factors), true
}

// Accesses returns those of all statements.
func (n *Nest) Accesses() []*Access {
	var all []*Access
	for _, s := range n.Statements {
		all = append(all, s.Accesses...)
	}
	return all
}

// byObject groups accesses, in the order of each object's first.
func byObject(accesses []*Access) [][]*Access {
	var groups [][]*Access
	index := map[Object]int{}
	for _, a := range accesses {
		if _, seen := index[a.Object]; !seen {
			index[a.Object], groups = len(groups), append(groups, nil)
		}
		groups[index[a.Object]] = append(groups[index[a.Object]], a)
	}
	return groups
}
