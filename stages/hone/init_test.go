package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// optimisedMain builds only if the baseline's level comes last, and the
// project's own options survive.
const (
	optimisedMain = "#include <stdio.h>\n#include \"part.h\"\n#if !defined __OPTIMIZE__ || ANSWER != 42\n#error\n#endif\nint main(void) { printf(\"%d\\n\", part(ANSWER)); }\n"
	partHeader    = "int part(int);\n"
	partSource    = "int part(int n) { int s = 0; while (n--) s += n * n; return s; }\n"
)

func TestInitWritesAnExperimentThatRuns(t *testing.T) {
	const awkward = "-a $(b) '''\"\\.c"
	for _, c := range []struct {
		name, tool        string
		args, files, want []string
	}{
		{"c", "cc", []string{"./" + awkward}, []string{
			awkward, "#include <stdio.h>\n#include <math.h>\n#include <pthread.h>\n#include \"part.h\"\nint main(int n, char **v) { printf(\"%f\\n\", cos(part(n))); }\n",
			"include/part.h", partHeader, "lib/part.c", partSource, "other.c", "int main(void) { return 1; }\n",
		}, []string{"-pthread -Iinclude lib/part.c"}},
		{"c++", "c++", nil, []string{
			"main.cpp", "#include <cstdio>\nextern \"C\" int part(int);\nint main() { std::printf(\"%d\\n\", part(5)); }\n", "part.c", partSource,
		}, []string{`preset = "c++"`, "-x c part.c"}},
		{"fortran", "gfortran", []string{"a.f90"}, []string{
			"a.f90", "program a\nuse Z\n!$omp parallel\n!$omp end parallel\nprint *, sum([(i * i, i = 1, n)])\nend\n", "b.f90", "module z\ninteger :: n = 3\nend module\n",
		}, []string{"-fopenmp b.f90 a.f90"}},
		{"make", "make", nil, []string{
			"Makefile", "CFLAGS = -O0 -DANSWER=42\nall: app a_test\n\tfalse\napp a_test: main.o part.o\n\tgcc $^ -o $@\n",
			"main.c", optimisedMain, "part.h", partHeader, "part.c", partSource,
		}, []string{"make app\n"}},
		{"cmake", "cmake", nil, []string{
			"CMakeLists.txt", "cmake_minimum_required(VERSION 3.14)\nproject(p C)\nadd_compile_options(-O0 -DANSWER=42)\n" +
				"add_library(part SHARED part.c)\nadd_executable(app main.c)\ntarget_link_libraries(app part)\n",
			"main.c", optimisedMain, "part.h", partHeader, "part.c", partSource,
		}, []string{"--target app\n", `"hone-build/libpart.`}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.name != "c" {
				skipIfShort(t)
			}
			t.Parallel()
			needs(t, c.tool)
			f := newFixture(t, c.files...)
			before, err := os.ReadDir(f.dir)
			f.must(err)
			f.wantText(&f.expect(exitDone, append([]string{"init"}, c.args...)...).stderr, "Run it with: hone tune")
			if after, _ := os.ReadDir(f.dir); len(after) != len(before)+1 {
				t.Errorf("the folder held %v, and now holds %v", before, after)
			}
			written, err := os.ReadFile(filepath.Join(f.dir, "hone.toml"))
			f.must(err)
			f.wantText(bytes.NewBuffer(written), c.want...)
			if result := f.tune("--evaluations", "4", "--max-samples", "30"); result.Builds < 3 {
				t.Errorf("got %+v from\n%s", result, written)
			}
		})
	}
}

func TestInitSaysWhatItCannotGuess(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "silent/a.c", "int main(void) { return 0; }", "usage/a.c", "int main(int n, char **v) { return n < 2; }",
		"two/a.c", "int main(void) {}", "two/b.c", "int main(void) {}", "broken/a.c", "int main(void) { return nonesuch; }", "notes.txt", "")
	for _, c := range []struct {
		args   string
		status int
		want   string
	}{
		{"silent", exitDone, "prints nothing"},
		{"silent/a.c", exitBadInput, "exists already"},
		{"usage/a.c", exitDone, "fails without arguments"},
		{"two", exitBadInput, "several programs (a.c, b.c)"},
		{"broken", exitBadInput, "nonesuch"},
		{"--example starter broken", exitDone, "Put in your own commands"},
		{"absent.c", exitBadInput, "no such file"},
		{"notes.txt", exitBadInput, "not a C, C++ or Fortran source"},
		{"new", exitDone, "Put in your own commands"},
		{"--example suite learned", exitDone, "hone learn learned"},
	} {
		f.wantText(&f.expect(c.status, strings.Fields("init "+c.args)...).stderr, c.want)
	}
}
