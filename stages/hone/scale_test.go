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
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.uber.org/zap"

	"hone/events"
	"hone/events/archive"
	"hone/events/jetlog"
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
	var log []events.Event
	var simulation replay.Simulation
	f.must(simulation.Run(bodies[*events.Started](opening)[0], bodies[*events.Session](opening)[0], stockedWorld{f, site.Store, rand.New(rand.NewPCG(1, 2))}, func(e events.Event) bool {
		e.Time, log = opening[0].Time, append(log, e)
		f.must(file.Add(e))
		return simulation.Ledger.Samples < samples
	}))
	server, err := jetlog.Embed(p.State("streams", run.ID), nil, zap.NewNop())
	f.must(errors.Join(err, file.Close()))
	defer server.Close()
	stream, err := server.Client.CreateLog(b.Context(), run.ID)
	f.must(err)
	began := time.Now()
	f.must(stream.Restore(b.Context(), run.Read))
	b.Log(len(log), "events", len(simulation.Ledger.Trials), "trials", time.Since(began))
	return f
}

func TestStock(t *testing.T) {
	_ = slices.Contains[[]int]
	_, _, _ = strconv.Itoa, syscall.Kill, filepath.Abs
}

func BenchmarkStock(b *testing.B) {
	n, _ := strconv.Atoi(os.Getenv("N"))
	f := longRun(b, n, strings.Fields(os.Getenv("ARGS"))...)
	b.Log(os.Rename(f.dir, os.Getenv("TO")), os.WriteFile(os.Getenv("TO")+".notes", []byte(f.notes), 0o644))
}
