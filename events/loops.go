package events

import (
	"encoding/json"
	"math"
	"strconv"
)

// A Loop is an innermost loop. Its counts are for one iteration, all branches included.
type Loop struct {
	// File is relative to the project, and the loop runs from Line to EndLine.
	File    string `msgpack:"file" json:"file"`
	Line    int    `msgpack:"line" json:"line"`
	EndLine int    `msgpack:"end_line" json:"end_line"`
	// Routine is the function or procedure that holds it.
	Routine string `msgpack:"routine,omitempty" json:"routine"`
	// OpenMP says that it is in a parallel region, or in a loop that threads share.
	OpenMP bool `msgpack:"openmp,omitempty" json:"openmp"`
	// NoDirective is the reason why it cannot be given an unroll directive.
	NoDirective string `msgpack:"no_directive,omitempty" json:"no_directive,omitempty"`

	// Depth is 1 for an outermost loop. Trips is 0 if the source does not fix it.
	Depth      int     `msgpack:"depth" json:"depth"`
	Trips      float64 `msgpack:"trips,omitempty" json:"trips,omitempty"`
	Statements int     `msgpack:"statements,omitempty" json:"statements"`
	// FloatAdds includes subtractions, and FloatMuls the FloatDivs. FloatOps is
	// their sum with FloatPows.
	FloatAdds int `msgpack:"float_adds,omitempty" json:"float_adds"`
	FloatMuls int `msgpack:"float_muls,omitempty" json:"float_muls"`
	FloatDivs int `msgpack:"float_divs,omitempty" json:"float_divs"`
	FloatPows int `msgpack:"float_pows,omitempty" json:"float_pows"`
	FloatOps  int `msgpack:"float_ops,omitempty" json:"float_ops"`
	// FloatVars counts scalars and arrays by name.
	FloatVars int `msgpack:"float_vars,omitempty" json:"float_vars"`
	// IntOps leaves out subscripts and the loop's own counting.
	IntOps int `msgpack:"int_ops,omitempty" json:"int_ops"`

	// Loads and Stores count distinct array elements that change from one iteration
	// to the next. Each element is adjacent to the last one (Unit), a fixed distance
	// from it (Strided), or anywhere (Indirect). Invariant ones do not move.
	Loads     int `msgpack:"loads,omitempty" json:"loads"`
	Stores    int `msgpack:"stores,omitempty" json:"stores"`
	Unit      int `msgpack:"unit,omitempty" json:"unit_stride"`
	Strided   int `msgpack:"strided,omitempty" json:"strided"`
	Indirect  int `msgpack:"indirect,omitempty" json:"indirect"`
	Invariant int `msgpack:"invariant,omitempty" json:"invariant"`
	// MaxStride is in bytes, at most 4096, which also stands for a symbolic one.
	MaxStride int `msgpack:"max_stride,omitempty" json:"max_stride"`
	// NewBytes estimates the memory that an iteration is the first to touch.
	NewBytes int `msgpack:"new_bytes,omitempty" json:"new_bytes"`

	// Reductions counts values that are accumulated, and Recurrences the other
	// values that one iteration passes to a later one.
	Reductions  int `msgpack:"reductions,omitempty" json:"reductions"`
	Recurrences int `msgpack:"recurrences,omitempty" json:"recurrences"`
	// Branches counts conditions, and Exits the jumps that may leave the loop.
	Branches int `msgpack:"branches,omitempty" json:"branches"`
	Exits    int `msgpack:"exits,omitempty" json:"exits"`
	// MathCalls are to the language's own functions, and Calls to any other.
	MathCalls int `msgpack:"math_calls,omitempty" json:"math_calls"`
	Calls     int `msgpack:"calls,omitempty" json:"calls"`

	// Around is set for a loop so short that compilers and processors mix its
	// instructions with those about it. It holds the first and last line of the loop
	// that contains it, whose time stands for its own, less that of longer loops.
	// Along holds the lines of the other short loops there, which are unrolled with it.
	Around []int `msgpack:"around,omitempty" json:"around,omitempty"`
	Along  []int `msgpack:"along,omitempty" json:"along,omitempty"`

	// Code is what the compiler made of it, if it was built.
	Code LoopCode `msgpack:"code,omitempty" json:"code,omitzero"`
}

// Name identifies the loop in its project.
func (l *Loop) Name() string { return l.File + ":" + strconv.Itoa(l.Line) }

// WorkingSet estimates the bytes that one execution of the loop touches.
func (l *Loop) WorkingSet() float64 { return float64(l.NewBytes) * l.Trips }

// LoopCode is the compiler's own report of what it did to a loop.
type LoopCode struct {
	// Unrolled is the number of copies of the body, or 0. Complete says that no loop is left.
	Unrolled int  `msgpack:"unrolled,omitempty" json:"unrolled,omitempty"`
	Complete bool `msgpack:"complete,omitempty" json:"complete,omitempty"`
	// Vectorised says that the loop itself uses vectors.
	Vectorised bool `msgpack:"vectorised,omitempty" json:"vectorised,omitempty"`
	// Replaced says that some of it became a library call, such as memcpy.
	Replaced bool `msgpack:"replaced,omitempty" json:"replaced,omitempty"`
	// Bytes is the size of its machine code, in all versions and copies. It is
	// known only of the hot loops in a variant.
	Bytes int `msgpack:"bytes,omitempty" json:"bytes,omitempty"`
	// Options are those that the compiler needed in order to obey a directive.
	Options string `msgpack:"options,omitempty" json:"options,omitempty"`
}

// ParseLoops reads a LoopManifest. find returns the position of the loop that a line is timed with, or -1.
func ParseLoops(manifest []byte) (loops []Loop, find func(file string, line int) int, err error) {
	err = json.Unmarshal(manifest, &loops)
	byFile := map[string][]int{}
	for i := range loops {
		byFile[loops[i].File] = append(byFile[loops[i].File], i)
	}
	return loops, func(file string, line int) int {
		found, narrowest := -1, math.MaxInt
		for _, i := range byFile[file] {
			first, last := loops[i].Line, loops[i].EndLine
			if len(loops[i].Around) == 2 {
				first, last = loops[i].Around[0], loops[i].Around[1]
			}
			if first <= line && line <= last && last-first < narrowest {
				found, narrowest = i, last-first
			}
		}
		return found
	}, err
}
