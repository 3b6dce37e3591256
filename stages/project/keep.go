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
	return Run{run.ID, run.SealedPath()}, file.Seal(run.SealedPath())
}
