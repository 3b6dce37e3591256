package fleet

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.uber.org/zap"

	"hone/compiler"
	"hone/events"
	"hone/stages"
	"hone/stages/roster"
)

// A configuration fails once it has cost so many workers in a row. One that has
// run well before, like the baseline, is more likely to have met bad luck.
const (
	lossLimit       = 3
	provenLossLimit = 8
)

var errFrozen = errors.New("this process stood still for a lease, so its timing is void")

// A job is one worker's attempt at an assignment.
type job struct {
	seat    *seat
	claimed *events.Claim
	ctx     context.Context
	cancel  func()
	task    events.Task
	// trees and files are what the task needs in the store.
	trees, files []string

	// The dispatcher's mutex guards the outcome.
	ended, succeeded bool
	err              error
}

// newJob sets a slot aside. The caller holds the dispatcher's mutex.
func (s *seat) newJob(assignment *events.Assignment, claim *events.Claim) *job {
	j := &job{seat: s, claimed: claim}
	j.ctx, j.cancel = context.WithCancel(s.ctx)
	if results := s.writeOff(assignment, claim); results != nil {
		j.task = func(_ context.Context, report func(events.Body) error) error {
			for _, result := range results {
				if err := report(result); err != nil {
					return err
				}
			}
			return nil
		}
	} else {
		if assignment.Round != nil {
			var trials []*events.Trial
			for _, trial := range assignment.Round.Passes {
				trials = append(trials, s.ledger.Trials[trial])
			}
			j.trees, j.files = stages.Needs(&s.ledger, trials)
		}
		j.task, j.trees = s.worker.Task(&s.ledger, assignment), append(j.trees, s.ledger.Sources)
	}
	s.attempts[assignment.ID] = j
	s.busy++
	s.tasks.Add(1)
	return j
}

// writeOff returns the results that close an assignment which must not be run:
// one that kills its workers, or a round that cannot stay on its host.
func (s *seat) writeOff(assignment *events.Assignment, claim *events.Claim) []events.Body {
	trial, limit := s.ledger.Current(assignment), lossLimit
	if trial.Status != "" || trial == s.ledger.Baseline() {
		limit = provenLossLimit
	}
	var fatal string
	if claim.Lost && trial.Losses+1 >= limit {
		fatal = fmt.Sprintf("%d workers in a row were lost over it, the last on %s", limit, assignment.Claim.Host)
	}
	if assignment.Round == nil {
		if fatal == "" {
			return nil
		}
		return []events.Body{&events.Built{Trial: trial.ID, Status: events.BuildFailed, Detail: fatal}}
	}
	moved := len(assignment.Samples) > 0 && assignment.Samples[0].Host != s.self.Host
	if fatal == "" && !moved && !s.orphaned(assignment) {
		return nil
	}
	var results []events.Body
	for slot := len(assignment.Samples); slot < s.ledger.Slots(assignment.Round); slot++ {
		sample := s.ledger.Blank(assignment.Round, slot)
		if sample.Status = events.Abandoned; fatal != "" && results == nil {
			sample.Status, sample.Detail, sample.Host = events.Crashed, fatal, assignment.Claim.Host
		}
		results = append(results, sample)
	}
	return results
}

// claim starts the job if this worker is the first to claim it.
func (j *job) claim() {
	s := j.seat
	won, err := s.host.Append(j.ctx, events.Event{Body: j.claimed})
	if !won {
		j.end(false, 0, err)
		return
	}
	name := claimName(s.ledger.Run, j.claimed)
	s.roster.Update(false, func(self *roster.Member) { self.Holding = append(self.Holding, name) })
	go func() {
		began := time.Now()
		err := j.run(began)
		s.roster.Update(false, func(self *roster.Member) {
			self.Holding = slices.DeleteFunc(self.Holding, func(held string) bool { return held == name })
		})
		j.end(err == nil, time.Since(began), err)
	}()
}

func (j *job) run(began time.Time) error {
	s := j.seat
	if err := s.apartFromRounds(j.ctx, func() error { return s.ferry.fetch(j.ctx, j.trees, j.files) }); err != nil {
		return err
	}
	// Files go up before the event that names them.
	return j.task(j.ctx, func(body events.Body) error {
		var err error
		switch result := body.(type) {
		case *events.Built:
			if result.Trial == 0 {
				result.Toolchain = s.worker.(*compiler.Compiler).Toolchain.Portable
			}
			err = s.apartFromRounds(j.ctx, func() error { return s.ferry.send(j.ctx, result.Artifacts, nil) })
		case *events.Sample:
			err = s.ferry.send(j.ctx, nil, result.Outputs)
		}
		if err != nil {
			return err
		}
		if s.roster.FrozenSince(began) {
			return errFrozen
		}
		return s.host.Report(j.ctx, body)
	})
}

func (j *job) end(succeeded bool, took time.Duration, err error) {
	s := j.seat
	if j.ctx.Err() != nil {
		err = nil
	}
	j.cancel()
	s.mutex.Lock()
	j.ended, j.succeeded, j.err = true, succeeded, err
	if s.busy, s.served = s.busy-1, s.served+took; succeeded {
		s.lastEnd = time.Now()
	}
	if err != nil && !errors.Is(err, errFrozen) {
		// The fault may be this host's, so the others get the first chance.
		s.restUntil = time.Now().Add(2 * s.Lease)
		if took == 0 {
			delete(s.attempts, j.claimed.Job) // the claim itself failed
		}
	}
	s.mutex.Unlock()
	if err != nil {
		s.host.Logger.Warn("gave up a job", zap.Int("job", j.claimed.Job), zap.Error(err))
	}
	s.wake.Ring()
	s.tasks.Done()
}
