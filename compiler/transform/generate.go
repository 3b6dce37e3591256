package transform

import (
	"maps"
	"slices"
	"strings"

	"hone/compiler/affine"
	"hone/compiler/nest"
)

// A generator writes the loops of a plan.
type generator struct {
	*plan
	writer
	copies  int
	err     error
	helpers map[string]string   // other new names, by their stems
	homes   map[*nest.Local]int // the first statement that uses each local
}

// A group is the iterations of a loop that the code in hand runs together: from
// its iterator plus offset, width of them.
type group struct {
	loop          *nest.Loop
	offset, width int64
}

// A scope is what holds at a point of the new code.
type scope struct {
	groups  []group
	tiles   []affine.Sum      // that keep iterators within the current tiles
	pending []affine.Sum      // bounds that hold for some iterations of the groups only
	facts   []affine.Sum      // that hold of the new code's variables
	scalars map[string]string // that stand for array elements, by cell
}

// span returns the least and greatest values of a sum over the groups.
func (s scope) span(sum affine.Sum) (low, high affine.Sum) {
	var least, most int64
	for _, g := range s.groups {
		c := sum[g.loop.Iterator]
		first, last := c*g.offset, c*(g.offset+g.width-1)
		least, most = least+min(first, last), most+max(first, last)
	}
	return sum.Shift(least), sum.Shift(most)
}

func (s scope) with(g group) scope {
	s.groups = append(slices.Clone(s.groups), g)
	return s
}

func (g *generator) helper(stem string) string {
	if g.helpers[stem] == "" {
		g.helpers[stem] = g.Fresh(stem)
	}
	return g.helpers[stem]
}

// nameOf returns a name that belongs to a level.
func (g *generator) nameOf(l level, role string) string {
	return g.helper(strings.SplitN(l.loop.Iterator, "_", 2)[1] + [...]string{"", "Tile", "Block"}[l.tier] + role)
}

// body writes the statements from first up to end, which share depth levels.
func (g *generator) body(first, end, depth int, s scope) {
	g.declareLocals(first, end, depth, s)
	for first < end && g.err == nil {
		next := first + 1
		isRun := len(g.levels[first]) == depth
		for next < end && (isRun && len(g.levels[next]) == depth || nest.Common(g.levels[first], g.levels[next]) > depth) {
			next++
		}
		if isRun {
			g.run(first, next, s)
		} else {
			g.loop(first, next, depth, s)
		}
		first = next
	}
}

// bounds returns the inequalities on the iterator of a level. Those in exact
// are the original loops' and the tiles' own, and are due here because this is
// the last of their iterators to get a value. Those in implied follow from the
// ones that are due further in, and only spare empty iterations.
func (g *generator) bounds(levels []level, s scope) (exact, implied []affine.Sum) {
	here := levels[len(levels)-1]
	deepest := slices.MaxFunc(levels, func(a, b level) int { return len(a.loop.Path) - len(b.loop.Path) }).loop
	var open []string
	for _, l := range deepest.Path {
		if l != here.loop && !slices.ContainsFunc(s.groups, func(g group) bool { return g.loop == l }) {
			open = append(open, l.Iterator)
		}
	}
	all := slices.Concat(nest.Domain(deepest.Path), s.tiles)
	for _, sum := range all {
		if sum[here.loop.Iterator] != 0 && !slices.ContainsFunc(open, func(x string) bool { return sum[x] != 0 }) {
			exact = append(exact, sum)
		}
	}
	for _, sum := range affine.Project(all, open) {
		if sum[here.loop.Iterator] != 0 && affine.Feasible(append(slices.Clone(exact), sum.Scale(-1).Shift(-1))) {
			implied = append(implied, sum)
		}
	}
	return exact, implied
}

