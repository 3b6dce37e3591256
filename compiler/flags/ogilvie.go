package flags

const ogilvieName = "ogilvie"

// ogilvie is the space of 128 points in chapter 6 of Ogilvie's thesis (table
// 6.3): -O2 or -O3, and six of gcc's flags. It has an unsafe one by definition.
var ogilvie = []member{
	{{"-O3", 0.5}, {"-O2", 0.2}},
	{{"-funsafe-math-optimizations", 0.35}},
	{{"-fno-guess-branch-probability", 0.1}},
	{{"-fno-ivopts", 0.1}},
	{{"-fno-tree-loop-optimize", 0.08}},
	{{"-fno-inline-functions", 0.03}},
	{{"-funroll-all-loops", 0.3}},
}
