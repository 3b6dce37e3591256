package csource

import (
	"iter"

	"modernc.org/cc/v4"
)

// A Kind is a form of statement or expression.
type Kind int

// The kinds of node, each with its Kids.
const (
	Unknown     Kind = iota // assembly, _Generic and the like: none
	Block                   // statements; also GNU's statement expression
	Simple                  // the expression, or nil
	Declaration             // a Define for each name
	Define                  // the initialiser, or nil
	For                     // start, condition, step (each may be nil) and body
	While                   // condition and body; Op is "while" or "do"
	If                      // condition, then, and else or nil
	Switch                  // value and body
	Label                   // statement; Op is "case", "default" or the label
	Jump                    // value or nil; Op is the keyword
	Name                    // none
	Literal                 // none; also an enumerator
	Index                   // array and subscript
	Member                  // structure; Op is "." or "->"
	Call                    // function and arguments
	Unary                   // operand
	Binary                  // left and right
	Assign                  // target, and the value unless Op is "++" or "--"
	Choice                  // condition, then (nil in GNU's a ?: b) and else
	Cast                    // operand
	Sizeof                  // operand, or none for a type; also _Alignof
	List                    // the parts of an initialiser or of a comma expression
)

// A Node is a statement or an expression.
type Node struct {
	Kind     Kind
	Op       string
	Kids     []*Node
	From, To int // offsets in File.Text, with any parentheses round it

	Type    Type
	Var     *Var   // of a Name or a Define
	Field   string // of a Member
	Integer *int64 // of a Literal that is one
}

// All yields a node and all below it, parents first. The node may be nil.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if n == nil {
		return true
	}
	if !yield(n) {
		return false
	}
	for _, kid := range n.Kids {
		if !kid.walk(yield) {
			return false
		}
	}
	return true
}

// A Var is a variable or a function. All mentions of one share it.
type Var struct {
	Name     string
	Type     Type // a parameter declared as an array is a pointer
	Offset   int  // of its declaration
	Static   bool // it outlives the call
	Exposed  bool // a pointer or another function might change it
	Volatile bool // or atomic
	Restrict bool
	Given    bool // it is a parameter that keeps the caller's value
	Library  bool // a system header declares it, or the compiler knows it
}

// A Class is a family of types.
type Class int

// The classes. Other holds void, functions, and complex and vector types.
const (
	Other Class = iota
	Integer
	Float
	Pointer
	Array
	Struct
	Union
)

// A Type is the type of a variable or an expression.
type Type struct {
	Class    Class
	Name     string // how to spell it, if it is a basic integer or real type
	Bits     int    // of an integer
	Unsigned bool
	Volatile bool // or atomic
	Complete bool // of an array: sizeof applies

	of cc.Type
}

// IsNumber reports whether the type is an integer or a real.
func (t Type) IsNumber() bool { return t.Class == Integer || t.Class == Float }

// Elem returns what a pointer points to, or an array holds.
func (t Type) Elem() Type {
	if holder, ok := t.of.(interface{ Elem() cc.Type }); ok {
		return typeOf(holder.Elem())
	}
	return Type{}
}

var basicNames = map[cc.Kind]string{
	cc.Char: "char", cc.SChar: "signed char", cc.UChar: "unsigned char", cc.Short: "short", cc.UShort: "unsigned short",
	cc.Int: "int", cc.UInt: "unsigned", cc.Long: "long", cc.ULong: "unsigned long",
	cc.LongLong: "long long", cc.ULongLong: "unsigned long long",
	cc.Float: "float", cc.Double: "double", cc.LongDouble: "long double",
}

func typeOf(of cc.Type) Type {
	if of == nil {
		return Type{}
	}
	t := Type{of: of, Volatile: of.Attributes().IsVolatile()}
	switch kind := of.Kind(); {
	case of.VectorSize() > 0:
	case kind == cc.Ptr:
		t.Class = Pointer
	case kind == cc.Array:
		array, ok := of.(*cc.ArrayType)
		t.Class, t.Complete = Array, ok && (array.IsVLA() || !array.IsIncomplete())
	case kind == cc.Struct:
		t.Class = Struct
	case kind == cc.Union:
		t.Class = Union
	case kind == cc.Float || kind == cc.Double || kind == cc.LongDouble:
		t.Class, t.Name = Float, basicNames[kind]
	case cc.IsIntegerType(of):
		t.Class, t.Name, t.Bits, t.Unsigned = Integer, basicNames[kind], 8*int(of.Size()), !cc.IsSignedInteger(of)
		if kind == cc.Bool {
			t.Bits = 1
		}
	}
	return t
}

// Bytes returns the size of the type, or 0 if that is not a constant.
func (t Type) Bytes() int64 {
	if array, ok := t.of.(*cc.ArrayType); t.of == nil || ok && (array.IsVLA() || t.Elem().Bytes() == 0) {
		return 0
	}
	return max(t.of.Size(), 0)
}

// IsComplex reports whether the type is a complex number's.
func (t Type) IsComplex() bool { return t.of != nil && cc.IsComplexType(t.of) }

// IsFunction reports whether the type is a function's.
func (t Type) IsFunction() bool { return t.of != nil && t.of.Kind() == cc.Function }
