package flags

// The promises in the catalogues are estimates that order a search. They are
// not measured frequencies. An offer's last flag is the one that must change a
// setting, and alternatives that would override each other share a member.

var gccX86 = []member{
	{{"-march=native", 0.6}},
	{{"-mprefer-vector-width=256", 0.2}, {"-mprefer-vector-width=128", 0.2}, {"-mprefer-vector-width=512", 0.17}},
	// A compiler that is older than the CPU guesses its costs, so another model may fit better.
	{{"-mtune=generic", 0.25}, {"-mtune=native", 0.1}, {"-mtune=skylake", 0.09}, {"-mtune=znver2", 0.06}},
	{{"-mbranch-cost=1", 0.03}, {"-mbranch-cost=5", 0.03}},
	{{"-minline-all-stringops", 0.02}, {"-mstringop-strategy=libcall", 0.02}},
}

var gccChoices = []member{
	// Unrolling and loop nests.
	{
		{"-funroll-loops", 0.42}, {"-funroll-loops --param=max-unroll-times=4", 0.18}, {"-funroll-all-loops", 0.16},
		{"-funroll-loops --param=max-unroll-times=2", 0.1}, {"-funroll-loops --param=max-unroll-times=16", 0.06},
	},
	{{"-floop-nest-optimize", 0.16}, {"-fgraphite-identity", 0.11}, {"-floop-nest-optimize --param=loop-block-tile-size=16", 0.04}},
	{{"-fprefetch-loop-arrays", 0.19}, {"-fprefetch-loop-arrays --param=prefetch-latency=800", 0.09}},
	{{"-fno-tree-loop-optimize", 0.05}},
	{{"-fno-loop-unroll-and-jam", 0.04}},
	{{"-fno-loop-interchange", 0.03}},
	{{"-fno-predictive-commoning", 0.04}},
	{{"-fno-tree-loop-distribute-patterns", 0.03}},
	{{"-fno-ivopts", 0.07}},
	{{"-fno-tree-loop-im", 0.015}},
	{{"-fno-tree-loop-ivcanon", 0.015}},
	{{"-fno-unswitch-loops", 0.02}},
	{{"-fno-peel-loops", 0.02}},
	{{"-fno-tree-ch", 0.015}},

	// Vectors.
	{
		{"-fno-tree-loop-vectorize", 0.13}, {"-fvect-cost-model=very-cheap", 0.06}, {"-fvect-cost-model=cheap", 0.06},
		{"-fvect-cost-model=unlimited", 0.07}, {"-fvect-cost-model=dynamic", 0.3},
	},
	{{"-fno-tree-slp-vectorize", 0.06}},
	{{"--param=vect-epilogues-nomask=0", 0.06}},
	{{"-fno-tree-loop-if-convert", 0.015}},

	// A fused multiply-add lengthens a chain of sums. Without it, the result is
	// the one that the source spells out.
	{{"-ffp-contract=off", 0.36}, {"--param=avoid-fma-max-bits=512", 0.08}, {"--param=avoid-fma-max-bits=0", 0.08}},

	// Across functions.
	{{"-flto", 0.28}},
	{{"-fipa-pta", 0.07}},
	{{"-fno-inline-functions-called-once", 0.07}},
	{{"-fno-inline-functions", 0.04}, {"-fno-inline", 0.04}},
	{{"-fno-ipa-cp-clone", 0.02}},
	{{"-fno-pie -no-pie", 0.15}},
	{{"-fno-plt", 0.02}},

	// Branches and layout.
	{{"-fno-guess-branch-probability", 0.2}},
	{{"-falign-loops=64", 0.11}, {"-falign-loops=32", 0.08}, {"-fno-align-loops", 0.02}},
	{{"-falign-functions=64", 0.06}},
	{{"-falign-jumps=32", 0.02}, {"-fno-align-jumps", 0.01}},
	{{"-ftracer", 0.06}},
	{{"-fno-split-paths", 0.05}},
	{{"-fno-if-conversion", 0.04}},
	{{"-fno-thread-jumps", 0.02}},
	{{"-fno-jump-tables", 0.015}},
	{{"-freorder-blocks-algorithm=simple", 0.03}},
	{{"-fno-crossjumping", 0.02}},

	// Scheduling, registers and redundancy.
	{{"-fschedule-insns -fsched-pressure", 0.08}, {"-fschedule-insns", 0.04}},
	{{"-fno-schedule-insns2", 0.04}, {"-fsched2-use-superblocks", 0.015}, {"-fselective-scheduling2", 0.01}},
	{{"-frename-registers", 0.03}},
	{{"-fweb", 0.01}},
	{{"-flive-range-shrinkage", 0.02}},
	{{"-fira-loop-pressure", 0.015}},
	{{"-fira-algorithm=priority", 0.015}},
	{{"-fira-region=all", 0.015}},
	{{"-fno-tree-pre", 0.06}},
	{{"-fno-tree-partial-pre", 0.02}},
	{{"-fno-code-hoisting", 0.02}},
	{{"-fno-tree-reassoc", 0.02}},
	{{"-fno-tree-ter", 0.02}},
	{{"-fno-tree-sink", 0.015}},
	{{"-fno-tree-dominator-opts", 0.02}},
	{{"-fno-gcse", 0.02}, {"-fgcse-sm -fgcse-las", 0.015}},
}

var gccDials = []dial{
	{"max-inline-insns-auto", 0.15, []float64{4, 16}},
	{"max-inline-insns-single", 0.03, []float64{5}},
	{"early-inlining-insns", 0.03, []float64{4, 0.25}},
	{"inline-unit-growth", 0.02, []float64{5}},
	{"large-function-growth", 0.01, []float64{5}},
	{"ipa-cp-eval-threshold", 0.02, []float64{0.1}},
	{"max-completely-peeled-insns", 0.04, []float64{5, 0.25}},
	{"max-completely-peel-times", 0.05, []float64{0.125, 4}},
	{"max-unswitch-insns", 0.015, []float64{4}},
	{"unroll-jam-max-unroll", 0.03, []float64{2, 0.5}},
	{"unroll-jam-min-percent", 0.04, []float64{0}},
	{"loop-interchange-stride-ratio", 0.015, []float64{0.5}},
	{"vect-max-version-for-alias-checks", 0.05, []float64{5}},
	{"max-rtl-if-conversion-unpredictable-cost", 0.02, []float64{3}},
	{"max-jump-thread-duplication-stmts", 0.01, []float64{4}},
}

var gccFortran = []member{{{"-fno-frontend-optimize", 0.02}}}

var gccUnsafe = []member{
	{{"-ffast-math", 0.55}, {"-funsafe-math-optimizations", 0.4}, {"-fno-signed-zeros -fno-trapping-math -fassociative-math", 0.3}},
	{{"-fno-math-errno", 0.12}},
	{{"-fno-trapping-math", 0.08}},
	{{"-ffinite-math-only", 0.06}},
	{{"-freciprocal-math", 0.08}},
	{{"-fcx-limited-range", 0.02}},
	{{"-fallow-store-data-races", 0.04}},
	{{"-fno-semantic-interposition", 0.02}},
}

var gccUnsafeFortran = []member{
	{{"-fstack-arrays", 0.1}},
	{{"-fno-protect-parens", 0.02}},
	{{"-finline-matmul-limit=0", 0.03}, {"-finline-matmul-limit=1000", 0.02}},
}
