package examples

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hone/events"
	"hone/events/honefile"
	"hone/events/space"
	"hone/replay/oracle"
)

const strict = "-std=c11 -Wall -Wextra -Wpedantic -Werror"

// write copies an example to a new folder, and returns that and its experiment.
func write(t *testing.T, name string) (string, events.Experiment) {
	t.Helper()
	dir := t.TempDir()
	files, err := Open(name)
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	file, err := honefile.Load(dir, honefile.Options{Job: events.JobLearn})
	if err != nil {
		t.Fatal(err)
	}
	return dir, file.Experiment
}

func shell(dir, command string) (string, error) {
	sh := exec.Command("/bin/sh", "-c", command)
	sh.Dir = dir
	output, err := sh.CombinedOutput()
	return string(output), err
}

func mustRun(t *testing.T, dir, command string) string {
	t.Helper()
	output, err := shell(dir, command)
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return output
}

// needs skips a test whose tool fails the probe, but not in CI.
func needs(t *testing.T, tool, probe string) {
	t.Helper()
	if testing.Short() {
		t.Skip("compiles C")
	}
	if output, err := shell(t.TempDir(), probe); err != nil && os.Getenv("CI") != "" {
		t.Fatalf("%s: %v\n%s", tool, err, output)
	} else if err != nil {
		t.Skipf("%s is not installed", tool)
	}
}

func needsOpenMP(t *testing.T) {
	t.Helper()
	needs(t, "a C compiler with OpenMP", "echo 'int main(void) {}' | cc -fopenmp -x c -")
}

func checksumOf(t *testing.T, dir, command string) (checksum float64) {
	t.Helper()
	output, seconds := mustRun(t, dir, command), 0.0
	if _, err := fmt.Sscanf(output, "checksum: %g\nkernel: %g\n", &checksum, &seconds); err != nil || seconds <= 0 {
		t.Fatalf("%s printed %q", command, output)
	}
	return checksum
}

func agree(got, want, tolerance float64) bool { return math.Abs(got-want) <= tolerance*math.Abs(want) }

// checkVariant compares a built variant with the definition of its kernel, on
// sizes that are minimal, odd, and on either side of a work group's width.
func checkVariant(t *testing.T, dir, name, device string, run events.RunStep) {
	t.Helper()
	for _, size := range [][3]int{{1, 1, 1}, {1, 2, 65}, {7, 3, 1}, {2, 8, 64}, {37, 5, 131}} {
		command := fmt.Sprintf("device=%s rows=%d inner=%d cols=%d; %s", device, size[0], size[1], size[2], run.Command)
		got, want := checksumOf(t, dir, command), definitions[name](size[0], size[1], size[2]).checksum()
		if !agree(got, want, 2e-6) {
			t.Errorf("%s: got checksum %v, want %v", command, got, want)
		}
	}
}

func TestChoicesWithoutOpenCL(t *testing.T) {
	needsOpenMP(t)
	for _, name := range choices {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, experiment := write(t, name)
			// The experiment's own build, with a compiler that lacks the library.
			mustRun(t, dir, `cc() { case "$*" in *-lOpenCL*) return 1;; esac; command cc `+strict+` "$@"; }; `+experiment.Build.Command)
			checkVariant(t, dir, name, "serial", experiment.Run)
			checkVariant(t, dir, name, "openmp", experiment.Run)
			for settings, want := range map[string]string{
				"device=opencl cols=1":     "built without OpenCL",
				"device=cuda cols=1":       `not "cuda"`,
				"device=serial cols=0":     `not "0"`,
				"device=serial cols=2x":    `not "2x"`,
				"device=serial cols=16385": `not "16385"`,
				"device=serial cols=":      "usage: " + name,
			} {
				output, err := shell(dir, "rows=1 inner=1 "+settings+"; "+experiment.Run.Command)
				if err == nil || !strings.Contains(output, want) || strings.Count(output, "\n") != 1 {
					t.Errorf("%s: got %q and %v, want one line with %q", settings, output, err, want)
				}
			}
		})
	}
}

func TestChoicesWithOpenCL(t *testing.T) {
	needsOpenMP(t)
	needs(t, "OpenCL", `echo 'int main(void) { cl_uint n; return clGetPlatformIDs(0, 0, &n) != CL_SUCCESS; }' |
		cc -include CL/cl.h -x c - -lOpenCL && ./a.out`)
	for _, name := range choices {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, experiment := write(t, name)
			mustRun(t, dir, `cc() { command cc `+strict+` "$@"; }; `+experiment.Build.Command)
			checkVariant(t, dir, name, "opencl", experiment.Run)
		})
	}
}

func TestSuiteAgreesUnderItsFlags(t *testing.T) {
	needs(t, "gcc", "gcc --version")
	dir, experiment := write(t, "suite")
	programs := experiment.Space.Params[len(experiment.Space.Params)-1].Labels
	if sources, err := fs.Glob(os.DirFS(dir), "*.c"); err != nil || len(sources) != len(programs) {
		t.Fatalf("the sources are %v, and the programs %v", sources, programs)
	}
	for _, program := range programs {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			dir, _ := write(t, "suite")
			under := func(level, flags string) float64 {
				return checksumOf(t, dir, fmt.Sprintf("program=%s level=%s flags='%s %s'; %s && %s",
					program, level, strict, flags, experiment.Build.Command, experiment.Run.Command))
			}
			want, tolerance := under("-O2", ""), 1e-9
			if want == math.Trunc(want) {
				tolerance = 0
			}
			if got := under("-O3", "-funsafe-math-optimizations"); !agree(got, want, tolerance) || want == 0 {
				t.Errorf("got checksum %v at -O3, and %v at -O2", got, want)
			}
		})
	}
}

func TestMapsCoverTheirExamples(t *testing.T) {
	for _, name := range choices {
		_, experiment := write(t, name)
		params := experiment.Space.Params
		file, err := os.Open(filepath.Join("oracles", name+".csv.gz"))
		if err != nil {
			t.Fatal(err)
		}
		table, err := oracle.Read(file, oracle.Columns{})
		if closing := file.Close(); err != nil || closing != nil {
			t.Fatal(err, closing)
		}
		if !slices.EqualFunc(params, table.Params, func(p space.Param, q oracle.Param) bool { return p.Name == q.Name }) {
			t.Fatalf("%s: the map has the columns %v", name, table.Params)
		}
		size := 1.0
		for i, p := range params {
			size *= p.Size()
			for _, point := range table.Points {
				if point.Failed || p.Nearest(point.Config[i]) != point.Config[i] {
					t.Fatalf("%s: %v failed, or is off the grid", name, point.Config)
				}
			}
		}
		if len(table.Points) != int(size) {
			t.Errorf("%s: the map has %d of %v points", name, len(table.Points), size)
		}
	}
}

func TestOpenRefusesWhatIsNoExample(t *testing.T) {
	if _, err := Open("common"); err == nil || !strings.Contains(err.Error(), "heat, product") {
		t.Errorf("got %v", err)
	}
}
