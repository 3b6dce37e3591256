// Package statistician turns samples into estimates and verdicts.
//
// Estimates steer the search: they pool all of a trial's samples, corrected for
// drift and guarded against outliers. A verdict backs a claim, so it uses only
// fresh pairs, exactly as they were measured.
package statistician

import (
	"math"
	"slices"

	"hone/events"
)

// A Statistician answers each finished round with an estimate.
type Statistician struct {
	ledger events.Ledger
	series []series // by trial
	noise  noise
	cold   coldStart
	hosts  map[string]*host
	duels  map[events.Duel][]float64
	outbox []*events.Estimate
}

// A pass is one sample of a trial on each input.
type pass struct {
	position, trial int
	status          events.Status
	loss            float64
}

// New returns a statistician that has folded nothing.
func New() *Statistician {
	return &Statistician{noise: noise{deviation: priorNoise}, hosts: map[string]*host{}, duels: map[events.Duel][]float64{}}
}

// Fold implements events.Decider.
func (s *Statistician) Fold(e events.Event) error {
	if err := s.ledger.Fold(e); err != nil {
		return err
	}
	switch body := e.Body.(type) {
	case *events.Request:
		s.series = append(s.series, series{TrialEstimate: events.TrialEstimate{Trial: body.Trial}})
	case *events.Sample:
		if done := s.ledger.Completed; done != nil {
			s.outbox = append(s.outbox, s.absorb(done.Round, done.Samples))
		}
	case *events.Estimate:
		s.outbox = slices.DeleteFunc(s.outbox, func(sent *events.Estimate) bool { return sent.Round == body.Round })
	}
	return nil
}

// Decide implements events.Decider.
func (s *Statistician) Decide() events.Body {
	if len(s.outbox) == 0 {
		return nil
	}
	return s.outbox[0]
}

// passes joins each pass's samples. Of warm-ups, and of a round that lost its
// host, it keeps only the failures.
func (s *Statistician) passes(round *events.Round, samples []*events.Sample) []pass {
	var passes []pass
	inputs := len(s.ledger.Inputs)
	broken := slices.ContainsFunc(samples, func(sample *events.Sample) bool {
		return sample.Status == events.Abandoned || sample.Host != samples[0].Host
	})
	for position, trial := range round.Passes {
		p := pass{position: position, trial: trial, status: events.OK}
		var value float64
		for _, sample := range samples[position*inputs : (position+1)*inputs] {
			if p.status == events.OK {
				// After a cut, its bound stands for the inputs that were skipped.
				p.status, value = sample.Status, sample.Value
			}
			if value > 0 {
				p.loss += s.ledger.LossOf(value) / float64(inputs)
			}
		}
		if p.status.Failed() || p.status.Ran() && position >= round.Warmups && !broken {
			passes = append(passes, p)
		}
	}
	return passes
}

func (s *Statistician) absorb(round *events.Round, samples []*events.Sample) *events.Estimate {
	estimate, passes := &events.Estimate{Round: round.Round}, s.passes(round, samples)
	var expected float64
	if slices.ContainsFunc(passes, func(p pass) bool { return !p.status.Failed() }) {
		estimate.Host = samples[0].Host
		h := s.hosts[estimate.Host]
		if h == nil {
			h = newHost(passes, s.series)
			s.hosts[estimate.Host] = h
		}
		expected = h.level
		estimate.Drift = h.read(passes, s.series, s.noise.deviation)
	}
	for _, p := range passes {
		trial := &s.series[p.trial]
		switch {
		case trial.Status.Failed():
		case p.status == events.OK:
			warmedUp := slices.Contains(round.Passes[:round.Warmups], p.trial)
			if s.learn(trial, p.loss-expected); trial.add(p.loss-estimate.Drift, warmedUp, s.cold.loss > 0, s.noise.deviation) {
				estimate.Outliers = append(estimate.Outliers, p.position)
			}
		case p.status == events.Cut:
			trial.Status, trial.Loss = events.Cut, p.loss-estimate.Drift
		default:
			trial.TrialEstimate = events.TrialEstimate{Trial: p.trial, Status: p.status}
		}
	}
	for _, p := range passes {
		if !slices.ContainsFunc(estimate.Trials, func(e events.TrialEstimate) bool { return e.Trial == p.trial }) {
			estimate.Trials = append(estimate.Trials, s.series[p.trial].TrialEstimate)
		}
	}
	estimate.Noise, estimate.Cold = s.noise.deviation, s.cold.loss
	estimate.Verdict = s.judge(round, passes)
	return estimate
}

// learn takes what a repeat shows of the noise and of cold starts.
func (s *Statistician) learn(trial *series, loss float64) {
	if trial.Count == 0 {
		return
	}
	expected := trial.Loss
	if trial.Cold {
		s.cold.add(trial.Loss-loss, s.noise.deviation)
		expected -= s.cold.loss
	}
	s.noise.add((loss - expected) / math.Sqrt(1+1/float64(trial.Count)))
}
