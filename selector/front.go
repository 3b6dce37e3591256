package selector

import (
	"math"
	"slices"

	"hone/events"
)

// frontSize is the most configurations that a front is confirmed with, besides the baseline.
const frontSize = 5

func (s *Selector) wantsFront() bool {
	return len(s.ledger.Experiment.Run.Others) > 0 && s.ledger.Settings.Job == events.JobTune
}

// contenders returns a few trials that spread over the trade-offs: the best by
// each objective, then each time the one that most improves on all chosen so far.
// A trial is charged for its standard error and for each change.
func (s *Selector) contenders() []*events.Trial {
	const perChange, tieBreak = 0.002, 0.1
	_, spans := s.ledger.Ranges()
	charged := func(t *events.Trial, k int) float64 {
		return t.LossBy(k) + s.ledger.NoiseBy(k)/math.Sqrt(float64(t.Count)) + s.ledger.Burden(t) + perChange*math.Sqrt(float64(t.Simplest.Changes))
	}
	chosen := []*events.Trial{s.ledger.Baseline()}
	for turn := 0; len(chosen) <= frontSize; turn++ {
		var best *events.Trial
		highest := math.Inf(-1)
		for _, trial := range s.ledger.Ranking() {
			// Its lead is the least by which it beats each chosen trial by some objective.
			lead, total := math.Inf(1), 0.0
			for _, other := range chosen {
				over := math.Inf(-1)
				for k, span := range spans {
					over = max(over, (other.LossBy(k)-charged(trial, k)-worthConfirming)/span)
				}
				lead = min(lead, over)
			}
			for k, span := range spans {
				total += charged(trial, k) / span
			}
			score := lead - tieBreak*total
			if turn < len(spans) {
				score = -charged(trial, turn)/spans[turn] - tieBreak*total
			}
			if lead > 0 && score > highest && (turn >= len(spans) || !slices.ContainsFunc(chosen, func(t *events.Trial) bool { return t.LossBy(turn) <= trial.LossBy(turn) })) {
				best, highest = trial, score
			}
		}
		if best != nil {
			chosen = append(chosen, best)
		} else if turn >= len(spans) {
			break
		}
	}
	return chosen[1:]
}

// qualify is the play-off of a front. It repeats contenders that may be so by luck.
func (s *Selector) qualify() *events.Round {
	const enough = 3
	untested := slices.DeleteFunc(s.contenders(), func(t *events.Trial) bool { return t.Count >= enough })
	if len(untested) == 0 || s.race.playoffPasses >= maxPlayoffPasses {
		return nil
	}
	return s.heat(events.PhasePlayoff, untested, s.left().minus(s.minimiseReserve()).minus(s.confirmReserve()))
}

// heatPrice is that of one round of a front's confirmation, or a guess at it.
func (s *Selector) heatPrice() price {
	cost := s.pass(s.ledger.Baseline())
	if s.finalists == nil {
		return cost.times(1 + min(frontSize, s.space.Size()-1))
	}
	for _, f := range s.finalists {
		cost = cost.plus(s.pass(f.Trial))
	}
	return cost
}

// confirmFront returns a round of the baseline and all answers, in random order.
func (s *Selector) confirmFront(answers []*answer) events.Body {
	passes, cost := []int{0}, s.pass(s.ledger.Baseline())
	for _, a := range answers {
		passes, cost = append(passes, a.Subject.ID), cost.plus(s.pass(a.Trial))
	}
	if s.front != nil && s.front[0].Settled || !s.left().covers(cost) {
		return nil
	}
	round := s.round(events.PhaseConfirm, passes)
	if s.phase != events.PhaseConfirm && s.left().covers(cost.times(12)) {
		round.Passes, round.Warmups = slices.Repeat(round.Passes, 2), len(passes)
	}
	return round
}

// concludeFront ends the run with the confirmed front, and a verdict by the first objective.
func (s *Selector) concludeFront(answers []*answer) *events.Finished {
	finished := &events.Finished{Outcome: events.Tie, Reason: "fresh samples showed no configuration to gain over 1% by the first objective"}
	if s.front == nil || !s.front[0].Settled {
		finished.Reason = "the budget ran out before a gain by the first objective was confirmed or refuted; a larger one may settle it"
	}
	for _, member := range s.front {
		if at := slices.IndexFunc(answers, func(a *answer) bool { return a.Subject.ID == member.Trial }); at >= 0 {
			member.Trial = answers[at].ID
			finished.Contributions = append(finished.Contributions, answers[at].contributions(&member)...)
		} else if member.Trial != 0 {
			continue // it has failed since
		}
		if finished.Front = append(finished.Front, member); member.Accepted && finished.Outcome == events.Tie {
			finished.Outcome, finished.Reason, finished.Best, finished.Verdict = events.Better, "", member.Trial, &member
		}
	}
	return finished
}
