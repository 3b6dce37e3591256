package selector

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"hone/events"
)

// The cases that score a heuristic are drawn at random and kept from the learner.
const (
	fewestTests = 8
	// mostTests gives an accuracy to about three points.
	mostTests = 300
	// fewestTrained is the least that a heuristic is reported from, unless there is no more.
	fewestTrained = 3
)

// testShares are the parts of the cost that go to those cases. A value says more
// than a class does, so a run-time model needs fewer.
var testShares = map[events.Subject]float64{events.RunTime: 0.15, events.Choice: 0.25, events.Speedups: 0.15}

// A Study is the selector of a run that learns a heuristic. It asks for cases to
// learn from and to score on, has them measured, and asks for a model now and then.
type Study struct {
	book events.Notebook
	lab  lab

	demanding bool
	// noneLeft is by whether the cases are tests.
	noneLeft map[bool]bool
	// review is the latest, and reviewing says that its model is still to come.
	review    *events.Review
	reviewing bool
	// reviewed is how far the run was then.
	reviewed tally
	now      tally
}

// A tally counts the cases that have begun, and what they have cost.
type tally struct {
	cases, tests int
	// purchases counts returns to a case too.
	purchases            int
	seconds, testSeconds float64
}

// NewStudy returns a selector that has folded nothing.
func NewStudy() *Study {
	s := &Study{noneLeft: map[bool]bool{}}
	s.lab = lab{Notebook: &s.book, busy: map[int]bool{}}
	return s
}

// Fold implements events.Decider.
func (s *Study) Fold(e events.Event) error {
	if err := s.book.Fold(e); err != nil {
		return err
	}
	s.lab.fold(e.Body)
	switch body := e.Body.(type) {
	case *events.Demand:
		s.demanding = true
	case *events.Shortlist:
		s.demanding, s.noneLeft[body.Test] = false, len(body.Configs) == 0
		for _, config := range body.Configs {
			if !slices.Contains(s.book.Queue, s.book.CaseAt(config)) {
				s.now.purchases++
			}
		}
	case *events.Request:
		if s.now.cases < len(s.book.Cases) {
			if s.now.cases, s.now.purchases = s.now.cases+1, s.now.purchases+1; s.book.CaseOf(body.Trial).Test {
				s.now.tests++
			}
		}
	case *events.Built:
		if !body.Cached {
			s.charge(body.Trial, body.Seconds)
		}
	case *events.Sample:
		s.charge(body.Trial, body.Wall)
	case *events.Review:
		s.review, s.reviewing, s.reviewed = body, true, s.now
	case *events.Model:
		s.reviewing = false
	}
	return nil
}

func (s *Study) charge(trial int, seconds float64) {
	if s.now.seconds += seconds; s.book.CaseOf(trial).Test {
		s.now.testSeconds += seconds
	}
}

// Decide implements events.Decider.
func (s *Study) Decide() events.Body {
	if s.book.Session.Capacity.Runners == 0 || s.book.Finished != nil {
		return nil
	}
	if reason := s.lab.fault(); reason != "" {
		return failure(reason)
	}
	_, met := s.judge()
	switch over := s.review != nil && s.review.Reason != ""; {
	case over && !s.reviewing:
		return s.conclude()
	case over:
		return nil
	case met && !s.reviewing:
		return s.finish("the quality target is met")
	case s.lab.left() <= 0:
		return s.lastReview(&events.Review{Reason: "the budget is spent"})
	}
	if next, ready := s.lab.prepare(); !ready {
		return next
	}
	if next := s.lab.advance(s.allowance() > 0); next != nil || s.demanding || s.reviewing {
		return next
	}
	idle := len(s.book.Unsettled) == 0 && len(s.lab.open) == 0
	switch {
	case idle && s.allowance() <= 0 && !s.hasAll():
		return s.lastReview(&events.Review{Reason: "the limit on evaluations is reached"})
	case idle && len(s.book.Queue) == 0 && (s.noneLeft[false] || s.allowance() <= 0):
		return s.lastReview(&events.Review{Reason: "nothing is left to measure", Whole: true})
	case !idle && s.book.Session.Capacity.Runners == 1:
		return nil
	case s.reviewIsDue():
		return &events.Review{}
	case len(s.book.Queue) == 0 && len(s.book.Unsettled) < s.lab.width() && s.allowance() > 0 && !s.noneLeft[false]:
		return s.demand()
	}
	return nil
}

