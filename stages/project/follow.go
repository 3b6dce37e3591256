package project

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"hone/events"
	"hone/events/archive"
)

// pollInterval is how often a follower looks at files. Being told of each write
// would wake it at the very moment that the next timed run starts.
const pollInterval = 100 * time.Millisecond

// idlePolls is how many polls find nothing before a follower looks for a later run.
const idlePolls = 10

// ErrSuperseded says that an unfinished run will never go on.
var ErrSuperseded = errors.New("it will not resume")

// Follow passes each of the run's events to deliver, from the first, as they
// come. It waits through pauses, and returns nil after the last event. It takes
// no lock, so the run never waits for it.
func (r Run) Follow(ctx context.Context, deliver func(events.Event) error) error {
	var delivered uint64
	var delivery error
	once := func(e events.Event) error {
		if delivery = ctx.Err(); delivery == nil && e.Seq > delivered {
			delivered, delivery = e.Seq, deliver(e)
		}
		return delivery
	}
	if r.Sealed() {
		return r.Read(once)
	}
	file, err := os.Open(r.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return r.Read(once) // it has finished since
	} else if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // it was only read
	// A resumed run writes a torn end again. If that makes other bytes than those
	// already read, they look like damage, which a second reading does not find.
	for faultAfter := uint64(0); ; faultAfter = delivered {
		growing := &growingFile{ctx: ctx, file: file, run: r}
		err := archive.Read(growing, once)
		switch {
		case err == nil || delivery != nil:
			return err
		case ctx.Err() != nil:
			return ctx.Err()
		case growing.superseded != nil:
			return growing.superseded
		case delivered == faultAfter:
			return fmt.Errorf("%s: %w", r.Path, err)
		}
	}
}

// A growingFile ends only once its run is sealed, or another has taken its place.
type growingFile struct {
	ctx    context.Context
	file   *os.File
	run    Run
	offset int64
	moved  bool
	// superseded is set once nothing more can be written.
	superseded error
}

func (g *growingFile) Read(buffer []byte) (int, error) {
	for polls := 1; ; polls++ {
		n, err := g.file.ReadAt(buffer, g.offset)
		if g.offset += int64(n); n > 0 {
			return n, nil
		}
		if g.moved || g.superseded != nil || !errors.Is(err, io.EOF) {
			return 0, err
		}
		if _, err := os.Stat(g.run.Path); err == nil {
			if err := pause(g.ctx); err != nil {
				return 0, err
			}
			if polls%idlePolls == 0 {
				g.superseded = g.run.whySuperseded()
			}
		} else if _, err := os.Stat(g.run.SealedPath()); err == nil {
			g.moved = true
		} else {
			return 0, errors.New("the run was removed before it finished")
		}
	}
}

func (r Run) whySuperseded() error {
	if later := r.successor(); later != "" {
		return fmt.Errorf("run %s is unfinished, and %w: run %s has taken its place", r.ID, ErrSuperseded, later)
	}
	return nil
}

func pause(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pollInterval):
		return nil
	}
}

// Activity returns the run that was last written to, and when. It also reports
// whether a process has taken the project since, and so is preparing a run.
func (p Project) Activity() (last Run, written time.Time, preparing bool, err error) {
	runs, err := p.Runs()
	for _, run := range runs {
		info, err := os.Stat(run.Path)
		if err != nil {
			run.Path = run.SealedPath() // it has finished since
			info, err = os.Stat(run.Path)
		}
		if err == nil && !info.ModTime().Before(written) {
			last, written = run, info.ModTime()
		}
	}
	// Lock writes this file.
	taken, takenErr := os.Stat(p.State(".gitignore"))
	return last, written, takenErr == nil && taken.ModTime().After(written) && p.Busy(), err
}
