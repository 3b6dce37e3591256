package honefile

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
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

func TestMisnamedFile(t *testing.T) {
	misnamed := filepath.Join(t.TempDir(), "Hone.toml.txt")
	if err := os.WriteFile(misnamed, []byte(complete), 0o644); err != nil {
		t.Fatal(err)
	}
	for dir, want := range map[string]string{filepath.Dir(misnamed): "rename Hone.toml.txt", misnamed: "name the folder that holds hone.toml"} {
		if _, err := Load(dir, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func nested(opening, middle, closing string, depth int) string {
	return strings.Repeat(opening, depth) + middle + strings.Repeat(closing, depth)
}

func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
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
		{`"maximise"`, `“maximise”`, `:20: unexpected U+201C '“' at column 8; retype it`},
		{`goal = `, "goal =\u00a0", `:20: unexpected U+00A0`},
		{`"maximise"`, "'gr\xf6\xdfe'", `:20: not UTF-8 text`},
		{`./mm $n`, "./mm\u00a0$n", `:18: command has a no-break space`},
		{`./mm $n`, strings.Repeat("$(", 40_000), `:18: command is over the limit of 64 KiB`},
		{`[4, 1, 2]`, nested("[", "1", "]", 9000), `:23: tables and lists are nested beyond the limit of 16`},
		{`[4, 1, 2]`, nested("{a=", "1", "}", 9000), `:23: tables and lists are nested beyond`},
		{`threads =`, strings.Repeat("a.", 100_000) + "a =", `:23: tables and lists are nested beyond`},
		{`tile % unroll == 0`, nested("(0 < ", "tile", " < 9)", 30), `:2: the brackets of the formula are nested beyond`},
		{`opt == '-O3'`, nested("(", "tile > 1", ")", 17), `:14: the brackets of the formula are nested beyond`},
		{`threads =`, numbered("p%d = 1\n", 2001) + "threads =", `:2023: the parameters are over the limit of 2000`},
		{`"-flto",`, numbered(`"-f%d",`, 20_000), `:15: the parameters are over the limit of 2000`},
		{`threads =`, numbered("p%d = 1\n", 20_000) + "threads =", `:14999: the file has more than the limit of 15000 keys`},
	} {
		if _, err := Parse(Name, []byte(strings.Replace(complete, c.old, c.new, 1)), Options{}); err == nil || !strings.Contains(err.Error(), Name+c.want) {
			t.Errorf("%.80s: got %v, want %s", c.new, err, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	const learning = `run = { command = "x $m $n", params = { m = ["a", "b"], o = { permutation = ["i", "j"] } }, tolerance.relative = 0 }
inputs.n = { min = 0.5, max = 1e9, step = 0.25 }
learn = { choose = "m", prefer = "b" }`
	f.Add(complete, false)
	f.Add(complete, true)
	f.Add(learning, true)
	f.Fuzz(func(t *testing.T, text string, learn bool) {
		file, err := Parse(Name, []byte(text), Options{Job: map[bool]events.Job{true: events.JobLearn}[learn]})
		if err != nil {
			return
		}
		s, err := space.New(file.Experiment.Space)
		if err != nil || !s.Admit(space.Defaults(s.Params)) {
			t.Fatalf("an accepted file has no valid baseline: %v", err)
		}
		config, valid := s.Draw(rand.New(rand.NewPCG(1, 2)))
		if variables := space.Variables(s.Params, config); !valid || slices.ContainsFunc(config, math.IsNaN) {
			t.Errorf("drew %v", variables)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	text := strings.NewReplacer(
		`"tile % unroll == 0"`, numbered(`"p%d %% unroll == 0",`, 500), "threads =", numbered("p%d = { min = 1, max = 64 }\n", 500)+"threads =",
	).Replace(complete)
	for b.Loop() {
		if _, err := Parse(Name, []byte(text), Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