func (g *generator) loop(first, end, depth int, s scope) {
	l := g.levels[first][depth]
	x, last := l.loop.Iterator, g.nameOf(l, "Last")
	exact, implied := g.bounds(g.levels[first][:depth+1], s)
	// Where bounds depend on jammed loops, some copies run over more
	// iterations than others. The hull is where any runs, the core where all do.
	var hull, core, ragged, even []affine.Sum
	for i, sum := range slices.Concat(exact, implied) {
		low, high := s.span(sum)
		if hull = append(hull, high); i < len(exact) && low[""] != high[""] {
			core, ragged = append(core, low), append(ragged, sum)
		} else if i < len(exact) {
			even = append(even, sum)
		}
	}
	lower, upper := limits(nest.Tightest(hull), x)
	if len(lower) == 0 || len(upper) == 0 {
		g.err = g.File.Errorf(l.loop.Node, "the bounds of loop %s are too involved to move it", l.loop.Var.Name)
		return
	}
	g.linef("{")
	defer g.linef("}")
	g.extreme(last, "<", upper)

	unroll := g.of(l.loop.Var.Name).unroll
	if len(s.pending) > 0 {
		unroll = 1
	}
	if l.tier > 0 || l.span*unroll == 1 && len(ragged) == 0 {
		start := g.nameOf(l, "First")
		g.extreme(start, ">", lower)
		if depth == 0 && g.sharing != nil {
			g.share(start, last)
		}
		if l.tier == 0 {
			g.sweep(first, end, depth, s, pass{start: start, last: last, width: 1, unroll: 1, holds: even})
			return
		}
		tile := g.nameOf(l, "")
		g.linef("for (long long %s = %s; %[1]s <= %[3]s; %[1]s += %[4]d) {", tile, start, last, l.span)
		within := affine.Of(x).Minus(affine.Of(tile))
		s.tiles = append(slices.Clone(s.tiles), within, affine.Constant(l.span-1).Minus(within))
		g.body(first, end, depth+1, s)
		g.linef("}")
		return
	}

	g.extreme(x, ">", lower)
	edge := pass{last: last, width: 1, unroll: 1, holds: even, pending: ragged}
	coreLower, coreUpper := limits(core, x)
	coreLast := last
	if len(coreLower) > 0 {
		before := edge
		before.last = g.nameOf(l, "Before")
		g.extreme(before.last, ">", coreLower)
		g.linef("if (--%s > %s) %[1]s = %[2]s;", before.last, last)
		g.sweep(first, end, depth, s, before)
	}
	if len(coreUpper) > 0 {
		coreLast = g.nameOf(l, "Core")
		g.extreme(coreLast, "<", append(coreUpper, last))
	}
	if unroll > 1 {
		g.sweep(first, end, depth, s, pass{last: coreLast, width: l.span, unroll: unroll, holds: exact})
	}
	g.sweep(first, end, depth, s, pass{last: coreLast, width: l.span, unroll: 1, holds: exact})
	if l.span > 1 || len(coreUpper) > 0 {
		g.sweep(first, end, depth, s, edge)
	}
}

// A pass is one for loop over some of a level's iterations.
type pass struct {
	start, last    string // without a start, it goes on where the pass before ended
	width, unroll  int64
	holds, pending []affine.Sum
}

func (g *generator) sweep(first, end, depth int, s scope, p pass) {
	loop := g.levels[first][depth].loop
	x, step := loop.Iterator, p.width*p.unroll
	whole := s.with(group{loop, 0, step})
	s.pending, s.facts = slices.Concat(s.pending, p.pending), slices.Clone(s.facts)
	for _, sum := range p.holds {
		low, _ := whole.span(sum)
		s.facts = append(s.facts, low)
	}
	whole.pending, whole.facts = s.pending, s.facts

	var held []*cell
	if !slices.ContainsFunc(g.levels[first:end], func(levels []level) bool { return len(levels) > depth+1 }) && (depth > 0 || g.sharing == nil) {
		held = g.replaceable(first, end, whole, x)
	}
	start, limit := "", affine.Of(p.last).Shift(1-step)
	if p.start != "" {
		start = "long long " + x + " = " + p.start
	}
	if len(held) > 0 {
		// The elements may exist only if the loop runs.
		g.linef("if (%s <= %s) {", map[bool]string{true: x, false: p.start}[p.start == ""], limit)
		s.scalars = maps.Clone(s.scalars)
		g.load(held, s)
	}
	g.linef("for (%s; %s <= %s; %[2]s += %[4]d) {", start, x, limit, step)
	for i := int64(0); i < p.unroll && g.err == nil; i++ {
		if p.unroll > 1 {
			g.linef("{")
		}
		g.body(first, end, depth+1, s.with(group{loop, i * p.width, p.width}))
		if p.unroll > 1 {
			g.linef("}")
		}
	}
	g.linef("}")
	if len(held) > 0 {
		g.store(held, s)
		g.linef("}")
	}
}

// share writes the OpenMP directive. The new variables that its loop reads are
// listed, for the sake of default(none).
func (g *generator) share(names ...string) {
	if !g.sharing.parallel {
		g.linef("#pragma %s", g.sharing.text)
		return
	}
	for _, symbol := range g.Symbols {
		names = append(names, symbol.Name)
	}
	g.linef("#pragma %s firstprivate(%s)", g.sharing.text, strings.Join(names, ", "))
}
