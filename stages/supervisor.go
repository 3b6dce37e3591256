package stages

import (
	"context"
	"reflect"
	"time"

	"hone/events"
)

// A supervisor opens a session, and logs what deciding stages may not find out
// for themselves: the time, and who is working.
type supervisor struct {
	host    *Host
	venue   Venue
	session events.Session
	ledger  events.Ledger
	// step counts the supervisor's events.
	step   int
	opened bool

	// active is the time spent up to reviewed. It stands still unless working.
	active   float64
	reviewed time.Time
	working  bool
	deadline *time.Timer
	// between is set when a round or a model fit has just ended.
	between, expired bool
}

func isSupervisor(role Role) bool {
	_, is := role.(*supervisor)
	return is
}

func (s *supervisor) Fold(e events.Event) error {
	switch e.Body.(type) {
	case *events.Estimate, *events.Shortlist:
		s.between = true
	}
	if e.Stage() == events.Supervisor {
		s.step = max(s.step, e.Step+1)
	}
	return s.ledger.Fold(e)
}

func (s *supervisor) Act(ctx context.Context) error {
	capacity, working := s.venue.Review(&s.ledger, s.opened)
	s.advance()
	s.working = working
	if !s.opened {
		s.opened, s.active, s.session.Capacity = true, s.ledger.Active, capacity
		s.deadline = time.AfterFunc(0, s.host.Poke)
		return s.log(ctx, new(s.session))
	}
	if !reflect.DeepEqual(capacity, s.session.Capacity) {
		s.session.Capacity = capacity
		if err := s.log(ctx, &capacity); err != nil {
			return err
		}
	}
	budget := s.session.Limits.Seconds
	if budget > 0 && !s.expired {
		if s.expired = s.active >= budget; s.expired {
			return s.log(ctx, &events.Clock{Active: s.active})
		}
		s.deadline.Reset(max(time.Duration((budget-s.active)*float64(time.Second)), 10*time.Millisecond))
	}
	// The ledger adds up builds and samples itself, so ticks add only the rest.
	// They keep away from timed runs; one that cannot waits for the next chance.
	between := s.between
	if s.between = false; between && s.active-s.ledger.Active > max(budget/200, 0.1) && s.host.Lock.Free(false) {
		s.ledger.Active = s.active
		return s.log(ctx, &events.Clock{Active: s.active})
	}
	return nil
}

func (s *supervisor) advance() {
	now := time.Now()
	if s.working {
		s.active += now.Sub(s.reviewed).Seconds()
	}
	s.reviewed = now
}

// log takes the next free step: a killed session's last event may yet arrive.
func (s *supervisor) log(ctx context.Context, body events.Body) error {
	for {
		s.step++
		if stored, err := s.host.Append(ctx, events.Event{Step: s.step - 1, Body: body}); stored || err != nil {
			return err
		}
	}
}

func (s *supervisor) stop() {
	if s.deadline != nil {
		s.deadline.Stop()
	}
}
