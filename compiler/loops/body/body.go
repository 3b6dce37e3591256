// Package body describes what one iteration of a loop does, in any language.
package body

import (
	"strconv"
	"strings"
)

// A Kind is a form of expression.
type Kind int

// The kinds of expression.
const (
	Constant  Kind = iota
	Scalar         // Name
	Element        // Name; Kids are its subscripts
	Operation      // Name is the operator, as C spells it, or "**"
	Math           // a call to the language's own function, Name
	Call           // a call to any other
	Choice         // C's a ? b : c
)

// An Expr is an expression.
type Expr struct {
	Kind  Kind
	Name  string
	Kids  []*Expr
	Float bool
	// Whole is the value of a Constant that is an integer.
	Whole *int64
	// Bytes is an Element's size. Strides holds the bytes between neighbours along
	// each of its subscripts, or 0 where that is not a constant.
	Bytes   int64
	Strides []int64
}

// Int returns a constant.
func Int(value int64) *Expr { return &Expr{Whole: &value} }

// Op returns an operation, which is on floats if an operand is.
func Op(operator string, operands ...*Expr) *Expr {
	e := &Expr{Kind: Operation, Name: operator, Kids: operands}
	for _, operand := range operands {
		e.Float = e.Float || operand.Float
	}
	return e
}

// String is the same for expressions that are written alike.
func (e *Expr) String() string {
	if e.Whole != nil {
		return strconv.FormatInt(*e.Whole, 10)
	} else if len(e.Kids) == 0 {
		return e.Name
	}
	parts := make([]string, len(e.Kids))
	for i, kid := range e.Kids {
		parts[i] = kid.String()
	}
	return e.Name + "(" + strings.Join(parts, ",") + ")"
}

// Value returns the value of an integer expression that has only constants.
func (e *Expr) Value() (int64, bool) {
	if e.Whole != nil {
		return *e.Whole, true
	} else if e.Kind != Operation || e.Float || len(e.Kids) != 2 {
		return 0, false
	}
	a, knownA := e.Kids[0].Value()
	b, knownB := e.Kids[1].Value()
	switch {
	case !knownA || !knownB:
	case e.Name == "+":
		return a + b, true
	case e.Name == "-":
		return a - b, true
	case e.Name == "*":
		return a * b, true
	case e.Name == "/" && b != 0:
		return a / b, true
	case e.Name == "<<" && b >= 0:
		return a << b, true
	}
	return 0, false
}

// An Effect evaluates Value, and stores it in Target unless that is nil.
type Effect struct {
	Target, Value *Expr
	// Counting marks the loop's own step or test, whose operations are not the body's.
	Counting bool
}

// A Body is an iteration: its effects in order, whatever branch they are on.
type Body struct {
	Effects                     []Effect
	Statements, Branches, Exits int
}

// Trips counts the steps from first to last, both included.
func Trips(first, last, step int64) float64 {
	if step == 0 {
		return 0
	}
	return float64(max((last-first+step)/step, 0))
}
