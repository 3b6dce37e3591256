package statistician

import (
	"math"

	"hone/events"
	"hone/modeler/stats"
)

const (
	// alpha is two-sided, so a gain has one-sided evidence at 2.5%.
	alpha = 0.05
	// minGain is the ratio that a speed-up must exceed to count.
	minGain = 1.01

	minConfirmPairs = 10
	// After refinePairs a proven gain is not measured more exactly.
	refinePairs     = 30
	maxConfirmPairs = 200

	maxMinimisePairs = 40
)

// A duel holds the pairs of a comparison.
type duel struct {
	// gains holds those of each objective.
	gains [][]float64
	// decided is the first settled verdict of the minimise phase. Later pairs only
	// narrow its interval, since the selector has acted on it.
	decided *events.Verdict
}

// judge adds a round's pair, by each objective, to its duel.
func (s *Statistician) judge(round *events.Round, passes [][]pass) *events.Verdict {
	d := s.duels[round.Duel()]
	if d == nil {
		d = &duel{gains: make([][]float64, len(passes))}
		s.duels[round.Duel()] = d
	}
	for k, pair := range passes {
		gain := pair[0].loss - pair[1].loss
		if pair[0].trial != round.Reference {
			gain = -gain
		}
		d.gains[k] = append(d.gains[k], gain)
	}
	verdict := measure(round.Duel().Trial, d.gains)
	switch {
	case round.Phase == events.PhaseConfirm:
		verdict.Accepted, verdict.Settled = judgeGain(summarize(d.gains[0]))
	case d.decided != nil:
		verdict.Accepted, verdict.Settled = d.decided.Accepted, true
	default:
		verdict.Accepted, verdict.Settled = true, true
		for k, gains := range d.gains {
			accepted, settled := judgeHarmless(gains, s.gauges[k].noise.deviation, round.Allowance)
			verdict.Accepted, verdict.Settled = verdict.Accepted && accepted, verdict.Settled && settled
			if settled && !accepted {
				verdict.Settled = true
				break
			}
		}
		if verdict.Settled {
			d.decided = &verdict
		}
	}
	return &verdict
}

// summarize returns the summary of some gains, and the radius of their interval.
func summarize(gains []float64) (stats.Summary, float64) {
	summary := stats.Summarize(gains)
	return summary, stats.SequentialRadius(summary, alpha)
}

// measure returns a verdict with the ratios that each objective's gains give.
func measure(trial int, gains [][]float64) events.Verdict {
	ratios := make([]events.Interval, len(gains))
	for k := range gains {
		summary, radius := summarize(gains[k])
		ratios[k].Estimate = math.Exp(summary.Mean)
		if high := math.Exp(summary.Mean + radius); !math.IsInf(high, 1) {
			ratios[k].Low, ratios[k].High = math.Exp(summary.Mean-radius), high
		}
	}
	return events.Verdict{Trial: trial, Pairs: len(gains[0]), Speedup: ratios[0], Others: append([]events.Interval(nil), ratios[1:]...)}
}

// judgeGain may be asked after every pair: the radius holds at all sample
// sizes at once, so when to stop is free to depend on the data.
func judgeGain(gains stats.Summary, radius float64) (accepted, settled bool) {
	margin := math.Log(minGain)
	accepted = gains.Mean-radius > 0 && gains.Mean > margin
	switch {
	case gains.Count < minConfirmPairs:
		return accepted, false
	case accepted:
		return true, radius <= margin || gains.Count >= refinePairs
	}
	return false, gains.Mean+radius < margin || gains.Count >= maxConfirmPairs
}

// judgeHarmless decides whether a simpler configuration loses no more than the
// allowance. The burden of proof is on the changes that it undoes: they stay
// only for a loss that stands clear of the noise. Whatever results is confirmed later.
func judgeHarmless(gains []float64, noise, allowance float64) (accepted, settled bool) {
	const priorFreedom, mostDoubt = 8, 0.02
	gain := stats.Summarize(fenced(gains, math.Sqrt2*noise)).WithPrior(2*noise*noise, priorFreedom).Difference()
	switch loss := -gain.Estimate; {
	case len(gains) < 2:
		return loss < allowance, false
	case loss > allowance && gain.Below(-allowance/2) < 0.003:
		return false, true
	case loss+2*gain.Error < allowance+min(noise, mostDoubt):
		return true, true
	default:
		return loss < allowance+min(1.5*gain.Error, mostDoubt), len(gains) >= maxMinimisePairs
	}
}
