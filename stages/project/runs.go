package project

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hone/events"
	"hone/events/archive"
)

const (
	sealedSuffix  = ".hone"
	partialSuffix = ".partial"
)

// A run's id is its number in the project, then digits that set it apart from
// the runs of other projects.
var idPattern = regexp.MustCompile(`^(\d+)-[0-9a-f]{6}$`)

// A Run is the file of one run.
type Run struct {
	ID   string
	Path string
}

// Sealed reports whether the file should hold a finished run.
func (r Run) Sealed() bool { return !strings.HasSuffix(r.Path, partialSuffix) }

// SealedPath returns where the run's file goes once the run has finished.
func (r Run) SealedPath() string { return strings.TrimSuffix(r.Path, partialSuffix) + sealedSuffix }

func (r Run) number() int {
	digits, _, _ := strings.Cut(r.ID, "-")
	number, _ := strconv.Atoi(digits) // idPattern has matched
	return number
}

// Read passes each of the run's events to deliver. It needs no server and no
// lock, so it works while the run goes on.
func (r Run) Read(deliver func(events.Event) error) error { return r.Skim(nil, deliver) }

// Skim is Read that spares the work of decoding some kinds, whose events have no body.
func (r Run) Skim(skipped []events.Kind, deliver func(events.Event) error) error {
	_, err := r.readFrom(archive.Mark{}, skipped, deliver)
	return err
}

func (r Run) readFrom(from archive.Mark, skipped []events.Kind, deliver func(events.Event) error) (archive.Mark, error) {
	file, err := os.Open(r.Path)
	if errors.Is(err, fs.ErrNotExist) && !r.Sealed() {
		return Run{r.ID, r.SealedPath()}.readFrom(from, skipped, deliver) // it has finished since
	} else if err != nil {
		return from, err
	}
	defer func() { _ = file.Close() }() // it was only read
	if from.Bytes > 0 {
		if _, err := file.Seek(from.Bytes, io.SeekStart); err != nil {
			return from, err
		}
	}
	end, err := archive.ReadFrom(file, from, skipped, deliver)
	if err == nil || !r.Sealed() && errors.Is(err, archive.ErrUnsealed) {
		return end, nil
	}
	return end, fmt.Errorf("%s: %w", r.Path, err)
}

// Started returns the run's first event, or nil if that cannot be read.
func (r Run) Started() (started *events.Started) {
	_ = r.Read(func(e events.Event) error {
		started, _ = e.Body.(*events.Started)
		return io.EOF
	})
	return started
}

// Runs lists the project's runs, oldest first.
func (p Project) Runs() ([]Run, error) { return runsIn(p.State("runs")) }

func runsIn(dir string) ([]Run, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var runs []Run
	for _, entry := range entries {
		suffix := filepath.Ext(entry.Name())
		if id := strings.TrimSuffix(entry.Name(), suffix); idPattern.MatchString(id) && (suffix == sealedSuffix || suffix == partialSuffix) {
			runs = append(runs, Run{id, filepath.Join(dir, entry.Name())})
		}
	}
	slices.SortStableFunc(runs, func(a, b Run) int { return cmp.Compare(a.number(), b.number()) })
	return runs, nil
}

// LatestMeasured returns the position of the only run that could be resumed, or
// -1. Simulations, suggestions, and lists of loops and advice on them are passed over.
func LatestMeasured(runs []Run) int {
	for at, run := range slices.Backward(runs) {
		if started := run.Started(); started == nil || isMeasured(started) {
			return at
		}
	}
	return -1
}

func isMeasured(started *events.Started) bool {
	settings := &started.Settings
	simulated, advisory := settings.Learning != nil && settings.Learning.Oracle != "", started.Experiment.Unrolling != nil && settings.FixedSamples == 0
	return !simulated && !advisory && settings.Job != events.JobSuggest
}

// successor returns the id of a later run beside r that keeps it from resuming, or "".
func (r Run) successor() string {
	runs, _ := runsIn(filepath.Dir(r.Path)) // a folder that cannot be listed shows none
	for _, later := range slices.Backward(runs) {
		if later.number() <= r.number() {
			break
		}
		if started := later.Started(); started != nil && isMeasured(started) {
			return later.ID
		}
	}
	return ""
}

// NewRun names the run that follows the given ones.
func (p Project) NewRun(earlier []Run) Run {
	number := 1
	if len(earlier) > 0 {
		number = earlier[len(earlier)-1].number() + 1
	}
	var salt [3]byte
	_, _ = rand.Read(salt[:]) // documented never to fail
	id := fmt.Sprintf("%d-%x", number, salt)
	return Run{id, p.State("runs", id+partialSuffix)}
}

// ErrNoRun says that a name leads to no run.
var ErrNoRun = errors.New("no such run")

// Locate finds a run by the name that a user gives it: an archive file, a
// project folder for its latest run, or the id of a run, which may follow its
// project's folder as in DIR/ID.
func Locate(name string) (Run, error) {
	dir, id := name, ""
	if info, err := os.Stat(name); err != nil {
		dir, id = filepath.Dir(name), filepath.Base(name)
	} else if !info.IsDir() {
		return Run{strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)), name}, nil
	}
	runs, err := Project{dir}.Runs()
	if err != nil {
		return Run{}, err
	}
	for _, run := range slices.Backward(runs) {
		if id == "" || id == run.ID {
			return run, nil
		}
	}
	if id == "" {
		return Run{}, fmt.Errorf("%w: %s has no runs yet; `hone tune` makes one", ErrNoRun, name)
	}
	return Run{}, fmt.Errorf("%w: %s is no file, project folder or run id of the project in %s; `hone runs` lists the ids", ErrNoRun, name, dir)
}
