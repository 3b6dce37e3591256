package nest

import (
	"slices"

	"hone/compiler/affine"
	"hone/compiler/csource"
)

// An Area is the memory that the nest touches of an object: all of a variable,
// or of a pointee the elements from the least of Lows to the greatest of Highs.
type Area struct {
	Object
	Lows, Highs []affine.Sum
	Given       []affine.Sum // the range holds if these are at least zero

	write, control bool
	unknown        *Access // one whose range cannot be told
	indirect       *Access
}

// Overlaps returns the pairs of areas that the model takes to be apart, but
// that pointers might make one. If the statements keep their order, only the
// loops' variables and bounds matter. It fails if a pair cannot be tested.
func (n *Nest) Overlaps(reordered bool) ([][2]*Area, error) {
	var areas []*Area
	for _, accesses := range byObject(slices.Concat(n.control, n.Accesses())) {
		area := newArea(accesses)
		area.control = slices.Contains(n.control, accesses[0])
		if area.Pointee || area.Var.Exposed || area.indirect != nil {
			areas = append(areas, area)
		}
	}
	var pairs [][2]*Area
	for i, a := range areas {
		for _, b := range areas[i:] {
			if !a.write && !b.write || !reordered && !a.control && !b.control {
				continue
			}
			for _, area := range []*Area{a, b} {
				if area.indirect != nil {
					return nil, n.File.Errorf(area.indirect.Node, "%s follows a pointer from memory, which may point into other data of the loop; if it does not, add assume(noalias)",
						n.File.Source(area.indirect.Node))
				}
			}
			if a == b || !a.Pointee && !b.Pointee || excludes(a, b) || excludes(b, a) {
				continue
			}
			for _, area := range []*Area{a, b} {
				if area.unknown != nil {
					return nil, n.File.Errorf(area.unknown.Node, "%s and %s may overlap, and the range of %s is unknown; if they do not, use restrict or add assume(noalias)",
						a.Var.Name, b.Var.Name, n.File.Source(area.unknown.Node))
				}
			}
			pairs = append(pairs, [2]*Area{a, b})
		}
	}
	return pairs, nil
}

// excludes reports whether a is a restrict parameter that b cannot be derived from.
func excludes(a, b *Area) bool {
	return a.Pointee && a.Var.Restrict && a.Var.Given && (!b.Pointee || b.Var.Given)
}

func newArea(accesses []*Access) *Area {
	area := &Area{Object: accesses[0].Object}
	var negatedHighs []affine.Sum
	for _, a := range accesses {
		area.write = area.write || a.Write
		t := a.Var.Type
		switch {
		case a.Indirect:
			area.indirect = a
		case a.Pointee && a.first == nil, t.Class == csource.Array && !t.Complete:
			area.unknown = a
		case a.Pointee:
			low, high, given := extent(a.first, a.path)
			area.Lows, negatedHighs, area.Given = append(area.Lows, low), append(negatedHighs, high.Scale(-1)), append(area.Given, given...)
		}
	}
	area.Lows = Tightest(area.Lows)
	for _, negated := range Tightest(negatedHighs) {
		area.Highs = append(area.Highs, negated.Scale(-1))
	}
	return area
}

// ExposedControl returns a loop variable, or a part of a bound or subscript,
// that a Wild hazard could touch, or nil.
func (n *Nest) ExposedControl() *Access {
	for _, a := range n.control {
		if a.Pointee || a.Indirect || a.Var.Exposed {
			return a
		}
	}
	return nil
}
