package main

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"hone/events"
	"hone/modeler/quality"
	"hone/replay"
)

// choosing is a choice between a and b over n and m. The script sets t, or exits.
// Its answer depends on the input, and its last line on nothing at all.
func choosing(script string) string {
	return "budget = '1h'\n" + printing(script+"\n"+`echo "answer $((n + m))"; echo "time $t"; echo "process $$"`, `params.v = ["a", "b"]
[inputs]
n = { min = 1, max = 200 }
m = { min = 1, max = 200 }
[learn]
choose = "v"
`)
}

// crossing makes b faster once n * m is over 5000.
const crossing = `if [ $v = a ]; then t=$((100 + 2 * n * m)); else t=$((5100 + n * m)); fi`

func (f *fixture) learned(c *call) replay.Learned {
	f.Helper()
	var result replay.Learned
	if err := json.Unmarshal([]byte(c.stdout.String()), &result); err != nil {
		f.Fatalf("%v\n%s%s", err, &c.stdout, &c.stderr)
	}
	return result
}

// learn runs to the end, and checks that the run replays.
func (f *fixture) learn(args ...string) replay.Learned {
	f.Helper()
	result := f.learned(f.expect(exitDone, append([]string{"learn", "--json", "--seed", "1"}, args...)...))
	f.expect(exitDone, "replay")
	return result
}

// predict returns the last column for a table, and what was said of it.
func (f *fixture) predict(table string) ([]string, fmt.Stringer) {
	f.Helper()
	f.must(os.WriteFile(f.notes+"/points.csv", []byte(table), 0o644))
	c := f.expect(exitDone, "predict", ".", f.notes+"/points.csv")
	rows, err := csv.NewReader(strings.NewReader(c.stdout.String())).ReadAll()
	f.must(err)
	var column []string
	for _, row := range rows {
		column = append(column, row[len(row)-1])
	}
	if column[0] != "prediction" {
		f.Fatalf("the table begins with %q", rows[0])
	}
	return column[1:], &c.stderr
}

func (f *fixture) wantPredictions(table string, want ...string) {
	f.Helper()
	if got, said := f.predict(table); !slices.Equal(got, want) || said.String() != "" {
		f.Errorf("for\n%s\ngot %q, want %q\n%s", table, got, want, said)
	}
}

func TestLearnsAChoiceAndExportsIt(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	f := newFixture(t, "hone.toml", choosing(crossing))
	result := f.learn("--evaluations", "50")
	inputs, tests := map[string]bool{}, 0
	for _, request := range bodies[*events.Request](f.log()) {
		if inputs[request.Config[1:].Key()] = true; request.Phase == events.PhaseTest {
			tests++
		}
	}
	if len(inputs) != 50 || result.Tested != tests/2 || result.Trained+result.Tested != 50 || result.Refitted || len(result.Failures) > 0 ||
		result.Quality[quality.Accuracy].Estimate < 0.85 || result.Quality[quality.TimeLost].Estimate > 0.01 || result.Quality[quality.TimeLostToFixed].Estimate >= 0 {
		t.Errorf("%d inputs gave %+v", len(inputs), result)
	}

	table, calls, right := "n,m\n", "", 0
	for i := range 400 {
		table, calls = table+fmt.Sprintf("%d,%d\n", 5+10*(i/20), 5+10*(i%20)), calls+fmt.Sprintf("puts(choose_v(%d, %d));\n", 5+10*(i/20), 5+10*(i%20))
	}
	predicted, _ := f.predict(table)
	for i, variant := range predicted {
		if (5+10*(i/20))*(5+10*(i%20)) > 5000 == (variant == "b") {
			right++
		}
	}
	if right < 380 {
		t.Errorf("%d of 400 choices are right", right)
	}
	f.write("main.c", f.expect(exitDone, "export", "--format", "c").stdout.String()+"#include <stdio.h>\nint main(void) {"+calls+"}\n")
	if c := f.startProgram("sh", "-c", "cc -Wall -Wextra -Werror main.c && ./a.out"); c.status() != 0 || !slices.Equal(strings.Fields(c.stdout.String()), predicted) {
		t.Errorf("the C code differs from predict:\n%s%s", &c.stdout, &c.stderr)
	}

	f.wantPredictions("\ufeffMy sizes\r\n\r\nnote;M;N\r\n=x;3;2,0\r\n;;\r\ny;200;200\r\n", "a", "b")
	_, said := f.predict("n,m\n5,5\n900,5\n")
	f.wantText(said, "line 3 is outside what was learned: n = 900 is not within 1 to 200")
	for table, cause := range map[string]string{"n\n5\n": `no column is named "m"`, "n,m\n5,x\n": `line 2: "x" in column "m" is not a number`, "n,m\n5,\n": "line 2", "": "empty"} {
		f.write("bad.csv", table)
		f.wantText(&f.expect(exitBadInput, "predict", ".", "bad.csv").stderr, "bad.csv", cause)
	}
	f.wantText(&f.expect(exitDone, "runs").stdout, "heuristic: choice")
	f.wantText(&f.expect(exitBadInput, "tune").stderr, "hone learn")
}

