package main

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"hone/events/honefile"
	"hone/events/space"
)

const skewed = `#include "size.h"
double a[SIZE][SIZE];
void f(void) {
#pragma hone order(ORDER) unroll(j: U)
  for (int i = 1; i < SIZE; i++)
    for (int j = 0; j < SIZE - 1; j++)
      a[i][j] = a[i - 1][j + 1] * SCALE;
}
`

func TestTransformWritesAWholeOutputOrNone(t *testing.T) {
	t.Parallel()
	needs(t, "cc")
	f := newFixture(t, "in.c", skewed, "headers/size.h", "#define SIZE 9\n", "broken.c", "void f(int n) {\n#pragma hone unroll(i: 2)\nfor (int i = 0; i < n; i++)\n n +;\n}")
	args := []string{"transform", "in.c", "-o", "out.c", "-Iheaders", "-DSCALE=2"}
	output := filepath.Join(f.dir, "out.c")
	for _, c := range []struct {
		order, unroll string
		args          []string
		complaint     string
	}{
		{"j,i", "3", args, "in.c:7: a dependence would be reversed"},
		{"i,j", "many", args, `in.c:4: unroll: U is "many"`},
		{"i,j", "3", args[:4], "size.h"},
		{"i,j", "3", []string{"transform", "broken.c", "-o", "out.c"}, "broken.c:4: cannot parse"},
	} {
		f.on("", "ORDER=i,j", "U=3").expect(exitDone, args...)
		if text, err := os.ReadFile(output); err != nil || strings.Count(string(text), "* 2;") != 4 {
			t.Fatalf("%v\n%s", err, text)
		}
		f.wantText(&f.on("", "ORDER="+c.order, "U="+c.unroll).expect(exitBadInput, c.args...).stderr, c.complaint)
		if left, _ := filepath.Glob(output + "*"); len(left) > 0 {
			t.Errorf("%v is left after %q", left, c.complaint)
		}
	}
	f.wantText(&f.expect(exitBadInput, "transform", "in.c", "-o", "./in.c").stderr, "both the input and the output")
	f.wantText(&f.on("", "ORDER=i,j", "U=2").expect(exitDone, "transform", "in.c", "--", "-Iheaders", "-DSCALE=5").stdout, "* 5;")
}

func TestLoopExamplesGiveThePlainNestsAnswers(t *testing.T) {
	needs(t, "cc")
	folders, err := filepath.Glob("../../examples/loops/*")
	if err != nil || len(folders) != 11 {
		t.Fatal(folders, err)
	}
	points := 2
	if testing.Short() {
		folders, points = folders[:1], 1
	}
	for number, folder := range folders {
		name := filepath.Base(folder)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			source, err := os.ReadFile(filepath.Join(folder, name+".c"))
			header, headerErr := os.ReadFile(filepath.Join(folder, "kernel.h"))
			f := newFixture(t, name+".c", string(source), "kernel.h", string(header))
			f.must(errors.Join(err, headerErr))
			settings, err := os.ReadFile(filepath.Join(folder, honefile.Name))
			f.must(err)
			file, err := honefile.Parse(honefile.Name, settings, honefile.Options{})
			f.must(err)
			experiment := file.Experiment
			valid, err := space.New(experiment.Space)
			f.must(err)
			answer := func(build string, env ...string) string {
				c := f.on("", env...).startProgram("sh", "-c", build+" && "+experiment.Run.Command)
				if c.status() != 0 {
					t.Fatalf("%v\n%s", env, &c.stderr)
				}
				f.wantText(&c.stdout, "kernel: ", "checksum")
				return regexp.MustCompile(`kernel: \S+`).ReplaceAllString(c.stdout.String(), "")
			}
			want := answer("cc -O1 -ffp-contract=off " + name + ".c -lm -o " + name)
			if strings.Contains(want, "nan") || strings.Contains(want, "inf") {
				t.Fatal(want)
			}
			random := rand.New(rand.NewPCG(uint64(number), 0))
			for range points {
				config, found := valid.Draw(random)
				env := []string{"HONE=" + f.self()}
				for _, v := range space.Variables(experiment.Space.Params, config) {
					env = append(env, v.Name+"="+v.Text)
				}
				if got := answer(experiment.Build.Command+" '-DHONE_ON_FALLBACK=__builtin_trap()'", env...); !found || got != want {
					t.Errorf("%v gives %s, not %s", env, got, want)
				}
			}
		})
	}
}

func TestALoopExampleIsTunedAndLearned(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	f := newFixture(t)
	f.expect(exitDone, "init", "--example", "loops/mm")
	if result := f.tune("--evaluations", "5", "--max-samples", "30", "--seed", "1"); result.Builds < 4 || len(result.Failures) > 0 {
		t.Errorf("got %+v", result)
	}
	if result := f.learn("--evaluations", "8"); result.Tested == 0 || len(result.Failures) > 0 {
		t.Errorf("got %+v", result)
	}
}
