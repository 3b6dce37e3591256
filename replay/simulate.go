package replay

import (
	"errors"
	"slices"

	"hone/events"
	"hone/stages"
)

// A World stands in for the compiler and the runner.
type World interface {
	Build(trial *events.Trial) *events.Built
	// Sample fills in the status, the value and the wall time.
	Sample(trial *events.Trial, sample *events.Sample)
}

// A Simulation drives the deciding stages of a live run on a log in memory and
// a virtual clock. Each of the session's runners is a worker that both builds
// and runs. Deciding takes no time.
type Simulation struct {
	// Ledger is the run so far, and Now the virtual time in seconds.
	Ledger events.Ledger
	Now    float64
	// Preface, if any, is logged before the session.
	Preface []events.Body
	// Deadline, unless zero, is when the time is logged even though work is under
	// way, as a live run's supervisor does at the end of the budget.
	Deadline float64

	world   World
	observe func(events.Event) bool
	drivers []*stages.Driver
	seq     uint64
	steps   int // of the supervisor
	stopped bool
	// running holds each worker's job; an idle one's has no assignment.
	running []simulatedJob
}

type simulatedJob struct {
	assignment *events.Assignment
	ends       float64
	results    []events.Body
}

// Run simulates a run until it finishes or observe, which gets each event once
// the ledger has folded it, returns false.
func (s *Simulation) Run(started *events.Started, session *events.Session, world World, observe func(events.Event) bool) error {
	s.world, s.observe, s.drivers = world, observe, stages.Drivers()
	s.running = make([]simulatedJob, session.Capacity.Runners)
	var err error
	for _, body := range slices.Concat([]events.Body{started}, s.Preface, []events.Body{session}) {
		err = errors.Join(err, s.supervise(body))
	}
	for err == nil {
		if err = s.decide(); err != nil || s.stopped {
			break
		}
		s.assign()
		err = s.finishEarliest()
	}
	return err
}

func (s *Simulation) supervise(body events.Body) error {
	s.steps++
	return s.append(events.Event{Step: s.steps - 1, Body: body})
}

func (s *Simulation) append(e events.Event) error {
	if s.stopped {
		return nil
	}
	s.seq++
	e.Seq = s.seq
	if err := s.Ledger.Fold(e); err != nil {
		return err
	}
	for _, driver := range s.drivers {
		if err := driver.Fold(e); err != nil {
			return err
		}
	}
	s.stopped = !s.observe(e) || s.Ledger.Finished != nil
	return nil
}

// decide lets the stages answer each other until all are waiting for a worker.
func (s *Simulation) decide() error {
	for quiet, i := 0, 0; quiet < len(s.drivers) && !s.stopped; {
		e, decided := s.drivers[i].Decide()
		if !decided {
			quiet, i = quiet+1, (i+1)%len(s.drivers)
			continue
		}
		if err := s.append(e); err != nil {
			return err
		}
		quiet = 0
	}
	return nil
}

// assign gives each open assignment to an idle worker that may take it.
func (s *Simulation) assign() {
	hosts := s.Ledger.Session.Capacity.Hosts
	for _, assignment := range s.Ledger.Open {
		if slices.ContainsFunc(s.running, func(job simulatedJob) bool { return job.assignment == assignment }) {
			continue
		}
		for worker := range s.running {
			host := ""
			if len(hosts) > 0 {
				host = hosts[worker]
			}
			if s.running[worker].assignment == nil && (assignment.Round == nil || s.Ledger.MayRun(assignment.Round, host)) {
				s.running[worker] = s.start(assignment, host)
				break
			}
		}
	}
}

func (s *Simulation) start(assignment *events.Assignment, host string) simulatedJob {
	job := simulatedJob{assignment: assignment, ends: s.Now}
	if assignment.Round == nil {
		built := s.world.Build(s.Ledger.Trials[assignment.ID])
		job.ends, job.results = job.ends+built.Seconds, append(job.results, built)
		return job
	}
	for slot := range s.Ledger.Slots(assignment.Round) {
		sample := s.Ledger.Blank(assignment.Round, slot)
		sample.Host = host
		s.world.Sample(s.Ledger.Trials[sample.Trial], sample)
		job.ends, job.results = job.ends+sample.Wall, append(job.results, sample)
	}
	return job
}

func (s *Simulation) finishEarliest() error {
	earliest := -1
	for worker, job := range s.running {
		if job.assignment != nil && (earliest < 0 || job.ends < s.running[earliest].ends) {
			earliest = worker
		}
	}
	if earliest < 0 {
		return errors.New("the simulation is stuck: no stage has anything to do")
	}
	job := s.running[earliest]
	if s.Now < s.Deadline && job.ends > s.Deadline {
		s.Now = s.Deadline
		return s.supervise(&events.Clock{Active: s.Now})
	}
	s.running[earliest], s.Now = simulatedJob{}, job.ends
	for _, result := range job.results {
		if err := s.append(events.Event{Body: result}); err != nil {
			return err
		}
	}
	return nil
}
