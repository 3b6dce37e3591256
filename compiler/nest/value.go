package nest

import (
	"slices"
	"strings"

	"hone/compiler/affine"
	"hone/compiler/csource"
)

// Within these limits, bounds and subscripts can be worked out in 64 bits.
const (
	maxCoefficient = 1 << 16
	maxValue       = 1 << 40
)

// checkpoint returns a function that forgets the symbols and conditions added since.
func (b *builder) checkpoint() func() {
	symbols, conditions, control := len(b.Symbols), len(b.Conditions), len(b.control)
	return func() {
		b.Symbols, b.Conditions, b.control = b.Symbols[:symbols], b.Conditions[:conditions], b.control[:control]
	}
}

// sum returns the value of an integer expression in terms of iterators and
// symbols, or nil. No term has more than one iterator. For a 64-bit unsigned
// expression it is right modulo 2^64, which is all that a subscript needs.
func (b *builder) sum(n *csource.Node) affine.Sum {
	if n.Type.Class != csource.Integer || n.Type.Bits > 64 {
		return nil
	}
	undo := b.checkpoint()
	if sum := b.compose(n); sum != nil && isSmall(sum) {
		return sum
	}
	undo()
	return b.symbol(n)
}

func isSmall(sum affine.Sum) bool {
	for term, c := range sum {
		if c = max(c, -c); c > maxValue || term != "" && c > maxCoefficient {
			return false
		}
	}
	return true
}

func (b *builder) compose(n *csource.Node) affine.Sum {
	switch n.Kind {
	case csource.Literal:
		if n.Integer == nil || *n.Integer < -maxValue {
			return nil
		}
		return affine.Constant(*n.Integer)
	case csource.Name:
		return b.known[n.Var]
	case csource.Unary, csource.Binary, csource.Cast:
	default:
		return nil
	}
	var operands []affine.Sum
	for _, kid := range n.Kids {
		if operands = append(operands, b.sum(kid)); operands[len(operands)-1] == nil {
			return nil
		}
	}
	x, y := operands[0], operands[len(operands)-1]
	var sum affine.Sum
	switch {
	case n.Kind == csource.Cast && b.converts(x, n.Kids[0].Type, n.Type):
		return x
	case n.Kind == csource.Unary && n.Op == "+":
		sum = x
	case n.Kind == csource.Unary && n.Op == "-":
		sum = x.Scale(-1)
	case n.Kind != csource.Binary:
	case n.Op == "+":
		sum = x.Add(1, y)
	case n.Op == "-":
		sum = x.Minus(y)
	case n.Op == "*":
		sum = b.product(n, operands)
	case n.Op == "/" && x.IsConstant() && y.IsConstant() && x[""] >= 0 && y[""] > 0:
		sum = affine.Constant(x[""] / y[""])
	case n.Op == "<<" && y.IsConstant() && y[""] >= 0 && y[""] <= 16:
		sum = x.Scale(1 << y[""])
	}
	if sum == nil || n.Type.Unsigned && n.Type.Bits < 64 && !b.fits(sum, n.Type) {
		return nil
	}
	return sum
}

func (b *builder) product(n *csource.Node, operands []affine.Sum) affine.Sum {
	for i, factor := range operands {
		other := operands[1-i]
		switch {
		case factor.IsConstant() && max(factor[""], -factor[""]) <= maxCoefficient:
			return other.Scale(factor[""])
		case b.varies(factor) || factor.IsConstant() || !b.varies(other):
			continue
		case len(factor) > 1 || !slices.Contains([]int64{1, -1}, anyCoefficient(factor)):
			factor = b.symbol(n.Kids[i]) // a row's length, such as n + 2, is kept whole
		}
		if factor != nil {
			return other.Times(factor)
		}
	}
	return nil
}

func anyCoefficient(sum affine.Sum) int64 {
	for _, c := range sum {
		return c
	}
	return 0
}

// split parts a term into its iterator's loop, if it has one, and its symbols.
func split(term string, path []*Loop) (*Loop, []string) {
	factors := affine.Factors(term)
	for _, l := range path {
		if i := slices.Index(factors, l.Iterator); i >= 0 {
			return l, slices.Delete(factors, i, i+1)
		}
	}
	return nil, factors
}

func (b *builder) varies(sum affine.Sum) bool {
	for term := range sum {
		if loop, _ := split(term, b.path); loop != nil {
			return true
		}
	}
	return false
}

// hasStrides reports whether a sum multiplies an iterator by a symbol.
func (b *builder) hasStrides(sum affine.Sum) bool {
	for term := range sum {
		if loop, symbols := split(term, b.Loops); loop != nil && len(symbols) > 0 {
			return true
		}
	}
	return false
}

// symbol names an expression that can be evaluated once, before the nest, or returns nil.
func (b *builder) symbol(n *csource.Node) affine.Sum {
	// The outermost bounds are evaluated in any case, so they alone may do what could trap.
	mayTrap := len(b.path) == 0
	for part := range n.All() {
		switch {
		case part.Kind == csource.Name && (b.changes[part.Var] > 0 || part.Var.Volatile),
			part.Kind == csource.Assign, part.Kind == csource.Block, part.Kind == csource.Unknown, part.Type.Volatile,
			part.Kind == csource.Unary && part.Op == "&",
			part.Kind == csource.Sizeof && len(part.Kids) == 0 && strings.Contains(b.File.Source(part), "["):
			return nil
		case mayTrap:
		case part.Kind == csource.Index, part.Kind == csource.Member, part.Kind == csource.Call, part.Kind == csource.Unary && part.Op == "*":
			return nil
		case part.Kind == csource.Binary && (part.Op == "/" || part.Op == "%") && (part.Kids[1].Integer == nil || *part.Kids[1].Integer <= 0):
			return nil
		}
	}
	text := b.File.Source(n)
	for _, s := range b.Symbols {
		if b.File.Source(s.Node) == text {
			return affine.Of(s.Name)
		}
	}
	hazards := len(b.Hazards)
	s := &scanner{builder: b, statement: n}
	if s.scan(n, false); len(b.Hazards) > hazards || s.err != nil {
		b.Hazards = b.Hazards[:hazards]
		return nil
	}
	stem := "value"
	if n.Kind == csource.Name {
		stem = n.Var.Name
	}
	name := b.Fresh(stem)
	b.Symbols, b.control = append(b.Symbols, Symbol{name, n}), append(b.control, s.accesses...)
	value := affine.Of(name)
	if n.Type.Bits > 32 {
		b.Conditions = append(b.Conditions, value.Shift(maxValue), affine.Constant(maxValue).Minus(value))
	}
	return value
}
