package transform

import (
	"cmp"
	"errors"
	"slices"

	"hone/compiler/csource"
	"hone/compiler/nest"
)

// A level is a loop of the new nest.
type level struct {
	loop *nest.Loop
	tier int   // 0 runs over iterations; higher tiers run over tiles of them
	span int64 // the size of a tile, or how many iterations are jammed
}

// A plan gives each statement the levels that it goes under. Neighbours stay
// in the same loops as far as their levels agree, so loops are distributed
// just where the request needs it.
type plan struct {
	*nest.Nest
	*request
	sharing  *sharing
	levels   [][]level // by statement
	overlaps [][2]*nest.Area
}

func newPlan(n *nest.Nest, r *request, shared *sharing) (*plan, error) {
	p := &plan{Nest: n, request: r, sharing: shared}
	reordered := false
	for _, s := range n.Statements {
		levels, err := p.schedule(s)
		if err != nil {
			return nil, err
		}
		p.levels = append(p.levels, levels)
		for i, l := range s.Path {
			reordered = reordered || r.reorders(l.Var.Name) || p.ordered(s.Path)[i] != l
		}
	}
	if err := p.checkLocals(); err != nil {
		return nil, err
	}
	if !r.safe {
		if err := p.checkLegal(reordered); err != nil {
			if refusal, ok := errors.AsType[*csource.Error](err); ok {
				refusal.Reason += "; if the transformation is right all the same, add assume(safe)"
			}
			return nil, err
		}
	}
	var err error
	if !r.noalias {
		p.overlaps, err = n.Overlaps(reordered)
	}
	return p, err
}

// ordered permutes the loops that the order names among their own positions.
func (p *plan) ordered(path []*nest.Loop) []*nest.Loop {
	rank := func(l *nest.Loop) int { return slices.Index(p.order, l.Var.Name) }
	named := slices.DeleteFunc(slices.Clone(path), func(l *nest.Loop) bool { return rank(l) < 0 })
	slices.SortStableFunc(named, func(a, b *nest.Loop) int { return cmp.Compare(rank(a), rank(b)) })
	path = slices.Clone(path)
	for i, l := range path {
		if rank(l) >= 0 {
			path[i], named = named[0], named[1:]
		}
	}
	return path
}

// schedule puts the loops over tiles, the larger first, before the outermost
// loop that a tile clause names.
func (p *plan) schedule(s *nest.Statement) ([]level, error) {
	var points, inner, outer []level
	at := len(s.Path)
	for i, l := range p.ordered(s.Path) {
		f := p.of(l.Var.Name)
		if f.width() > maxCopies || f.width()*f.unroll > maxCopies {
			return nil, p.tooLarge()
		}
		points = append(points, level{l, 0, f.width()})
		if f.tiled {
			at = min(at, i)
		}
		if f.tile > 1 {
			inner = append(inner, level{l, 1, f.tile})
		}
		if f.tile2 > 1 {
			outer = append(outer, level{l, 2, f.tile2})
		}
	}
	levels := slices.Concat(points[:at], outer, inner, points[at:])
	if p.sharing == nil {
		return levels, nil
	}

	// The threads share one loop, which must stay outermost and in one piece.
	root := p.Loops[0]
	f := p.of(root.Var.Name)
	i := slices.IndexFunc(levels, func(l level) bool { return l.loop == root })
	first := levels[i]
	switch {
	case first.tier > 0:
	case f.width()*f.unroll > 1:
		return append([]level{{root, 1, f.width() * f.unroll}}, levels...), nil
	case points[0].loop != root:
		return nil, p.File.Errorf(root.Node, "OpenMP shares loop %s, so it must stay outermost, or be tiled", root.Var.Name)
	}
	return append([]level{first}, slices.Delete(levels, i, i+1)...), nil
}

func (p *plan) tooLarge() error {
	return p.File.Errorf(p.Loops[0].Node, "the factors ask for more than %d copies of statements, or %d MB of code; use smaller ones", maxCopies, maxBytes>>20)
}

// together returns how many levels two statements share, and whether they are
// in one run: neighbours in the same body.
func (p *plan) together(a, b int) (depth int, sameRun bool) {
	depth, sameRun = len(p.levels[a]), true
	for _, levels := range p.levels[min(a, b) : max(a, b)+1] {
		depth = min(depth, nest.Common(p.levels[a], levels))
		sameRun = sameRun && slices.Equal(p.levels[a], levels)
	}
	return depth, sameRun
}

func (p *plan) checkLegal(reordered bool) error {
	for _, h := range p.Hazards {
		if h.Risk == nest.Escapes || reordered {
			return p.File.Errorf(h.Node, "%s", h.Reason)
		} else if a := p.ExposedControl(); a != nil && h.Risk == nest.Wild {
			return p.File.Errorf(h.Node, "%s, and so may change %s", h.Reason, a.Var.Name)
		}
	}
	if !reordered {
		return nil
	}
	return p.Keeps(func(a, b int) []nest.Cut {
		depth, sameRun := p.together(a, b)
		var cuts, copies []nest.Cut
		for _, l := range p.levels[a][:depth] {
			cuts = append(cuts, nest.Cut{Loop: l.loop, Span: l.span})
			if sameRun && l.tier == 0 && l.span > 1 {
				copies = append(copies, nest.Cut{Loop: l.loop, Span: 1})
			}
		}
		return append(cuts, copies...)
	})
}

// home returns how many levels of a statement lie outside the declaration of a local.
func (p *plan) home(local *nest.Local, statement int) int {
	depth := 0
	for i, l := range p.levels[statement] {
		if slices.Contains(local.Path, l.loop) {
			depth = i + 1
		}
	}
	return depth
}

// users returns the statements that mention a local.
func (p *plan) users(local *nest.Local) []int {
	var users []int
	for i, s := range p.Statements {
		for n := range s.Node.All() {
			if n.Var == local.Var {
				users = append(users, i)
				break
			}
		}
	}
	return users
}

// checkLocals fails if a local would have to hold values of several iterations that are not jammed.
func (p *plan) checkLocals() error {
	for _, local := range p.Locals {
		users := p.users(local)
		for _, i := range users {
			depth, _ := p.together(users[0], i)
			home := p.home(local, i)
			if depth < home || slices.ContainsFunc(p.levels[i][:home], func(l level) bool { return !slices.Contains(local.Path, l.loop) }) {
				return p.File.Errorf(p.Statements[i].Node, "the scalar %s carries a dependence into an inner loop, which therefore cannot move outside loop %s; accumulate in an array element instead",
					local.Var.Name, local.Path[len(local.Path)-1].Var.Name)
			}
		}
	}
	return nil
}
