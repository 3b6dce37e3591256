package flags

import (
	"context"
	"slices"
)

// clangMembers returns the catalogue's members that this clang may have, with
// the levels first. Clang lists only LLVM's options; the probe settles the rest.
func clangMembers(ctx context.Context, compiler *Compiler, base []string, unsafe bool) ([]member, error) {
	current, err := listLLVM(ctx, compiler, base)
	members := slices.Concat(levels, machine(compiler, clangX86), clangChoices, current.spread(llvmPrefix, clangDials))
	if unsafe {
		members = append(members, clangUnsafe...)
	}
	return keep(members, current.worthTrying), err
}

var clangX86 = []member{
	{{"-march=native", 0.6}},
	{{"-mprefer-vector-width=512", 0.2}, {"-mprefer-vector-width=256", 0.2}, {"-mprefer-vector-width=128", 0.12}},
}

var clangChoices = []member{
	{{"-flto", 0.35}},
	{{"-ffp-contract=off", 0.25}},
	{{"-fno-unroll-loops", 0.15}},
	{{"-fno-vectorize", 0.12}},
	{{"-fno-slp-vectorize", 0.1}},
}

var clangDials = []dial{{"-inline-threshold", 0.1, []float64{4, 16}}}

var clangUnsafe = []member{{{"-ffast-math", 0.55}}}
