package project

import (
	"context"
	"errors"
	"os"
	"time"

	"hone/events"
	"hone/events/archive"
)

// Keep stores the events of a simulation as a new run. One that fails or is
// interrupted leaves nothing, as it costs no measurement to repeat.
func (p Project) Keep(ctx context.Context, simulate func(ctx context.Context, run string, store func(events.Event) error) error) (Run, error) {
	release, err := p.Lock(ctx)
	if err != nil {
		return Run{}, err
	}
	defer release()
	earlier, err := p.Runs()
	if err != nil {
		return Run{}, err
	}
	run := p.NewRun(earlier)
	file, err := archive.Continue(run.Path)
	if err != nil {
		return Run{}, err
	}
	defer func() { _ = file.Close() }() // sealing syncs it
	err = simulate(ctx, run.ID, func(e events.Event) error {
		e.Time = time.Now().UnixNano()
		return file.Add(e)
	})
	if err != nil {
		return Run{}, errors.Join(err, os.Remove(run.Path))
	}
	return p.Seal(run, file)
}

// Seal completes a run's file. What only an unfinished run needs goes once the
// file is known to read back whole.
func (p Project) Seal(run Run, file *archive.Writer) (Run, error) {
	sealed := Run{run.ID, run.SealedPath()}
	if err := file.Seal(sealed.Path); err != nil {
		return run, err
	}
	if _, err := p.Tally(sealed); err != nil {
		return sealed, err
	}
	return sealed, os.RemoveAll(p.State("streams", run.ID))
}
