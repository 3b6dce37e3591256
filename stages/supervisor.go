package stages

import (
	"context"
	"time"

	"hone/events"
)

// A supervisor opens a session and logs the time, which deciding stages may
// not read for themselves.
type supervisor struct {
	*Host
	ledger events.Ledger
	// step counts the supervisor's events, and opened is set once its session is one.
	step   int
	opened bool
	// earlier is the time that earlier sessions spent.
	earlier  float64
	lastTick time.Time
}

func (h *Host) supervise(ctx context.Context, in inbox) error {
	s := &supervisor{Host: h, lastTick: h.Began}
	var deadline <-chan time.Time
	for {
		var err error
		select {
		case <-ctx.Done():
			if s.opened && s.ledger.Finished == nil && context.Cause(ctx) == ctx.Err() {
				_ = s.tick(ctx) // a few seconds of budget at most are at stake
			}
			return ctx.Err()
		case <-deadline:
			err = s.tick(ctx)
		case e := <-in.events:
			if err = s.fold(ctx, e); err == nil && e.Seq == in.start-1 {
				s.opened, s.earlier = true, s.ledger.Active
				if budget := h.Session.Limits.Seconds; budget > 0 {
					deadline = time.After(time.Duration((budget-s.active())*float64(time.Second)) + time.Millisecond)
				}
				err = s.log(ctx, &h.Session)
			}
		}
		if err != nil {
			return err
		}
	}
}

func (s *supervisor) fold(ctx context.Context, e events.Event) error {
	if err := s.ledger.Fold(e); err != nil {
		return err
	}
	if !s.opened && e.Stage() == events.Supervisor {
		s.step++
	}
	switch e.Body.(type) {
	case *events.Finished:
		return errFinished
	case *events.Estimate, *events.Shortlist:
		// The ledger adds up builds and samples itself; ticks add the rest.
		interval := max(s.Session.Limits.Seconds/200, 0.1)
		if s.opened && s.active()-s.ledger.Active > interval && time.Since(s.lastTick).Seconds() > interval {
			return s.tickBetweenRounds(ctx)
		}
	}
	return nil
}

// tickBetweenRounds keeps the write away from timed runs. If a round has the
// host, the tick is left for the next chance.
func (s *supervisor) tickBetweenRounds(ctx context.Context) error {
	brief, cancel := context.WithTimeout(ctx, time.Millisecond)
	defer cancel()
	release, err := s.Lock.Shared(brief)
	if err != nil {
		return nil
	}
	defer release()
	return s.tick(ctx)
}

func (s *supervisor) active() float64 { return s.earlier + time.Since(s.Began).Seconds() }

func (s *supervisor) tick(ctx context.Context) error {
	s.lastTick = time.Now()
	return s.log(ctx, &events.Clock{Active: s.active()})
}

func (s *supervisor) log(ctx context.Context, body events.Body) error {
	s.step++
	return s.append(ctx, events.Event{Step: s.step - 1, Body: body})
}
