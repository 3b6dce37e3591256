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
	// gauges holds one for each objective.
	gauges []*gauge
	duels  map[events.Duel]*duel
	// heats holds the whole rounds that confirm a front.
	heats  []heat
	outbox []*events.Estimate
}

// A gauge estimates the losses by one objective.
type gauge struct {
	series []series // by trial
	noise  noise
	cold   coldStart
	hosts  map[string]*host
}

// A pass is one sample of a trial on each input.
type pass struct {
	position, trial int
	status          events.Status
	loss            float64
}

// New returns a statistician that has folded nothing.
func New() *Statistician {
	return &Statistician{duels: map[events.Duel]*duel{}}
}

// Fold implements events.Decider.
func (s *Statistician) Fold(e events.Event) error {
	if err := s.ledger.Fold(e); err != nil {
		return err
	}
	switch body := e.Body.(type) {
	case *events.Started:
		for _, goal := range body.Experiment.Run.Goals() {
			g := &gauge{noise: noise{deviation: priorNoise}, hosts: map[string]*host{}}
			if goal.Objective == events.ArtifactSize {
				g.noise.deviation = minNoise
			}
			s.gauges = append(s.gauges, g)
		}
	case *events.Request:
		for _, g := range s.gauges {
			g.series = append(g.series, series{Trial: body.Trial})
		}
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

// passes joins each pass's samples by the k-th objective. Of warm-ups, and of a
// round that lost its host, it keeps only the failures.
func (s *Statistician) passes(round *events.Round, samples []*events.Sample, k int) []pass {
	var passes []pass
	inputs, goal := len(s.ledger.Inputs), s.ledger.Experiment.Run.Goals()[k]
	broken := slices.ContainsFunc(samples, func(sample *events.Sample) bool {
		return sample.Status == events.Abandoned || sample.Host != samples[0].Host
	})
	for position, trial := range round.Passes {
		p := pass{position: position, trial: trial, status: events.OK}
		var value float64
		for _, sample := range samples[position*inputs : (position+1)*inputs] {
			if p.status == events.OK {
				// After a cut, its bound stands for the inputs that were skipped.
				p.status, value = sample.Status, sample.ValueOf(k)
			}
			if value > 0 {
				p.loss += goal.Loss(value) / float64(inputs)
			}
		}
		if p.status.Failed() || p.status.Ran() && position >= round.Warmups && !broken {
			passes = append(passes, p)
		}
	}
	return passes
}

func (s *Statistician) absorb(round *events.Round, samples []*events.Sample) *events.Estimate {
	passes, estimates := make([][]pass, len(s.gauges)), make([]events.Estimate, len(s.gauges))
	for k, g := range s.gauges {
		passes[k] = s.passes(round, samples, k)
		estimates[k] = g.absorb(round, passes[k], samples[0].Host)
	}
	estimate := estimates[0]
	estimate.Others = append(estimate.Others, estimates[1:]...)
	switch {
	case len(passes[0]) < 2 || slices.ContainsFunc(passes[0], func(p pass) bool { return p.status != events.OK }):
	case round.Phase == events.PhaseConfirm && len(s.gauges) > 1:
		estimate.Front = s.judgeFront(passes)
	case round.Phase == events.PhaseConfirm || round.Phase == events.PhaseMinimise:
		estimate.Verdict = s.judge(round, passes)
	}
	return &estimate
}

func (g *gauge) absorb(round *events.Round, passes []pass, hostName string) events.Estimate {
	estimate := events.Estimate{Round: round.Round}
	var expected float64
	if slices.ContainsFunc(passes, func(p pass) bool { return !p.status.Failed() }) {
		estimate.Host = hostName
		h := g.hosts[estimate.Host]
		if h == nil {
			h = newHost(passes, g.series)
			g.hosts[estimate.Host] = h
		}
		expected = h.level
		estimate.Drift = h.read(passes, g.series, g.noise.deviation)
	}
	for _, p := range passes {
		trial := &g.series[p.trial]
		switch {
		case trial.Status.Failed():
		case p.status == events.OK:
			warmedUp := slices.Contains(round.Passes[:round.Warmups], p.trial)
			if g.learn(trial, p.loss-expected); trial.add(p.loss-estimate.Drift, warmedUp, g.cold.loss > 0, g.noise.deviation) {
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
			estimate.Trials = append(estimate.Trials, g.series[p.trial].TrialEstimate)
		}
	}
	estimate.Noise, estimate.Cold = g.noise.deviation, g.cold.loss
	return estimate
}

// learn takes what a repeat shows of the noise and of cold starts.
func (g *gauge) learn(trial *series, loss float64) {
	if trial.Count == 0 {
		return
	}
	expected := trial.Loss
	if trial.Cold {
		g.cold.add(trial.Loss-loss, g.noise.deviation)
		expected -= g.cold.loss
	}
	g.noise.add((loss - expected) / math.Sqrt(1+1/float64(trial.Count)))
}
