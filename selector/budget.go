package selector

import (
	"math"

	"hone/events"
)

// A price is an amount of each thing that a run may be short of.
type price struct{ seconds, samples float64 }

func (p price) plus(q price) price    { return price{p.seconds + q.seconds, p.samples + q.samples} }
func (p price) minus(q price) price   { return price{p.seconds - q.seconds, p.samples - q.samples} }
func (p price) times(n float64) price { return price{p.seconds * n, p.samples * n} }
func (p price) covers(q price) bool   { return p.seconds >= q.seconds && p.samples >= q.samples }

func (p price) atMost(q price) price {
	return price{min(p.seconds, q.seconds), min(p.samples, q.samples)}
}

func (p price) atLeast(q price) price {
	return price{max(p.seconds, q.seconds), max(p.samples, q.samples)}
}

// sampleOverhead allows for the events and checks around one sample, in seconds.
const sampleOverhead = 0.005

func (s *Selector) total() price {
	total, limits := price{math.Inf(1), math.Inf(1)}, s.ledger.Session.Limits
	if limits.Seconds > 0 {
		total.seconds = limits.Seconds
	}
	if limits.Samples > 0 {
		total.samples = float64(limits.Samples)
	}
	return total
}

func (s *Selector) left() price {
	ordered := s.ledger.Samples
	for _, assignment := range s.ledger.Open {
		if assignment.Round != nil {
			ordered += s.ledger.Slots(assignment.Round) - len(assignment.Samples)
		}
	}
	return s.total().minus(price{s.ledger.Active, float64(ordered)})
}

// spread returns the price of n rounds, of which up to most go on at once.
func (s *Selector) spread(round price, n float64, most int) price {
	return price{round.seconds * math.Ceil(n/float64(min(s.ledger.Session.Capacity.Runners, most))), round.samples * n}
}

// pass returns the price of one pass of a trial, which may be nil.
func (s *Selector) pass(trial *events.Trial) price {
	cost := price{sampleOverhead, 1}.times(float64(len(s.ledger.Inputs)))
	if trial != nil {
		cost.seconds += s.ledger.PassSeconds(trial) * float64(1+s.ledger.Session.Capacity.OtherRuns)
	}
	return cost
}

// firstPrice guesses at the first round of a new configuration.
func (s *Selector) firstPrice() price {
	return s.pass(s.ledger.Baseline()).times(float64(s.firstPasses() + s.ledger.Experiment.Run.Warmup))
}

func (s *Selector) buildPrice() price {
	if baseline := s.ledger.Baseline(); baseline != nil {
		return price{seconds: baseline.BuildSeconds()}
	}
	return price{}
}

// confirmReserve is kept for confirmation: 30 pairs, or 15 for a gain far above
// the noise, if that is a small part of the budget; and in any case the 5 to 7
// that can show a clear gain.
func (s *Selector) confirmReserve() price {
	if s.ledger.Settings.Job != events.JobTune {
		return price{}
	}
	pair := s.pass(s.ledger.Baseline()).plus(s.pass(s.ledger.Leader()))
	if s.wantsFront() {
		pair = s.heatPrice()
	}
	most := mostAtOnce[events.PhaseConfirm]
	least := s.spread(pair, 7, most).atMost(s.total().times(0.5)).atLeast(s.spread(pair, 5, most))
	pairs := 30.0
	if leader := s.ledger.Leader(); leader != nil && s.ledger.Baseline().Loss-leader.Loss > 8*s.ledger.Noise {
		pairs = 15
	}
	return s.spread(pair, pairs, most).atMost(s.total().times(0.2)).atLeast(least).plus(price{seconds: 0.2})
}

// minimiseTests guesses how many configurations minimising the leader takes.
func (s *Selector) minimiseTests() int {
	leader := s.ledger.Leader()
	if s.ledger.Settings.Job != events.JobTune || leader == nil {
		return 0
	}
	changes := leader.Simplest.Changes
	switch {
	case s.wantsFront():
		return min(frontSize*min(len(s.space.Params)-1, 6), 40)
	case s.advice != nil:
		return min(2*len(s.advice.Backed)+6, 40)
	}
	return min(max(2*changes-2, 0), 40)
}

// testPrice guesses at one test of minimising.
func (s *Selector) testPrice() price {
	return s.buildPrice().plus(s.spread(s.pass(s.ledger.Leader()).times(2), 4, mostAtOnce[events.PhaseMinimise]))
}

func (s *Selector) minimiseReserve() price {
	return s.testPrice().times(float64(s.minimiseTests())).atMost(s.total().times(0.22))
}

// spare is what the search may still spend.
func (s *Selector) spare() price {
	if s.ledger.Settings.Job != events.JobTune {
		return s.left()
	}
	playoff := s.spread(s.pass(s.ledger.Leader()), 40, mostAtOnce[events.PhasePlayoff]).atMost(s.total().times(0.08))
	return s.left().minus(playoff).minus(s.minimiseReserve()).minus(s.confirmReserve())
}

// allowance is how many more configurations the search may take up.
func (s *Selector) allowance() int {
	waiting := float64(s.building + len(s.ready))
	if !s.spare().covers(s.buildPrice().plus(s.spread(s.firstPrice(), waiting+1, math.MaxInt))) {
		return 0
	}
	limit := s.ledger.Session.Limits.Evaluations
	if limit == 0 {
		return math.MaxInt
	}
	if s.ledger.Settings.Strategy != events.StrategyExhaustive && s.space.Size() > float64(limit) {
		limit -= min(s.minimiseTests(), limit/4)
	}
	return limit - len(s.ledger.Trials)
}

// usualLimit is the time limit of a command whose baseline takes so long.
func usualLimit(baseline, slack float64) float64 { return 10*baseline + slack }

// patience returns the time limit for the first try of a new configuration:
// the user's or the usual one, shortened so that a hang spares the confirmation.
func (s *Selector) patience(given, baseline, slack float64) float64 {
	if given == 0 {
		given = usualLimit(baseline, slack)
	}
	return min(given, max(s.left().minus(s.confirmReserve()).seconds, 2*baseline+cutSlack))
}
