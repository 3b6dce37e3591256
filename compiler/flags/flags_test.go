package flags

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"hone/events/honefile"
	"hone/events/space"
)

func needs(t testing.TB, tool string) {
	t.Helper()
	if testing.Short() {
		t.Skip("it runs a compiler")
	}
	if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("%s is not installed", tool)
	}
}

// load reads an experiment whose group of flags has the given keys.
func load(dir, keys string) ([]space.Param, error) {
	text := "[build]\ncommand = 'cc $flags'\noutputs = ['a.out']\n[build.params]\nflags = { " + keys + " }\n[run]\ncommand = './a.out'\n"
	file, err := honefile.Parse(honefile.Name, []byte(text), honefile.Options{Presets: Presets(dir)})
	if err != nil {
		return nil, err
	}
	return file.Experiment.Space.Params, nil
}

// check loads a preset, and compares its baseline and the flags that it offers.
func check(t *testing.T, dir, keys, baseline, present, absent string) []space.Param {
	t.Helper()
	params, err := load(dir, keys)
	if err != nil {
		t.Fatal(err)
	}
	if got := space.Variables(params, space.Defaults(params)); len(got) != 1 || got[0].Text != baseline {
		t.Errorf("the baseline is %v, want %s", got, baseline)
	}
	var offered, names []string
	for _, p := range params {
		if len(p.Promise) != len(p.Values) || slices.ContainsFunc(p.Promise[1:], func(x float64) bool { return x <= 0 || x >= 1 }) || slices.Contains(names, p.Name) {
			t.Errorf("bad member %+v", p)
		}
		offered, names = append(offered, strings.Fields(strings.Join(p.Labels[1:], " "))...), append(names, p.Name)
	}
	for flag := range strings.FieldsSeq(present + " " + absent) {
		if want := slices.Contains(strings.Fields(present), flag); slices.Contains(offered, flag) != want {
			t.Errorf("%s: offering %s should be %t", keys, flag, want)
		}
	}
	return params
}

func TestPresetsOfInstalledCompilers(t *testing.T) {
	const unsafe = " -ffast-math -fno-math-errno -fassociative-math -fstack-arrays -fshort-enums -fpack-struct -fwrapv -fbranch-probabilities"
	for _, c := range []struct{ compiler, keys, baseline, present, absent string }{
		{"gcc", "", "-O3", "-O2 -Os -funroll-loops -flto -fno-tree-vrp --param=max-inline-insns-auto=120", "-ftree-vrp -fvect-cost-model=dynamic" + unsafe},
		{"gcc", `, base = "-O2 -fno-ivopts", portable = true, exclude = ["-flto", "-fsched*"]`, "-O2 -fno-ivopts",
			"-O3 -fsplit-loops", "-O2 -fno-split-loops -fno-ivopts -march=native -flto -fschedule-insns -fno-schedule-insns2"},
		{"g++", ", unsafe = true", "-O3", "-ffast-math", "-fstack-arrays -fno-finite-loops"},
		{"gfortran", ", unsafe = true", "-O3", "-fstack-arrays -fno-frontend-optimize", ""},
		{"clang", "", "-O3", "-fno-vectorize -inline-threshold=900", "-fno-ivopts" + unsafe},
	} {
		t.Run(c.compiler, func(t *testing.T) {
			needs(t, c.compiler)
			check(t, ".", fmt.Sprintf("preset = %q", c.compiler)+c.keys, c.baseline, c.present, c.absent)
		})
	}
}

func TestAnotherVersionOfGCC(t *testing.T) {
	needs(t, "gcc")
	dir := t.TempDir()
	const script = `#!/bin/sh
case " $* " in
*" -flto "*) echo no plugin; exit 1;;
*" -ftracer "*) echo warning: ignored;;
*" -O0 -Q "*) printf '  -fnew-pass [disabled]\n  -fnew-rules [disabled]\n';;
*" -Q "*) printf '  -fnew-pass [enabled]\n  -fnew-rules [disabled]\n  --param=max-inline-insns-auto=<0,50> 30\n';;
*" -v "*) gcc -v;;
esac
`
	if err := os.WriteFile(filepath.Join(dir, "my cc"), []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	first := check(t, dir, `preset = "./my cc"`, "-O3", "-fno-new-pass --param=max-inline-insns-auto=50 -funroll-loops",
		"-fnew-rules -flto -ftracer --param=max-inline-insns-auto=120 --param=max-unroll-times=4")
	if second, err := load(dir, `preset = "./my cc"`); !reflect.DeepEqual(first, second) {
		t.Errorf("a second discovery differs: %v", err)
	}
}

func TestOgilviesSpace(t *testing.T) {
	params := check(t, ".", `preset = "ogilvie"`, "-O3", "-O2 -funsafe-math-optimizations -funroll-all-loops", "-Os")
	if points := len(space.Combinations(params)); points != 128 {
		t.Errorf("got %d points", points)
	}
}

func TestRefusals(t *testing.T) {
	needs(t, "gcc")
	for keys, want := range map[string]string{
		`preset = "no-such-cc"`:                   "no such compiler",
		`preset = "true"`:                         "neither gcc nor clang",
		`preset = ""`:                             "must name a compiler",
		`preset = "gcc", base = "-fnonesuch"`:     "cannot build an empty program with -O3 -fnonesuch",
		`preset = "ogilvie", exclude = ["-flot"]`: "matches none",
		`preset = "gcc", unsafe = "yes"`:          "true or false",
	} {
		if _, err := load(".", keys); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "hone.toml:5:") {
			t.Errorf("%s: got %v, want %q on line 5", keys, err, want)
		}
	}
}

func TestDependsOnCPU(t *testing.T) {
	got := DependsOnCPU("-O3 -march=native -mtune=native -mavx512f -mno-avx2 -march=x86-64 -march=x86-64-v3 -mprefer-vector-width=512 -C target-cpu=native")
	if want := strings.Fields("-march=native -mavx512f -march=x86-64-v3 target-cpu=native"); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func BenchmarkDiscovery(b *testing.B) {
	for _, compiler := range []string{"gcc", "g++", "gfortran", "clang"} {
		b.Run(compiler, func(b *testing.B) {
			needs(b, compiler)
			for b.Loop() {
				params, err := Presets(".")(honefile.PresetRequest{Name: compiler})
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(float64(len(params)), "members")
			}
		})
	}
}
