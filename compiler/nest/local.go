package nest

import (
	"slices"

	"hone/compiler/affine"
	"hone/compiler/csource"
)

// declaresMoreThanNumbers reports whether a statement declares what cannot be
// renamed, so that its block must stay whole.
func declaresMoreThanNumbers(n *csource.Node) bool {
	return n.Kind == csource.Declaration && (len(n.Kids) == 0 || slices.ContainsFunc(n.Kids, func(d *csource.Node) bool {
		return d.Type.Name == "" || d.Var.Static || d.Var.Volatile || d.Var.Exposed || d.Kids[0] != nil && d.Kids[0].Op == "{"
	}))
}

func (b *builder) addLocals(declaration *csource.Node) error {
	for _, d := range declaration.Kids {
		b.Locals = append(b.Locals, &Local{Var: d.Var, Name: b.Fresh(d.Var.Name), Path: b.path, Declared: true})
		first := d.Kids[0]
		if first == nil {
			continue
		}
		if err := b.addStatement(d, false); err != nil {
			return err
		}
		if d.Type.Class == csource.Integer && b.changes[d.Var] == 1 { // as in int at = i*n + j
			undo := b.checkpoint()
			if sum := b.sum(first); sum != nil && b.converts(sum, first.Type, d.Type) {
				b.known[d.Var] = sum
			} else {
				undo()
			}
		}
	}
	return nil
}

// privatise finds the temporaries that are declared outside the nest, and then
// gives every local a place of its own in each iteration.
func (b *builder) privatise() {
	b.Locals = slices.DeleteFunc(b.Locals, func(local *Local) bool {
		return slices.ContainsFunc(b.Loops, func(l *Loop) bool { return l.Var == local.Var })
	})
	for i, s := range b.Statements {
		if s.Node.Kind != csource.Simple || s.Node.Kids[0].Kind != csource.Assign || s.Node.Kids[0].Op != "=" {
			continue
		}
		target := s.Node.Kids[0].Kids[0]
		v := target.Var
		if v == nil || v.Type.Name == "" || v.Volatile || b.inside(v) || b.outlives(v) {
			continue
		}
		fresh := true
		for j, other := range b.Statements {
			for _, a := range other.Accesses {
				if a.Var == v && a.Node != target && (j <= i || Common(s.Path, other.Path) < len(s.Path)) {
					fresh = false
				}
			}
		}
		if fresh {
			b.Locals = append(b.Locals, &Local{Var: v, Name: b.Fresh(v.Name), Path: s.Path})
		}
	}
	for _, local := range b.Locals {
		for _, s := range b.Statements {
			for _, a := range s.Accesses {
				if a.Var == local.Var {
					for _, l := range local.Path {
						a.Place = append(a.Place, affine.Of(l.Iterator))
					}
				}
			}
		}
	}
}

// Common returns how many leading elements two paths share.
func Common[T comparable](a, b []T) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
