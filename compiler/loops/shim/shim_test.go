package shim

import (
	"fmt"
	"strings"
	"testing"

	"hone/events"
)

func TestArguments(t *testing.T) {
	for line, want := range map[string]string{
		"-c -O2 -I inc -DX=1 -MD -MF a.c -o b.c c.c -Werror": "[10] [-O2 -I inc -DX=1] true false",
		"a.o b.f90 -J mods -std=f95 -lm -o prog":             "[1] [-Imods] true true",
		"-E a.c":                                             "[1] [] false true",
		"--version":                                          "[] [--version] false true",
	} {
		a := parseArguments(strings.Fields(line))
		if got := fmt.Sprint(a.sources, a.options, a.builds, a.links); got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func TestReports(t *testing.T) {
	var loops []events.Loop
	for i, trips := range []float64{0, 0, 5, 0, 0} {
		loops = append(loops, events.Loop{File: "a.c", Line: 10*i + 10, EndLine: 10*i + 12, Trips: trips})
	}
	rest := readReports(`a.c:11:3: optimized: loop unrolled 3 times
a.c:20:3: optimized: loop vectorized using 16 byte vectors
a.c:20:3: optimized: loop with 2 iterations completely unrolled (header execution count 16)
a.c:30:3: optimized: loop with 4 iterations completely unrolled (header execution count 16)
a.c:40:3: optimized: Loop 1 distributed: split to 0 loops and 1 library calls.
a.c:41:3: warning: unused
b.c:40:3: optimized: loop unrolled 7 times
a.c:10:1: remark: unrolled loop by a factor of 8 with run-time trip count [-Rpass=loop-unroll]
a.c:10:1: note: could not determine the original source location for a.c:50:2
`, loops, func(name string) string { return name })
	for i, want := range []events.LoopCode{{Unrolled: 4}, {Vectorised: true}, {Unrolled: 5, Complete: true}, {Replaced: true}, {Unrolled: 8}} {
		if loops[i].Code != want {
			t.Errorf("%s: got %+v, want %+v", loops[i].Name(), loops[i].Code, want)
		}
	}
	if rest != "a.c:41:3: warning: unused\n" {
		t.Errorf("the other messages are %q", rest)
	}
}
