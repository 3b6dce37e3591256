package selector

import (
	"cmp"
	"math"
	"slices"

	"hone/events"
	"hone/events/space"
)

// A finalist is the winner of the search.
type finalist struct {
	*events.Trial
	// changes lists the parameters that it changes, the likeliest to be idle first.
	changes []int
}

// newFinalist takes a change to be likely idle if some trial did well without it.
func (s *Selector) newFinalist(winner *events.Trial) *finalist {
	baseline := s.ledger.Baseline().Config
	f := &finalist{winner, winner.Config.Differences(baseline)}
	bestWithout := slices.Repeat([]float64{math.Inf(1)}, len(baseline))
	for _, trial := range s.ledger.Trials {
		if trial.Resolved() && trial.Subject.Status == events.OK {
			for _, param := range f.changes {
				if trial.Config[param] == baseline[param] {
					bestWithout[param] = min(bestWithout[param], trial.Subject.Loss)
				}
			}
		}
	}
	slices.SortStableFunc(f.changes, func(a, b int) int { return cmp.Compare(bestWithout[a], bestWithout[b]) })
	return f
}

// minimise returns the winner with as many of its changes undone as the log
// shows to be idle, and the step that would show more, if funds allow one.
//
// It undoes changes in groups and splits a group that turns out to matter, so
// k changes that matter among n take about 2k log(n/k) tests. Each candidate is
// compared with the winner itself, so small losses cannot add up. The walk is
// made anew each time, from verdicts that no longer change.
func (s *Selector) minimise(winner *finalist, funds price) (*events.Trial, events.Body) {
	current, baseline := winner.Trial, s.ledger.Baseline()
	for groups := halves(winner.changes); len(groups) > 0; {
		group := groups[0]
		groups = groups[1:]
		config := slices.Clone(current.Config)
		for _, param := range group {
			config[param] = baseline.Config[param]
		}
		idle := false
		if s.space.Admit(config) {
			candidate, harmless, next := s.tryInstead(config, winner.Trial, current, funds)
			if candidate == nil {
				return current, next
			}
			if idle = harmless; idle {
				current = candidate
			}
		}
		if !idle {
			groups = append(groups, halves(group)...)
		}
	}
	return current, nil
}

func halves(group []int) [][]int {
	if len(group) < 2 {
		return nil
	}
	return [][]int{group[:len(group)/2], group[len(group)/2:]}
}

// tryInstead returns the trial of config and whether it is as good as the
// winner. While that is open it returns no trial, but the next step if any.
func (s *Selector) tryInstead(config space.Config, winner, current *events.Trial, funds price) (*events.Trial, bool, events.Body) {
	pair := s.pass(winner).times(2)
	at := slices.IndexFunc(s.ledger.Trials, func(t *events.Trial) bool { return slices.Equal(t.Config, config) })
	if at < 0 {
		limit := s.ledger.Session.Limits.Evaluations
		if limit > 0 && len(s.ledger.Trials) >= limit || !funds.covers(s.buildPrice().plus(pair.times(2))) {
			return nil, false, nil
		}
		return nil, false, s.request(config, events.PhaseMinimise)
	}
	candidate := s.ledger.Trials[at]
	switch subject := candidate.Subject; {
	case subject == nil:
		return nil, false, nil
	case subject.Status.Failed() || subject.Status == events.Cut || subject == s.ledger.Baseline():
		return candidate, false, nil
	case subject == winner || subject == current.Subject:
		return candidate, true, nil
	}
	verdict := s.verdicts[events.Duel{Phase: events.PhaseMinimise, Trial: candidate.Subject.ID, Reference: winner.ID}]
	if verdict != nil && verdict.Settled {
		return candidate, verdict.Accepted, nil
	}
	if !funds.covers(pair) {
		return nil, false, nil
	}
	warmups := 0
	if candidate.Subject.Count == 0 {
		warmups = s.ledger.Experiment.Run.Warmup
	}
	return nil, false, s.pair(events.PhaseMinimise, candidate.Subject, winner, warmups)
}
