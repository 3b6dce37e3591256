package transform

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"hone/compiler/csource"
)

var seed = flag.Uint64("seed", 1, "for the random nests")

func needsCompiler(t testing.TB) {
	t.Helper()
	if _, err := exec.LookPath("cc"); err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("cc is not installed")
	}
}

func noVariables(string) (string, bool) { return "", false }

// build compiles a program, and returns its path and what the compiler said.
func build(t *testing.T, source string, options ...string) (program, complaints string, err error) {
	t.Helper()
	program = filepath.Join(t.TempDir(), "program")
	if err := os.WriteFile(program+".c", []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	output, err := exec.Command("cc", append([]string{"-ffp-contract=off", "-o", program, program + ".c", "-lm"}, options...)...).CombinedOutput()
	return program, string(output), err
}

// execute compiles and runs a program, and returns its output.
func execute(t *testing.T, source string, options ...string) string {
	t.Helper()
	program, complaints, err := build(t, source, options...)
	if err != nil {
		t.Fatalf("%v\n%.3000s", err, complaints)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second) // a wrong bound may never end
	defer cancel()
	command := exec.CommandContext(ctx, program)
	command.Env = append(os.Environ(), "OMP_WAIT_POLICY=passive")
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%.3000s", err, output)
	}
	return string(output)
}

const kernelHeader = `#define W 160
#define PITCH 130
#define AT(x) ((x) + 64)
#define LAST (n - 1 + 1)
#define KERNEL(number) void kernel##number(int n, int m, unsigned A[][W], unsigned (*B)[W], unsigned C[][W], \
	double D[][W], unsigned *F, unsigned V[W], long *out)
`

// The driver prints a hash of all memory for each kernel and size. With the last size, A and B overlap.
const kernelDriver = `
int printf(const char *, ...);
static struct { unsigned A[W + 1][W], B[W][W], C[W][W], F[W * W], V[W]; double D[W][W]; long out[3]; } fresh, data;
int fallbacks;
__attribute__((optimize("O2"))) static unsigned long long hash(void) {
	unsigned long long h = 0, word;
	for (unsigned long i = 0; i + 8 <= sizeof data; i += 8)
		__builtin_memcpy(&word, (char *)&data + i, 8), h = (h << 7 | h >> 57) + word;
	return h;
}
int main(void) {
	static const int sizes[][2] = {{0, 3}, {1, 1}, {5, 0}, {4, 9}, {13, 6}, {12, 12}, {9, 8}};
	unsigned x = 1;
	for (int i = 0; i < W; i++)
		for (int j = 0; j < W; j++) {
			x = x * 1664525 + 1013904223;
			fresh.A[i][j] = x >> 3, fresh.B[i][j] = x >> 5, fresh.C[i][j] = x >> 7, fresh.F[i * W + j] = x >> 9;
			fresh.V[j] = x >> 11, fresh.D[i][j] = x / 7e8;
		}
	for (unsigned k = 0; k < sizeof kernels / sizeof *kernels; k++) {
		printf("%d", numbers[k]);
		for (int s = 0; s < 7; s++) {
			data = fresh;
			int before = fallbacks;
			kernels[k](sizes[s][0], sizes[s][1], data.A, s == 6 ? data.A + 1 : data.B, data.C, data.D, data.F, data.V, data.out);
			if (s != 5)
				fallbacks = before;
			printf(" %llx", hash());
		}
		printf("\n");
	}
	printf("%d", fallbacks);
}
`

func TestRandomNestsGiveTheOriginalResults(t *testing.T) {
	needsCompiler(t)
	count := 250
	if testing.Short() {
		count = 16
	}
	random := rand.New(rand.NewPCG(*seed, 0))
	var kernels []string
	for number := range count {
		kernels = append(kernels, kernel(random, number))
	}
	original := kernelHeader + strings.Join(kernels, "")
	jobs, err := findJobs(t.Context(), "random.c", original, []string{"cc"})
	if err != nil {
		t.Fatal(err)
	}
	var edits []edit
	var names, numbers []string
	for number, j := range jobs {
		e, err := j.run(noVariables)
		if err != nil && !errors.As(err, new(*csource.Error)) {
			t.Fatal(err)
		} else if err == nil && e.text != "" && len(e.text) < 60000 { // the few larger ones would take most of the time
			edits, names, numbers = append(edits, e), append(names, fmt.Sprint("kernel", number)), append(numbers, fmt.Sprint(number))
		}
	}
	driver := fmt.Sprintf("__typeof__(kernel0) *kernels[] = {%s};\nint numbers[] = {%s};%s", strings.Join(names, ", "), strings.Join(numbers, ", "), kernelDriver)
	want := strings.Split(execute(t, original+driver, "-fopenmp"), "\n")
	got := strings.Split(execute(t, "extern int fallbacks;\n"+apply(original, edits)+driver, "-fopenmp", "-DHONE_ON_FALLBACK=fallbacks++"), "\n")
	for i, number := range numbers {
		if n, _ := strconv.Atoi(number); got[i] != want[i] {
			t.Errorf("results differ for\n%s got %s\nwant %s", kernels[n], got[i], want[i])
		}
	}
	fallbacks, _ := strconv.Atoi(got[len(numbers)])
	t.Logf("%d of %d nests were transformed, and %d of those fell back on the original at the largest size", len(edits), count, fallbacks)
	if len(edits)-fallbacks < count/3 {
		t.Error("too few transformed nests ran for the test to mean much")
	}
}
