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
	{{"-mprefer-vector-width=512", 0.2}, {"-mprefer-vector-width=256", 0.18}, {"-mprefer-vector-width=128", 0.12}},
	{{"-mtune=native", 0.08}, {"-mtune=generic", 0.08}, {"-mtune=znver3", 0.12}, {"-mtune=skylake", 0.08}},
	{{"-mllvm -x86-cmov-converter=0", 0.05}},
}

var clangChoices = []member{
	{{"-flto", 0.28}, {"-flto=thin", 0.08}},
	{{"-ffp-contract=off", 0.42}},
	{{"-mllvm -polly=1", 0.45}, {"-mllvm -polly=1 -mllvm -polly-tiling=0", 0.22}},
	{{"-fno-unroll-loops", 0.14}, {"-mllvm -unroll-count=4", 0.1}, {"-mllvm -unroll-runtime=1", 0.08}, {"-mllvm -unroll-count=8", 0.06}},
	{{"-fno-vectorize", 0.12}, {"-mllvm -force-vector-width=4", 0.07}, {"-mllvm -force-vector-width=8", 0.07}, {"-mllvm -force-vector-width=16", 0.04}},
	{{"-mllvm -force-vector-interleave=1", 0.12}, {"-mllvm -force-vector-interleave=2", 0.1}, {"-mllvm -force-vector-interleave=8", 0.04}},
	{{"-fno-slp-vectorize", 0.09}},
	{{"-mllvm -vectorizer-maximize-bandwidth=1", 0.04}},
	{{"-mllvm -enable-epilogue-vectorization=0", 0.03}},
	{{"-mllvm -extra-vectorizer-passes=1", 0.03}},
	{{"-mllvm -enable-loop-distribute=1", 0.13}},
	{{"-mllvm -enable-loop-versioning-licm=1", 0.03}},
	{{"-mllvm -disable-lsr=1", 0.05}},
	{{"-mllvm -enable-misched=0", 0.04}},
	{{"-mllvm -enable-load-pre=0", 0.02}},
	{{"-mllvm -enable-ext-tsp-block-placement=1", 0.03}},
	{{"-falign-loops=64", 0.14}, {"-falign-loops=32", 0.07}},
	{{"-falign-functions=64", 0.05}},
	{{"-fno-inline-functions", 0.04}},
	{{"-fno-jump-tables", 0.015}},
	{{"-fno-optimize-sibling-calls", 0.005}},
	{{"-fno-plt", 0.02}},
}

var clangDials = []dial{
	{"-inline-threshold", 0.1, []float64{4, 16}},
	{"-unroll-threshold-aggressive", 0.06, []float64{4, 0.25}},
	{"-two-entry-phi-node-folding-threshold", 0.03, []float64{4, 0}},
	{"-jump-threading-threshold", 0.02, []float64{4}},
	{"-tail-dup-placement-threshold", 0.02, []float64{4}},
}

var clangUnsafe = []member{
	{{"-ffast-math", 0.55}, {"-funsafe-math-optimizations", 0.4}, {"-fno-signed-zeros -fassociative-math", 0.3}},
	{{"-fno-math-errno", 0.12}},
	{{"-ffinite-math-only", 0.06}},
	{{"-freciprocal-math", 0.08}},
}
