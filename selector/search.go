package selector

import (
	"math"
	"slices"

	"hone/events"
)

// A first sample is cut once it takes cutFactor times the leader's pass, and
// at least cutSlack seconds longer, which a hiccup of the host rarely adds.
const (
	cutFactor = 2.5
	cutSlack  = 0.25
)

// search returns the next step of the search, or nil if it has to wait or is over.
//
// One host works in batches: it builds several configurations side by side,
// then times them one after another. Nothing then depends on which build ends
// first. Several hosts are each given new work as they become free.
func (s *Selector) search() events.Body {
	runners := s.ledger.Session.Capacity.Runners
	inFlight := s.building + len(s.ready) + len(s.open)
	room, batched := runners+s.buildsAhead()-inFlight, runners == 1
	if batched {
		if room = s.batchWidth() - inFlight; len(s.open) > 0 || s.draining {
			room = 0
		}
	}
	allowed := s.allowance()
	fresh := inFlight == 0 || !batched

	if room > 0 && fresh && allowed > 0 {
		if repeat := s.repeat(); repeat != nil {
			return repeat
		}
	}
	if room > 0 && allowed > 0 && len(s.queue) > 0 {
		return s.request(s.queue[0], events.PhaseSearch)
	}
	if len(s.ready) > 0 && len(s.open) < runners && (!batched || s.building == 0) {
		if s.spare().covers(s.firstPrice()) {
			return s.firstRound(s.ready[0])
		}
	}
	if room > 0 && fresh && allowed > 0 && !s.demanding && !s.noneLeft {
		return &events.Demand{Count: min(max(room, s.lookahead()), allowed)}
	}
	return nil
}

// buildsAhead is how many builds beyond one for each runner keep all busy.
func (s *Selector) buildsAhead() int {
	capacity := &s.ledger.Session.Capacity
	if capacity.SpareBuilders == 0 || !s.ledger.Experiment.HasBuild() {
		return 0
	}
	buildsPerPass := s.ledger.Baseline().BuildSeconds() / passCost(&s.ledger, s.ledger.Leader())
	return min(capacity.SpareBuilders, int(math.Ceil(float64(capacity.Runners)*buildsPerPass)))
}

// batchWidth is how many configurations one host takes up at once. A wider
// batch learns less from each sample, so it pays only when building is a good
// part of the cost.
func (s *Selector) batchWidth() int {
	baseline := s.ledger.Baseline()
	if baseline == nil || baseline.Built == nil {
		return 1
	}
	modelled := s.ledger.Settings.Strategy == events.StrategyModel
	if modelled && max(baseline.BuildSeconds(), events.CostFloor) < max(s.ledger.PassSeconds(s.ledger.Leader()), events.CostFloor)/2 {
		return 1
	}
	return max(s.ledger.Session.Capacity.Builders, 1)
}

// lookahead is how many configurations to ask for at once. One more result
// changes a model less, the more it has.
func (s *Selector) lookahead() int {
	const most = 16
	if s.ledger.Settings.Strategy != events.StrategyModel {
		return most
	}
	if s.ledger.ManyFlags && len(s.ledger.Trials) < 900 {
		return min(2+len(s.ledger.Trials)/50, 6) // group tests are drawn apart in any case
	}
	return min(len(s.ledger.Trials)/150, most)
}

// firstPasses is how many samples a new configuration gets. Most flags have small
// effects, so among many it pays to take more where a build costs far more than a run.
func (s *Selector) firstPasses() int {
	const most, share = 5, 0.5
	baseline := s.ledger.Baseline()
	if !s.ledger.ManyFlags || baseline == nil || s.ledger.Noise < sameWithin/2 {
		return 1
	}
	build := baseline.BuildSeconds() / float64(max(s.ledger.Session.Capacity.Builders, 1))
	return max(1, min(int(share*build/passCost(&s.ledger, baseline)), most))
}

func (s *Selector) firstRound(trial int) *events.Round {
	step := &s.ledger.Experiment.Run
	round := s.round(events.PhaseSearch, slices.Repeat([]int{trial}, step.Warmup+s.firstPasses()))
	round.Warmups = step.Warmup
	if baseline := s.ledger.Baseline(); baseline != nil {
		round.Timeout = s.patience(step.Timeout, s.ledger.PassSeconds(baseline), 10)
	}
	// Only for wall time does a slow run prove a bad value.
	if s.ledger.Settings.Job == events.JobTune && step.Objective == events.WallTime && !step.Maximize && !s.wantsFront() {
		leading := s.ledger.PassSeconds(s.ledger.Leader())
		round.Cutoff = max(cutFactor*leading, leading+cutSlack)
	}
	return round
}

// record tops every trial up to the fixed number of samples. Each round takes
// trials that are furthest behind, so drift falls on all alike.
func (s *Selector) record() events.Body {
	const roundSize = 32
	free := s.ledger.Session.Capacity.Runners - len(s.open)
	if free <= 0 {
		return nil
	}
	busy := map[int]bool{}
	for _, round := range s.open {
		for _, trial := range round.Passes {
			busy[trial] = true
		}
	}
	fewest := s.ledger.Settings.FixedSamples
	var behind []int
	for _, trial := range s.ledger.Ranking() {
		if busy[trial.ID] {
			continue
		}
		if trial.Count < fewest {
			fewest, behind = trial.Count, behind[:0]
		}
		if trial.Count == fewest && fewest < s.ledger.Settings.FixedSamples {
			behind = append(behind, trial.ID)
		}
	}
	if len(behind) == 0 {
		return nil
	}
	round := s.round(events.PhaseRecord, behind)
	round.Passes = behind[:min((len(behind)+free-1)/free, roundSize)]
	return round
}
