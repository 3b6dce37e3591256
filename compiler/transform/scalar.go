package transform

import (
	"fmt"
	"slices"

	"hone/compiler/affine"
	"hone/compiler/nest"
)

// A cell is an array element that some copies of statements use.
type cell struct {
	key      string
	access   *nest.Access // the first, and its instance
	instance instance
	place    []affine.Sum
	family   *family
	uses     int

	written, alwaysWritten, alwaysUsed bool
}

// A family is the cells of an object whose places differ by constants, so that no two are the same element.
type family struct {
	object    nest.Object
	low, high []affine.Sum // for each subscript; nil where it is unknown
	written   bool
}

// placeOf returns where an access falls in an instance, and whether that is a
// known element which a scalar could stand for.
func placeOf(a *nest.Access, i instance) (place []affine.Sum, known bool) {
	known = a.Node.Var == nil && a.Node.Type.IsNumber()
	for _, sum := range a.Place {
		if known = known && sum != nil; sum != nil {
			sum = sum.Substitute(i.values)
		}
		place = append(place, sum)
	}
	return place, known
}

func key(a *nest.Access, place []affine.Sum) string {
	text := fmt.Sprint(a.Var.Name, a.Pointee)
	for _, sum := range place {
		if text += ";"; sum != nil {
			text += sum.String()
		}
	}
	return text
}

// replaceable returns the cells that are worth a scalar throughout some
// statements, and that no other access there might touch. With an iterator,
// they are those that stay the same throughout its loop. Without, they are
// those that are used more than once.
func (g *generator) replaceable(first, end int, s scope, iterator string) []*cell {
	wanted := slices.ContainsFunc(s.groups, func(group group) bool { return g.of(group.loop.Var.Name).regtile > 1 })
	if !wanted || len(s.pending) > 0 || len(g.Hazards) > 0 {
		return nil
	}
	var cells []*cell
	byKey, families := map[string]*cell{}, map[string]*family{}
	for _, i := range g.instances(s.groups) {
		for _, statement := range g.Statements[first:end] {
			for _, a := range statement.Accesses {
				if a.Node.Var != nil && a.Node.Type.IsNumber() {
					continue // it is a scalar already
				}
				place, known := placeOf(a, i)
				k := key(a, place)
				c := byKey[k]
				if c == nil {
					c = &cell{key: k, access: a, instance: i, place: place, family: join(families, a, place)}
					if byKey[k] = c; known && s.scalars[k] == "" {
						cells = append(cells, c)
					}
				}
				c.uses++
				c.written, c.family.written = c.written || a.Write, c.family.written || a.Write
				c.alwaysUsed, c.alwaysWritten = c.alwaysUsed || !a.Conditional, c.alwaysWritten || a.Write && !a.Conditional
			}
		}
	}
	crowded := map[*family]bool{}
	for _, f := range families {
		for _, other := range families {
			if f != other && f.object == other.object && (f.written || other.written) && f.meets(other, s.facts) {
				crowded[f] = true
			}
		}
	}
	return slices.DeleteFunc(cells, func(c *cell) bool {
		worthwhile := c.uses > 1
		if iterator != "" {
			worthwhile = !slices.ContainsFunc(c.place, func(sum affine.Sum) bool { return sum[iterator] != 0 })
		}
		// A load or store that the original might skip could fault, or race with another thread.
		return !worthwhile || crowded[c.family] || !c.alwaysUsed || c.written && !c.alwaysWritten
	})
}

// join adds a place to its family.
func join(families map[string]*family, a *nest.Access, place []affine.Sum) *family {
	shape := slices.Clone(place)
	for d, sum := range place {
		if sum != nil {
			shape[d] = sum.Without("")
		}
	}
	k := key(a, shape)
	if families[k] == nil {
		families[k] = &family{object: a.Object, low: slices.Clone(place), high: slices.Clone(place)}
	}
	f := families[k]
	for d, sum := range place {
		if sum[""] < f.low[d][""] {
			f.low[d] = sum
		} else if sum[""] > f.high[d][""] {
			f.high[d] = sum
		}
	}
	return f
}

// meets reports whether two families might share an element.
func (f *family) meets(other *family, facts []affine.Sum) bool {
	system := slices.Clone(facts)
	for d := range min(len(f.low), len(other.low)) {
		if f.low[d] != nil && other.low[d] != nil {
			system = append(system, f.high[d].Minus(other.low[d]), other.high[d].Minus(f.low[d]))
		}
	}
	return affine.Feasible(system)
}

// load declares a scalar for each cell, and records it in the scope.
func (g *generator) load(cells []*cell, s scope) {
	for _, c := range cells {
		name := fmt.Sprint(g.helper(c.access.Var.Name+"Element"), "_", len(s.scalars))
		s.scalars[c.key] = name
		g.at(c.access.Node)
		g.linef("__typeof__(%s) %s = %[1]s;", g.copy(c.access.Node, c.instance, nil), name)
	}
}

func (g *generator) store(cells []*cell, s scope) {
	for _, c := range cells {
		if c.written {
			g.at(c.access.Node)
			g.linef("%s = %s;", g.copy(c.access.Node, c.instance, nil), s.scalars[c.key])
		}
	}
}
