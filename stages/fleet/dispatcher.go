package fleet

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"hone/events"
	"hone/stages/bell"
)

const (
	// lockRetry is how often a worker with work in sight looks whether its host is free.
	lockRetry = 50 * time.Millisecond
	// anticipation is how long a worker waits for the next job of a run that is
	// owed time. Without it, a run of long jobs would take a turn after every
	// short job of another.
	anticipation = 100 * time.Millisecond
)

// A dispatcher shares a worker's slots among runs. The run that has had the
// least of its time goes first.
type dispatcher struct {
	*stageProcess
	home  *home
	slots int
	wake  bell.Bell

	// mutex guards the rest, and all that seats fold and track.
	mutex sync.Mutex
	seats []*seat
	busy  int
}

// admit starts a run level with the others, so that it is owed nothing for the
// time before it came.
func (d *dispatcher) admit(s *seat) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for _, other := range d.seats {
		s.served = max(s.served, other.served)
	}
	d.seats = append(d.seats, s)
}

func (d *dispatcher) dispatch(ctx context.Context) {
	for {
		var retry <-chan time.Time
		switch j, wait := d.choose(); {
		case j != nil:
			j.claim()
			continue
		case wait > 0:
			retry = time.After(wait)
		}
		select {
		case <-ctx.Done():
			return
		case <-d.wake:
		case <-retry:
		}
	}
}

// choose returns a job to claim, with a slot set aside for it; or how long to
// wait before looking again, where zero means until something happens.
func (d *dispatcher) choose() (*job, time.Duration) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.busy == d.slots {
		return nil, 0
	}
	slices.SortStableFunc(d.seats, func(a, b *seat) int { return cmp.Compare(a.served, b.served) })
	var hold time.Duration
	for _, s := range d.seats {
		assignment, claim := s.claimable()
		switch {
		case assignment == nil:
			hold = max(hold, anticipation-time.Since(s.lastEnd))
		case hold > 0:
			return nil, hold
		case !d.lock.Free(d.stage == events.Runner):
			return nil, lockRetry // a host that is free can take it sooner
		default:
			return s.newJob(assignment, claim), 0
		}
	}
	return nil, 0
}
