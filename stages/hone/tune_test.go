package main

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"hone/events"
)

func TestExamplesRun(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	for _, example := range []string{"matmul", "sort"} {
		t.Run(example, func(t *testing.T) {
			f := newFixture(t)
			f.expect(exitDone, "init", "--example", example)
			f.wantText(&f.expect(exitBadInput, "init").stderr, "hone.toml exists already")
			result := f.tune("--max-samples", "50", "--budget", "5m")
			if result.Evaluations < 3 || result.Samples > 50 || len(result.Failures) > 0 {
				t.Errorf("got %+v", result)
			}
			if pasted := f.startProgram("sh", "-ec", strings.Join(result.Commands, "\n")); pasted.status() != 0 || pasted.stdout.Len() == 0 {
				t.Errorf("the commands %q failed: %s", result.Commands, &pasted.stderr)
			}
		})
	}
}

func TestStarterFitsAPlainProgram(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "main.c", "#include <stdio.h>\nint main(void) { puts(\"42\"); }")
	f.expect(exitDone, "init", "--example", "starter")
	if result := f.tune("--evaluations", "4"); result.Builds < 3 {
		t.Errorf("got %+v", result)
	}
}

func TestResultAndHistory(t *testing.T) {
	t.Parallel()
	const hostile = "=1+$(touch $NOTES/ran)\x1b[2J"
	f := newFixture(t, "hone.toml", printing(`echo sum 7; if [ "$mode" = plain ]; then echo time 4; else echo time 2; fi`,
		"[run.params]\nmode = ['plain', \"=1+$(touch $NOTES/ran)\\u001b[2J\"]\nvalue = [1, 2, 3]"))
	f.wantText(&f.expect(exitDone, "tune").stdout, "Better than the baseline: 2.000x (95% interval 2.000 to 2.000)", `plain -> '=1+$(touch $NOTES/ran)\x1b[2J'`)
	f.wantText(&f.expect(exitDone, "runs").stdout, "finished", "better 2.000x")

	// An archive works alone, under any name.
	archives, _ := filepath.Glob(filepath.Join(f.dir, ".hone/runs/*.hone"))
	f.expect(exitDone, "replay", strings.TrimSuffix(filepath.Base(archives[0]), ".hone"))
	moved := filepath.Join(f.notes, "kept")
	f.must(os.Rename(archives[0], moved))
	samples := 0
	for i, line := range strings.Split(strings.TrimSpace(f.expect(exitDone, "events", moved).stdout.String()), "\n") {
		var e struct {
			Seq  int
			Kind string
		}
		if f.must(json.Unmarshal([]byte(line), &e)); e.Seq != i+1 {
			t.Fatalf("line %d is %s", i+1, line)
		} else if e.Kind == "sample" {
			samples++
		}
	}
	rows, err := csv.NewReader(strings.NewReader(f.expect(exitDone, "export", moved, "--format", "csv").stdout.String())).ReadAll()
	f.must(err)
	last, escaped := rows[len(rows)-2:], "'"+strconv.Quote(hostile)
	if len(rows) != samples+1 || fmt.Sprint(rows[0][4:9]) != "[mode param.value input status value]" || last[0][4] != escaped && last[1][4] != escaped {
		t.Errorf("%d samples gave %d rows: %q ... %q", samples, len(rows), rows[0], last)
	}
	if _, err := os.Stat(filepath.Join(f.notes, "ran")); err == nil {
		t.Error("a parameter's value was run as a command")
	}

	data, err := os.ReadFile(moved)
	f.must(err)
	f.must(os.WriteFile(moved, data[:len(data)/2], 0o644))
	f.wantText(&f.expect(exitBadInput, "replay", moved).stderr, "cut short", "at byte")
}

func TestEqualVariantsTie(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "hone.toml", printing("echo sum 7; echo time 3", "[run.params]\nx = [5, 6, 7]"))
	f.wantBest(f.tune(), events.Tie, "map[x:5]")
}

func TestFailuresAreDataAndNeverWin(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "run.sh", `case $x in
		slow) echo sum 7; echo time 10;;
		good) echo sum 7; echo time 2,5;;
		wrong) echo sum 8; echo time 1;;
		nan) echo sum 7; echo time nan;;
		zero) echo sum 7; echo time 0;;
		crash) echo sum 7; echo time 1; exit 3;;
		hang) sleep 600;;
		flaky) if mkdir "$NOTES/once" 2>/dev/null; then echo sum 7; else echo sum 9; fi; echo time 1;;
		esac`,
		"hone.toml", printing("sh run.sh", "timeout = '3s'\n[run.params]\nx = ['slow', 'wrong', 'nan', 'zero', 'crash', 'hang', 'flaky', 'good']"))
	result := f.tune()
	f.wantBest(result, events.Better, "map[x:good]")
	if fmt.Sprint(result.Failures) != "map[bad_metric:2 crashed:1 timed_out:1 wrong_output:2]" || fmt.Sprintf("%.3f", result.Speedup.Estimate) != "4.000" {
		t.Errorf("got %+v", result)
	}
}

