package nest

import (
	"slices"
	"strings"

	"hone/compiler/csource"
)

// These functions of the C library only compute, errno and floating-point flags aside.
var mathematics = strings.Fields(`abs labs llabs fabs fmin fmax fdim fma fmod remainder copysign sqrt cbrt hypot pow
	exp exp2 expm1 log log2 log10 log1p logb ilogb ldexp scalbn sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh
	erf erfc tgamma ceil floor trunc round lround llround rint lrint llrint nearbyint nextafter
	isnan isinf isinf_sign isfinite signbit inf nan huge_val expect popcount popcountll clz clzll ctz ctzll`)

// isPure reports whether a function is known to depend on its arguments alone,
// and to do nothing but return a value.
func (b *builder) isPure(v *csource.Var) bool {
	if v == nil || v.Type.Class != csource.Other {
		return false
	}
	i := slices.IndexFunc(b.File.Functions, func(f *csource.Function) bool { return f.Name == v.Name })
	if i < 0 {
		name := strings.TrimPrefix(v.Name, "__builtin_")
		return v.Library && slices.ContainsFunc(mathematics, func(m string) bool { return name == m || name == m+"f" || name == m+"l" })
	}
	f := b.File.Functions[i]
	if pure, seen := b.checking[f]; seen {
		return pure
	}
	b.checking[f] = false // until shown, which also ends recursion
	for n := range f.Body.All() {
		switch {
		case n.Kind == csource.Unknown,
			n.Kind == csource.Call && !b.isPure(n.Kids[0].Var),
			n.Kind == csource.Cast && n.Type.Class == csource.Pointer,
			n.Var != nil && n.Type.Class != csource.Other && (!n.Type.IsNumber() || n.Var.Static && n.Var.Exposed || n.Var.Volatile),
			n.Var != nil && n.Type.Class == csource.Other && !n.Type.IsFunction():
			return false
		}
	}
	b.checking[f] = true
	return true
}
