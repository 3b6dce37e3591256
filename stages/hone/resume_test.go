package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"hone/events"
)

// bowl has fixed samples, and enough of a shape for the model to matter.
const bowl = `budget = '1h'
[build]
command = 'echo $x > p'
outputs = ['p']
jobs = 1
params.x = { min = 1, max = 40 }
[run]
command = 'read x < p; echo ok; echo time $((50 + (x - 25) * (x - 25) + (y - 9) * (y - 9)))'
metric = 'time (\S+)'
params.y = { min = 1, max = 40 }`

func searched(log []events.Event) string {
	var configs []string
	for _, request := range bodies[*events.Request](log) {
		configs = append(configs, fmt.Sprint(request.Config))
	}
	return strings.Join(configs, " ")
}

// hasFixedCosts is false if the host was so busy that some trial took long
// enough for the model to weigh its cost.
func hasFixedCosts(log []events.Event) bool {
	return !slices.ContainsFunc(bodies[*events.Built](log), func(b *events.Built) bool { return b.Seconds > events.CostFloor/2 }) &&
		!slices.ContainsFunc(bodies[*events.Sample](log), func(s *events.Sample) bool { return s.Wall > events.CostFloor/2 })
}

func TestKilledAtRandomMoments(t *testing.T) {
	moments := 50
	if testing.Short() {
		moments = 10
	}
	args := []string{"tune", "--json", "--seed", "5", "--evaluations", strconv.Itoa(5 * moments)}
	calm := newFixture(t, "hone.toml", bowl)
	want := calm.tune(args[2:]...)

	f, rng := newFixture(t, "hone.toml", bowl), rand.New(rand.NewPCG(1, 2))
	var stored []events.Event
	for kills := range moments {
		c := f.start(args...)
		if kills%5 == 0 { // during start-up
			time.Sleep(time.Duration(rng.IntN(30_000)) * time.Microsecond)
		} else {
			target := len(stored) + 2 + rng.IntN(8)
			f.await("progress", func() bool { return len(f.log()) >= target })
		}
		c.kill()
		log := f.log()
		if len(log) < len(stored) || len(stored) > 0 && !reflect.DeepEqual(log[:len(stored)], stored) {
			t.Fatalf("kill %d changed the stored events\n%s", kills, &c.stderr)
		}
		if stored = log; len(bodies[*events.Finished](log)) > 0 {
			t.Fatalf("the test is too coarse: it finished the run within %d kills", kills)
		}
	}
	got := f.tune(args[2:]...)
	log, slots := f.log(), map[[2]int]bool{}
	for _, sample := range bodies[*events.Sample](log) {
		slots[[2]int{sample.Round, sample.Slot}] = true
	}
	if !reflect.DeepEqual(log[:len(stored)], stored) || len(slots) != got.Samples {
		t.Errorf("%d samples fill %d slots, or stored events changed", got.Samples, len(slots))
	}
	if !hasFixedCosts(log) || !hasFixedCosts(calm.log()) {
		t.Log("the host was too busy for the two runs' choices to be comparable")
	} else if searched(log) != searched(calm.log()) || !reflect.DeepEqual(got.Best, want.Best) {
		t.Errorf("interrupted, it tried\n%s\nand undisturbed\n%s", searched(log), searched(calm.log()))
	}
}

// stalling hangs in its fifth run, with a child in a session of its own, until $NOTES/go exists.
var stalling = printing(`echo >> "$NOTES/runs"
	if [ $(wc -l < "$NOTES/runs") -ge 5 ] && [ ! -e "$NOTES/go" ]; then
		setsid sleep 600 & echo $! $$ > "$NOTES/pids"
		until [ -e "$NOTES/go" ]; do sleep 0.02; done
	fi
	echo ok; echo time $((10 - x))`, "timeout = '5m'\nparams.x = [1, 2, 3, 4]")

func (f *fixture) startStalled() *call {
	c := f.start("tune")
	f.await("the stall", func() bool { return strings.HasSuffix(f.note("pids"), "\n") })
	return c
}

func (f *fixture) unstall() { f.must(os.WriteFile(filepath.Join(f.notes, "go"), nil, 0o644)) }

func (f *fixture) stalledAreGone() bool {
	for text := range strings.FieldsSeq(f.note("pids")) {
		if pid, _ := strconv.Atoi(text); syscall.Kill(pid, 0) == nil {
			return false
		}
	}
	return true
}

func TestInterruptKeepsTheWorkAndLeavesNoChild(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "hone.toml", stalling)
	c := f.startStalled()
	f.must(c.Process.Signal(os.Interrupt))
	if status := c.status(); status != exitInterrupted || !f.stalledAreGone() {
		t.Errorf("exit status %d; children gone: %t", status, f.stalledAreGone())
	}
	f.wantText(&c.stdout, "Best so far, unconfirmed: about 1.", "x  1 -> ")
	f.wantText(&f.expect(exitDone, "runs").stdout, "unfinished")
	f.unstall()
	f.wantText(&f.expect(exitDone, "tune").stderr, "resuming run 1-", "after 4 samples")
}