func TestChecks(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ script, settings, best string }{
		"varying parts": {`echo pid $$ sum $((x / 3))`, "", "2"},
		"ignored lines": {`echo using $x; echo sum $((x / 3))`, "ignore = ['^using']", "2"},
		"files":         {`[ $x = 3 ] || echo 7 > answer`, "files = ['answer']", "2"},
		"command":       {`echo $x`, `check = '[ "$(head -1 "$HONE_STDOUT")" -lt 3 ]'`, "2"},
		"none":          {`echo $x`, `check = "none"`, "3"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, "answer", "7\n", "hone.toml", printing(c.script+"; echo time $((10 - x))", c.settings+"\n[run.params]\nx = [1, 2, 3]"))
			result := f.tune()
			if f.wantBest(result, events.Better, "map[x:"+c.best+"]"); strings.Contains(result.Unchecked, "pid") != (name == "varying parts") {
				t.Errorf("left out: %q", result.Unchecked)
			}
		})
	}
}

func TestSeveralInputsGiveAGeometricMean(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "hone.toml", printing(`echo for $n; case $x$n in a?) r=8;; b1) r=64;; b2) r=4;; c?) r=12;; esac; echo time $r`,
		"goal = 'maximize'\n[run.params]\nx = ['a', 'b', 'c']\n[inputs]\nn = [1, 2]"))
	result := f.tune()
	if f.wantBest(result, events.Better, "map[x:b]"); fmt.Sprintf("%.3f", result.Speedup.Estimate) != "2.000" {
		t.Errorf("got %+v", result.Speedup)
	}
}

func TestObjectives(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	const program = `#include <stdio.h>
		#include <string.h>
		#include <unistd.h>
		char ballast[V == 1 ? 1 : 100000] = {1};
		static volatile char heap[V == 2 ? 1 : 20 << 20];
		int main(void) {
			for (int i = 0; i < sizeof heap; i += 4096) heap[i] = 1;
			for (volatile int i = 0; i < (V == 4 ? 100000000 : 1); i++) {}
			usleep(V == 3 ? 400000 : 0);
			puts("done");
		}`
	for objective, values := range map[string]string{"size": "[0, 1]", "memory": "[0, 2]", "cpu": "[4, 3]"} {
		t.Run(objective, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, "p.c", program, "hone.toml",
				"[build]\ncommand = 'cc -DV=$v p.c -o p'\noutputs = ['p']\nparams.v = "+values+"\n[run]\ncommand = './p'\nobjective = '"+objective+"'")
			result := f.tune("--max-samples", "20")
			if f.wantBest(result, events.Better, "map[v:"+values[4:5]+"]"); result.Speedup.Estimate < 2 {
				t.Errorf("got %+v", result)
			}
		})
	}
}

func TestASlowRunIsCutAndKeptAsABound(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "hone.toml", "[run]\ncommand = 'sleep $x'\ncheck = 'none'\nparams.x = [0.01, 600]")
	f.wantBest(f.tune(), events.Tie, "map[x:0.01]")
	if !slices.ContainsFunc(bodies[*events.Sample](f.log()), func(s *events.Sample) bool { return s.Status == events.Cut && s.Value > 0.25 && s.Value < 60 }) {
		t.Error("no sample was cut")
	}
}

