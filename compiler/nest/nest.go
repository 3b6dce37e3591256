// Package nest models a nest of C loops: the iterations of each statement as
// the integer points of a polyhedron, and the memory that each one touches.
//
// The model never claims more than it can show. What it cannot follow becomes
// an unknown subscript or a Hazard, and what holds only for some values of the
// program's variables becomes a Condition to test at run time.
package nest

import (
	"hone/compiler/affine"
	"hone/compiler/csource"
)

// A Nest is a loop with all that it holds.
type Nest struct {
	File       *csource.File
	Loops      []*Loop      // in the order of the text, so the outermost is first
	Statements []*Statement // likewise
	Locals     []*Local
	Symbols    []Symbol
	Conditions []affine.Sum // of symbols; the model holds if all are at least zero
	Hazards    []Hazard

	// Values holds the subscripts that are sums, and the mentions of loop variables.
	Values map[*csource.Node]affine.Sum

	prefix  string
	names   map[string]bool
	control []*Access // the loop variables, and what the symbols read
}

// A Loop counts its Iterator up by one from Lower, while Stride·Iterator is at
// most Upper, whichever way and by whatever step the user's variable goes.
type Loop struct {
	Node         *csource.Node
	Var          *csource.Var
	Path         []*Loop // from the outermost loop to this one
	Iterator     string
	Lower, Upper affine.Sum // of symbols and outer iterators
	Stride       int64
	Value        affine.Sum // of Var
	Outside      bool       // Var is declared outside the nest
	Outlives     bool       // and might be read after it
}

// Bounds returns the sums that are at least zero in the loop's own range.
func (l *Loop) Bounds() []affine.Sum {
	x := affine.Of(l.Iterator)
	return []affine.Sum{x.Minus(l.Lower), l.Upper.Add(-l.Stride, x)}
}

// Domain returns the Bounds of all loops of a path.
func Domain(path []*Loop) []affine.Sum {
	var sums []affine.Sum
	for _, l := range path {
		sums = append(sums, l.Bounds()...)
	}
	return sums
}

// A Statement is moved and copied as a whole. It may hold branches, and loops
// that have no model.
type Statement struct {
	Node      *csource.Node // a Define stands for the assignment of its first value
	Path      []*Loop
	Accesses  []*Access
	Continues bool // it is a whole body, which a continue may leave
}

// A Local is a number that each iteration of its loops has afresh: one declared
// there, or one that each assigns before use and that nothing else mentions.
type Local struct {
	Var      *csource.Var
	Name     string // new to the file
	Path     []*Loop
	Declared bool // in the nest
}

// A Symbol names an integer expression that keeps its value throughout the nest.
type Symbol struct {
	Name string
	Node *csource.Node
}

// An Object is a variable, or all that is reached through a pointer.
type Object struct {
	Var     *csource.Var
	Pointee bool
}

// An Access reads or writes part of an object.
type Access struct {
	Object
	Node *csource.Node
	// Place has a sum for each subscript or member, or nil for one that is
	// unknown. Accesses to one object meet only where their places agree.
	Place       []affine.Sum
	Write       bool
	Conditional bool // an execution of its statement may skip it
	Indirect    bool // it follows a pointer that it loads from memory

	first affine.Sum // the first subscript as written, if known
	path  []*Loop
}

// A Risk says what a Hazard stands in the way of.
type Risk int

// The risks, from the least.
const (
	Ordered Risk = iota // it must keep its place among the other statements
	Wild                // besides, it may touch any memory that is exposed
	Escapes             // it may end a loop early
)

// A Hazard is something in the nest that the model does not capture.
type Hazard struct {
	Risk   Risk
	Node   *csource.Node
	Reason string
}
