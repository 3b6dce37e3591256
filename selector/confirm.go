package selector

import (
	"fmt"
	"slices"

	"hone/events"
)

// worthConfirming is the least apparent gain in loss that could prove to be 1%.
const worthConfirming = 0.005

// settle returns the next step after the search, or nil when there is none.
func (s *Selector) settle() events.Body {
	if s.phase != events.PhaseMinimise && s.phase != events.PhaseConfirm {
		if round := s.playoff(); round != nil {
			return round
		}
	}
	winner := s.winner()
	if winner == nil {
		return nil
	}
	var funds price
	if s.phase != events.PhaseConfirm {
		funds = s.left().minus(s.confirmReserve())
	}
	candidate, next := s.minimise(winner, funds)
	if next != nil {
		return next
	}
	return s.confirm(candidate.Subject)
}

// mostAtOnce bounds the rounds of a phase that are in flight together, since
// each is ordered without knowing what the others will show.
var mostAtOnce = map[events.Phase]int{events.PhasePlayoff: 4, events.PhaseMinimise: 10, events.PhaseConfirm: 16}

// alongside returns one more round of the comparison under way, for a free host.
func (s *Selector) alongside() events.Body {
	if len(s.open) == 0 || len(s.open) >= min(s.ledger.Session.Capacity.Runners, mostAtOnce[s.phase]) {
		return nil
	}
	next, isRound := s.settle().(*events.Round)
	if latest := s.open[len(s.open)-1]; !isRound || next.Phase != latest.Phase || next.Phase != events.PhasePlayoff && next.Duel() != latest.Duel() {
		return nil
	}
	// While much of a first wave is still out, it may yet settle the duel, and a
	// second would only keep the next phase waiting.
	if verdict := s.verdicts[next.Duel()]; verdict != nil && verdict.Pairs < 2*len(s.open) {
		return nil
	}
	return next
}

// winner returns the trial to minimise and confirm, or nil if none looks better
// than the baseline.
func (s *Selector) winner() *finalist {
	if s.finalist != nil {
		return s.finalist
	}
	if leader := s.ledger.Leader(); leader.Loss < s.ledger.Baseline().Loss-worthConfirming {
		return s.newFinalist(leader)
	}
	return nil
}

func (s *Selector) confirm(candidate *events.Trial) events.Body {
	baseline := s.ledger.Baseline()
	pair := s.pass(candidate).plus(s.pass(baseline))
	verdict := s.verdicts[events.Duel{Phase: events.PhaseConfirm, Trial: candidate.ID}]
	if verdict != nil && verdict.Settled || !s.left().covers(pair) {
		return nil
	}
	warmups := 0
	if verdict == nil && s.left().covers(pair.times(12)) {
		warmups = 1
	}
	return s.pair(events.PhaseConfirm, candidate, baseline, warmups)
}

// pair returns a round of both trials in random order, after warming up each.
func (s *Selector) pair(phase events.Phase, trial, reference *events.Trial, warmups int) *events.Round {
	round := s.round(phase, []int{trial.ID, reference.ID})
	round.Passes = slices.Repeat(round.Passes, warmups+1)
	round.Reference, round.Warmups = reference.ID, 2*warmups
	return round
}

// conclude ends the run with what is known now.
func (s *Selector) conclude() events.Body {
	leader := s.ledger.Leader()
	switch {
	case s.ledger.Settings.Job == events.JobSearch && leader == nil:
		return failure("every configuration failed")
	case leader == nil:
		return failure("the budget ran out before the baseline was built and run three times; raise it with --budget")
	case s.ledger.Settings.Job != events.JobTune:
		return &events.Finished{Outcome: events.Done, Best: leader.ID}
	case len(s.ledger.Trials) == 1 && !s.noneLeft:
		return failure(fmt.Sprintf("the limits leave no room to try and confirm a second configuration, as the baseline takes %.3g s to build and %.3g s to run; raise them, or use a smaller input",
			s.buildPrice().seconds, s.ledger.PassSeconds(leader)))
	}
	if reason := s.symptoms.final(&s.ledger); reason != "" {
		return failure(reason)
	}
	winner := s.winner()
	if winner == nil {
		return &events.Finished{Outcome: events.Tie, Reason: "no configuration measured better than the baseline"}
	}
	candidate, _ := s.minimise(winner, price{})
	verdict := s.verdicts[events.Duel{Phase: events.PhaseConfirm, Trial: candidate.Subject.ID}]
	switch {
	case verdict != nil && verdict.Accepted:
		return &events.Finished{Outcome: events.Better, Best: candidate.ID, Verdict: verdict}
	case verdict != nil && verdict.Settled:
		return &events.Finished{Outcome: events.Tie, Verdict: verdict, Reason: "fresh samples did not show the best candidate to gain over 1%"}
	}
	return &events.Finished{Outcome: events.Tie, Verdict: verdict, Reason: "the budget ran out before the best candidate was confirmed or refuted; a larger one may settle it"}
}
