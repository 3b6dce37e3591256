package selector

import (
	"cmp"
	"math"
	"slices"

	"hone/events"
	"hone/modeler/stats"
)

const (
	// repeatShare is the most that the search spends on repeats, as a share of
	// what it spends on new configurations.
	repeatShare = 0.1
	// driftInterval is the number of new samples after which the leader is
	// measured again even without a rival, to follow the host's speed.
	driftInterval = 8
	// maxPlayoffPasses ends a play-off between configurations that are as good as equal.
	maxPlayoffPasses = 200
	// sameWithin is the difference in loss that is not worth resolving.
	sameWithin = 0.01
	// noiseFreedom is the weight of the run's noise against a trial's own spread.
	noiseFreedom = 8
)

// A race keeps account of the samples that repeat earlier ones.
type race struct {
	// repeats holds the unfinished rounds that are not a trial's first.
	repeats map[int]bool
	// searched and repeated are the seconds spent on each.
	searched, repeated float64
	// fresh counts, by host, the first rounds since its last repeat. The latest
	// was on lastHost.
	fresh         map[string]int
	lastHost      string
	playoffPasses int
	// drift is that of the latest first round.
	drift float64
	// seasoned holds the trials that have more than one pass, which are few.
	seasoned []*events.Trial
}

func passCost(ledger *events.Ledger, trial *events.Trial) float64 {
	return max(ledger.PassSeconds(trial), events.CostFloor)
}

func roundCost(ledger *events.Ledger, round *events.Round) float64 {
	var cost float64
	for _, trial := range round.Passes {
		cost += passCost(ledger, ledger.Trials[trial])
	}
	return cost
}

func (r *race) foldRepeat(ledger *events.Ledger, round *events.Round) {
	r.repeats[round.Round], r.fresh[round.Host] = true, 0
	r.repeated += roundCost(ledger, round)
	if round.Phase == events.PhasePlayoff {
		r.playoffPasses += len(round.Passes)
	}
}

func (r *race) foldResult(ledger *events.Ledger, round *events.Round, estimate *events.Estimate) {
	if !r.repeats[round.Round] && round.Phase != events.PhaseCalibrate {
		r.searched += roundCost(ledger, round)
		r.fresh[estimate.Host]++
		r.lastHost, r.drift = estimate.Host, estimate.Drift
	}
	delete(r.repeats, round.Round)
	for _, known := range estimate.Trials {
		if trial := ledger.Trials[known.Trial]; known.Count > 1 && ledger.Settings.FixedSamples == 0 && !slices.Contains(r.seasoned, trial) {
			r.seasoned = append(r.seasoned, trial)
		}
	}
}

// repeat returns a round that measures the leader again during the search,
// with the rivals that might really be ahead of it, or nil. It goes to the host
// that has just become free, whose drift it then shows.
func (s *Selector) repeat() *events.Round {
	leader, host := s.ledger.Leader(), s.race.lastHost
	if leader == nil || s.ledger.Settings.FixedSamples > 0 || s.race.fresh[host] == 0 {
		return nil
	}
	funds := repeatShare*s.race.searched - s.race.repeated
	if funds < passCost(&s.ledger, leader) {
		return nil
	}
	var rivals []*events.Trial
	if len(s.race.repeats) == 0 {
		rivals = s.rivals(leader, 2, 3, 0.2)
	}
	if len(rivals) == 0 && s.race.fresh[host] >= driftInterval {
		rivals = s.untested(leader, 1)
	} else if len(rivals) == 0 {
		return nil
	}
	affordable := func() bool { return funds >= float64(1+len(rivals))*passCost(&s.ledger, leader) }
	if s.race.drift > 0 && affordable() {
		if veteran := s.veteran(leader); veteran != leader && !slices.Contains(rivals, veteran) {
			rivals = append(rivals, veteran)
		}
	}
	if !affordable() {
		return nil
	}
	round := s.heat(events.PhaseSearch, append(rivals, leader), s.spare())
	if round != nil {
		round.Host = host
	}
	return round
}

