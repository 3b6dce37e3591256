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
	answers, next := s.answers(s.phase != events.PhaseConfirm)
	switch {
	case next != nil || len(answers) == 0:
		return next
	case s.wantsFront():
		return s.confirmFront(answers)
	}
	return s.confirm(answers[0].Subject)
}

// answers returns the winners as far as they are minimised, or the next step in
// that if it may spend. Each leaves its share of the funds to those after it.
func (s *Selector) answers(spend bool) ([]*answer, events.Body) {
	var answers []*answer
	winners := s.winners()
	for i, winner := range winners {
		w := &walk{Selector: s, Trial: winner.Trial}
		if spend {
			w.funds = s.left().minus(s.confirmReserve())
			if later := len(winners) - 1 - i; later > 0 {
				w.funds = w.funds.minus(s.minimiseReserve().times(float64(later) / float64(len(winners))))
			}
		}
		if w.minimise(winner); w.next != nil {
			return nil, w.next
		}
		if !slices.ContainsFunc(answers, func(other *answer) bool { return other.Subject == w.Subject }) {
			answers = append(answers, &w.answer)
		}
	}
	return answers, nil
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
	if latest := s.open[len(s.open)-1]; !isRound || next.Phase != latest.Phase || next.Phase == events.PhaseMinimise && next.Duel() != latest.Duel() {
		return nil
	}
	// While much of a first wave is still out, it may yet settle the duel, and a
	// second would only keep the next phase waiting.
	if verdict := s.verdicts[next.Duel()]; verdict != nil && verdict.Pairs < 2*len(s.open) {
		return nil
	}
	return next
}

// winners returns the trials to minimise and confirm: one, or those of a front,
// or none if nothing looks better than the baseline.
func (s *Selector) winners() []*finalist {
	if s.finalists != nil {
		return s.finalists
	}
	var winners []*finalist
	if s.wantsFront() {
		for _, trial := range s.contenders() {
			winners = append(winners, s.newFinalist(trial))
		}
	} else if leader := s.champion(); leader.Loss < s.ledger.Baseline().Loss-worthConfirming {
		winners = append(winners, s.newFinalist(leader))
	}
	return winners
}

// champion returns the leader, unless the model's favourite is a better bet than
// the baseline, or the leader has too many flags to minimise and a short trial comes close.
func (s *Selector) champion() *events.Trial {
	const short, near = 8, 0.06
	leader := s.ledger.Leader()
	if s.advice == nil {
		return leader
	}
	if leader.Simplest.Changes > short && !s.minimiseReserve().covers(s.testPrice().times(float64(leader.Simplest.Changes))) {
		// The ranking holds the baseline, so it has a short trial.
		rival := s.ledger.Ranking()[slices.IndexFunc(s.ledger.Ranking(), func(t *events.Trial) bool { return t.Simplest.Changes <= short })]
		if rival.Loss < leader.Loss+near {
			leader = rival
		}
	}
	favourite := s.trials[s.advice.Favourite.Key()]
	if leader == s.ledger.Baseline() && favourite != nil && favourite.Resolved() && favourite.Subject.Status == events.OK {
		return favourite.Subject
	}
	return leader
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
	answers, _ := s.answers(false)
	if len(answers) == 0 {
		return &events.Finished{Outcome: events.Tie, Reason: "no configuration measured better than the baseline"}
	}
	if s.wantsFront() {
		return s.concludeFront(answers)
	}
	candidate := answers[0]
	verdict := s.verdicts[events.Duel{Phase: events.PhaseConfirm, Trial: candidate.Subject.ID}]
	switch {
	case verdict != nil && verdict.Accepted:
		return &events.Finished{Outcome: events.Better, Best: candidate.ID, Verdict: verdict, Contributions: candidate.contributions(verdict)}
	case verdict != nil && verdict.Settled:
		return &events.Finished{Outcome: events.Tie, Verdict: verdict, Reason: "fresh samples did not show the best candidate to gain over 1%"}
	}
	return &events.Finished{Outcome: events.Tie, Verdict: verdict, Reason: "the budget ran out before the best candidate was confirmed or refuted; a larger one may settle it"}
}