func TestAChoiceWithNothingToChoose(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	for name, c := range map[string]struct{ script, learn, want string }{
		"one always wins":   {`t=$((n + m)); [ $v = b ] || t=$((2 * t))`, "", "b"},
		"all tie":           {`t=$((n + m))`, "", "a"},
		"all tie, b wanted": {`t=$((n + m))`, `prefer = "b"`, "b"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, "hone.toml", choosing(c.script)+c.learn)
			if result := f.learn("--evaluations", "12"); result.Quality[quality.Accuracy].Estimate != 1 || result.Wins[c.want] != 12 {
				t.Errorf("got %+v", result)
			}
			f.wantPredictions("n,m\n1,1\n200,3\n200,200\n", c.want, c.want, c.want)
		})
	}
}

func TestAVariantIsNotChosenWhereItFails(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	for name, c := range map[string]struct {
		script, small, large string
		status               events.Status
	}{
		"crashes":        {`t=20; [ $v = a ] || { t=10; [ $n -le 100 ]; }`, "b", "a", events.Crashed},
		"answers wrong":  {`t=20; [ $v = a ] || { t=10; [ $n -le 150 ] || n=0; }`, "b", "a", events.WrongOutput},
		"is the default": {`t=20; [ $v = b ] || { t=10; [ $n -gt 60 ]; }`, "b", "a", events.Crashed},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, "hone.toml", choosing(c.script))
			if result := f.learn("--evaluations", "32"); result.Failures[c.status] == 0 {
				t.Errorf("got %+v", result)
			}
			f.wantPredictions("n,m\n10,10\n20,190\n195,20\n195,190\n", c.small, c.small, c.large, c.large)
		})
	}
}

func TestLearningRefusesWhatTeachesNothing(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		experiment string
		args       []string
		status     int
		cause      string
	}{
		"few evaluations":  {choosing(crossing), []string{"--evaluations", "2"}, exitFailed, "too little to learn from"},
		"short budget":     {choosing("sleep 5; t=1"), []string{"--budget", "300ms"}, exitFailed, "too little to learn from"},
		"broken baseline":  {choosing("t=1; echo broken >&2; exit 3"), nil, exitFailed, "the baseline failed to run"},
		"echoed variant":   {choosing("t=1; echo using $v"), nil, exitFailed, "gave a wrong answer"},
		"no answer":        {strings.Replace(choosing("t=1"), `echo "answer $((n + m))"; `, "", 1), nil, exitFailed, "cannot be checked"},
		"ignored variant":  {"[build]\ncommand = 'echo > out'\noutputs = ['out']\nparams.w = [1, 2]\n" + strings.NewReplacer(`choose = "v"`, `choose = "w"`, "budget = '1h'", "").Replace(choosing("t=1")), []string{"--evaluations", "8"}, exitFailed, "no build parameter changes"},
		"unknown choice":   {strings.Replace(choosing(crossing), `choose = "v"`, `choose = "w"`, 1), nil, exitBadInput, `hone.toml:11: choose names "w"`},
		"chosen input":     {strings.Replace(choosing(crossing), `choose = "v"`, `choose = "n"`, 1), nil, exitBadInput, "n is an input"},
		"other's strategy": {choosing(crossing), []string{"--strategy", "sequential"}, exitBadInput, "committee"},
		"other's measure":  {choosing(crossing), []string{"--until", "rmse=1"}, exitBadInput, "accuracy"},
		"hopeless target":  {choosing(crossing), []string{"--until", "accuracy=95"}, exitBadInput, "below 1"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, "hone.toml", c.experiment, "points.csv", "n,m\n1,1\n")
			f.wantText(&f.expect(c.status, append([]string{"learn"}, c.args...)...).stderr, c.cause)
			f.expect(exitBadInput, "predict", ".", "points.csv")
		})
	}
}

