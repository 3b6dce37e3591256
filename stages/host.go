package stages

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"hone/events"
	"hone/runner/hostlock"
	"hone/stages/bell"
)

// A Role is a stage's part in one run.
type Role interface {
	// Fold absorbs the next event.
	Fold(e events.Event) error
	// Act is called whenever the role has folded all events that have come,
	// and when its host is poked.
	Act(ctx context.Context) error
}

// A Host runs roles on a log until the run finishes. They share one
// subscription and nothing else.
type Host struct {
	Log    events.Log
	Lock   hostlock.Lock
	Logger *zap.Logger
	// Observe, if set, gets every event before any role does.
	Observe func(events.Event) error

	inboxes []*inbox
	group   *errgroup.Group
}

// inboxSize lets the feed run ahead of a role while it folds a stored log.
const inboxSize = 256

// An inbox is one role's view of the log.
type inbox struct {
	role   Role
	events chan events.Event
	pokes  bell.Bell
}

// Add gives the host a role. It must not be running yet.
func (h *Host) Add(role Role) {
	h.inboxes = append(h.inboxes, &inbox{role, make(chan events.Event, inboxSize), bell.New()})
}

// Poke makes each role act, because something outside the log has changed.
func (h *Host) Poke() {
	for _, in := range h.inboxes {
		in.pokes.Ring()
	}
}

var errFinished = errors.New("the run has finished")

// Run returns nil when the run has finished. However it ends, no task is left
// running, and Observe has seen every event that the server can still give.
func (h *Host) Run(ctx context.Context) error {
	head, err := h.Log.Head(ctx)
	if err != nil {
		return err
	}
	group, working := errgroup.WithContext(ctx)
	h.group = group
	supervised := slices.ContainsFunc(h.inboxes, func(in *inbox) bool { return isSupervisor(in.role) })
	for _, in := range h.inboxes {
		// Beside a supervisor, no stage acts before the new session is logged.
		start := head
		if supervised && !isSupervisor(in.role) {
			start++
		}
		group.Go(func() error { return in.loop(working, start) })
	}

	// The feed outlives the roles, to take in what they stored last.
	feeding, stopFeed := context.WithCancel(context.WithoutCancel(ctx))
	var observed atomic.Uint64
	var feedErr error
	fed := make(chan struct{})
	go func() {
		defer close(fed)
		feedErr = h.Log.Follow(feeding, func(e events.Event) error {
			if h.Observe != nil {
				if err := h.Observe(e); err != nil {
					return err
				}
			}
			observed.Store(e.Seq)
			for _, in := range h.inboxes {
				select {
				case in.events <- e:
				case <-working.Done():
				}
			}
			return nil
		})
	}()
	defer func() { stopFeed(); <-fed }()
	group.Go(func() error {
		select {
		case <-fed:
			return feedErr
		case <-working.Done():
			return nil
		}
	})

	err = group.Wait()
	if finished := errors.Is(err, errFinished); finished && h.Observe != nil {
		return h.drain(ctx, &observed, fed)
	} else if finished {
		return nil
	}
	if h.Observe != nil {
		brief, cancel := context.WithTimeout(feeding, 500*time.Millisecond)
		defer cancel()
		_ = h.drain(brief, &observed, fed) // the next session takes in the rest
	}
	return err
}

// drain waits until the feed has passed the end of the log.
func (h *Host) drain(ctx context.Context, observed *atomic.Uint64, fed <-chan struct{}) error {
	head, err := h.Log.Head(ctx)
	for err == nil && observed.Load() < head {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-fed:
			return fmt.Errorf("the log could be read only up to event %d of %d", observed.Load(), head)
		case <-time.After(time.Millisecond):
		}
	}
	return err
}

// loop lets the role act only from position start on.
func (in *inbox) loop(ctx context.Context, start uint64) error {
	for seen := uint64(0); ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-in.pokes:
		case e := <-in.events:
			if err := in.role.Fold(e); err != nil {
				return err
			}
			if _, finished := e.Body.(*events.Finished); finished {
				return errFinished
			}
			seen = e.Seq
		}
		if seen >= max(start, 1) && len(in.events) == 0 {
			if err := in.role.Act(ctx); err != nil {
				return err
			}
		}
	}
}

// Append stores an event, and reports false if the log had one in its place
// already. A stage then goes on from the stored one, when it folds it.
func (h *Host) Append(ctx context.Context, e events.Event) (bool, error) {
	seq, err := h.Log.Append(ctx, e)
	if errors.Is(err, events.ErrDuplicate) {
		return false, nil
	}
	if entry := h.Logger.Check(zap.DebugLevel, "stored"); entry != nil && err == nil {
		entry.Write(zap.Uint64("seq", seq), zap.String("kind", string(e.Body.Kind())), zap.String("key", e.Key()))
	}
	return err == nil, err
}

// Report appends a worker's result.
func (h *Host) Report(ctx context.Context, body events.Body) error {
	_, err := h.Append(ctx, events.Event{Body: body})
	return err
}
