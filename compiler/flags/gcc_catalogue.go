package flags

var gccX86 = []member{
	{{"-march=native", 0.6}},
	{{"-mprefer-vector-width=256", 0.25}, {"-mprefer-vector-width=512", 0.2}, {"-mprefer-vector-width=128", 0.18}},
	{{"-mtune=native", 0.1}, {"-mtune=generic", 0.14}, {"-mtune=skylake", 0.12}},
	{{"-mbranch-cost=1", 0.03}, {"-mbranch-cost=5", 0.03}},
}

var gccChoices = []member{
	{{"-funroll-loops", 0.4}, {"-funroll-loops --param=max-unroll-times=4", 0.25}, {"-funroll-loops --param=max-unroll-times=2", 0.15}, {"-funroll-all-loops", 0.2}},
	{{"-flto", 0.35}},
	{{"-fipa-pta", 0.1}},
	{{"-ffp-contract=off", 0.25}},
	{{"--param=avoid-fma-max-bits=512", 0.12}},
	{{"-floop-nest-optimize", 0.2}, {"-fgraphite-identity", 0.08}},
	{{"-fno-tree-loop-vectorize", 0.2}, {"-fvect-cost-model=cheap", 0.12}, {"-fvect-cost-model=unlimited", 0.1}, {"-fvect-cost-model=very-cheap", 0.08}},
	{{"-fno-tree-slp-vectorize", 0.06}},
	{{"--param=vect-epilogues-nomask=0", 0.08}},
	{{"-fprefetch-loop-arrays", 0.12}},
	{{"-fno-ivopts", 0.08}},
	{{"-fno-inline-functions-called-once", 0.1}},
	{{"-fno-guess-branch-probability", 0.08}},
	{{"-falign-loops=32", 0.08}, {"-falign-loops=64", 0.08}},
	{{"-falign-functions=64", 0.05}},
	{{"-fno-pie -no-pie", 0.08}},
	{{"-fschedule-insns -fsched-pressure", 0.07}},
	{{"-ftracer", 0.06}},
	{{"-frename-registers", 0.03}},
	{{"-fno-tree-loop-optimize", 0.05}},
	{{"-fno-loop-unroll-and-jam", 0.04}},
	{{"-fno-loop-interchange", 0.03}},
	{{"-fno-predictive-commoning", 0.04}},
	{{"-fno-tree-pre", 0.05}},
	{{"-fno-if-conversion", 0.04}},
	{{"-fno-split-paths", 0.04}},
	{{"-fno-plt", 0.02}},
}

var gccDials = []dial{
	{"max-inline-insns-auto", 0.08, []float64{4, 16}},
	{"max-completely-peeled-insns", 0.04, []float64{5, 0.25}},
	{"max-completely-peel-times", 0.04, []float64{0.125, 4}},
	{"unroll-jam-max-unroll", 0.03, []float64{2}},
	{"vect-max-version-for-alias-checks", 0.05, []float64{5}},
}

var gccFortran = []member{{{"-fno-frontend-optimize", 0.02}}}

var gccUnsafe = []member{
	{{"-ffast-math", 0.55}, {"-funsafe-math-optimizations", 0.4}, {"-fassociative-math -fno-signed-zeros -fno-trapping-math", 0.3}},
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
