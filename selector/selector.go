// Package selector decides what to measure next, and when to stop.
//
// A tuning run goes through five phases. It measures the baseline, searches
// with one sample for each configuration, plays off the front-runners, takes
// idle changes out of the winner, and confirms what is left on fresh samples.
//
// A choice depends only on the run's seed and the events seen so far, so
// replaying a log repeats its choices.
package selector

import (
	"math/rand/v2"
	"slices"

	"hone/events"
	"hone/events/space"
)

// baselinePasses is a warm-up and two samples: the fewest that give a first
// idea of the noise, and of what varies in the output.
const baselinePasses = 3

// A Selector is the selector stage of one run.
type Selector struct {
	ledger events.Ledger
	space  *space.Space
	phase  events.Phase

	// queue holds the shortlisted configurations that are not yet requested.
	queue     []space.Config
	demanding bool
	noneLeft  bool
	building  int
	// ready holds the trials that wait for their first round, in order.
	ready []int
	// open holds the rounds that have no estimate yet.
	open []*events.Round
	// draining is set once a batch's rounds have begun.
	draining bool

	race     race
	symptoms symptoms
	// advice is the latest shortlist that names a favourite.
	advice *events.Shortlist
	// finalists holds the winners as they stood when the play-off ended.
	finalists []*finalist
	verdicts  map[events.Duel]*events.Verdict
	// latest is the last duel to get a round, and front the last confirmed.
	latest events.Duel
	front  []events.Verdict
	// trials holds each by the key of its configuration.
	trials map[string]*events.Trial
	// slowStarts is set while first runs are known to be slow.
	slowStarts bool
}

// New returns a selector that has folded nothing.
func New() *Selector {
	return &Selector{race: race{fresh: map[string]int{}, repeats: map[int]bool{}}, verdicts: map[events.Duel]*events.Verdict{}, trials: map[string]*events.Trial{}}
}

// Fold implements events.Decider.
func (s *Selector) Fold(e events.Event) (err error) {
	if err := s.ledger.Fold(e); err != nil {
		return err
	}
	switch body := e.Body.(type) {
	case *events.Started:
		s.space, err = space.New(body.Experiment.Space)
	case *events.Demand:
		s.demanding = true
	case *events.Shortlist:
		s.queue, s.demanding, s.noneLeft = body.Configs, false, len(body.Configs) == 0
		if body.Favourite != nil && !s.wantsFront() {
			s.advice = body
		}
	case *events.Request:
		s.foldRequest(body)
	case *events.Built:
		s.building--
		s.foldBuilt(s.ledger.Trials[body.Trial])
	case *events.Round:
		s.foldRound(body)
	case *events.Sample:
		s.symptoms.foldSample(&s.ledger, body)
	case *events.Estimate:
		s.foldEstimate(body)
	}
	return err
}

func (s *Selector) enter(phase events.Phase) {
	s.phase = phase
	if s.finalists == nil && (phase == events.PhaseMinimise || phase == events.PhaseConfirm) {
		s.finalists = s.winners()
	}
}

func (s *Selector) foldRequest(request *events.Request) {
	s.enter(request.Phase)
	s.trials[request.Config.Key()] = s.ledger.Trials[request.Trial]
	if request.Phase == events.PhaseSearch && len(s.queue) > 0 {
		s.queue = s.queue[1:]
	}
	if s.ledger.Experiment.HasBuild() {
		s.building++
	} else {
		s.foldBuilt(s.ledger.Trials[request.Trial])
	}
}

func (s *Selector) foldBuilt(trial *events.Trial) {
	s.symptoms.foldBuilt(&s.ledger, trial)
	if trial.Built != nil {
		s.race.searched += max(trial.BuildSeconds(), events.CostFloor)
	}
	s.enqueue(trial)
}

// enqueue makes a trial wait for its first round, if it needs one.
func (s *Selector) enqueue(trial *events.Trial) {
	if s.phase == events.PhaseSearch && trial.Subject == trial && trial.Status == "" {
		at, _ := slices.BinarySearch(s.ready, trial.ID)
		s.ready = slices.Insert(s.ready, at, trial.ID)
	}
}

func (s *Selector) foldRound(round *events.Round) {
	if s.open = append(s.open, round); round.Phase == events.PhaseCalibrate {
		return
	}
	s.enter(round.Phase)
	s.latest = round.Duel()
	if at := slices.Index(s.ready, round.Passes[0]); at >= 0 {
		s.ready = slices.Delete(s.ready, at, at+1)
		s.draining = len(s.ready) > 0
	} else if round.Phase != events.PhaseBaseline {
		s.race.foldRepeat(&s.ledger, round)
	}
}

