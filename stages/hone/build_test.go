package main

import (
	"fmt"
	"strings"
	"testing"

	"hone/events"
)

const timedByMacro = `#include <stdio.h>
int main(void) { printf("built %s\ntime %d\n", __TIME__, 10 - SPEED); }`

const runProgram = "\n[run]\ncommand = './p'\nmetric = 'time (\\S+)'\n"

func TestIdenticalOutputsAreMeasuredAsOne(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "p.c", timedByMacro, "hone.toml", `[build]
		command = 'cc -g $idle -DSPEED=$speed "$PWD/p.c" -o p'
		outputs = ['p']
		jobs = 2
		params = { speed = [1, 5], idle = ['', '-fno-peel-loops', '-fno-strict-aliasing'] }`+runProgram)
	result := f.tune()
	f.wantBest(result, events.Better, "map[idle: speed:5]")
	measured := map[int]bool{}
	for _, sample := range bodies[*events.Sample](f.log()) {
		measured[sample.Trial] = true
	}
	if result.Builds != 6 || len(measured) != 2 {
		t.Errorf("%d builds, of which %d were measured", result.Builds, len(measured))
	}
	if again := f.tune(); again.Builds != 1 {
		t.Errorf("a second run made %d builds; only the baseline's is needed", again.Builds)
	}
	f.write("p.c", strings.Replace(timedByMacro, "10 - SPEED", "10 + SPEED", 1))
	f.wantBest(f.tune(), events.Tie, "map[idle: speed:1]")
}

func TestAChangeOutsideTheProjectIsNotMissed(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "p.c", strings.Replace(timedByMacro, "10 - SPEED", "10 + SIGN * SPEED", 1), "hone.toml",
		"[build]\ncommand = 'cc -include \"$NOTES/sign.h\" -DSPEED=$speed p.c -o p'\noutputs = ['p']\nparams.speed = [1, 5]"+runProgram)
	for _, c := range []struct {
		sign    string
		verdict events.Outcome
		best    string
	}{{"-1", events.Better, "map[speed:5]"}, {"1", events.Tie, "map[speed:1]"}} {
		f.startProgram("sh", "-c", `echo "#define SIGN `+c.sign+`" > "$NOTES/sign.h"`).status()
		f.wantBest(f.tune(), c.verdict, c.best)
	}
}

func TestMakeProjects(t *testing.T) {
	needs(t, "make")
	t.Parallel()
	const experiment = "[build]\ncommand = '%s'\noutputs = ['p']\njobs = 2\nparams.CFLAGS = ['-DSPEED=1', '-DSPEED=2', '-DSPEED=5']" + runProgram
	f := newFixture(t, "p.c", timedByMacro, "Makefile", "CFLAGS = -g -DSPEED=1\np: p.o\n", "hone.toml", fmt.Sprintf(experiment, "make"))
	if leftovers := f.startProgram("make"); leftovers.status() != 0 {
		t.Fatal(&leftovers.stderr)
	}
	f.wantText(&f.expect(exitFailed, "tune").stderr, "no build parameter changes the artifact", `make CFLAGS="$CFLAGS"`)

	f.write("hone.toml", fmt.Sprintf(experiment, `make CFLAGS="$CFLAGS"`))
	f.wantBest(f.tune(), events.Better, "map[CFLAGS:-DSPEED=5]")
	if untouched := f.startProgram("./p"); untouched.status() != 0 || !strings.Contains(untouched.stdout.String(), "time 9") {
		t.Errorf("the user's own binary now prints %s", &untouched.stdout)
	}
}

func TestGoProjects(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "go.mod", "module p\ngo 1.22\n", "main.go", "package main\nvar time string\nfunc main() { println(\"ok\\ntime\", time) }",
		"hone.toml", "[build]\ncommand = 'go build -ldflags \"-X main.time=$t\" -o p .'\noutputs = ['p']\nparams.t = [4, 2]"+runProgram)
	f.wantBest(f.tune(), events.Better, "map[t:2]")
}

func TestParametersReachOnlyTheirStep(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "build.sh", `echo "$b,${r:-},$n" >> "$NOTES/builds"; [ $b != 3 ]; mkdir out; echo $((b + n)) > out/speed`,
		"run.sh", `echo "${b:-},$n"; echo time $((100 - $(cat out/speed) - r))`,
		"hone.toml", "shared = ['n']\n[build]\ncommand = 'sh -e build.sh'\noutputs = ['out']\nparams.b = [1, 20, 3]\n"+
			printing("sh run.sh", "params.r = [0, 30]\n[inputs]\nn = [1, 2]"))
	result := f.tune()
	f.wantBest(result, events.Better, "map[b:20 r:30]")
	if builds := f.note("builds"); strings.Count(builds, "20,,") != 2 || strings.Count(builds, "1,,") != 2 || result.Failures[events.BuildFailed] != 2 {
		t.Errorf("the builds received:\n%s%+v", builds, result)
	}
}

func TestBuildsOverlapEachOtherButNoRun(t *testing.T) {
	t.Parallel()
	const experiment = `[build]
		command = 'echo b >> "$NOTES/log"; sleep 0.3; echo $x > p; echo B >> "$NOTES/log"'
		outputs = ['p']
		jobs = 3
		params.x = { min = 1, max = 7 }
		[run]
		command = 'echo r >> "$NOTES/log"; sleep 0.02; echo ok; echo time $(cat p); echo R >> "$NOTES/log"'
		metric = 'time (\S+)'`
	first, second := newFixture(t, "hone.toml", experiment), newFixture(t, "hone.toml", experiment)
	second.env = first.env
	other := second.start("tune")
	if first.tune(); other.status() != exitDone {
		t.Fatal(&other.stderr)
	}
	building, most := 0, 0
	log := strings.Fields(first.note("log"))
	for i, mark := range log {
		building += strings.Count(mark, "b") - strings.Count(mark, "B")
		if most = max(most, building); mark == "r" && (building > 0 || log[i+1] != "R") {
			t.Fatalf("a run shared its host: %s", log[:i+2])
		}
	}
	if most < 3 {
		t.Errorf("at most %d builds ran at once", most)
	}
}
