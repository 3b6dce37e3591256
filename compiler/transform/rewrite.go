package transform

import (
	"fmt"
	"slices"
	"strings"

	"hone/compiler/affine"
	"hone/compiler/csource"
	"hone/compiler/nest"
)

// rewrite returns the edit that puts one block in the place of the pragma and its loop.
func (j *job) rewrite(p *plan) (edit, error) {
	g := &generator{plan: p, helpers: map[string]string{}, homes: map[*nest.Local]int{}}
	for _, local := range p.Locals {
		if users := p.users(local); len(users) > 0 {
			g.homes[local] = users[0]
		}
	}
	g.linef("{")
	j.checkMacros(&g.writer)
	for _, symbol := range p.Symbols {
		g.at(symbol.Node)
		g.linef("const long long %s __attribute__((unused)) = (long long)(%s);", symbol.Name, p.File.Source(symbol.Node))
	}
	tests, err := g.tests()
	if err != nil {
		return edit{}, err
	}
	if len(tests) > 0 {
		g.linef("if (%s) {", strings.Join(tests, " &&\n      "))
	}
	if g.body(0, len(p.Statements), 0, scope{scalars: map[string]string{}}); g.err != nil {
		return edit{}, g.err
	}
	g.finalValues()

	first, last := j.loop[0], j.loop[len(j.loop)-1]
	if len(tests) > 0 {
		g.linef("} else {")
		g.WriteString("#ifdef HONE_ON_FALLBACK\nHONE_ON_FALLBACK;\n#endif\n")
		if p.sharing != nil {
			g.WriteString(csource.LineDirective(p.sharing.token.Line, j.file.Name) + p.sharing.token.Text + "\n")
		}
		g.WriteString(csource.LineDirective(first.Line, j.file.Name) + j.text[first.From:last.To] + "\n")
		g.linef("}")
	}
	g.linef("}")
	from := j.pragma.From
	if p.sharing != nil {
		from = min(from, p.sharing.token.From)
	}
	return edit{from, last.To, g.String() + csource.LineDirective(last.Line, j.file.Name)}, nil
}

// checkMacros makes the build fail if a macro of the nest means something else
// there than it did here: the new code holds its expansion.
func (j *job) checkMacros(w *writer) {
	bare := func(text string) string { return strings.Join(strings.Fields(text), "") }
	defined := false
	for i, expansion := range j.expansions[:min(len(j.uses), len(j.expansions))] {
		u := j.uses[i]
		if bare(expansion) == bare(csource.Quote(u.text)) {
			continue
		} else if !defined {
			w.WriteString(quoting)
			defined = true
		}
		name, _, _ := strings.Cut(u.text, "(")
		w.WriteString(csource.LineDirective(u.line, j.file.Name))
		w.linef(`__extension__ _Static_assert(!__builtin_strcmp(HONE_TEXT(%s), %s), "%s differs from what hone transform saw: give it the same compiler and options");`,
			u.text, expansion, csource.Lex(name)[0].Text)
	}
}

// tests returns what must hold on entry for the new nest to be right.
func (g *generator) tests() ([]string, error) {
	conditions := g.Conditions
	var apart []string
	ends := map[*nest.Area][2]string{}
	for _, pair := range g.overlaps {
		for _, area := range pair {
			if _, written := ends[area]; !written {
				ends[area], conditions = g.addresses(area), append(conditions, area.Given...)
			}
		}
		a, b := ends[pair[0]], ends[pair[1]]
		apart = append(apart, fmt.Sprintf("(%s <= %s || %s <= %s)", a[1], b[0], b[1], a[0]))
	}
	conditions = slices.DeleteFunc(nest.Tightest(conditions), func(sum affine.Sum) bool { return sum.IsConstant() && sum[""] >= 0 })
	if !affine.Feasible(conditions) {
		return nil, g.File.Errorf(g.Loops[0].Node, "a subscript runs past the end of its row, or a value wraps round, so the dependences cannot be told")
	}
	return append(texts(conditions, "%s >= 0"), apart...), nil
}

// addresses declares where an area starts and ends.
func (g *generator) addresses(area *nest.Area) [2]string {
	name := area.Var.Name
	from, to := g.Fresh(name+"From"), g.Fresh(name+"To")
	if !area.Pointee {
		g.linef("const long long %s = (long long)(__UINTPTR_TYPE__)&%s, %s = %[1]s + (long long)sizeof(%[2]s);", from, name, to)
		return [2]string{from, to}
	}
	g.extreme(from, "<", texts(area.Lows, "%s"))
	g.extreme(to, ">", texts(area.Highs, "%s"))
	g.linef("%s = (long long)(__UINTPTR_TYPE__)%s + %[1]s * (long long)sizeof(*%[2]s);", from, name)
	g.linef("%s = (long long)(__UINTPTR_TYPE__)%s + (%[1]s + 1) * (long long)sizeof(*%[2]s);", to, name)
	return [2]string{from, to}
}

// finalValues leaves in each loop variable what the original would have. The
// last loop over it to start decides, so the loops are searched backwards.
func (g *generator) finalValues() {
	var done []*csource.Var
	for _, l := range g.Loops {
		if !l.Outside || slices.Contains(done, l.Var) {
			continue
		}
		if done = append(done, l.Var); l.Outlives {
			found := g.helper("found")
			g.linef("{")
			g.linef("int %s __attribute__((unused)) = 0;", found)
			g.searchBack(g.Loops[0], l.Var, found)
			g.linef("}")
		}
		g.linef("(void)sizeof(%s);", l.Var.Name) // or it might be reported unused
	}
}

func (g *generator) searchBack(l *nest.Loop, v *csource.Var, found string) {
	if !slices.ContainsFunc(g.Loops, func(inner *nest.Loop) bool { return inner.Var == v && slices.Contains(inner.Path, l) }) {
		return
	}
	if l.Var == v {
		g.linef("if (!%s) {", found)
		g.extreme(l.Iterator, ">", []string{l.Lower.String(), floor(l.Upper, l.Stride) + " + 1"})
		g.linef("%s = (%s)(%s);", v.Name, v.Type.Name, l.Value)
		g.linef("%s = 1;", found)
		g.linef("}")
		return
	}
	g.linef("for (long long %s = %s; !%s && %[1]s >= %[4]s; %[1]s--) {", l.Iterator, floor(l.Upper, l.Stride), found, l.Lower)
	for _, inner := range slices.Backward(g.Loops) {
		if len(inner.Path) == len(l.Path)+1 && slices.Contains(inner.Path, l) {
			g.searchBack(inner, v, found)
		}
	}
	g.linef("}")
}
