package project

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hone/events"
	"hone/events/archive"
)

// A followed run has three events and a follower that has seen them.
type followed struct {
	*testing.T
	run    Run
	seen   chan uint64
	result chan error
	stop   func()
}

func follow(t *testing.T, tail string) *followed {
	t.Parallel()
	ctx, stop := context.WithCancel(t.Context())
	f := &followed{t, Run{"1-abcdef", filepath.Join(t.TempDir(), "1-abcdef.partial")}, make(chan uint64, 10), make(chan error, 1), stop}
	f.session(3)
	data, err := os.ReadFile(f.run.Path)
	f.must(errors.Join(err, os.WriteFile(f.run.Path, append(data, tail...), 0o644)))
	go func() {
		f.result <- f.run.Follow(ctx, func(e events.Event) error { f.seen <- e.Seq; return nil })
		close(f.seen)
	}()
	f.expect(1, 2, 3)
	return f
}

func (f *followed) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *followed) session(last uint64) *archive.Writer {
	w, err := archive.Continue(f.run.Path)
	f.must(err)
	f.Cleanup(func() { _ = w.Close() })
	for seq := range last {
		f.must(w.Add(events.Event{Seq: seq + 1, Body: &events.Clock{Active: 0.5}}))
	}
	return w
}

// begin starts another run beside the followed one.
func (f *followed) begin(id string, job events.Job) {
	w, err := archive.Continue(filepath.Join(filepath.Dir(f.run.Path), id+partialSuffix))
	f.must(err)
	f.must(errors.Join(w.Add(events.Event{Seq: 1, Body: &events.Started{Run: id, Settings: events.Settings{Job: job}}}), w.Close()))
}

// expect takes 0 for the follower's end.
func (f *followed) expect(positions ...uint64) {
	f.Helper()
	for _, want := range positions {
		if got := <-f.seen; got != want {
			f.Fatalf("got event %d, want %d", got, want)
		}
	}
}

func TestAFollowerGetsEachEventOnceThroughAResumption(t *testing.T) {
	for name, tail := range map[string]string{"whole": "", "torn": "\x00\x00", "torn with other bytes": "\x00\x00\x00\x09\xff"} {
		t.Run(name, func(t *testing.T) {
			f := follow(t, tail)
			f.session(4)
			f.expect(4)
			f.must(f.session(6).Seal(f.run.SealedPath()))
			f.expect(5, 6, 0)
			f.must(<-f.result)

			count := 0
			f.must(f.run.Follow(t.Context(), func(events.Event) error { count++; return nil }))
			if count != 6 {
				t.Errorf("a follower that came late got %d events", count)
			}
		})
	}
}

func TestAFollowerSaysWhyItEndsEarly(t *testing.T) {
	for cause, test := range map[string]struct {
		tail string
		act  func(*followed)
	}{
		"canceled": {"", func(f *followed) { f.stop() }},
		"removed":  {"", func(f *followed) { f.must(os.Remove(f.run.Path)) }},
		"run 2-abcdef has taken its place": {"", func(f *followed) {
			f.begin("2-abcdef", events.JobTune)
			f.begin("3-abcdef", events.JobSuggest)
		}},
		"damaged": {"\x00\x00\x00\x01 junk", func(*followed) {}},
	} {
		t.Run(cause, func(t *testing.T) {
			f := follow(t, test.tail)
			test.act(f)
			if err := <-f.result; err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("got %v", err)
			}
		})
	}
}
