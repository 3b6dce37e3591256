package transform

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"hone/compiler/csource"
)

const declarations = `#include <math.h>
double A[64][64], B[64][64], x[64], y[64]; int at[64], size; volatile int port;
union { double d[32]; float f[64]; } both; struct { int n; double v[64]; } box;
void report(double); static int counted(int k) { return size += k; } static double half(double v) { return v / 2; }
#define FOR2 for (int i = 1; i < n; i++) for (int j = 1; j < n; j++)
`

// Each nest is on the line after its pragma. A case without a reason is a legal neighbour of the others.
var nests = []struct{ clauses, nest, reason string }{
	{"order(j, i)", "IJ A[i][j] = A[i-1][j+1];", "the write of A[i][j] must precede the read of A[i-1][j+1]"},
	{"order(j, i)", "IJ A[i][j] = A[i+1][j-1];", "the read of A[i+1][j-1] must precede the write"},
	{"order(j, i)", "IJ A[i][j] = A[i-1][j-1] + A[i][j+1];", ""},
	{"order(j, i) assume(safe)", "IJ A[i][j] = A[i-1][j+1];", ""},
	{"order(j, i) assume(noalias)", "IJ A[i][j] = A[i-1][j+1];", "dependence"},
	{"tile(i: 4, j: 4)", "IJ A[i][j] = A[i-1][j+1];", "dependence"},
	{"tile(i: 1, j: 1) jam(i: 1) order(i, j)", "IJ { A[i][j] = A[i-1][j+1]; break; }", ""},
	{"jam(i: 3)", "IJ A[i+2][j] = A[i][j+1];", "dependence"},
	{"jam(i: 2)", "IJ A[i+2][j] = A[i][j+1];", ""},
	{"unroll(i: 3, j: 2)", "IJ A[i][j] = A[i-1][j+1];", ""},
	{"order(j, i)", "IJ A[2*i][j] = A[2*i-1][j+1];", ""},
	{"order(j, i)", "IJ p[i*n + j] = p[(i-1)*n + j + 1];", "dependence"},
	{"order(j, i)", "IJ p[i*n + j] += q[j*n + i];", ""},
	{"order(j, i)", "for (int i = 0; i < n; i++) for (int j = 0; j <= n; j++) p[i*n + j] *= i;", "past the end of its row"},
	{"jam(i: 2)", "for (int i = 1; i < n; i++) { x[i] = y[i-1]; for (int j = 0; j < n; j++) y[i] += x[i]; }", "dependence"},
	{"tile(i: 4, j: 4)", "IJ s += A[i][j];", "updates of s would be reordered"},
	{"unroll(j: 4)", "IJ s += A[i][j];", ""},
	{"order(j, i)", "IJ x[i] += A[i][j];", ""},
	{"order(j, i)", "for (int i = 0; i < n; i++) { double t = 0; for (int j = 0; j < n; j++) t += A[i][j]; x[i] = t; }", "the scalar t"},
	{"order(j, i)", "IJ x[at[j]] += A[i][j];", "not affine"},
	{"order(j, i)", "IJ x[i*j] = i;", "not affine"},
	{"order(j, i)", "IJ A[i][j] = x[at[j]];", ""},
	{"order(j, i)", "IJ both.d[i] = both.f[j];", "not affine"},
	{"order(j, i)", "IJ p[i] += q[at[j]];", "may overlap"},
	{"order(j, i) assume(noalias)", "IJ p[i] += q[at[j]];", ""},
	{"order(j, i)", "IJ rows[i][j] = 1;", "assume(noalias)"},
	{"order(j, i) assume(noalias)", "IJ rows[i][j] = 1;", ""},
	{"order(j, i) assume(noalias)", "IJ *p++ = i;", "pointer"},
	{"order(j, i)", "IJ report(A[i][j]);", "call of report"},
	{"order(j, i)", "IJ A[i][j] = counted(i);", "call of counted"},
	{"order(j, i)", "IJ A[i][j] = half(sqrt(B[i][j]));", ""},
	{"order(j, i)", "IJ A[i][j] = port;", "volatile"},
	{"unroll(j: 2)", "IJ report(A[i][j]);", ""},
	{"unroll(i: 2)", "for (int i = 0; i < size; i++) report(i);", "may change size"},
	{"unroll(j: 2)", "IJ if (A[i][j]) break;", "break"},
	{"unroll(j: 2)", "IJ if (A[i][j]) return;", "return"},
	{"unroll(j: 2)", "IJ if (A[i][j]) goto end;", "goto"},
	{"unroll(j: 2) assume(safe)", "IJ { again: x[j]++; }", "label"},
	{"unroll(j: 2) assume(safe)", "IJ { static int calls; calls++; }", "static"},
	{"unroll(j: 2)", `IJ __asm__("");`, "assembly"},
	{"unroll(j: 2)", "IJ x[j] = sizeof(char[j]);", "inside a type"},
	{"unroll(j: 2)", "IJ j += at[j];", "may change j"},
	{"unroll(j: 2)", "IJ n--;", "the bound n"},
	{"unroll(i: 2)", "for (int i = 0; i < at[0]; i++) at[i] = 0;", "may change at[0]"},
	{"unroll(i: 2)", "for (int i = 0; i < counted(1); i++) x[i] = 0;", "the bound counted(1)"},
	{"unroll(j: 2)", "for (int i = 0; i < n; i++) for (int j = 0; j < i*i; j++) s++;", "not affine"},
	{"unroll(k: 2)", "for (int i = 0; i < n; i++) { x[i] = k; for (k = 0; k < i; k++) s++; }", "outside its loop"},
	{"unroll(j: 2)", "for (int i = 0; i < n; i++) if (i) for (int j = 0; j < n; j++) s++;", "under an if"},
	{"unroll(i: 2)", "for (int i = 1; i < n; i *= 2) s++;", "by a constant"},
	{"unroll(i: 2)", "for (int i = 1; i < n; i--) s++;", "never reach"},
	{"unroll(i: 2)", "for (unsigned i = n; i >= 0; i--) s++;", "wrap"},
	{"unroll(i: 2)", "for (unsigned char i = 0; i < 256; i++) s++;", "wrap"},
	{"unroll(s: 2)", "for (s = 0; s < n; s++) x[0]++;", "integer"},
	{"unroll(j: 2)", `IJ { _Pragma("omp atomic") s++; }`, "directive"},
	{"unroll(i: 1000000000)", "IJ s++;", "10000 copies"},
	{"regtile(i: 9000, j: 9000)", "IJ A[i][j]++;", "10000 copies"},
	{"unroll(i: 2)", "FOR2 s++;", "a for loop must follow"},
	{"unroll(m: 2)", "IJ s++;", "no loop over m, only over: i, j"},
	{"unroll(i: U)", "IJ s++;", "variable U is not set"},
	{"unroll(i: 0)", "IJ s++;", "from 1 to"},
	{"unroll(i: 2, i: 3)", "IJ s++;", "twice"},
	{"order(i, i)", "IJ s++;", "distinct"},
	{"unrol(i: 2)", "IJ s++;", "no such clause"},
	{"unroll(i: 2", "IJ s++;", "cannot read"},
	{"order(j, i)\n#pragma omp parallel for", "IJ A[i][j]++;", "must stay outermost"},
	{"order(j, i) tile(i: 8)\n#pragma omp parallel for", "IJ A[i][j]++;", ""},
	{"jam(i: 2)\n#pragma omp parallel for collapse(2)", "IJ A[i][j]++;", "collapse"},
	{"jam(i: 2)\n#pragma GCC ivdep", "IJ A[i][j]++;", "only omp for"},
}

