package nest

import (
	"slices"

	"hone/compiler/affine"
	"hone/compiler/csource"
)

// A scanner collects the accesses and hazards of one statement.
type scanner struct {
	*builder
	statement *csource.Node
	accesses  []*Access
	switches  int
	err       error
}

func (s *scanner) scan(n *csource.Node, conditional bool) {
	if n == nil {
		return
	}
	kids, always := n.Kids, len(n.Kids) // the kids from always on may be skipped
	switch n.Kind {
	case csource.Unknown:
		s.err = s.File.Errorf(n, "hone cannot follow assembly, _Generic, compound literals and the like")
	case csource.Name, csource.Index, csource.Member:
		s.access(n, false, conditional)
		return
	case csource.Assign:
		s.access(kids[0], true, conditional)
		if n.Op != "=" {
			s.access(kids[0], false, conditional)
		}
		kids = kids[1:]
	case csource.Unary:
		if n.Op == "*" || n.Op == "&" {
			if n.Op == "&" {
				s.hazard(Ordered, n, "%s takes an address", s.File.Source(n))
				n = kids[0]
			}
			s.access(n, false, conditional)
			return
		}
	case csource.Call:
		if !s.isPure(kids[0].Var) {
			s.hazard(Wild, n, "the call of %s may have side effects", s.File.Source(kids[0]))
		}
		kids = kids[1:]
	case csource.Define:
		if n.Var.Static {
			s.err = s.File.Errorf(n, "%s is static or extern, and its declaration cannot be copied", n.Var.Name)
		} else if n == s.statement {
			s.accesses = append(s.accesses, &Access{Var: n.Var, Node: n, Write: true})
		}
	case csource.Label:
		if n.Op != "case" && n.Op != "default" || s.switches == 0 {
			s.err = s.File.Errorf(n, "a label cannot be copied")
		}
	case csource.Jump:
		if n.Op == "goto" || n.Op == "return" {
			s.hazard(Escapes, n, "%s may end the loop early", n.Op)
		}
	case csource.Switch:
		s.switches++
		defer func() { s.switches-- }()
		always = 1
	case csource.If, csource.Choice, csource.For:
		always = 1
	case csource.Binary:
		if n.Op == "&&" || n.Op == "||" {
			always = 1
		}
	case csource.While, csource.Sizeof:
		always = 0
	}
	for i, kid := range kids {
		s.scan(kid, conditional || i >= always)
	}
}

// access records the use of a variable or of a part of one.
func (s *scanner) access(n *csource.Node, write, conditional bool) {
	if n.Kind == csource.Name && slices.ContainsFunc(s.path, func(l *Loop) bool { return l.Var == n.Var }) {
		s.Values[n] = s.known[n.Var]
		return
	}
	var steps []*csource.Node
	base := n
	for base.Kind == csource.Index || base.Kind == csource.Member || base.Kind == csource.Unary && base.Op == "*" {
		steps, base = append(steps, base), base.Kids[0]
	}
	slices.Reverse(steps)

	a := &Access{Var: base.Var, Node: n, Write: write, Conditional: conditional, path: s.path}
	volatile, shared := base.Var != nil && base.Var.Volatile, false
	for i, step := range steps {
		holder := step.Kids[0].Type
		var place []affine.Sum
		switch {
		case step.Kind == csource.Index:
			place = append(place, s.subscript(step.Kids[1], conditional))
		case step.Op != ".":
			place = append(place, affine.Sum{})
		}
		if holder.Class == csource.Pointer && i == 0 {
			a.Pointee, a.first = true, place[0]
		} else if holder.Class == csource.Pointer {
			a.Indirect = true
		}
		if step.Kind == csource.Member {
			if step.Op == "->" {
				holder = holder.Elem()
			}
			if s.fields[step.Field] == 0 {
				s.fields[step.Field] = int64(len(s.fields) + 1)
			}
			place = append(place, affine.Constant(s.fields[step.Field]))
			shared = shared || step.Field == "" || holder.Class != csource.Struct
		}
		if shared {
			place = []affine.Sum{nil} // members of a union overlap
		}
		a.Place, volatile = append(a.Place, place...), volatile || step.Type.Volatile
	}

	text := s.File.Source(n)
	followed := base.Kind == csource.Name && (len(steps) == 0 || !base.Type.IsNumber())
	switch {
	case !followed || (a.Pointee || a.Indirect) && s.changes[base.Var] > 0:
		s.hazard(Wild, n, "%s goes through a pointer that is computed in the loop", text)
		if base != n {
			s.scan(base, conditional)
		} else {
			s.err = s.File.Errorf(n, "hone cannot follow the assignment to %s", text)
		}
		return
	case volatile:
		s.hazard(Ordered, n, "%s is volatile or atomic", text)
	case within(base.Var, s.statement) && s.statement.Kind != csource.Define:
		return // each execution of the statement has its own
	case write && !n.Type.IsNumber():
		s.hazard(Wild, n, "%s is assigned, and is not a plain number", text)
	}
	if s.accesses = append(s.accesses, a); a.Pointee {
		s.accesses = append(s.accesses, &Access{Var: base.Var, Node: base})
	}
}

func (s *scanner) subscript(n *csource.Node, conditional bool) affine.Sum {
	if sum, seen := s.Values[n]; seen {
		return sum
	}
	undo, conditions := s.checkpoint(), len(s.Conditions)
	sum := s.sum(n)
	// A test such as i > 0 may be what keeps a narrow unsigned subscript from wrapping.
	if sum == nil || conditional && n.Type.Bits < 64 && len(s.Conditions) > conditions {
		undo()
		s.scan(n, conditional)
		return nil
	}
	s.Values[n] = sum
	return sum
}
