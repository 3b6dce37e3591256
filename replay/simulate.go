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

	world   World
	observe func(events.Event) bool
	drivers []*stages.Driver
	seq     uint64
	stopped bool
	// waiting holds requests and rounds that no worker has taken.
	waiting []events.Body
	running []simulatedJob
}

type simulatedJob struct {
	ends    float64
	results []events.Body
}

// Run simulates a run until it finishes or observe, which gets each event once
// the ledger has folded it, returns false.
func (s *Simulation) Run(started *events.Started, session *events.Session, world World, observe func(events.Event) bool) error {
	s.world, s.observe, s.drivers = world, observe, stages.Drivers()
	err := errors.Join(s.append(events.Event{Body: started}), s.append(events.Event{Step: 1, Body: session}))
	for err == nil {
		if err = s.decide(); err != nil || s.stopped {
			break
		}
		for len(s.waiting) > 0 && len(s.running) < session.Runners {
			s.running, s.waiting = append(s.running, s.start(s.waiting[0])), s.waiting[1:]
		}
		if len(s.running) == 0 {
			return errors.New("the simulation is stuck: no stage has anything to do")
		}
		err = s.finishEarliest()
	}
	return err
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
	switch e.Body.(type) {
	case *events.Round:
		s.waiting = append(s.waiting, e.Body)
	case *events.Request:
		if s.Ledger.Experiment.HasBuild() {
			s.waiting = append(s.waiting, e.Body)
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

func (s *Simulation) start(order events.Body) simulatedJob {
	job := simulatedJob{ends: s.Now}
	switch body := order.(type) {
	case *events.Request:
		built := s.world.Build(s.Ledger.Trials[body.Trial])
		job.ends, job.results = job.ends+built.Seconds, append(job.results, built)
	case *events.Round:
		for slot := range s.Ledger.Slots(body) {
			sample := s.Ledger.Blank(body, slot)
			s.world.Sample(s.Ledger.Trials[sample.Trial], sample)
			job.ends, job.results = job.ends+sample.Wall, append(job.results, sample)
		}
	}
	return job
}

func (s *Simulation) finishEarliest() error {
	earliest := 0
	for i, job := range s.running {
		if job.ends < s.running[earliest].ends {
			earliest = i
		}
	}
	job := s.running[earliest]
	s.running, s.Now = slices.Delete(s.running, earliest, earliest+1), job.ends
	for _, result := range job.results {
		if err := s.append(events.Event{Body: result}); err != nil {
			return err
		}
	}
	return nil
}
