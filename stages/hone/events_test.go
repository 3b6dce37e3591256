package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hone/events"
)

// held takes the baseline's samples, and then waits for $NOTES/open.
var held = printing(`while [ $x != 1 ] && [ ! -e "$NOTES/open" ]; do sleep 0.02; done; echo ok; echo time $((9 - x))`, "params.x = [1, 2, 3]")

func (f *fixture) openGate() { f.must(os.WriteFile(filepath.Join(f.notes, "open"), nil, 0o644)) }

func (f *fixture) awaitOutput(text *output, part string) {
	f.Helper()
	f.await(part, func() bool { return strings.Contains(text.String(), part) })
}

// wantEvents checks that a follower ends well, having printed the same as a later reader.
func (f *fixture) wantEvents(follower *call, args ...string) {
	f.Helper()
	if follower.status() != exitDone {
		f.Fatal(&follower.stderr)
	}
	if want := f.expect(exitDone, append([]string{"events"}, args...)...).stdout.String(); follower.stdout.String() != want {
		f.Errorf("followed\n%s\nof\n%s", &follower.stdout, want)
	}
}

func TestFollowersSeeALocalRunThroughAKill(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "hone.toml", held)
	early := f.start("events", "--follow")
	tuning := f.start("tune")
	f.awaitOutput(&early.stdout, `"kind":"sample"`)
	late := f.start("events", "--follow", "--kind", "session,finished", "--after", "2")
	f.awaitOutput(&late.stderr, "following run 1-")
	tuning.kill()
	f.openGate()
	f.expect(exitDone, "tune")
	f.wantEvents(early)
	f.wantEvents(late, "--kind", "session", "--kind", "finished", "--after", "2")
	if lines := strings.Split(late.stdout.String(), "\n"); len(lines) != 3 || !strings.Contains(lines[0], `"kind":"session"`) {
		t.Errorf("the filters let through %q", lines)
	}
	f.wantText(&f.expect(exitBadInput, "events", "--kind", "samples").stderr, "shortlist")

	if testing.Short() {
		return
	}
	next := f.start("events", "--next")
	f.wantEvents(f.start("events", "--follow"))
	f.awaitOutput(&next.stderr, "waiting for a run")
	f.expect(exitDone, "record", "--samples", "1")
	f.wantEvents(next)
}

// startHeldRun returns once a run on a deployment is held at the gate, and a
// follower that was started before it has seen that much.
func startHeldRun(t *testing.T) (d *deployment, run, follower *call) {
	if testing.Short() {
		t.Skip("it starts many processes")
	}
	t.Parallel()
	d = newFixture(t, "hone.toml", held).serve()
	d.wantText(&d.expect(exitBadInput, "events", "--join", d.join).stderr, "no runs yet")
	follower = d.launch("watcher", "events", "--follow")
	d.startDeciders()
	d.launch("worker", "worker")
	run = d.launch("user", "tune")
	d.awaitOutput(&follower.stdout, `"kind":"estimate"`)
	return d, run, follower
}

func TestAFollowerSeesARemoteRun(t *testing.T) {
	d, run, follower := startHeldRun(t)
	id := d.log()[0].Body.(*events.Started).Run
	d.wantText(&d.expect(exitDone, "events", id, "--join", d.join).stdout, `"kind":"estimate"`)
	d.wantText(&d.expect(exitBadInput, "events", "7-abcdef", "--follow", "--join", d.join).stderr, `no run "7-abcdef"`)
	d.openGate()
	d.finish(run)
	d.wantEvents(follower)
	d.wantEvents(d.launch("watcher", "events", id, "--follow", "--after", "9"), "--after", "9")
}

func TestAKilledConsumerMissesNoEvent(t *testing.T) {
	needs(t, "node")
	example, err := filepath.Abs("../../examples/consumer")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(filepath.Join(example, "node_modules")); err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("its libraries are not installed: npm install --prefix examples/consumer")
	}
	d, run, _ := startHeldRun(t)
	// These kill it at the two moments that matter: before an event is written, and before it is acknowledged.
	consume := func(before string) *call {
		hook := fmt.Sprintf(`import fs from "node:fs"; import { syncBuiltinESMExports } from "node:module";
			const name = %q, real = fs[name]; let calls = 0;
			fs[name] = (...args) => ++calls == 3 ? process.kill(process.pid, "SIGKILL") : real(...args);
			syncBuiltinESMExports();`, before)
		path := filepath.Join(d.notes, before+".mjs")
		d.must(os.WriteFile(path, []byte(hook), 0o644))
		return d.startProgram("node", "--import", path, filepath.Join(example, "consumer.js"),
			d.join, d.log()[0].Body.(*events.Started).Run, filepath.Join(d.notes, "consumed"))
	}
	for _, before := range []string{"writeFileSync", "fsyncSync"} {
		if c := consume(before); c.status() != -1 {
			t.Fatalf("it was not killed: %s", &c.stderr)
		}
	}
	last := consume("nothing")
	d.openGate()
	log := d.finish(run)
	if last.status() != 0 {
		t.Fatal(&last.stderr)
	}

	lines := slices.Collect(strings.Lines(d.note("consumed")))
	distinct := slices.Compact(slices.Clone(lines))
	if len(distinct) != len(log) || len(lines) == len(distinct) {
		t.Fatalf("%d lines, %d of them distinct, for %d events and a repeat", len(lines), len(distinct), len(log))
	}
	for i, line := range distinct {
		var got struct {
			Seq  uint64
			Kind events.Kind
			Body struct{ Value any }
		}
		d.must(json.Unmarshal([]byte(line), &got))
		if sample, isSample := log[i].Body.(*events.Sample); got.Seq != log[i].Seq || got.Kind != log[i].Body.Kind() || isSample && got.Body.Value != sample.Value {
			t.Errorf("event %d is %s", i+1, line)
		}
	}
}
