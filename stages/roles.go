package stages

import (
	"context"

	"hone/events"
)

// A decider is a deciding stage on a live log.
type decider struct {
	*Driver
	host    *Host
	standby func() bool
	// awaited is the step after the last one sent, which must be folded first.
	awaited int
}

// AddDecider gives the host a deciding stage. While standby, which may be nil,
// is true the stage only folds. That saves work and no more: the log lets only
// one copy take each step.
func (h *Host) AddDecider(driver *Driver, standby func() bool) {
	h.Add(&decider{Driver: driver, host: h, standby: standby})
}

func (d *decider) Act(ctx context.Context) error {
	if d.step < d.awaited || d.standby != nil && d.standby() {
		return nil
	}
	if d.costly() {
		release, err := d.host.Lock.Shared(ctx)
		if err != nil {
			return err
		}
		defer release()
	}
	e, decided := d.Decide()
	if !decided {
		return nil
	}
	d.awaited = e.Step + 1
	_, err := d.host.Append(ctx, e)
	return err
}

// soleWorkers do all of their stages' assignments, so they need no claims.
type soleWorkers struct {
	events.Ledger
	host    *Host
	workers map[events.Stage]events.Worker
	taken   map[*events.Assignment]bool
}

func (w *soleWorkers) Fold(e events.Event) error {
	err := w.Ledger.Fold(e)
	delete(w.taken, w.Completed)
	return err
}

func (w *soleWorkers) Act(ctx context.Context) error {
	for _, assignment := range w.Open {
		if !w.taken[assignment] {
			w.taken[assignment] = true
			task := w.workers[assignment.Stage].Task(&w.Ledger, assignment)
			w.host.group.Go(func() error {
				return task(ctx, func(body events.Body) error { return w.host.Report(ctx, body) })
			})
		}
	}
	return nil
}