func (s *Selector) foldEstimate(estimate *events.Estimate) {
	round := s.ledger.Rounds[estimate.Round]
	s.open = slices.DeleteFunc(s.open, func(other *events.Round) bool { return other == round })
	s.race.foldResult(&s.ledger, round, estimate)
	if round.Phase == events.PhaseSearch {
		s.enqueue(s.ledger.Trials[round.Passes[0]]) // if its host was lost
	}
	if verdict := estimate.Verdict; verdict != nil {
		s.verdicts[round.Duel()] = verdict
	}
	if s.slowStarts = estimate.Cold > 0; estimate.Front != nil {
		s.front = estimate.Front
	}
	if s.finalists = slices.DeleteFunc(s.finalists, func(f *finalist) bool { return f.Subject.Status != events.OK }); len(s.finalists) == 0 {
		s.finalists = nil
	}
}

// Decide implements events.Decider.
func (s *Selector) Decide() events.Body {
	if s.ledger.Session.Capacity.Runners == 0 || s.ledger.Finished != nil {
		return nil
	}
	if reason := s.symptoms.fatal(&s.ledger); reason != "" {
		return failure(reason)
	}
	if s.left().seconds <= 0 {
		return s.conclude()
	}
	if s.ledger.Settings.Job != events.JobSearch {
		if len(s.ledger.Trials) == 0 {
			return s.request(s.space.Baseline(), events.PhaseBaseline)
		}
		if !s.ledger.Baseline().Resolved() {
			return s.measureBaseline()
		}
		if round := s.calibrate(); round != nil {
			return round
		}
	}
	if s.phase == "" || s.phase == events.PhaseBaseline || s.phase == events.PhaseSearch {
		if next := s.search(); next != nil || !s.idle() {
			return next
		}
		if reason := s.symptoms.final(&s.ledger); reason != "" {
			return failure(reason)
		}
	}
	switch s.ledger.Settings.Job {
	case events.JobRecord:
		if next := s.record(); next != nil || !s.idle() {
			return next
		}
	case events.JobTune:
		if !s.idle() {
			return s.alongside()
		}
		if next := s.settle(); next != nil {
			return next
		}
	case events.JobSearch:
	}
	return s.conclude()
}

func (s *Selector) idle() bool { return !s.demanding && s.building == 0 && len(s.open) == 0 }

func failure(reason string) events.Body {
	return &events.Finished{Outcome: events.Failed, Reason: reason}
}

func (s *Selector) measureBaseline() events.Body {
	if !s.idle() {
		return nil
	}
	warmups := max(s.ledger.Experiment.Run.Warmup, 1)
	round := s.round(events.PhaseBaseline, make([]int, warmups+baselinePasses-1))
	round.Warmups = warmups
	return round
}

// calibrate returns a round of the baseline for a host whose speed is unknown, or nil.
func (s *Selector) calibrate() *events.Round {
	for _, host := range s.ledger.Session.Capacity.Hosts {
		if _, known := s.ledger.Drifts[host]; !known && !s.awaits(host) && s.left().covers(s.pass(s.ledger.Baseline()).times(2)) {
			round := s.round(events.PhaseCalibrate, []int{0, 0})
			round.Host = host
			return round
		}
	}
	return nil
}

// awaits reports whether a round is open that only this host may run.
func (s *Selector) awaits(host string) bool {
	return slices.ContainsFunc(s.open, func(round *events.Round) bool { return round.Host == host })
}

func (s *Selector) request(config space.Config, phase events.Phase) *events.Request {
	request := &events.Request{Trial: len(s.ledger.Trials), Config: config, Phase: phase, Timeout: s.ledger.Experiment.Build.Timeout}
	if baseline := s.ledger.Baseline(); baseline != nil && s.ledger.Experiment.HasBuild() {
		request.Timeout = s.patience(request.Timeout, baseline.BuildSeconds(), 30)
	}
	return request
}

// round orders passes at random, so that their order cannot pick a winner.
func (s *Selector) round(phase events.Phase, passes []int) *events.Round {
	round := &events.Round{Round: len(s.ledger.Rounds), Phase: phase, Passes: passes, Timeout: s.ledger.Experiment.Run.Timeout}
	if len(passes) > 1 {
		s.random().Shuffle(len(passes), func(i, j int) { passes[i], passes[j] = passes[j], passes[i] })
	}
	if baseline := s.ledger.Baseline(); baseline != nil && baseline.Resolved() && round.Timeout == 0 {
		round.Timeout = usualLimit(s.ledger.PassSeconds(baseline), 10)
	}
	return round
}

func (s *Selector) random() *rand.Rand {
	return events.Random(s.ledger.Settings.Seed, events.Selector, len(s.ledger.Rounds))
}