func TestChildrenDieWithAKilledHone(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "hone.toml", stalling)
	f.startStalled().kill()
	f.await("the children's end", f.stalledAreGone)
}

func TestOthersCannotHarmARun(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "hone.toml", stalling)
	first := f.startStalled()
	var others []*call
	for range 32 {
		others = append(others, f.start("tune"))
	}
	for _, other := range others {
		if other.status() != exitFailed {
			t.Errorf("another tune gave %s", &other.stderr)
		}
		f.wantText(&other.stderr, "another hone is already running")
	}
	f.wantText(&f.expect(exitDone, "runs").stdout, "running")
	f.wantText(&f.expect(exitDone, "events").stdout, `"kind":"sample"`)
	if f.unstall(); first.status() != exitDone {
		t.Fatal(&first.stderr)
	}
	f.expect(exitDone, "replay")
}

//nolint:unparam // only some changes need arguments
func TestAChangeStartsANewRunAndSaysWhy(t *testing.T) {
	t.Parallel()
	for want, change := range map[string]func(*fixture) []string{
		"resuming":                        func(f *fixture) []string { f.write("hone.toml", "budget = '9m' # more\n"+stalling); return nil },
		"the experiment has changed":      func(f *fixture) []string { f.write("hone.toml", stalling+"\nparams.y = [1]"); return nil },
		"the sources have changed (data)": func(f *fixture) []string { f.write("data", "2"); return nil },
		"another seed":                    func(*fixture) []string { return []string{"--seed", "99999999999"} },
		"no longer in the cache":          func(f *fixture) []string { f.must(os.RemoveAll(filepath.Join(f.dir, ".hone/cache"))); return nil },
		"a compiler, another program": func(f *fixture) []string {
			f.must(os.WriteFile(filepath.Join(f.notes, "wc"), []byte("echo 0"), 0o755))
			f.env = append(f.env, "PATH="+f.notes+":"+os.Getenv("PATH"))
			return nil
		},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, "hone.toml", stalling, "data", "1")
			f.startStalled().kill()
			f.unstall()
			c := f.expect(exitDone, append([]string{"tune", "--json"}, change(f)...)...)
			if f.wantText(&c.stderr, want); strings.HasPrefix(f.result(c).Run, "1-") != (want == "resuming") {
				t.Errorf("the run is %s", f.result(c).Run)
			}
		})
	}
}

func TestAFullDiskLosesNothing(t *testing.T) {
	needs(t, "unshare")
	t.Parallel()
	f := newFixture(t, ".hone/mount-point", "", "hone.toml", printing(
		`if [ $x = 3 ] && mkdir "$NOTES/once" 2>/dev/null; then cat /dev/zero > ../../../filler; fi; echo ok; echo time $((10 - x))`, "params.x = [1, 2, 3]"))
	if f.startProgram("unshare", "-rm", "mount", "-t", "tmpfs", "none", ".hone").status() != 0 {
		t.Skip("unshare cannot mount a small disk here")
	}
	c := f.startProgram("unshare", "-rm", "sh", "-c", `mount -t tmpfs -o size=16m none .hone
		"$0" tune --strategy exhaustive; [ $? = 1 ] && rm .hone/filler && "$0" tune --json && "$0" replay >&2`, f.self())
	if c.status() != 0 {
		t.Fatal(&c.stderr)
	}
	f.wantText(&c.stderr, "is full; free some space", "after 4 samples")
	f.wantBest(f.result(c), events.Better, "map[x:3]")
}

func TestCollectingKeepsEventsAndWhatARunNeedsToResume(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "old", strings.Repeat("x", 2e6), "hone.toml", printing("echo ok; echo time 1", "params.x = [1, 2]"))
	finished := f.tune().Run
	f.must(os.Remove(filepath.Join(f.dir, "old")))
	f.write("hone.toml", stalling)
	f.startStalled().kill()
	f.unstall()
	f.wantText(&f.expect(exitDone, "gc").stdout, "Freed 2 MB")
	f.expect(exitDone, "replay", finished)
	f.wantText(&f.expect(exitDone, "tune").stderr, "resuming")
}

func TestABatchJobsLogIsNoSource(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"redirected": `exec "$0" tune > job-1.out 2>&1`,
		"teed":       `exec > >(cat | tee job-1.out > /dev/null) 2>&1; until [ -s job-1.out ]; do echo; sleep 0.01; done; exec "$0" tune`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, "hone.toml", stalling)
			job := f.startProgram("bash", "-c", script, f.self())
			f.await("the stall", func() bool { return f.note("pids") != "" })
			job.kill()
			f.unstall()
			f.wantText(&f.expect(exitDone, "tune").stderr, "resuming")
		})
	}
}
