package main

import (
	"archive/zip"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.uber.org/zap"

	"hone/events"
	"hone/events/jetlog"
	"hone/runner/hostlock"
	"hone/stages"
	"hone/stages/project"
)

// The files in testdata were written by releases, and must never be made anew.
func TestARunOfTheFirstReleaseOpensWhole(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	archive, err := filepath.Abs("testdata/format1.hone")
	f.must(err)
	if lines := strings.Count(f.expect(exitDone, "events", archive).stdout.String(), "\n"); lines != 95 {
		t.Errorf("it has %d events", lines)
	}
	saved, err := os.ReadFile("testdata/format1.csv")
	f.must(err)
	then, err := csv.NewReader(strings.NewReader(string(saved))).ReadAll()
	f.must(err)
	now, err := csv.NewReader(strings.NewReader(f.expect(exitDone, "export", archive).stdout.String())).ReadAll()
	if err != nil || len(now) != len(then) {
		t.Fatalf("%d rows, once %d: %v", len(now), len(then), err)
	}
	for column, name := range then[0] {
		at := slices.Index(now[0], name)
		for row := range then {
			if at < 0 || now[row][at] != then[row][column] {
				t.Fatalf("column %s has changed in row %d", name, row)
			}
		}
	}
	f.expect(exitDone, "compare", archive, "--seeds", "1")
	f.replaysOrSaysWhy(archive, 1)
}

func (f *fixture) replaysOrSaysWhy(run string, logic int) {
	f.Helper()
	if c := f.start("replay", run); c.status() != exitDone && logic != stages.Logic {
		f.wantText(&c.stderr, fmt.Sprintf("version %d of the deciding stages", logic), "not damage")
	} else if c.status() != exitDone {
		f.wantText(&c.stderr, "differs between platforms", "not damage")
	}
}

func TestAReleasedHeuristicStillPredicts(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "points.csv", "n,m\n2,3\n150,150\n")
	archive, err := filepath.Abs("testdata/format1-learn.hone")
	f.must(err)
	f.wantText(&f.expect(exitDone, "predict", archive, "points.csv").stdout, "n,m,prediction\n2,3,a\n150,150,b\n")
	f.wantText(&f.expect(exitDone, "export", archive, "--format", "c").stdout, "if (n * m <= 5060) {")
	f.replaysOrSaysWhy(archive, 2)
}

// anyHost resumes a run whatever processor and programs it began with.
type anyHost struct{ stages.Local }

func (anyHost) Describe(context.Context, *events.Started, *events.Ledger) (string, error) {
	return "", nil
}

// The project was killed in its eleventh configuration.
func TestAReleasedUnfinishedRunOpensAndResumes(t *testing.T) {
	const id, logic = "1-95f391", 2
	f := newFixture(t)
	t.Setenv(hostlock.HostVariable, "test "+t.Name())
	t.Setenv("NOTES", f.notes)
	files, err := zip.OpenReader("testdata/format1-unfinished.zip")
	f.must(err)
	f.must(errors.Join(os.CopyFS(f.dir, files), files.Close()))
	p, archived := project.Project{Dir: f.dir}, f.log()
	f.wantText(&f.expect(exitDone, "runs").stdout, "unfinished  11              14 ")

	server, err := jetlog.Embed(p.State("streams", id), nil, zap.NewNop())
	f.must(err)
	var stored []events.Event
	log, err := server.Client.CreateLog(t.Context(), id)
	if err == nil {
		_, err = log.Salvage(t.Context(), 0, func(e events.Event) error { stored = append(stored, e); return nil })
	}
	if server.Close(); err != nil || len(stored) != 64 || !reflect.DeepEqual(stored, archived) {
		t.Fatalf("the store has %d events and the archive %d, or they differ: %v", len(stored), len(archived), err)
	}

	var told string
	file, err := loadExperiment(f.dir, events.JobTune)
	f.must(err)
	run, err := stages.Run(t.Context(), &stages.Order{
		Project: p, File: file, Venue: anyHost{stages.Local{Project: p, Jobs: 1}}, Settings: events.Settings{Job: events.JobTune},
		Logger: zap.NewNop(), Notify: func(message string) { told += message }, Observe: func(events.Event) error { return nil },
	})
	f.must(err)
	want := "resuming run " + id + " after 14 samples"
	if logic < stages.OldestResumable {
		want = "starting a new run: run " + id + " is unfinished, but another version of hone began it"
	}
	if told != want || run.ID == id && !reflect.DeepEqual(f.log()[:len(archived)], archived) {
		t.Errorf("it said %q, or changed the stored events", told)
	}
	f.wantText(&f.expect(exitDone, "runs").stdout, "better 1.720x")
	f.replaysOrSaysWhy(id, logic)
}
