package fleet

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"hone/compiler"
	"hone/events"
	"hone/runner"
	"hone/runner/workspace"
	"hone/stages"
	"hone/stages/roster"
)

// A seat is a worker's place in one run.
type seat struct {
	*dispatcher
	host *stages.Host
	self roster.Member
	// ctx ends with the seat's part in the run. It is set, with the next three, once prepared.
	ctx    context.Context
	site   workspace.Site
	ferry  *ferry
	worker events.Worker
	tasks  sync.WaitGroup

	// The dispatcher's mutex guards the rest.
	ledger events.Ledger
	// vetted is set once the worker may take any job, not only the baseline's build.
	vetted, declined bool
	// attempts holds this worker's latest try at each open assignment.
	attempts  map[int]*job
	served    time.Duration
	lastEnd   time.Time
	restUntil time.Time
}

func newSeat(d *dispatcher, host *stages.Host) *seat {
	return &seat{dispatcher: d, host: host, self: d.roster.Self(), attempts: map[int]*job{}}
}

func (s *seat) Fold(e events.Event) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err := s.ledger.Fold(e); err != nil {
		return err
	}
	if claim, isClaim := e.Body.(*events.Claim); isClaim && claim.By == s.stage {
		if own := s.attempts[claim.Job]; own != nil && own.claimed.Attempt < claim.Attempt {
			own.cancel() // this worker was taken for dead
		}
	}
	if done := s.ledger.Completed; done != nil && done.Stage == s.stage {
		delete(s.attempts, done.ID)
	}
	return nil
}

// Act readies the worker, and then leaves the choice of jobs to the dispatcher.
// Only Fold changes the ledger, so reading it here needs no lock.
func (s *seat) Act(ctx context.Context) error {
	if s.declined || s.self.Misfit(s.ledger.Started) != "" || s.stage == events.Compiler && !s.ledger.Experiment.HasBuild() {
		return nil
	}
	if s.worker == nil {
		if err := s.prepare(ctx); err != nil {
			return err
		}
		s.admit(s)
	}
	if !s.vetted {
		if err := s.vet(ctx); err != nil {
			return err
		}
	}
	s.wake.Ring()
	// A full disk would fail every job, and count against each.
	return workspace.CheckRoom(s.home.dir)
}

func (s *seat) prepare(ctx context.Context) (err error) {
	started := s.ledger.Started
	if s.site, err = s.home.site(started.Run); err != nil {
		return err
	}
	s.ctx, s.ferry = ctx, &ferry{store: s.site.Store}
	if s.ferry.bucket, err = s.Client.Bucket(ctx, started.Run); err != nil {
		return err
	}
	if err := s.apartFromRounds(ctx, func() error { return s.ferry.fetch(ctx, []string{started.Sources}, nil) }); err != nil {
		return err
	}
	var worker events.Worker
	if s.stage == events.Compiler {
		worker, err = compiler.New(started, s.site, s.slots, s.lock)
	} else {
		worker, err = runner.New(started, s.site, s.self.Host, s.lock)
	}
	if err == nil {
		s.worker = worker
	}
	return err
}

// apartFromRounds keeps a transfer from overlapping a timed run on this host.
func (s *seat) apartFromRounds(ctx context.Context, transfer func() error) error {
	release, err := s.lock.Shared(ctx)
	if err != nil {
		return err
	}
	defer release()
	return transfer()
}

// vet has a compiler show that it builds the baseline as its first builder
// did. Otherwise what it lacks would count against every configuration.
func (s *seat) vet(ctx context.Context) error {
	var objection string
	if builds, isCompiler := s.worker.(*compiler.Compiler); isCompiler {
		baseline := s.ledger.Baseline()
		switch {
		case baseline == nil || baseline.Built == nil:
			return nil
		case baseline.Built.Toolchain != builds.Toolchain.Portable:
			objection = "its build tools, or variables such as CFLAGS, differ from those that built the baseline"
		case !builds.HasBaseline():
			task := builds.Task(&s.ledger, &events.Assignment{Request: &events.Request{Config: baseline.Config}})
			err := task(ctx, func(body events.Body) error {
				if built := body.(*events.Built); built.Status != events.OK {
					objection = "it cannot build the baseline: " + built.Detail
				}
				return nil
			})
			if err != nil {
				return err
			}
		}
	}
	if objection != "" {
		s.decline(s.ledger.Run, objection)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.vetted, s.declined = objection == "", objection != ""
	return nil
}

// vacate waits for the seat's tasks, which the end of its context stops.
func (s *seat) vacate() {
	s.mutex.Lock()
	s.seats = slices.DeleteFunc(s.seats, func(other *seat) bool { return other == s })
	s.mutex.Unlock()
	s.tasks.Wait()
	if s.worker != nil {
		s.worker.Close()
		_ = workspace.RemoveAll(s.site.Work) // the next process here tries again
	}
}

// claimable returns an assignment that this worker may take, and the claim to
// make. Rounds meant for this host come first. Among the rest it picks at
// random, so that idle workers seldom race for the same one.
func (s *seat) claimable() (*events.Assignment, *events.Claim) {
	if s.declined || s.ctx.Err() != nil || s.ledger.Finished != nil || time.Now().Before(s.restUntil) {
		return nil, nil
	}
	var chosen *events.Assignment
	var chosenClaim *events.Claim
	candidates := 0
	for _, assignment := range s.ledger.Open {
		if assignment.Stage != s.stage || !s.mayTake(assignment) {
			continue
		}
		claim := s.nextClaim(assignment)
		if claim == nil {
			continue
		}
		if assignment.Round != nil && assignment.Round.Host != "" {
			return assignment, claim
		}
		if candidates++; rand.IntN(candidates) == 0 {
			chosen, chosenClaim = assignment, claim
		}
	}
	return chosen, chosenClaim
}

func (s *seat) mayTake(assignment *events.Assignment) bool {
	if assignment.Round == nil {
		return s.vetted || assignment.ID == 0
	}
	return s.ledger.MayRun(assignment.Round, s.self.Host) || s.orphaned(assignment)
}

// orphaned reports whether a round is meant for a host that has gone.
func (s *seat) orphaned(assignment *events.Assignment) bool {
	host := assignment.Round.Host
	return host != "" && host != s.self.Host && !slices.Contains(s.ledger.Session.Capacity.Hosts, host)
}

// nextClaim returns nil while the assignment is someone's.
func (s *seat) nextClaim(assignment *events.Assignment) *events.Claim {
	next := &events.Claim{By: s.stage, Job: assignment.ID, Worker: s.self.ID, Host: s.self.Host}
	own, current := s.attempts[assignment.ID], assignment.Claim
	if current != nil {
		void := true
		if next.Attempt = current.Attempt + 1; current.Worker != s.self.ID {
			void, next.Lost = s.roster.Lapsed(current.Worker, claimName(s.ledger.Run, current))
		} else if own != nil {
			next.Lost = own.err != nil && !errors.Is(own.err, errFrozen)
		}
		if next.Lost = next.Lost && !assignment.Paused; !void {
			return nil
		}
	}
	// The log may not show this worker's last claim, or its result, yet.
	if own != nil && (!own.ended || own.succeeded || own.claimed.Attempt >= next.Attempt) {
		return nil
	}
	return next
}

func claimName(run string, claim *events.Claim) string {
	return fmt.Sprintf("%s/%s/%d/%d", run, claim.By, claim.Job, claim.Attempt)
}
