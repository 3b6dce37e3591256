package loops

import (
	"regexp"
	"slices"
	"strings"

	"hone/compiler/csource"
	"hone/compiler/loops/body"
	"hone/events"
)

// A cBody turns the statements of a C loop into effects.
type cBody struct {
	body.Body
	unit     *csource.File
	counting bool
}

func describeC(unit *csource.File, n *csource.Node, loop *events.Loop) {
	b := &cBody{unit: unit, counting: true}
	test, step := n.Kids[0], (*csource.Node)(nil)
	if n.Kind == csource.For {
		test, step, loop.Trips = n.Kids[1], n.Kids[2], staticTrips(unit, n)
	}
	b.evaluate(test)
	b.counting = false
	b.statement(n.Kids[len(n.Kids)-1], false)
	b.counting = true
	b.evaluate(step)
	b.Describe(loop)
}

// staticTrips returns the trip count of for (i = a; i < b; i += c) with constants, or 0.
func staticTrips(unit *csource.File, n *csource.Node) float64 {
	header := &cBody{unit: unit}
	header.statement(n.Kids[0], false)
	header.evaluate(n.Kids[2])
	if len(header.Effects) != 2 || n.Kids[1] == nil {
		return 0
	}
	start, step, test := header.Effects[0], header.Effects[1], header.expr(n.Kids[1])
	if start.Target == nil || step.Target == nil || len(test.Kids) != 2 || len(step.Value.Kids) != 2 {
		return 0
	}
	for _, named := range []*body.Expr{step.Target, step.Value.Kids[0], test.Kids[0]} {
		if named.String() != start.Target.String() {
			return 0
		}
	}
	header.Effects = nil
	header.statement(n.Kids[3], false)
	first, knownFirst := start.Value.Value()
	limit, knownLimit := test.Kids[1].Value()
	by, knownStep := body.Op(step.Value.Name, body.Int(0), step.Value.Kids[1]).Value()
	margin, compares := map[string]int64{"<": -1, "<=": 0, ">": 1, ">=": 0}[test.Name]
	if !knownFirst || !knownLimit || !knownStep || !compares ||
		slices.ContainsFunc(header.Effects, func(e body.Effect) bool { return e.Target != nil && e.Target.String() == start.Target.String() }) {
		return 0
	}
	return body.Trips(first, limit+margin, by)
}

func (b *cBody) statement(n *csource.Node, inSwitch bool) {
	if n == nil {
		return
	}
	rest := n.Kids
	switch n.Kind {
	case csource.Block, csource.Label, csource.Declaration:
	case csource.While: // do { } while (0)
		rest = n.Kids[1:]
	case csource.Define:
		if rest = nil; n.Kids[0] != nil {
			b.Statements++
			b.assign(&body.Expr{Kind: body.Scalar, Name: n.Var.Name, Float: isFloat(n.Type)}, b.expr(n.Kids[0]))
		}
	case csource.If, csource.Switch:
		b.Statements, b.Branches = b.Statements+1, b.Branches+1
		b.evaluate(n.Kids[0])
		rest, inSwitch = n.Kids[1:], inSwitch || n.Kind == csource.Switch
	case csource.Jump:
		if b.Statements++; n.Op != "continue" && (n.Op != "break" || !inSwitch) {
			b.Exits++
		}
		b.evaluate(n.Kids[0])
		return
	case csource.Simple:
	default:
		b.Statements++
		b.evaluate(n)
		return
	}
	for _, kid := range rest {
		b.statement(kid, inSwitch)
	}
}

func (b *cBody) evaluate(n *csource.Node) {
	if n == nil {
		return
	}
	if value := b.expr(n); n.Kind != csource.Assign && n.Kind != csource.List {
		b.assign(nil, value)
	}
}

func (b *cBody) assign(target, value *body.Expr) {
	b.Effects = append(b.Effects, body.Effect{Target: target, Value: value, Counting: b.counting})
}

func isFloat(t csource.Type) bool { return t.Class == csource.Float || t.IsComplex() }

