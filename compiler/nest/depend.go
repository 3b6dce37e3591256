package nest

import (
	"fmt"
	"slices"

	"hone/compiler/affine"
)

// A Cut is a loop of a new order of execution. It takes the iterations of one
// of the nest's loops in ascending groups of at most Span.
type Cut struct {
	Loop *Loop
	Span int64
}

// Keeps fails if a new order might reverse two accesses to one place, of which
// one is a write. shared gives the new loops round both of two statements, by
// their indices. Within one iteration of those, statements keep their order.
//
// The test holds wherever the groups begin, so remainders need no test of their own.
func (n *Nest) Keeps(shared func(a, b int) []Cut) error {
	later := map[string]affine.Sum{} // the iterators of the access that comes second
	for _, l := range n.Loops {
		later[l.Iterator] = affine.Of(l.Iterator + "'")
	}
	for i, s := range n.Statements {
		for j, t := range n.Statements {
			pair := meeting{common: s.Path[:Common(s.Path, t.Path)], cuts: shared(i, j), precedes: i < j, later: later}
			domain := Domain(s.Path)
			for _, sum := range Domain(t.Path) {
				domain = append(domain, sum.Substitute(later))
			}
			tried := map[string]bool{}
			for _, a := range s.Accesses {
				for _, b := range t.Accesses {
					if a.Object != b.Object || !a.Write && !b.Write {
						continue
					}
					var same []affine.Sum
					for d := range min(len(a.Place), len(b.Place)) {
						if a.Place[d] != nil && b.Place[d] != nil {
							same = append(same, affine.Equal(a.Place[d], b.Place[d].Substitute(later))...)
						}
					}
					if key := fmt.Sprint(same); !tried[key] {
						tried[key] = true
						if loop := pair.reversed(slices.Concat(domain, same)); loop != nil {
							return n.explain(a, b, loop, i == j)
						}
					}
				}
			}
		}
	}
	return nil
}

// A meeting is an ordered pair of statements, in the old order and the new.
type meeting struct {
	common   []*Loop
	cuts     []Cut
	precedes bool // the first is earlier in the text
	later    map[string]affine.Sum
}

// distance is how many iterations of a loop the second access comes after the first.
func (m meeting) distance(l *Loop) affine.Sum {
	return m.later[l.Iterator].Minus(affine.Of(l.Iterator))
}

// reversed returns the loop that carries a dependence which the new order may
// reverse, or nil. One that no loop carries is safe: no Cut parts its ends, and
// the statements keep their order.
func (m meeting) reversed(system []affine.Sum) *Loop {
	for _, carrier := range m.common {
		if !affine.Feasible(system) {
			return nil
		}
		if m.overtakes(append(slices.Clone(system), m.distance(carrier).Shift(-1))) {
			return carrier
		}
		system = append(system, affine.Equal(m.distance(carrier), affine.Sum{})...)
	}
	return nil
}

func (m meeting) overtakes(system []affine.Sum) bool {
	for _, cut := range m.cuts {
		distance := m.distance(cut.Loop)
		if !affine.Feasible(system) {
			return false
		} else if affine.Feasible(append(slices.Clone(system), distance.Scale(-1).Shift(-1))) {
			return true
		}
		system = append(system, distance, affine.Constant(cut.Span-1).Minus(distance))
	}
	return !m.precedes && affine.Feasible(system)
}

func (n *Nest) explain(a, b *Access, carrier *Loop, sameStatement bool) error {
	first, second := n.File.Source(a.Node), n.File.Source(b.Node)
	for _, access := range []*Access{a, b} {
		if slices.ContainsFunc(access.Place, func(sum affine.Sum) bool { return sum == nil }) {
			return n.File.Errorf(access.Node, "%s has a subscript that is not affine, so a dependence on loop %s cannot be ruled out",
				n.File.Source(access.Node), carrier.Var.Name)
		}
	}
	if sameStatement && first == second {
		return n.File.Errorf(a.Node, "the updates of %s would be reordered: a dependence or reduction that loop %s carries", first, carrier.Var.Name)
	}
	verb := map[bool]string{true: "write", false: "read"}
	return n.File.Errorf(a.Node, "a dependence would be reversed: the %s of %s must precede the %s of %s (line %d) in a later iteration of loop %s",
		verb[a.Write], first, verb[b.Write], second, n.File.Position(b.Node.From).Line, carrier.Var.Name)
}
