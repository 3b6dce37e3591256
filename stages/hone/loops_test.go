package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"hone/events"
	"hone/replay/unrolling"
	"hone/runner/profile"
)

// Each program has a hot loop in an OpenMP region, a hot OpenMP loop, and a cold one.
const (
	loopsInC = `#include <stdio.h>
#include <stdlib.h>
#include "step.h"
int main(void) {
    int n = atoi(getenv("n"));
    double s = 0;
#pragma omp parallel for reduction(+ : s)
    for (int i = 0; i < 8000000 / n; i++) {
        double x = i;
        for (int j = 0; j < n; j++)
            x = step(x);
        s += x;
    }
#pragma omp parallel for reduction(+ : s)
    for (int i = 0; i < 8000000; i++)
        s += i % 7;
    for (int i = 0; i < 3; i++)
        printf("%s:%d %.0f\n", __FILE__, __LINE__, s);
}
`
	loopsInFortran = `program p
  use steps
  character(8) :: text
  call get_environment_variable('n', text)
  read (text, *) n
  s = 0
  !$omp parallel do reduction(+:s) private(x)
  do i = 1, 8000000/n
    x = i
    do j = 1, n
      x = x/2 + half
    end do
    s = s + x
  end do; !$omp end parallel do
  !$omp parallel do reduction(+:s)
  do i = 1, 8000000
    s = s + mod(i, 2)
  end do
  print *, s
end
`
)

func loopsProject(t *testing.T, build string) *fixture {
	return newFixture(t, "src/main.c", loopsInC, "src/step.h", "static inline double step(double x) { return x / 2 + 1; }\n",
		"src/main.f90", loopsInFortran, "src/steps.f90", "module steps\n real, parameter :: half = 0.5\nend module\n",
		"hone.toml", "[build]\ncommand = '"+build+"'\noutputs = ['prog']\n[run]\ncommand = './prog'\n[inputs]\nn = [100, 400]\n")
}

// needsSampling skips a test where the kernel does not allow that, except in CI.
func needsSampling(t *testing.T) {
	t.Helper()
	skipIfShort(t)
	if _, err := profile.Record(exec.Command("true")); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
}

func (f *fixture) decode(c *call, value any) {
	f.Helper()
	f.must(json.Unmarshal([]byte(c.stdout.String()), value))
}

func TestLoopsMeasureCountsUnrollsAndVerifies(t *testing.T) {
	needsSampling(t)
	t.Parallel()
	for compiler, c := range map[string]struct{ build, inner, shared string }{
		"gcc":      {"cd src && gcc -O2 -fopenmp -Wall -Werror -c main.c && gcc -s -fopenmp main.o -o ../prog", "src/main.c:10", "src/main.c:15"},
		"clang":    {"clang -O2 src/main.c -o prog", "src/main.c:10", "src/main.c:15"},
		"gfortran": {"mkdir m && gfortran -O2 -std=f2008 -fopenmp -Jm src/steps.f90 src/main.f90 -o prog", "src/main.f90:10", "src/main.f90:16"},
	} {
		t.Run(compiler, func(t *testing.T) {
			needs(t, compiler)
			t.Parallel()
			f := loopsProject(t, c.build)
			var result unrolling.Result
			f.decode(f.expect(0, "loops", "measure", "--threads", "2", "--oversubscribe", "--factors", "4", "--samples", "2", "--share", "99.5", "--json"), &result)
			if len(result.Workloads) != 2 || result.Rounds != 2 || len(result.Faults) > 0 {
				t.Fatalf("got %+v", result)
			}
			for i, w := range result.Workloads {
				got := map[string]string{}
				for _, loop := range w.Cases {
					g := loop.Gain(4)
					got[loop.Name()] = fmt.Sprint(loop.Trips, g.Verdict.Measured(), loop.Gain(1).Code.Unrolled, g.Code.Unrolled)
					if g.Verdict.Measured() && (g.Code.Bytes <= loop.Gain(1).Code.Bytes || g.Seconds < 1e-3) {
						t.Errorf("%s did not grow, or took no time: %+v", loop.Name(), loop.Gains)
					}
				}
				if w.Threads != 2 || len(got) != 2 || got[c.inner] != fmt.Sprint(100+300*i, true, 0, 4) || !strings.HasPrefix(got[c.shared], "8e+06 false") {
					t.Errorf("on %s: got %q", w.Input, got)
				}
			}
			f.expect(0, "replay")
			if source, _ := os.ReadFile(filepath.Join(f.dir, "src/main.c")); string(source) != loopsInC {
				t.Error("the source has changed")
			}
		})
	}
}