func TestBadInputGetsOneClearMessage(t *testing.T) {
	t.Parallel()
	const tunable = "\n[run.params]\nx = { min = 1, max = 50 }"
	for name, c := range map[string]struct {
		file   string
		args   []string
		status int
		want   string
	}{
		"no experiment":    {"", nil, exitBadInput, "hone init"},
		"unknown key":      {"budgt = '1s'\n" + printing("true", tunable), nil, exitBadInput, `hone.toml:1: unknown key "budgt"`},
		"unknown flag":     {printing("true", tunable), []string{"--fast"}, exitBadInput, "hone tune --help"},
		"unknown strategy": {printing("true", tunable), []string{"--strategy", "best"}, exitBadInput, "model, random, exhaustive"},
		"no budget":        {printing("true", tunable), []string{"--budget", "0s"}, exitBadInput, "--budget must be above 0"},
		"too many points":  {printing("true", tunable+"\ny = { min = 0.0, max = 1 }"), []string{"--strategy", "exhaustive"}, exitBadInput, "use --strategy random"},
		"missing compiler": {"[build]\ncommand = 'nocc $y'\noutputs = ['p']\nparams.y = [1, 2]\n[run]\ncommand = './p'", nil, exitFailed, `"nocc": executable file not found`},
		"missing output":   {"[build]\ncommand = 'true'\noutputs = ['p']\nparams.y = [1, 2]\n[run]\ncommand = './p'", nil, exitFailed, "the build did not write p"},
		"failing baseline": {printing("echo no such input >&2; exit 4", tunable), nil, exitFailed, "exit status 4\n  no such input"},
		"no metric":        {printing("echo took 3", tunable), nil, exitFailed, "no line of the output matches the metric"},
		"zero metric":      {printing("echo 7; echo time 0.00", tunable), nil, exitFailed, "use a larger input"},
		"nothing to check": {printing("echo time $x", tunable), nil, exitFailed, `check = "none"`},
		"echoed parameter": {printing("echo using $x; echo time 1", tunable), nil, exitFailed, `expected "using 1", got "using`},
		"objective twice":  {printing("true", "objectives = [\"metric\", \"cpu\", \"cpu\"]"+tunable), nil, exitBadInput, `lists "cpu" twice`},
		"unused metric":    {printing("true", "objectives = [\"wall\", \"cpu\"]"+tunable), nil, exitBadInput, "not among the objectives"},
		"tiny budget":      {printing("sleep 600", tunable), []string{"--budget", "300ms"}, exitFailed, "raise it with --budget"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			if c.file != "" {
				f.write("hone.toml", c.file)
			}
			call := f.expect(c.status, append([]string{"tune"}, c.args...)...)
			if f.wantText(&call.stderr, c.want); strings.Count("\n"+call.stderr.String(), "\nhone: ") != 1 || call.stdout.Len() > 0 {
				t.Errorf("want one message and no result, got:\n%s%s", &call.stdout, &call.stderr)
			}
			if samples := len(bodies[*events.Sample](f.log())); samples > 20 {
				t.Errorf("it took %d samples to notice", samples)
			}
		})
	}
}

func TestPlantedFlagsAreRecoveredLive(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	var flags []string
	for i := range 100 {
		flags = append(flags, fmt.Sprintf("'-f%02d'", i))
	}
	// The noise, of about 1.5%, follows from the process's id.
	f := newFixture(t, "hone.toml", printing(
		`t=$((9750 + $$ * 7919 % 500)); for f in $flags; do case $f in -f07|-f48|-f93) t=$((t * 9 / 10));; -f?1) t=$((t + 50));; esac; done; echo sum 7; echo time $t`,
		"[run.params]\nflags = { flags = ["+strings.Join(flags, ", ")+"] }"))
	result := f.tune("--evaluations", "300")
	f.wantBest(result, events.Better, "map[flags:-f07 -f48 -f93]")
	for i, c := range result.Contributions {
		if c.To != []string{"-f07", "-f48", "-f93"}[i%3] || c.Speedup == nil || c.Speedup.Estimate < 1.07 || c.Speedup.Estimate > 1.15 {
			t.Errorf("%s contributes %v", c.To, c.Speedup)
		}
	}
	f.expect(exitDone, "replay", ".")
}

func TestAnAnswerSaysThatItDependsOnTheCPU(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "hone.toml", printing(`echo sum 7; case $flags in *native*) echo time 2;; *) echo time 4;; esac`, "[run.params]\nflags = { flags = ['-march=native', '-flto'] }"))
	f.wantText(&f.expect(exitDone, "tune").stdout, "depends on this CPU, through -march=native.", "'' -> -march=native  2.000x")
}

func TestSeveralObjectivesGiveAFront(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "hone.toml", `[build]
		command = 'case $v in a) n=400;; b) n=800;; c) n=100;; d) n=900;; esac; printf "%0${n}d $v" 0 > p'
		outputs = ['p']
		params.v = ['a', 'b', 'c', 'd']
		[run]
		command = 'case $(cat p) in *a) r=10;; *b) r=20;; *c) r=5;; *d) r=15;; esac; echo rate $r'
		check = 'none'
		metric = 'rate (\S+)'
		goal = 'maximize'
		objectives = ['metric', 'size']`)
	f.wantText(&f.expect(exitDone, "tune").stdout, "Better than the baseline: 2.000x", "front has 3 members", "Member 2, the baseline", "102 B", "a -> c", "v=b")
	rows, err := csv.NewReader(strings.NewReader(f.expect(exitDone, "export", ".", "--format", "csv").stdout.String())).ReadAll()
	f.must(err)
	if last := len(rows[0]) - 1; rows[0][last] != "value_size" || rows[1][last] != "402" {
		t.Errorf("got %q", rows[:2])
	}
	f.expect(exitDone, "replay", ".")
}
