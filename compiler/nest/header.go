package nest

import (
	"slices"

	"hone/compiler/affine"
	"hone/compiler/csource"
)

// Counter returns the variable that a for loop steps, or nil.
func Counter(n *csource.Node) *csource.Var {
	if n.Kind != csource.For {
		return nil
	}
	for step := range n.Kids[2].All() {
		if step.Kind == csource.Assign {
			return step.Kids[0].Var
		}
	}
	return nil
}

var mirrored = map[string]string{"<": ">", "<=": ">=", ">": "<", ">=": "<=", "!=": "!="}

// header models the three clauses of a for loop.
func (b *builder) header(n *csource.Node) (loop *Loop, err error) {
	undo := b.checkpoint()
	defer func() {
		if err != nil {
			undo()
		}
	}()
	v, start, test := Counter(n), n.Kids[0], n.Kids[1]
	if v == nil || v.Type.Class != csource.Integer || v.Type.Name == "" || v.Volatile {
		return nil, b.File.Errorf(n, "the loop does not count with a plain integer variable")
	}
	var first, bound *csource.Node
	switch {
	case start == nil:
	case start.Kind == csource.Assign && start.Op == "=" && start.Kids[0].Var == v:
		first = start.Kids[1]
	case start.Kind == csource.Declaration && len(start.Kids) == 1 && start.Kids[0].Var == v:
		first = start.Kids[0].Kids[0]
	}
	op := ""
	switch {
	case test == nil || test.Kind != csource.Binary || mirrored[test.Op] == "":
	case test.Kids[0].Var == v:
		op, bound = test.Op, test.Kids[1]
	case test.Kids[1].Var == v:
		op, bound = mirrored[test.Op], test.Kids[0]
	}
	step := b.step(n.Kids[2], v)
	switch {
	case first == nil:
		return nil, b.File.Errorf(n, "loop %s must start by setting %[1]s, and nothing else", v.Name)
	case bound == nil:
		return nil, b.File.Errorf(n, "loop %s must compare %[1]s alone with a bound", v.Name)
	case step == 0:
		return nil, b.File.Errorf(n, "loop %s must step %[1]s by a constant, and do nothing else", v.Name)
	case op[0] == '<' && step < 0 || op[0] == '>' && step > 0 || op == "!=" && step*step != 1:
		return nil, b.File.Errorf(n, "loop %s may never reach its bound", v.Name)
	case changes(n.Kids[3])[v] > 0:
		return nil, b.File.Errorf(n, "the body of loop %s may change %[1]s", v.Name)
	}
	var ends [2]affine.Sum
	for i, end := range []*csource.Node{first, bound} {
		if ends[i] = b.sum(end); ends[i] == nil || b.hasStrides(ends[i]) {
			return nil, b.File.Errorf(n, "the bound %s of loop %s is not affine in outer loop variables and in values that the nest leaves unchanged",
				b.File.Source(end), v.Name)
		}
	}

	sign := step / max(step, -step)
	from, last := ends[0], ends[1] // last is the furthest value that passes the test
	if op != "<=" && op != ">=" {
		last = last.Shift(-sign)
	}
	// The model counts in the integers, so nothing may wrap round.
	t, beyond := v.Type, last.Shift(step)
	exact := b.converts(from, first.Type, t) && (op != "!=" || b.require(ends[1].Minus(from).Scale(sign)))
	if t.Unsigned || t.Bits < 32 {
		exact = exact && b.fits(beyond, t)
	}
	if t.Unsigned && t.Bits >= 32 || bound.Type.Unsigned && bound.Type.Bits >= max(32, t.Bits) {
		exact = exact && b.require(from) && b.require(ends[1]) && b.require(beyond)
	}
	if !exact {
		return nil, b.File.Errorf(n, "the variable or a bound of loop %s may wrap round", v.Name)
	}

	loop = &Loop{Node: n, Var: v, Iterator: b.Fresh(v.Name), Stride: sign * step, Outside: !b.inside(v)}
	loop.Path, loop.Outlives = append(slices.Clone(b.path), loop), b.outlives(v)
	if x := affine.Of(loop.Iterator); loop.Stride == 1 {
		loop.Lower, loop.Upper, loop.Value = from.Scale(sign), last.Scale(sign), x.Scale(sign)
	} else {
		loop.Lower, loop.Upper, loop.Value = affine.Sum{}, last.Minus(from).Scale(sign), from.Add(step, x)
	}
	return loop, nil
}

// step returns what a loop's third clause adds to v, or 0 if that is no constant.
func (b *builder) step(n *csource.Node, v *csource.Var) int64 {
	constant := func(n *csource.Node) int64 {
		if sum := b.sum(n); sum != nil && sum.IsConstant() && max(sum[""], -sum[""]) <= maxCoefficient {
			return sum[""]
		}
		return 0
	}
	if n.Kind != csource.Assign || n.Kids[0].Var != v {
		return 0
	}
	switch n.Op {
	case "++":
		return 1
	case "--":
		return -1
	case "+=":
		return constant(n.Kids[1])
	case "-=":
		return -constant(n.Kids[1])
	}
	switch value := n.Kids[1]; {
	case n.Op != "=" || value.Kind != csource.Binary:
	case value.Op == "+" && value.Kids[0].Var == v:
		return constant(value.Kids[1])
	case value.Op == "+" && value.Kids[1].Var == v:
		return constant(value.Kids[0])
	case value.Op == "-" && value.Kids[0].Var == v:
		return -constant(value.Kids[1])
	}
	return 0
}

func within(v *csource.Var, n *csource.Node) bool {
	return !v.Static && n.From <= v.Offset && v.Offset < n.To
}

func (b *builder) inside(v *csource.Var) bool { return within(v, b.root) }

// outlives reports whether anything might read a variable after the nest.
func (b *builder) outlives(v *csource.Var) bool {
	declarations := 0
	if within(v, b.function.Body) {
		declarations = 1
	}
	return !b.inside(v) && (v.Exposed || b.outside[v.Name] > declarations)
}