func TestLoopsAdviceIsAPatchThatBuildsAndIsConfirmed(t *testing.T) {
	needsSampling(t)
	needs(t, "gcc")
	needs(t, "git")
	t.Parallel()
	f := loopsProject(t, "gcc -O2 -fopenmp src/main.c -o prog")
	// A teacher in whose every loop the factor 4 halves the time.
	teacher := unrolling.Result{Program: "teacher", Rounds: 10, Workloads: []unrolling.Workload{{Threads: 1}}}
	for range 10 {
		loop := unrolling.Case{Gains: []unrolling.Gain{{Factor: 0}, {Factor: 1}, {Factor: 2}, {Factor: 4, Gain: 0.5}}}
		for i := range loop.Gains {
			g := &loop.Gains[i]
			g.Verdict, g.Code.Unrolled, g.Low, g.High, g.Seconds = unrolling.Tie, g.Factor&^1, g.Gain-0.01, g.Gain+0.01, 1-g.Gain
		}
		teacher.Workloads[0].Cases = append(teacher.Workloads[0].Cases, loop)
	}
	text, err := json.Marshal(teacher)
	f.must(err)
	gains := filepath.Join(f.notes, "gains.json")
	f.must(os.WriteFile(gains, text, 0o600))

	c := f.expect(0, "loops", "advise", "--from", gains, "--threads", "1", "--confirm", "--budget", "20s", "--json")
	var advice loopAdvice
	if f.decode(c, &advice); advice.Verdict != events.Better && advice.Verdict != events.Tie || advice.Speedup.Estimate <= 0 {
		t.Errorf("got %+v", advice)
	}
	f.expect(0, "replay")
	c = f.expect(0, "loops", "advise", "--from", gains, "--threads", "1")
	f.wantText(&c.stderr, "src/main.c:10", "unroll by 4", "-funroll-loops --param=max-unroll-times=1", "itself an OpenMP loop")
	f.must(os.WriteFile(filepath.Join(f.notes, "patch"), []byte(c.stdout.String()), 0o600))
	if apply := f.startProgram("git", "apply", filepath.Join(f.notes, "patch")); apply.status() != 0 {
		t.Fatalf("%s\n%s", &apply.stderr, &c.stdout)
	}
	const loop = "        for (int j"
	if source, _ := os.ReadFile(filepath.Join(f.dir, "src/main.c")); string(source) != strings.Replace(loopsInC, loop, "        #pragma GCC unroll 4\n"+loop, 1) {
		t.Errorf("the patch gave\n%s", source)
	}
}

func TestLoopsAreMeasuredOnADeploymentAndResume(t *testing.T) {
	needsSampling(t)
	t.Parallel()
	d := loopsProject(t, "cc -O2 src/main.c -o prog").withHost().serve()
	d.startDeciders()
	d.launch("other", "worker")
	d.awaitStages(6)
	args := []string{"loops", "measure", "--join", d.join, "--factors", "2", "--samples", "6", "--json"}
	killed := d.start(args...)
	d.awaitSamples(9)
	killed.kill()
	d.wantText(&d.expect(0, "loops", "list", ".", "--join", d.join).stdout, "n=400", "src/main.c:10  2      400 ")
	resumed := d.expect(0, args...)
	d.wantText(&resumed.stderr, "resuming run 1-")
	var result unrolling.Result
	unrolled := func(c unrolling.Case) bool { return c.Gain(2).Verdict.Measured() }
	if d.decode(resumed, &result); result.Rounds < 5 || !slices.ContainsFunc(result.Workloads[0].Cases, unrolled) {
		t.Errorf("got %+v", result)
	}
}

func TestLoopsRefusals(t *testing.T) {
	t.Parallel()
	f := loopsProject(t, "$(command -p -v cc) src/main.c -o prog")
	f.wantText(&f.expect(2, "loops", "measure", "--threads", fmt.Sprint(1, ",", runtime.NumCPU()+1)).stderr, "cores", "--oversubscribe")
	f.wantText(&f.expect(2, "loops", "measure", "--factors", "1").stderr, "from 2 to")
	f.wantText(&f.expect(2, "loops", "list", "absent.c").stderr, "absent.c")
	f.wantText(&f.expect(1, "loops", "measure").stderr, "by name, not by a path")
	f.wantText(&f.expect(2, "loops", "evaluate", ".").stderr, "no unroll gains")

	var listed []map[string]any
	if f.decode(f.expect(0, "loops", "list", "src/main.c", "--json"), &listed); len(listed) != 3 || listed[0]["line"] != 10.0 || listed[0]["depth"] != 2.0 {
		t.Errorf("got %v", listed)
	}
}