var mathFunction = regexp.MustCompile(`^(__builtin_)?(c?(a?(sin|cos|tan)h?|sqrt|exp|log|pow|abs)|atan2|cbrt|exp2|expm1|log(2|10|1p)|hypot|erfc?|[lt]gamma|` +
	`f(abs|min|max|ma|mod)|floor|ceil|l?l?(round|rint)|trunc|copysign|ldexp|conj|creal|cimag)[fl]?$`)

func (b *cBody) expr(n *csource.Node) *body.Expr {
	if n == nil {
		return &body.Expr{}
	}
	e := &body.Expr{Kind: body.Operation, Name: n.Op, Float: isFloat(n.Type)}
	operands := n.Kids
	switch n.Kind {
	case csource.Name:
		return &body.Expr{Kind: body.Scalar, Name: n.Var.Name, Float: e.Float}
	case csource.Literal, csource.Sizeof, csource.Unknown:
		return &body.Expr{Name: b.unit.Source(n), Float: e.Float, Whole: n.Integer}
	case csource.Index, csource.Member:
		return b.element(n)
	case csource.Unary:
		if n.Op == "*" {
			return b.element(n)
		} else if n.Op == "-" && n.Kids[0].Integer != nil {
			return body.Int(-*n.Kids[0].Integer)
		}
	case csource.Cast:
		if !e.Float && !isFloat(n.Kids[0].Type) {
			return b.expr(n.Kids[0])
		}
	case csource.Assign:
		target, value := b.expr(n.Kids[0]), body.Int(1)
		if len(n.Kids) == 2 {
			value = b.expr(n.Kids[1])
		}
		if n.Op != "=" {
			value = body.Op(n.Op[:len(n.Op)-1], target, value)
		}
		b.assign(target, value)
		return target
	case csource.Call:
		e.Kind, e.Name, operands = body.Call, b.unit.Source(n.Kids[0]), n.Kids[1:]
		if mathFunction.MatchString(e.Name) {
			e.Kind, e.Name = body.Math, strings.TrimPrefix(e.Name, "__builtin_")
		}
	case csource.Choice:
		e.Kind = body.Choice
	case csource.List, csource.Block:
		for _, kid := range n.Kids {
			if n.Kind == csource.Block {
				b.statement(kid, false)
			} else {
				b.evaluate(kid)
			}
		}
		return &body.Expr{Float: e.Float}
	default:
	}
	for _, operand := range operands {
		e.Kids = append(e.Kids, b.expr(operand))
	}
	return e
}

// element reads a[i][j], s.x, p->x or *p. A pointer that leads to it counts as a
// subscript, as the loop may move it.
func (b *cBody) element(n *csource.Node) *body.Expr {
	whole, from := n.Kids[0], (*body.Expr)(nil)
	if isElement := whole.Kind == csource.Index || whole.Kind == csource.Member || whole.Kind == csource.Unary && whole.Op == "*"; isElement {
		from = b.element(whole)
	} else if from = b.expr(whole); whole.Type.Class == csource.Pointer {
		name := from
		for len(name.Kids) > 0 {
			name = name.Kids[0]
		}
		from = &body.Expr{Name: name.Name, Kids: []*body.Expr{from}, Strides: []int64{whole.Type.Elem().Bytes()}}
	}
	e := &body.Expr{Kind: body.Element, Name: from.Name, Float: isFloat(n.Type), Bytes: n.Type.Bytes(), Strides: slices.Clone(from.Strides)}
	if e.Kids = slices.Clone(from.Kids[:len(from.Strides)]); from.Kind == body.Element && whole.Type.Class == csource.Pointer {
		clear(e.Strides) // rows lie anywhere
	}
	switch n.Kind {
	case csource.Index:
		e.Kids, e.Strides = append(e.Kids, b.expr(n.Kids[1])), append(e.Strides, n.Type.Bytes())
	case csource.Member:
		if e.Name += "." + n.Field; len(e.Kids) == 0 {
			e.Kind = body.Scalar
		}
	default:
	}
	return e
}