// veteran returns the trial that has run most, short of twice the leader's cost.
// It alone can show that a slow spell is over: a trial that first ran since then
// has the spell taken off all its samples, and so agrees with it.
func (s *Selector) veteran(leader *events.Trial) *events.Trial {
	veteran := leader
	for _, trial := range s.race.seasoned {
		ahead := cmp.Or(veteran.Count-trial.Count, cmp.Compare(trial.Loss, veteran.Loss), trial.ID-veteran.ID) < 0
		if ahead && trial.Count > leader.Count && trial.Status == events.OK && !trial.Exhausted && passCost(&s.ledger, trial) <= 2*passCost(&s.ledger, leader) {
			veteran = trial
		}
	}
	return veteran
}

// playoff returns a round between the leader and its rivals, or nil when more
// samples would not change which one goes on.
func (s *Selector) playoff() *events.Round {
	if s.wantsFront() {
		return s.qualify()
	}
	leader := s.ledger.Leader()
	rivals := s.rivals(leader, 7, 20, 0.03)
	if len(rivals) == 0 && s.race.playoffPasses == 0 {
		rivals = s.untested(leader, 2)
	}
	if len(rivals) == 0 || s.race.playoffPasses >= maxPlayoffPasses {
		return nil
	}
	round := s.heat(events.PhasePlayoff, append([]*events.Trial{leader}, rivals...), s.left().minus(s.minimiseReserve()).minus(s.confirmReserve()))
	if round == nil || len(round.Passes) < 2 {
		return nil
	}
	return round
}

// untested returns the best few trials that have run only once, short of twice
// the leader's cost. A second run shows whether first runs are slow, which would
// hide every rival.
func (s *Selector) untested(leader *events.Trial, limit int) []*events.Trial {
	var trials []*events.Trial
	for _, trial := range s.ledger.Ranking() {
		if len(trials) == limit || trial.Loss > leader.Loss+math.Ln2 {
			break
		}
		if trial != leader && trial.Count == 1 && !trial.Exhausted {
			trials = append(trials, trial)
		}
	}
	return trials
}

// heat returns a round of as many of the trials as funds allow, or nil.
func (s *Selector) heat(phase events.Phase, trials []*events.Trial, funds price) *events.Round {
	var passes []int
	for _, trial := range trials {
		if cost := s.pass(trial); !trial.Exhausted && funds.covers(cost) {
			passes, funds = append(passes, trial.ID), funds.minus(cost)
		}
	}
	if len(passes) == 0 {
		return nil
	}
	return s.round(phase, passes)
}

// rivals returns the trials most likely to be better than the leader, among
// those with under maxCount passes that Welch's test at level alpha shows
// neither slower nor equivalent. These tests only steer; none backs a claim.
func (s *Selector) rivals(leader *events.Trial, limit, maxCount int, alpha float64) []*events.Trial {
	type rival struct {
		trial  *events.Trial
		chance float64
	}
	var found []rival
	for _, trial := range s.ledger.Ranking()[:min(len(s.ledger.Ranking()), 6*limit)] {
		if trial == leader || trial.Exhausted || trial.Count >= maxCount {
			continue
		}
		gap := stats.Welch(s.summary(trial), s.summary(leader))
		if chance := gap.Above(0); chance >= alpha && gap.Within(sameWithin) >= alpha {
			found = append(found, rival{trial, chance})
		}
	}
	slices.SortStableFunc(found, func(a, b rival) int { return cmp.Compare(b.chance, a.chance) })
	var trials []*events.Trial
	for _, r := range found[:min(len(found), limit)] {
		trials = append(trials, r.trial)
	}
	return trials
}

func (s *Selector) summary(trial *events.Trial) stats.Summary {
	own := stats.Summary{Mean: trial.Loss + s.ledger.Burden(trial), Variance: trial.Spread * trial.Spread, Count: trial.Count, Freedom: float64(trial.Count - 1)}
	return own.WithPrior(s.ledger.Noise*s.ledger.Noise, noiseFreedom)
}
