package transform

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"hone/compiler/affine"
	"hone/compiler/csource"
	"hone/compiler/nest"
)

// An instance is one iteration of each group of a scope.
type instance struct {
	values map[string]affine.Sum // of the iterators
	places map[*nest.Loop]int64  // within the groups
}

// instances lists the iterations of some groups in their order, or nothing if they are too many.
func (g *generator) instances(groups []group) []instance {
	all := []instance{{map[string]affine.Sum{}, map[*nest.Loop]int64{}}}
	for _, group := range groups {
		if int64(len(all))*group.width > maxCopies {
			g.err = g.tooLarge()
			return nil
		}
		var longer []instance
		for _, outer := range all {
			for place := range group.width {
				i := instance{maps.Clone(outer.values), maps.Clone(outer.places)}
				i.values[group.loop.Iterator], i.places[group.loop] = affine.Of(group.loop.Iterator).Shift(group.offset+place), place
				longer = append(longer, i)
			}
		}
		all = longer
	}
	return all
}

func (i instance) nameOf(local *nest.Local) string {
	name := local.Name
	for _, l := range local.Path {
		name += fmt.Sprint("_", i.places[l])
	}
	return name
}

// declareLocals declares a copy, for each jammed iteration, of the locals that belong to a body.
func (g *generator) declareLocals(first, end, depth int, s scope) {
	for _, local := range g.Locals {
		if user, used := g.homes[local]; used && first <= user && user < end && g.home(local, user) == depth {
			kind := local.Var.Type.Name
			if !local.Declared {
				kind = "__typeof__(" + local.Var.Name + ")"
			}
			for _, i := range g.instances(s.groups) {
				g.linef("%s %s __attribute__((unused)) = 0;", kind, i.nameOf(local))
			}
		}
	}
}

// run writes neighbouring statements once for each jammed iteration.
func (g *generator) run(first, end int, s scope) {
	held := g.replaceable(first, end, s, "")
	if len(held) > 0 {
		g.linef("{")
		defer g.linef("}")
		s.scalars = maps.Clone(s.scalars)
		g.load(held, s)
		defer g.store(held, s)
	}
	for _, i := range g.instances(s.groups) {
		if g.copies += end - first; g.copies > maxCopies || g.Len() > maxBytes {
			g.err = g.tooLarge()
			return
		}
		var tests []affine.Sum
		for _, sum := range s.pending {
			tests = append(tests, sum.Substitute(i.values))
		}
		if len(tests) > 0 {
			g.linef("if (%s) {", strings.Join(texts(tests, "%s >= 0"), " && "))
		}
		for _, statement := range g.Statements[first:end] {
			g.statement(statement, i, s)
		}
		if len(tests) > 0 {
			g.linef("}")
		}
	}
}

func (g *generator) statement(statement *nest.Statement, i instance, s scope) {
	scalars := map[*csource.Node]string{}
	if len(s.scalars) > 0 {
		for _, a := range statement.Accesses {
			if place, known := placeOf(a, i); known {
				scalars[a.Node] = s.scalars[key(a, place)]
			}
		}
	}
	n := statement.Node
	g.at(n)
	switch text := g.copy(n, i, scalars); {
	case n.Kind == csource.Define:
		g.linef("%s = %s;", i.nameOf(g.local(n.Var)), g.copy(n.Kids[0], i, scalars))
	case statement.Continues:
		g.linef("do %s while (0);", text)
	default:
		g.linef("%s", text)
	}
}

// at makes the compiler blame the next line on a node's.
func (g *generator) at(n *csource.Node) {
	at := g.File.Position(n.From)
	g.WriteString(csource.LineDirective(at.Line, at.File))
}

func (g *generator) local(v *csource.Var) *nest.Local {
	if i := slices.IndexFunc(g.Locals, func(l *nest.Local) bool { return l.Var == v }); i >= 0 {
		return g.Locals[i]
	}
	return nil
}

// copy returns the text of a node for one instance.
func (g *generator) copy(n *csource.Node, i instance, scalars map[*csource.Node]string) string {
	if name := scalars[n]; name != "" {
		return " " + name + " "
	} else if value, known := g.Values[n]; known {
		return fmt.Sprintf("((%s)(%s))", n.Type.Name, value.Substitute(i.values))
	} else if local := g.local(n.Var); local != nil && n.Kind == csource.Name {
		return " " + i.nameOf(local) + " "
	}
	kids := slices.DeleteFunc(slices.Clone(n.Kids), func(kid *csource.Node) bool { return kid == nil })
	slices.SortFunc(kids, func(a, b *csource.Node) int { return a.From - b.From })
	var text strings.Builder
	at := n.From
	for _, kid := range kids {
		text.WriteString(g.between(at, kid.From))
		if value, known := g.Values[kid]; known && n.Kind == csource.Index && kid == n.Kids[1] {
			// A cast to the subscript's own type would keep compilers from vectorising.
			text.WriteString(value.Substitute(i.values).String())
		} else {
			text.WriteString(g.copy(kid, i, scalars))
		}
		at = kid.To
	}
	return text.String() + g.between(at, n.To)
}

// between returns a piece of the preprocessed text, with its lines numbered as the user's.
func (g *generator) between(from, to int) string {
	text := ""
	for line := range strings.Lines(g.File.Text[from:to]) {
		text += line
		if from += len(line); strings.HasSuffix(line, "\n") {
			text += fmt.Sprintf("#line %d\n", g.File.Position(from).Line)
		}
	}
	return text
}
