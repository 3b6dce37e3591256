package space

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
)

// A formula is a compiled test of a configuration. The expr library parses
// it; closures over plain numbers evaluate it, because drawing a candidate
// pool runs it thousands of times for each decision.
type formula struct {
	value     evaluator
	params    []int
	usesInput bool
}

// An evaluator gives 0 for false and 1 for true.
type evaluator func(Config) float64

func (f *formula) holds(config Config) bool { return isTrue(f.value(config)) }

// isTrue counts NaN, the result of dividing by zero, as false.
func isTrue(x float64) bool { return x > 0 || x < 0 }

func truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func constant(x float64) evaluator { return func(Config) float64 { return x } }

func negated(inner evaluator) evaluator {
	return func(c Config) float64 { return truth(inner(c) == 0) }
}

var arithmetic = map[string]func(a, b float64) float64{
	"+":  func(a, b float64) float64 { return a + b },
	"-":  func(a, b float64) float64 { return a - b },
	"*":  func(a, b float64) float64 { return a * b },
	"/":  func(a, b float64) float64 { return a / b },
	"%":  remainder,
	"**": math.Pow,
	"^":  math.Pow,
}

func remainder(a, b float64) float64 {
	if i, j := int64(a), int64(b); float64(i) == a && float64(j) == b && j != 0 {
		return float64(i % j) // many times faster than math.Mod
	}
	return math.Mod(a, b)
}

var comparisons = map[string]func(a, b float64) float64{
	"==": func(a, b float64) float64 { return truth(a == b) },
	"!=": func(a, b float64) float64 { return truth(a < b || a > b) },
	"<":  func(a, b float64) float64 { return truth(a < b) },
	"<=": func(a, b float64) float64 { return truth(a <= b) },
	">":  func(a, b float64) float64 { return truth(a > b) },
	">=": func(a, b float64) float64 { return truth(a >= b) },
}

var (
	both   = func(a, b float64) float64 { return truth(isTrue(a) && isTrue(b)) }
	either = func(a, b float64) float64 { return truth(isTrue(a) || isTrue(b)) }
	logic  = map[string]func(a, b float64) float64{"and": both, "&&": both, "or": either, "||": either}

	unaryFunctions  = map[string]func(float64) float64{"abs": math.Abs, "floor": math.Floor, "ceil": math.Ceil}
	binaryFunctions = map[string]func(a, b float64) float64{"min": math.Min, "max": math.Max}
)

// maxTerms bounds all the formulas of a space, written out for each input and
// for each member of a list. Every point that is drawn is tested against them.
const maxTerms = 1_000_000

var errTooManyTerms = fmt.Errorf("with every input and list written out, the formulas have more than the limit of %d terms", maxTerms)

func parse(source string) (ast.Node, error) {
	tree, err := parser.Parse(source)
	if syntax, placed := errors.AsType[*file.Error](err); placed {
		return nil, fmt.Errorf("%s at column %d", syntax.Message, syntax.Column+1)
	} else if err != nil {
		return nil, err
	}
	return tree.Node, nil
}

// compile returns the parts of a formula that "and" joins at the top level.
// Inputs stand for their values in input.
func (s *Space) compile(root ast.Node, inputs []Param, input Config) (parts []formula, err error) {
	for queue := []ast.Node{root}; len(queue) > 0; queue = queue[1:] {
		node, isBinary := queue[0].(*ast.BinaryNode)
		if isBinary && (node.Operator == "and" || node.Operator == "&&") {
			queue = append(queue, node.Left, node.Right)
			continue
		}
		if isBinary && arithmetic[node.Operator] != nil {
			return nil, fmt.Errorf("%s is a number, not a test; compare it with something, as in %[1]s == 0", node)
		}
		c := formulaCompiler{all: s.Params, inputs: inputs, input: input, terms: &s.terms}
		if c.value, err = c.number(queue[0]); err != nil {
			return nil, err
		}
		parts = append(parts, c.formula)
	}
	return parts, nil
}

type formulaCompiler struct {
	formula
	all, inputs []Param
	input       Config
	terms       *int
}

// resolve finds a parameter or input by name.
func (c *formulaCompiler) resolve(name string) (*Param, evaluator, error) {
	named := func(p Param) bool { return p.Name == name }
	if i := slices.IndexFunc(c.all, named); i >= 0 {
		if !slices.Contains(c.params, i) {
			c.params = append(c.params, i)
		}
		return &c.all[i], func(config Config) float64 { return config[i] }, nil
	}
	if i := slices.IndexFunc(c.inputs, named); i >= 0 {
		c.usesInput = true
		return &c.inputs[i], constant(c.input[i]), nil
	}
	return nil, nil, fmt.Errorf("%s is not a parameter; check its spelling, or put it in quotes if it is text", name)
}