func TestLearningStopsAtItsTarget(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	result := newFixture(t, "hone.toml", choosing(crossing)).learn("--until", "accuracy=80%", "--evaluations", "500")
	if result.TargetMet == nil || !*result.TargetMet || result.Quality[quality.Accuracy].Low < 0.8 || result.Evaluations > 150 {
		t.Errorf("got %+v", result)
	}
}

func TestASmallSpaceIsLearnedWhole(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "hone.toml", printing(`echo ok; echo time $((1 + (threads - n % 3) * (threads - n % 3)))`,
		"params.threads = [0, 1, 2]\nparams.other = [5, 6]\n[inputs]\nn = { min = 1, max = 9 }\n[learn]\nchoose = 'threads'\n"))
	if result := f.learn(); result.Evaluations != 9 || !result.Refitted {
		t.Errorf("got %+v", result)
	}
	f.wantPredictions("n\n1\n2\n3\n4\n5\n6\n7\n8\n9\n", "1", "2", "0", "1", "2", "0", "1", "2", "0")
}

func TestLearnsRunTimeThroughBuilds(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "hone.toml", "[build]\ncommand = 'echo $opt > cost'\noutputs = ['cost']\nparams.opt = [3, 1]\n"+
		printing(`read cost < cost; echo "answer $n"; echo time $((cost * (500 + n * n)))`, "[inputs]\nn = { min = 1, max = 1000 }\n"))
	result := f.learn("--evaluations", "50")
	if result.Subject != events.RunTime || result.Evaluations != 50 || result.Builds != 2 || result.Tested < 4 || result.Quality[quality.LogRMSE].Estimate > 0.1 {
		t.Errorf("got %+v", result)
	}
	predicted, _ := f.predict("opt,n\n1,300\n3,700\n")
	for i, want := range []float64{90500, 3 * 490500} {
		if got, _ := strconv.ParseFloat(predicted[i], 64); math.Abs(got/want-1) > 0.1 {
			t.Errorf("predicted %v, want %v", got, want)
		}
	}
}

func TestLearningResumes(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	f := newFixture(t, "hone.toml", choosing(crossing))
	args := []string{"learn", "--json", "--evaluations", "60"}
	f.must(os.WriteFile(f.notes+"/map.csv", []byte(island()), 0o644))
	killed := f.start(args...)
	f.awaitSamples(20)
	killed.kill()
	interrupted := f.start(args...)
	f.awaitSamples(len(bodies[*events.Sample](f.log())) + 10)
	f.must(interrupted.Process.Signal(syscall.SIGINT))
	if status := interrupted.status(); status != exitInterrupted || f.learned(interrupted).Verdict != replay.Unconfirmed {
		t.Errorf("status %d\n%s", status, &interrupted.stderr)
	}
	f.expect(exitDone, "learn", "--oracle", f.notes+"/map.csv", "--choose", "device", "--evaluations", "8")
	f.expect(exitDone, "gc")
	last := f.expect(exitDone, args...)
	f.wantText(&last.stderr, "resuming run 1-")
	result := f.learned(last)
	if result.Trained+result.Tested != 60 {
		t.Errorf("got %+v", result)
	}
	f.expect(exitDone, "replay", result.Run)
}

func TestLearnsOnSeveralHosts(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	d := newFixture(t, "hone.toml", choosing("sleep 0.01; "+crossing+`; [ $HOST != slow ] || t=$((2 * t))`)).withHost().serve()
	d.startDeciders()
	d.launch("fast", "worker")
	d.launch("slow", "worker")
	d.awaitStages(8)
	result := d.learn("--join", d.join, "--evaluations", "40")
	if hosts := hostsOf(d.log()); len(hosts) != 2 || result.Trained+result.Tested != 40 || len(result.Failures) > 0 {
		t.Errorf("hosts %v gave %+v", hosts, result)
	}
	d.wantPredictions("n,m\n20,20\n190,5\n150,150\n", "a", "a", "b")
}
