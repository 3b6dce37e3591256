package selector

import (
	"hone/events"
)

// A Suggestion is the selector of a run that reads the counters by which a
// learned suite ranks settings for a new program. It runs only the baseline.
type Suggestion struct {
	tuning  *Selector
	fault   string
	counted bool
}

// NewSuggestion returns a selector that has folded nothing.
func NewSuggestion() *Suggestion { return &Suggestion{tuning: New()} }

// Fold implements events.Decider.
func (s *Suggestion) Fold(e events.Event) error {
	if err := s.tuning.Fold(e); err != nil {
		return err
	}
	ledger := &s.tuning.ledger
	if sample, isSample := e.Body.(*events.Sample); isSample && ledger.Rounds[sample.Round].Phase == events.PhaseCount {
		if s.counted = sample.Reading != nil && ledger.Completed != nil; sample.Status.Failed() {
			variables := ledger.Experiment.RunVariables(ledger.Baseline().Config, ledger.Inputs[sample.Input])
			s.fault = describeFault("the counters could not be read", variables, ledger.Experiment.Run.Command, sample.Detail)
		}
	}
	return nil
}

// Decide implements events.Decider.
func (s *Suggestion) Decide() events.Body {
	ledger := &s.tuning.ledger
	if ledger.Session.Capacity.Runners == 0 || ledger.Finished != nil {
		return nil
	}
	adviser := ledger.Settings.Learning.Adviser
	needed := adviser.Ranker.Needs()
	switch baseline := ledger.Baseline(); {
	case s.fault != "":
		return failure(s.fault)
	case s.counted || len(needed) == 0:
		return &events.Finished{Outcome: events.Done}
	case s.tuning.left().seconds <= 0:
		return failure("the budget ran out before the baseline's counters were read; raise it with --budget, or use a smaller input")
	case baseline == nil || baseline.Status != events.OK || s.tuning.symptoms.fatal(ledger) != "":
		return s.tuning.Decide() // which measures the baseline, or says why it fails
	case !s.tuning.idle():
		return nil
	}
	round := &events.Round{Round: len(ledger.Rounds), Phase: events.PhaseCount, Passes: []int{0}, Warmups: 1}
	for _, counter := range needed {
		round.Counters = append(round.Counters, adviser.Suite.Counters[counter])
	}
	return round
}