func (c *formulaCompiler) number(node ast.Node) (evaluator, error) {
	if *c.terms++; *c.terms > maxTerms {
		return nil, errTooManyTerms
	}
	switch n := node.(type) {
	case *ast.IntegerNode:
		return constant(float64(n.Value)), nil
	case *ast.FloatNode:
		return constant(n.Value), nil
	case *ast.BoolNode:
		return constant(truth(n.Value)), nil
	case *ast.IdentifierNode:
		p, value, err := c.resolve(n.Value)
		if err == nil && p.Kind == Text {
			err = fmt.Errorf("%s is text, so only ==, != and in apply to it", p.Name)
		}
		return value, err
	case *ast.UnaryNode:
		inner, err := c.number(n.Node)
		switch n.Operator {
		case "-":
			return func(config Config) float64 { return -inner(config) }, err
		case "+":
			return inner, err
		}
		return negated(inner), err
	case *ast.BinaryNode:
		return c.binary(n)
	case *ast.BuiltinNode:
		if f := binaryFunctions[n.Name]; f != nil && len(n.Arguments) == 2 {
			return c.combine(f, n.Arguments[0], n.Arguments[1])
		}
		if f := unaryFunctions[n.Name]; f != nil && len(n.Arguments) == 1 {
			inner, err := c.number(n.Arguments[0])
			return func(config Config) float64 { return f(inner(config)) }, err
		}
	}
	return nil, fmt.Errorf("cannot use %s here; use numbers, + - * / %% **, comparisons, in, and, or, not, min, max, abs, floor and ceil", node)
}

func (c *formulaCompiler) combine(f func(a, b float64) float64, left, right ast.Node) (evaluator, error) {
	a, err := c.number(left)
	if err != nil {
		return nil, err
	}
	b, err := c.number(right)
	return func(config Config) float64 { return f(a(config), b(config)) }, err
}

func (c *formulaCompiler) binary(n *ast.BinaryNode) (evaluator, error) {
	if f := logic[n.Operator]; f != nil {
		return c.combine(f, n.Left, n.Right)
	}
	if f := arithmetic[n.Operator]; f != nil {
		return c.combine(f, n.Left, n.Right)
	}
	if left, found := withoutLeadingNot(n.Left); found {
		inner, err := c.binary(&ast.BinaryNode{Operator: n.Operator, Left: left, Right: n.Right})
		return negated(inner), err
	}
	if list, isList := n.Right.(*ast.ArrayNode); isList && n.Operator == "in" {
		var anyOf ast.Node = &ast.BoolNode{}
		for _, member := range list.Nodes {
			anyOf = &ast.BinaryNode{Operator: "or", Left: anyOf, Right: &ast.BinaryNode{Operator: "==", Left: n.Left, Right: member}}
		}
		return c.number(anyOf)
	}
	compare := comparisons[n.Operator]
	if compare == nil {
		return nil, fmt.Errorf("cannot use the operator %s in %s", n.Operator, n)
	}
	if n.Operator == "==" || n.Operator == "!=" {
		if equal, err := c.textEquality(n.Left, n.Right); equal != nil || err != nil {
			if n.Operator == "!=" {
				equal = negated(equal)
			}
			return equal, err
		}
	}
	return c.combine(compare, n.Left, n.Right)
}

// withoutLeadingNot lets "not a == b" mean "not (a == b)", as it reads; the
// parser binds "not" to a alone.
func withoutLeadingNot(node ast.Node) (ast.Node, bool) {
	switch n := node.(type) {
	case *ast.UnaryNode:
		return n.Node, n.Operator == "not"
	case *ast.BinaryNode:
		left, found := withoutLeadingNot(n.Left)
		return &ast.BinaryNode{Operator: n.Operator, Left: left, Right: n.Right}, found && arithmetic[n.Operator] != nil
	}
	return nil, false
}

// textEquality compiles a comparison in which a side is a Text parameter, and
// returns nil for any other.
func (c *formulaCompiler) textEquality(left, right ast.Node) (evaluator, error) {
	p, value := c.textParam(left)
	if p == nil {
		if p, value = c.textParam(right); p == nil {
			return nil, nil
		}
		right = left
	}
	if other, otherValue := c.textParam(right); other != nil {
		return func(config Config) float64 {
			return truth(p.Format(value(config)) == other.Format(otherValue(config)))
		}, nil
	}
	label := right.String()
	if quoted, isString := right.(*ast.StringNode); isString {
		label = quoted.Value
	} else if _, isName := right.(*ast.IdentifierNode); isName {
		return nil, fmt.Errorf("%s is text; put %s in quotes", p.Name, label)
	}
	index := slices.Index(p.Labels, label)
	if index < 0 {
		return nil, fmt.Errorf("%s is never %s; its values are %q", p.Name, right, p.Labels)
	}
	return func(config Config) float64 { return truth(value(config) == float64(index)) }, nil
}

func (c *formulaCompiler) textParam(node ast.Node) (*Param, evaluator) {
	if name, isName := node.(*ast.IdentifierNode); isName {
		if p, value, err := c.resolve(name.Value); err == nil && p.Kind == Text {
			return p, value
		}
	}
	return nil, nil
}
