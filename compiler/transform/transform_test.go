package transform

import (
	"os"
	"strings"
	"testing"
)

func transformed(t testing.TB, source string, options ...string) string {
	t.Helper()
	needsCompiler(t)
	result, _, err := Source(t.Context(), "mine.c", source, Options{append([]string{"cc"}, options...), noVariables})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func idioms(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile("testdata/idioms.c")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestIdiomsKeepTheirResultsAndRaiseNoWarning(t *testing.T) {
	source, level := idioms(t), "-O2"
	if testing.Short() {
		level = "-O0"
	}
	got := execute(t, transformed(t, source, "-std=c11"), level, "-fopenmp", "-std=c11", "-Wall", "-Wextra", "-Wshadow", "-pedantic", "-Werror")
	if want := execute(t, source, "-fopenmp"); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

const (
	head = "/* #pragma hone unroll(i: X) */\n#ifndef N\n#define N 10\n#endif\ndouble a[99][99], b[99][99], c[99][99];\nint main(void) {\n\tint unused;\n"
	loop = "for (int i = 0; i < N; i++)\n for (int j = 0; j < N; j++)\n  for (int k = 0; k < N; k++)\n   c[i][j] += a[i][k] *\n\n b[k][j] / (1 / 0);"
	tail = " int other; // café\n}"
)

func marked(clauses string) string { return head + "#pragma hone " + clauses + "\n" + loop + tail }

func TestTheRestOfTheFileStaysAndWarningsNameItsLines(t *testing.T) {
	for _, ending := range []string{"\n", "\r\n"} {
		convert := strings.NewReplacer("\n", ending).Replace
		result := transformed(t, byteOrderMark+convert(marked("tile(i: 4, j: 4) jam(i: 2)")))
		if !strings.HasPrefix(result, byteOrderMark+"#line 1 \"mine.c\"\n"+convert(head)) || !strings.HasSuffix(result, convert(tail)) {
			t.Fatalf("got\n%s", result)
		}
		_, complaints, err := build(t, result, "-Wall", "-fsyntax-only")
		for _, line := range []string{"7", "14"} {
			if complaints = strings.ReplaceAll(complaints, "mine.c:"+line+":", "@"); err != nil || !strings.Contains(complaints, "@") {
				t.Fatalf("%v\n%s", err, complaints)
			}
			complaints = strings.ReplaceAll(complaints, "@", "")
		}
		for line := range strings.Lines(complaints) {
			if strings.Contains(line, "warning") && strings.Contains(line, ".c:") {
				t.Errorf("this is at the wrong line: %s", line)
			}
		}
	}
}

func TestFactorsOfOneChangeNothing(t *testing.T) {
	got := transformed(t, marked("order(i, j, k) tile(i: 1, j: 1) regtile(i: 1) unroll(k: 1)"))
	if want := "#line 1 \"mine.c\"\n" + head + "\n" + loop + tail; got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestTheLoopsAreTheOnesAskedFor(t *testing.T) {
	for clauses, want := range map[string]string{
		"order(k, i, j)":                     "k+1 i+1 j+1",
		"order(j, i) tile(j: 8, k: 4)":       "jTile+8 kTile+4 j+1 i+1 k+1",
		"tile(i: 1, k: 4) tile2(k: 8)":       "kBlock+8 kTile+4 i+1 j+1 k+1",
		"tile(j: 8, k: 4) unroll(k: 3)":      "i+1 jTile+8 kTile+4 j+1 k+3 k+1",
		"jam(j: 2)":                          "i+1 j+2 k+1 j+1 k+1",
		"unroll(j: 2)":                       "i+1 j+2 k+1 k+1 j+1 k+1",
		"regtile(i: 2) order(k, j) jam(i:2)": "i+4 k+1 j+1 i+1 k+1 j+1",
	} {
		var loops []string
		for line := range strings.Lines(transformed(t, marked(clauses))) {
			if strings.HasPrefix(strings.TrimSpace(line), "for (") {
				step := line[strings.LastIndex(line, "; hone_")+len("; hone_") : strings.LastIndex(line, ")")]
				loops = append(loops, strings.Replace(step, " += ", "+", 1))
			}
		}
		if got := strings.Join(loops, " "); got != want {
			t.Errorf("%s gives %s, not %s", clauses, got, want)
		}
	}
}

func TestRegisterTilesLeaveNoStoreInTheInnerLoop(t *testing.T) {
	_, inner, _ := strings.Cut(transformed(t, marked("regtile(i: 2, j: 3)")), "for (long long hone_k")
	inner, _, _ = strings.Cut(inner, "}")
	if strings.Contains(inner, "c[") || strings.Count(inner, "= a[") != 2 || strings.Count(inner, "= b[") != 3 || strings.Count(inner, "/ 0") != 6 {
		t.Errorf("the inner loop is%s", inner)
	}
}

func TestABuildWithOtherMacrosFails(t *testing.T) {
	result := transformed(t, marked("unroll(k: 2)"), "-DN=20")
	if _, complaints, err := build(t, result, "-fsyntax-only", "-DN=20"); err != nil {
		t.Error(complaints)
	}
	if _, complaints, err := build(t, result, "-fsyntax-only"); err == nil || !strings.Contains(complaints, "N differs") {
		t.Error(err, complaints)
	}
	result = transformed(t, head+"#ifdef FAST\n#pragma hone unroll(k: U)\n"+loop+"\n#endif\n"+tail)
	if _, complaints, err := build(t, result, "-fsyntax-only", "-DFAST"); err == nil || !strings.Contains(complaints, "skipped this pragma") {
		t.Error(err, complaints)
	}
}

func BenchmarkSource(b *testing.B) {
	source := "#include <stdio.h>\n#include <stdlib.h>\n#include <math.h>\n" + marked("tile(i: 32, j: 32, k: 32) regtile(i: 4, j: 4) unroll(k: 4)")
	for b.Loop() {
		transformed(b, source)
	}
}

func TestSystemHeadersParse(t *testing.T) {
	source := "#define _GNU_SOURCE\n"
	for header := range strings.FieldsSeq("complex.h pthread.h signal.h stdarg.h stdatomic.h stddef.h stdlib.h unistd.h") {
		source += "#include <" + header + ">\n"
	}
	if !testing.Short() {
		source += "#ifdef __x86_64__\n#include <immintrin.h>\n#endif\n"
	}
	source += "int sum(int n, ...) { va_list rest; va_start(rest, n); return va_arg(rest, int) + offsetof(div_t, rem); }\n"
	if result := transformed(t, source+marked("unroll(k: 2)"), "-O2"); !strings.Contains(result, "hone_k += 2") {
		t.Error(result)
	}
}
