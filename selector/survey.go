package selector

import (
	"fmt"
	"slices"

	"hone/events"
)

// A Survey is the selector of a run about unrolling. It profiles the baseline,
// builds each variant of the hot loops, has one count their iterations, and then
// profiles the others in a fixed number of rounds, so that a t interval holds.
type Survey struct {
	tuning   *Selector
	hotspots events.Hotspots
	// rounds counts those so far in each phase.
	rounds map[events.Phase]int
	fault  string
}

// NewSurvey returns a selector that has folded nothing.
func NewSurvey() *Survey { return &Survey{tuning: New(), rounds: map[events.Phase]int{}} }

// Fold implements events.Decider.
func (s *Survey) Fold(e events.Event) error {
	if err := s.tuning.Fold(e); err != nil {
		return err
	}
	ledger := &s.tuning.ledger
	s.hotspots.Fold(ledger, e.Body)
	switch body := e.Body.(type) {
	case *events.Round:
		s.rounds[body.Phase]++
	case *events.Built:
		s.noteFailure(body.Trial, body.Status, body.Detail)
	case *events.Sample:
		s.noteFailure(body.Trial, body.Status, body.Detail)
	}
	return nil
}

// noteFailure stops the run if the variant that every gain is measured against fails.
func (s *Survey) noteFailure(trial int, status events.Status, detail string) {
	ledger := &s.tuning.ledger
	if _, factor := ledger.Experiment.Variant(ledger.Trials[trial].Config); factor == 1 && status.Failed() {
		s.fault = fmt.Sprintf("with unrolling forbidden, the program has the status %s\n%s", status, detail)
	}
}

// Decide implements events.Decider.
func (s *Survey) Decide() events.Body {
	t := s.tuning
	ledger := &t.ledger
	if ledger.Session.Capacity.Runners == 0 || ledger.Finished != nil {
		return nil
	}
	baseline := ledger.Baseline()
	switch {
	case t.symptoms.baselineFault != "" || s.fault != "":
		return failure(t.symptoms.baselineFault + s.fault)
	case t.left().seconds <= 0 && s.rounds[events.PhaseRecord] < 2:
		return failure("the budget ran out before the loops were measured; raise it with --budget, or use smaller inputs")
	case t.left().seconds <= 0:
		return &events.Finished{Outcome: events.Done, Reason: "the budget ran out"}
	case baseline == nil || baseline.Status != events.OK:
		return t.Decide() // which measures the baseline
	}
	hot := s.hot()
	if len(hot) == 0 {
		return failure("no innermost loop of the project's C or Fortran takes a measurable time; use a larger input, and do not strip the program")
	}
	variants := &ledger.Experiment.Space.Params[len(baseline.Config)-1]
	if next := len(ledger.Trials); next < len(variants.Labels) {
		config := slices.Clone(baseline.Config)
		config[len(config)-1] = float64(next)
		request := t.request(config, events.PhaseRecord)
		request.Loops = hot
		return request
	}
	if round := t.calibrate(); round != nil {
		return round
	} else if t.building > 0 || len(t.open) >= ledger.Session.Capacity.Runners {
		return nil
	}
	if round := s.nextRound(); round != nil {
		round.Counters = hot
		return round
	} else if !t.idle() {
		return nil
	}
	return &events.Finished{Outcome: events.Done}
}

// hot names the loops that are hot on any input.
func (s *Survey) hot() []string {
	var names []string
	for _, spot := range s.hotspots.Find(s.tuning.ledger.Experiment.Unrolling.Share) {
		names = append(names, spot.Name())
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (s *Survey) nextRound() *events.Round {
	t := s.tuning
	var passes []int
	var cost price
	for _, trial := range t.ledger.Trials {
		switch variant, _ := t.ledger.Experiment.Variant(trial.Config); {
		case trial.Status.Failed():
		case variant != events.VariantCounted:
			passes, cost = append(passes, trial.ID), cost.plus(t.pass(t.ledger.Baseline()))
		case s.rounds[events.PhaseCount] == 0:
			round := t.round(events.PhaseCount, []int{trial.ID})
			round.Warmups, round.Timeout = 1, 20*round.Timeout // counting is slow, and its time is no result
			return round
		}
	}
	if timed := s.rounds[events.PhaseRecord]; timed >= t.ledger.Settings.FixedSamples || timed >= 2 && !t.left().covers(cost.times(1.2)) {
		return nil
	}
	return t.round(events.PhaseRecord, passes)
}
