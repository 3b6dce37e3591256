package stages

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"hone/events"
	"hone/runner/hostlock"
)

// A Host runs stages on a log until the run finishes. The stages share one
// subscription and nothing else.
type Host struct {
	Log     events.Log
	Lock    hostlock.Lock
	Logger  *zap.Logger
	Drivers []*Driver
	Workers []events.Worker
	// Session is logged once the stored events are folded. No stage acts before it.
	Session events.Session
	// Began is when this session started to spend the budget.
	Began time.Time
	// Observe gets every event before any stage does.
	Observe func(events.Event) error
}

// inboxSize lets the feed run ahead of a stage while it folds a stored log.
const inboxSize = 256

// An inbox is one stage's view of the log.
type inbox struct {
	events chan events.Event
	// start is the position from which the stage may act.
	start uint64
}

var errFinished = errors.New("the run has finished")

// Run returns nil when the run has finished. However it ends, no task is left
// running, and Observe has seen every event that was stored.
func (h *Host) Run(ctx context.Context) error {
	head, err := h.Log.Head(ctx)
	if err != nil {
		return err
	}
	group, working := errgroup.WithContext(ctx)
	var inboxes []inbox
	host := func(loop func(inbox) error) {
		in := inbox{make(chan events.Event, inboxSize), head + 1}
		inboxes = append(inboxes, in)
		group.Go(func() error { return loop(in) })
	}
	host(func(in inbox) error { return h.supervise(working, in) })
	for _, driver := range h.Drivers {
		host(func(in inbox) error { return h.decide(working, in, driver) })
	}
	for _, worker := range h.Workers {
		host(func(in inbox) error { return h.work(working, in, worker, group) })
	}

	// The feed outlives the stages, to take in what they stored last.
	feeding, stopFeed := context.WithCancel(context.WithoutCancel(ctx))
	var observed atomic.Uint64
	var feedErr error
	fed := make(chan struct{})
	go func() {
		defer close(fed)
		feedErr = h.Log.Follow(feeding, func(e events.Event) error {
			if err := h.Observe(e); err != nil {
				return err
			}
			observed.Store(e.Seq)
			for _, in := range inboxes {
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
	if errors.Is(err, errFinished) {
		return h.drain(feeding, &observed, fed)
	}
	brief, cancel := context.WithTimeout(feeding, time.Second)
	defer cancel()
	_ = h.drain(brief, &observed, fed) // the next session takes in the rest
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

// loop folds events, and lets a stage act whenever it has folded all that have come.
func (in inbox) loop(ctx context.Context, fold func(events.Event) error, act func() error) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case e := <-in.events:
			if err := fold(e); err != nil {
				return err
			}
			if _, finished := e.Body.(*events.Finished); finished {
				return errFinished
			}
			if e.Seq >= in.start && len(in.events) == 0 {
				if err := act(); err != nil {
					return err
				}
			}
		}
	}
}

func (h *Host) decide(ctx context.Context, in inbox, driver *Driver) error {
	awaited := 0
	return in.loop(ctx, driver.Fold, func() error {
		if driver.step < awaited {
			return nil
		}
		if driver.costly() {
			release, err := h.Lock.Shared(ctx)
			if err != nil {
				return err
			}
			defer release()
		}
		e, decided := driver.Decide()
		if !decided {
			return nil
		}
		awaited = e.Step + 1
		return h.append(ctx, e)
	})
}

func (h *Host) work(ctx context.Context, in inbox, worker events.Worker, group *errgroup.Group) error {
	report := func(body events.Body) error { return h.append(ctx, events.Event{Body: body}) }
	return in.loop(ctx, worker.Fold, func() error {
		for task := worker.Next(); task != nil; task = worker.Next() {
			group.Go(func() error { return task(ctx, report) })
		}
		return nil
	})
}

// append accepts that an event is stored already: the stage goes on from the
// stored one when it folds it.
func (h *Host) append(ctx context.Context, e events.Event) error {
	seq, err := h.Log.Append(ctx, e)
	if entry := h.Logger.Check(zap.DebugLevel, "append"); entry != nil {
		entry.Write(zap.Uint64("seq", seq), zap.String("stage", string(e.Stage())), zap.String("kind", string(e.Body.Kind())), zap.Error(err))
	}
	if errors.Is(err, events.ErrDuplicate) {
		return nil
	}
	return err
}