func TestIllegalNestsAreRefusedWithTheirReasons(t *testing.T) {
	needsCompiler(t)
	source := declarations
	for i, c := range nests {
		source += fmt.Sprintf("void f%d(int n, int k, double s, double *p, double *q, double **rows) {\n#pragma hone %s\n%s\nend:;}\n",
			i, c.clauses, strings.Replace(c.nest, "IJ", "for (int i = 1; i < n; i++) for (int j = 1; j < n; j++)", 1))
	}
	jobs, err := findJobs(t.Context(), "nests.c", source, []string{"cc"})
	if err != nil || len(jobs) != len(nests) {
		t.Fatal(len(jobs), err)
	}
	for i, c := range nests {
		_, err := jobs[i].run(noVariables)
		var refusal *csource.Error
		first := jobs[i].pragma.Line
		switch {
		case err == nil && c.reason == "":
		case !errors.As(err, &refusal) || c.reason == "" || !strings.Contains(refusal.Reason, c.reason):
			t.Errorf("%s on %s\n got %v\nwant %q", c.clauses, c.nest, err, c.reason)
		case refusal.File != "nests.c" || refusal.Line < first || refusal.Line > first+1+strings.Count(c.clauses, "\n"):
			t.Errorf("%v is not about the nest after line %d", err, first)
		}
	}
}