// hasAll reports whether every point of the space is a trial.
func (s *Study) hasAll() bool { return float64(len(s.book.Trials)) >= s.book.Space.Size() }

func (s *Study) lastReview(review *events.Review) events.Body {
	if s.reviewing {
		return nil
	}
	return review
}

// allowance is how many more cases may begin.
func (s *Study) allowance() int {
	if limit := s.book.Session.Limits.Evaluations; limit > 0 {
		return limit - s.now.cases
	}
	return math.MaxInt
}

// judge reports whether the latest model seems to meet the target, and surely does.
func (s *Study) judge() (seems, sure bool) {
	if target, model := s.book.Settings.Learning.Target, s.book.Model; target != nil && model != nil {
		return target.Judge(model.Quality, model.Tested)
	}
	return false, false
}

func (s *Study) demand() *events.Demand {
	subject, strategy := s.book.Experiment.Study.Subject(), s.book.Settings.Strategy
	const mostValues = 50_000 // keeps a shortlist within an event
	room, most := s.lab.width()-len(s.book.Unsettled), min(s.allowance(), mostValues/len(s.book.Space.Params), 1000)
	if s.needsTests() {
		return &events.Demand{Count: min(max(room, s.now.tests/10), most, mostTests-s.now.tests), Test: true}
	}
	// One more result changes a model less, the more it has. The published
	// strategies take one case at a time for as long as their sources did.
	perCase := 20
	switch published := strategy != events.StrategyModel && strategy != events.StrategyRandom; {
	case published && subject == events.RunTime:
		perCase = 1250
	case published && subject == events.Choice:
		perCase = 200
	case subject == events.RunTime:
		perCase = 10
	}
	return &events.Demand{Count: min(max(room, (s.now.purchases-s.now.tests)/perCase), most)}
}

func (s *Study) needsTests() bool {
	settings, subject := &s.book.Settings, s.book.Experiment.Study.Subject()
	trained, tests := s.now.cases-s.now.tests, s.now.tests
	// The default run-time model ends by learning from its tests, so they are part of its cost.
	if settings.Learning.Compared && (subject != events.RunTime || settings.Strategy != events.StrategyModel) || s.noneLeft[true] || tests >= mostTests {
		return false
	}
	if seems, _ := s.judge(); seems {
		return tests < 4*trained
	}
	return 2*(tests+1) <= trained && (tests < fewestTests || s.now.testSeconds < testShares[subject]*s.now.seconds && 3*tests < trained)
}

// reviewIsDue spaces the models ever further apart. They let a run stop at its
// target, and leave a heuristic in one that is interrupted.
func (s *Study) reviewIsDue() bool {
	const fewestCases, fewestSeconds = 4, 2
	learning, growth := s.book.Settings.Learning, 2.0
	if learning.Compared || learning.Target != nil {
		growth = 1.2
	} else if s.book.Live() && s.now.seconds < max(fewestSeconds, growth*s.reviewed.seconds) {
		return false
	}
	return s.now.cases >= fewestCases && float64(s.now.purchases) >= growth*float64(s.reviewed.purchases)
}

func (s *Study) conclude() events.Body {
	model := s.book.Model
	if model.Learned() && (s.review.Whole || s.book.Settings.Learning.Compared || model.Trained >= fewestTrained && model.Tested > 0) {
		return s.finish(s.review.Reason)
	}
	settled := slices.DeleteFunc(slices.Clone(s.book.Cases), func(c *events.Case) bool { return !c.Settled })
	succeeded := len(slices.DeleteFunc(slices.Clone(settled), func(c *events.Case) bool { return !c.Succeeded() }))
	if reason := s.lab.finalFault(); reason != "" {
		return failure(reason)
	} else if s.review.Whole || succeeded == 0 && len(settled) >= fewestTests {
		return failure(cmp.Or(s.lab.firstFailure, "nothing that was tried worked"))
	}
	return failure(fmt.Sprintf("there is too little to learn from: %s after %d measured cases, and a heuristic needs at least %d to learn from and more to be scored on; raise --budget or --evaluations, or use smaller inputs",
		s.review.Reason, succeeded, fewestTrained))
}

func (s *Study) finish(reason string) events.Body {
	if fault := s.lab.finalFault(); fault != "" {
		return failure(fault)
	}
	return &events.Finished{Outcome: events.Done, Reason: reason}
}
