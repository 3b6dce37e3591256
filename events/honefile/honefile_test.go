package honefile

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"hone/events"
	"hone/events/space"
)

const complete = `budget = "90s"
constraints = ["tile % unroll == 0"]
shared = ["n"]

[build]
command = """
cc $opt $CFLAGS -DN=$n \\
  mm.c -o mm"""
outputs = ["./mm"]

[build.params]
opt    = ["-O3", "-O2"]
tile   = { min = 6, max = 300, scale = "pow2", default = 32 }
unroll = { min = 1, max = 30, when = "opt == '-O3'" }
CFLAGS = { flags = ["-flto", ["-mavx", "-msse4"]] }

[run]
command = "./mm $n"
metric = 'rate: (\S+)'
goal = "maximise"

[run.params]
threads = [4, 1, 2]
pin = [true, false]
omega = { min = 0.5, max = 2, scale = "log", default = 1 }
chunk = { values = ["auto", 8], default = 8 }

[inputs]
n = [512, 1024]
`

func TestCompleteFile(t *testing.T) {
	file, err := Parse(Name, []byte(complete), Options{})
	if err != nil {
		t.Fatal(err)
	}
	e := &file.Experiment
	baseline, input := space.Defaults(e.Space.Params), space.Config{1024}
	for _, c := range []struct{ got, want any }{
		{events.Assignments(e.BuildVariables(baseline, input)), "[opt=-O3 tile=32 unroll=1 CFLAGS=-mavx n=1024]"},
		{events.Assignments(e.RunVariables(baseline, input)), "[threads=4 pin=1 omega=1.0 chunk=8 n=1024]"},
		{e.Space.Params[1].Values, "[8 16 32 64 128 256]"},
		{[]any{file.Budget, e.Build.Outputs, e.Run.Objective, e.Run.Maximize, e.Run.Check.Compare}, "[90 [mm] metric true true]"},
	} {
		if fmt.Sprint(c.got) != c.want {
			t.Errorf("got %v, want %v", c.got, c.want)
		}
	}
}

func TestFileAsWindowsSavesIt(t *testing.T) {
	want, _ := Parse(Name, []byte(complete), Options{})
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, Name), []byte("\ufeff"+strings.ReplaceAll(complete, "\n", "\r\n")), 0o644); err != nil {
		t.Fatal(err)
	}
	if got, err := Load(dir, Options{}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestFaultsNameLineCauseAndFix(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`budget =`, `budgit =`, `:1: unknown key "budgit" at the top level; the keys here are budget,`},
		{`budget = "90s"`, `check = "none"`, `:1: unknown key "check" at the top level; it belongs under [run]`},
		{`"90s"`, `90`, `:1: budget must be a positive time with its unit`},
		{`max = 30,`, `maxx = 30,`, `:14: unknown key "maxx" in build.params.unroll`},
		{`min = 1, max = 30`, `min = 30, max = 1`, `:14: the range of unroll is empty`},
		{`min = 6, max = 300`, `min = 9, max = 15`, `:13: the range of tile is empty, as no power of two`},
		{`default = 32`, `default = 33`, `:13: the default of tile, 33, is not one of its values`},
		{`[4, 1, 2]`, `[]`, `:23: threads has no values`},
		{`[4, 1, 2]`, `[4, 4.0]`, `:23: threads lists "4.0" twice`},
		{`[4, 1, 2]`, `[1, nan]`, `:23: threads cannot take NaN`},
		{`[true, false]`, `true`, `:24: write pin = [true, false]`},
		{`min = 0.5`, `min = 0.0`, `:25: a log scale needs a min above 0`},
		{`threads =`, `tile =`, `:23: tile is defined on line 13 too`},
		{`threads =`, `"my threads" =`, `:23: "my threads" cannot name an environment variable`},
		{`tile % unroll == 0`, `tile < 0`, `:2: no valid configuration was found`},
		{`tile % unroll == 0`, `tile == 64`, `:2: the baseline breaks the constraint "tile == 64"; make it valid with default = ... or by listing another value first, such as tile = 64`},
		{`tile % unroll == 0"`, "tile > 0\",\n\"tile % unrol == 0\"", `:3: constraint "tile % unrol == 0": unrol is not a parameter`},
		{`opt == '-O3'`, `opt == '-O4'`, `:14: condition "opt == '-O4'": opt is never`},
		{`./mm $n`, `./mm $undefined_size`, `:18: $undefined_size is not a parameter, an input or set in the environment`},
		{`./mm $n`, `./mm $tile`, `:18: $tile does not reach this command; add shared = ["tile"]`},
		{`./mm $n`, `./mm 'oops`, `:18: command is not valid for /bin/sh`},
		{`(\S+)`, `\S+`, `:19: the metric needs a group`},
		{`["./mm"]`, `["../mm"]`, `:9: "../mm" is not a file or folder inside the project`},
		{`[512, 1024]`, `{ min = 1, max = 1000 }`, `:29: the inputs have over 64 combinations`},
		{`goal = "maximise"`, `goal = `, `:20: `},
	} {
		if _, err := Parse(Name, []byte(strings.Replace(complete, c.old, c.new, 1)), Options{}); err == nil || !strings.Contains(err.Error(), Name+c.want) {
			t.Errorf("%s: got %v, want %s", c.new, err, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(complete)
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Parse(Name, []byte(text), Options{})
		if err != nil {
			return
		}
		if s, err := space.New(file.Experiment.Space); err != nil || !s.Admit(space.Defaults(s.Params)) {
			t.Errorf("an accepted file has no valid baseline: %v", err)
		}
	})
}
