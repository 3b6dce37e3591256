package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"
	"time"

	"hone/events"
	"hone/events/archive"
	"hone/replay"
	"hone/runner/workspace"
	"hone/stages/project"
)

// halting stops at every run of the program, and notes the time.
const halting = `budget = '10000h'
[build]
command = 'echo $x $y $z > p'
outputs = ['p']
jobs = 1
params = { x = { min = 1, max = 100 }, y = { min = 1, max = 100 }, z = { min = 1, max = 100 } }
[run]
command = 'echo >> "$NOTES/ran"; sleep 600'
check = 'none'
metric = 'time (\S+)'`

// A stockedWorld gives a simulation noisy samples, and files for its builds.
type stockedWorld struct {
	*fixture
	store workspace.Store
	rng   *rand.Rand
}

// put spares the store's wait for the disk.
func (w stockedWorld) put(content []byte) string {
	hash := fmt.Sprintf("%x", sha256.Sum256(content))
	w.must(os.WriteFile(w.store.Path(hash), content, 0o600))
	return hash
}

func (w stockedWorld) Build(trial *events.Trial) *events.Built {
	file := w.put(fmt.Append(nil, trial.Config))
	tree, err := json.Marshal(workspace.Tree{{Path: workspace.Name("p"), Hash: file}})
	w.must(err)
	return &events.Built{Trial: trial.ID, Status: events.OK, Seconds: 0.01, Artifacts: []string{w.put(tree)}, Identity: file[:32]}
}

func (w stockedWorld) Sample(trial *events.Trial, sample *events.Sample) {
	x, y, z := trial.Config[0], trial.Config[1], trial.Config[2]
	sample.Status, sample.Wall, sample.Value = events.OK, 0.01, (500+(x-25)*(x-25)+y+z)*math.Exp(0.02*w.rng.NormFloat64())
}

// reachProgram starts hone and returns once it has begun to run the program.
func (f *fixture) reachProgram(args ...string) *call {
	before, c := f.note("ran"), f.start(args...)
	f.await("a run of the program", func() bool { return f.note("ran") != before || strings.Contains(c.stderr.String(), "hone: ") })
	if f.note("ran") == before {
		f.Fatal(&c.stderr)
	}
	return c
}

// longRun leaves an unfinished run of so many samples. They are simulated, as
// measuring them would take a quarter of an hour.
func longRun(b *testing.B, samples int, args ...string) *fixture {
	f := newFixture(b, "hone.toml", halting)
	f.reachProgram(args...).kill()
	opening, p := f.log(), project.Project{Dir: f.dir}
	run, err := project.Locate(f.dir)
	f.must(errors.Join(err, os.Remove(run.Path), os.RemoveAll(p.State("streams"))))
	site, err := workspace.OpenSite(p.State("cache"), "")
	f.must(err)
	file, err := archive.Continue(run.Path)
	f.must(err)
	var simulation replay.Simulation
	world := stockedWorld{f, site.Store, rand.New(rand.NewPCG(1, 2))}
	f.must(simulation.Run(bodies[*events.Started](opening)[0], bodies[*events.Session](opening)[0], world, func(e events.Event) bool {
		e.Time = opening[0].Time
		f.must(file.Add(e))
		return simulation.Ledger.Samples < samples
	}))
	f.must(file.Close())
	f.reachProgram(args...).kill() // which rebuilds its store
	return f
}

// shrink makes this process small, as Linux counts a child's peak memory from its parent's.
func shrink() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // elsewhere the figure may be too high
}

// cost reports the processor time and the memory of a command that has ended.
func cost(b *testing.B, c *call) {
	b.ReportMetric((c.ProcessState.UserTime() + c.ProcessState.SystemTime()).Seconds(), "cpu-s")
	b.ReportMetric(float64(c.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1000, "MB-resident")
}

// timeCommand runs a command in f's project as a benchmark of its own.
func (f *fixture) timeCommand(b *testing.B, args ...string) {
	b.Run(args[0], func(b *testing.B) {
		shrink()
		for b.Loop() {
			cost(b, f.expect(exitDone, args...))
		}
	})
}

func BenchmarkStartUp(b *testing.B) {
	f := newFixture(b)
	f.timeCommand(b, "--help")
	b.Run("init", func(b *testing.B) {
		for b.Loop() {
			f.expect(exitDone, "init", "--example", "matmul", b.TempDir())
		}
	})
}

// BenchmarkLongRun takes five samples in six on a new configuration with a build
// of its own, which is nearly the most that a sample can cost.
func BenchmarkLongRun(b *testing.B) {
	for _, samples := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint("samples=", samples), func(b *testing.B) {
			f := longRun(b, samples, "tune", "--strategy", "random")
			b.Run("resume", func(b *testing.B) {
				for b.Loop() {
					c := f.reachProgram("tune")
					c.kill()
					f.wantText(&c.stderr, "resuming")
					cost(b, c)
				}
			})
			f.timeCommand(b, "runs")
			f.timeCommand(b, "replay")
			f.timeCommand(b, "gc")
		})
	}
}

func BenchmarkThousandRuns(b *testing.B) {
	f := newFixture(b, "hone.toml", trivial)
	first, err := os.ReadFile(filepath.Join(f.dir, ".hone/runs", f.tune("--evaluations", "100").Run+".hone"))
	f.must(err)
	for number := 2; number <= 1000; number++ {
		f.write(fmt.Sprintf(".hone/runs/%d-abcdef.hone", number), string(first))
	}
	f.expect(exitDone, "runs") // a run that hone made is counted already
	f.timeCommand(b, "runs")
	f.timeCommand(b, "gc")
}

// timeTuning reports on a whole run, and on each of its samples.
func timeTuning(b *testing.B, f *fixture, args ...string) {
	shrink()
	for b.Loop() {
		began := time.Now()
		c := f.expect(exitDone, append(args, "--json", "--seed", "1")...)
		b.ReportMetric(time.Since(began).Seconds()*1000/float64(f.result(c).Samples), "ms/sample")
		cost(b, c)
	}
}

func BenchmarkRecord(b *testing.B) {
	timeTuning(b, newFixture(b, "hone.toml", trivial), "record", "--evaluations", "200")
}

func BenchmarkManyParameters(b *testing.B) {
	for _, count := range []int{50, 500} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			var params strings.Builder
			for i := range count {
				fmt.Fprintf(&params, "params.p%d = { min = 1, max = %d }\n", i, 3+i%3*15)
			}
			timeTuning(b, newFixture(b, "hone.toml", "budget = '1h'\n"+printing("echo ok; echo time $((1000 + 9 * p1 - 9 * p7))", params.String())), "tune", "--evaluations", "200")
		})
	}
}

func BenchmarkSourceTree(b *testing.B) {
	for _, megabytes := range []int{20, 200} {
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			f := newFixture(b, "hone.toml", trivial)
			for i := range 100 * megabytes {
				f.write(fmt.Sprintf("src/%d/%d.c", i/100, i), fmt.Sprintf("%10000d", i))
			}
			timeTuning(b, f, "tune", "--evaluations", "20")
		})
	}
}

// BenchmarkLargeOutput has a line at the end that varies, so that all is compared.
func BenchmarkLargeOutput(b *testing.B) {
	for _, megabytes := range []int{100, 1000} {
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			script := fmt.Sprintf("for i in $(seq %d); do cat lines; done; echo process $$; echo time $x", megabytes/10)
			timeTuning(b, newFixture(b, "lines", strings.Repeat("12 0.370000 1.25e-3\n", 500_000), "hone.toml", "budget = '1h'\n"+printing(script, "params.x = [1, 2]")), "tune")
		})
	}
}
