package nest

import (
	"maps"
	"slices"

	"hone/compiler/affine"
	"hone/compiler/csource"
)

// least returns a sum of symbols that a sum never falls below in a path of
// loops, provided that the sums in given are at least zero.
func least(sum affine.Sum, path []*Loop) (bound affine.Sum, given []affine.Sum) {
	for _, l := range slices.Backward(path) {
		for _, term := range slices.Sorted(maps.Keys(sum)) {
			loop, symbols := split(term, []*Loop{l})
			if loop == nil {
				continue
			}
			// An iterator only ever occurs times its stride, so the division is exact.
			end := l.Lower.Scale(sum[term])
			if sum[term] < 0 {
				end = l.Upper.Scale(sum[term] / l.Stride)
			}
			factor := affine.Of(affine.Term(symbols))
			if len(symbols) > 0 {
				given = append(given, factor)
			}
			sum = sum.Without(term).Add(1, end.Times(factor))
		}
	}
	return sum, given
}

// extent returns the least and the greatest values of a sum, as least does.
func extent(sum affine.Sum, path []*Loop) (low, high affine.Sum, given []affine.Sum) {
	low, given = least(sum, path)
	high, more := least(sum.Scale(-1), path)
	return low, high.Scale(-1), append(given, more...)
}

// require makes it a condition that a sum is at least zero in the loops in
// hand. It reports whether that can be.
func (b *builder) require(sum affine.Sum) bool {
	low, given := least(sum, b.path)
	if low.IsConstant() && low[""] < 0 {
		return false
	}
	b.Conditions = append(append(b.Conditions, given...), low)
	return true
}

// fits requires that a type can hold a sum.
func (b *builder) fits(sum affine.Sum, t csource.Type) bool {
	switch {
	case t.Bits >= 64:
		return !t.Unsigned || b.require(sum)
	case t.Unsigned:
		return b.require(sum) && b.require(affine.Constant(1<<t.Bits-1).Minus(sum))
	}
	half := int64(1) << (t.Bits - 1)
	return b.require(sum.Shift(half)) && b.require(affine.Constant(half-1).Minus(sum))
}

// converts requires that a conversion between integer types keeps a sum's value.
func (b *builder) converts(sum affine.Sum, from, to csource.Type) bool {
	widens := to.Bits >= 64 || from.Unsigned == to.Unsigned && from.Bits <= to.Bits || from.Unsigned && from.Bits < to.Bits
	return widens || b.fits(sum, to)
}

// Tightest keeps, of sums that differ only in their constants, the least. So
// they are all at least zero, or have their minimum, where the given ones do.
func Tightest(sums []affine.Sum) []affine.Sum {
	var kept []affine.Sum
	for _, sum := range sums {
		i := slices.IndexFunc(kept, func(other affine.Sum) bool { return other.Minus(sum).IsConstant() })
		if i < 0 {
			kept = append(kept, sum)
		} else if sum[""] < kept[i][""] {
			kept[i] = sum
		}
	}
	return kept
}
