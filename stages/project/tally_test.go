package project

import (
	"errors"
	"os"
	"testing"

	"hone/events"
	"hone/events/archive"
)

func TestATallyFollowsItsFile(t *testing.T) {
	p := Project{t.TempDir()}
	run := p.NewRun(nil)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(os.MkdirAll(p.State("runs"), 0o755))
	var file *archive.Writer
	add := func(bodies ...events.Body) {
		var err error
		file, err = archive.Continue(run.Path)
		must(err)
		t.Cleanup(func() { _ = file.Close() })
		for _, body := range bodies {
			must(file.Add(events.Event{Seq: file.Count() + 1, Body: body}))
		}
	}
	expect := func(want Tally) {
		t.Helper()
		for range 2 {
			if got, err := p.Tally(run); got != want || err != nil {
				t.Fatalf("got %+v, %v; want %+v", got, err, want)
			}
		}
	}
	sample := &events.Sample{Status: events.OK}
	add(&events.Request{}, sample, &events.Sample{Status: events.Skipped})
	expect(Tally{Configurations: 1, Samples: 1})
	add(sample)
	expect(Tally{Configurations: 1, Samples: 2})

	// A mended file may have other events where the tally ends.
	must(os.Remove(run.Path))
	add(sample, sample, sample, sample, sample, sample, &events.Finished{Outcome: events.Tie})
	expect(Tally{Samples: 6, Outcome: events.Tie})
	run, err := p.Seal(run, file)
	must(err)
	must(os.Truncate(run.Path, 100))
	if _, err := p.Tally(run); !errors.Is(err, archive.ErrUnsealed) {
		t.Errorf("a sealed file that was cut gives %v", err)
	}
}
