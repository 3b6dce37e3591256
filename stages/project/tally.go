package project

import (
	"encoding/json"
	"os"
	"path/filepath"

	"hone/events"
	"hone/events/archive"
)

// A Tally is what a listing shows of a run.
type Tally struct {
	// Began is in Unix nanoseconds. All is zero if the run has no event yet.
	Began                   int64
	Job                     events.Job
	Subject                 events.Subject
	Configurations, Samples int
	// Outcome is empty until the run has finished, and Speedup is that of a better one.
	Outcome events.Outcome
	Speedup events.Interval
}

func (t *Tally) fold(e events.Event) error {
	switch body := e.Body.(type) {
	case *events.Started:
		if t.Began, t.Job = e.Time, body.Settings.Job; body.Experiment.Study != nil {
			t.Subject = body.Experiment.Study.Subject()
		}
	case *events.Request:
		t.Configurations++
	case *events.Sample:
		if body.Status.Ran() {
			t.Samples++
		}
	case *events.Finished:
		if t.Outcome = body.Outcome; body.Verdict != nil {
			t.Speedup = body.Verdict.Speedup
		}
	}
	return nil
}

// A keptTally covers a file up to End. Size and Modified are the file's then.
type keptTally struct {
	Tally
	End            archive.Mark
	Size, Modified int64
}

// Tally counts one of the project's runs, and keeps the result. It reads nothing
// of a file that has not changed since, and only the new events of one that grew.
func (p Project) Tally(run Run) (Tally, error) {
	path := p.State("tallies", run.ID)
	var kept keptTally
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &kept) != nil {
		kept = keptTally{}
	}
	var size, modified int64
	if info, err := os.Stat(run.Path); err == nil { // otherwise reading says why not
		size, modified = info.Size(), info.ModTime().UnixNano()
	}
	if size > 0 && size == kept.Size && modified == kept.Modified && (kept.Outcome != "" || !run.Sealed()) {
		return kept.Tally, nil
	}
	var err error
	grew := !run.Sealed() && size > kept.Size && kept.End.Bytes > 0
	if grew {
		kept.End, err = run.readFrom(kept.End, nil, kept.fold)
	}
	if !grew || err != nil {
		kept = keptTally{}
		if kept.End, err = run.readFrom(kept.End, nil, kept.fold); err != nil {
			return kept.Tally, err
		}
	}
	// A project that cannot be written to is counted each time.
	kept.Size, kept.Modified = size, modified
	if data, err := json.Marshal(kept); err == nil && os.MkdirAll(filepath.Dir(path), 0o755) == nil {
		_ = replaceFile(path, data)
	}
	return kept.Tally, nil
}
