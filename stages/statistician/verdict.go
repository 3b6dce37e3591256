package statistician

import (
	"math"

	"hone/events"
	"hone/modeler/stats"
)

const (
	// alpha is two-sided, so a gain has one-sided evidence at 2.5%.
	alpha = 0.05
	// minGain is the ratio that a speed-up must exceed to count, and the
	// slowdown that undoing a change may cost.
	minGain = 1.01

	minConfirmPairs = 10
	// After refinePairs a proven gain is not measured more exactly.
	refinePairs     = 30
	maxConfirmPairs = 200

	maxMinimisePairs = 10
)

// judge adds a round's pair to its duel, and returns nil if it has none.
func (s *Statistician) judge(round *events.Round, passes []pass) *events.Verdict {
	if round.Phase != events.PhaseMinimise && round.Phase != events.PhaseConfirm {
		return nil
	}
	if len(passes) != 2 || passes[0].status != events.OK || passes[1].status != events.OK {
		return nil
	}
	gain := passes[0].loss - passes[1].loss
	if passes[0].trial != round.Reference {
		gain = -gain
	}
	duel := round.Duel()
	s.duels[duel] = append(s.duels[duel], gain)
	gains := s.duels[duel]

	summary := stats.Summarize(gains)
	verdict := &events.Verdict{Trial: duel.Trial, Pairs: len(gains), Speedup: events.Interval{Estimate: math.Exp(summary.Mean)}}
	radius := stats.SequentialRadius(summary, alpha)
	if high := math.Exp(summary.Mean + radius); !math.IsInf(high, 1) {
		verdict.Speedup.Low, verdict.Speedup.High = math.Exp(summary.Mean-radius), high
	}
	if round.Phase == events.PhaseConfirm {
		verdict.Accepted, verdict.Settled = judgeGain(summary, radius)
	} else {
		verdict.Accepted, verdict.Settled = judgeHarmless(gains, s.noise.deviation)
	}
	return verdict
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

// judgeHarmless decides whether a simpler configuration loses nothing. It is
// quick rather than strict, since whatever it lets through is confirmed later.
func judgeHarmless(gains []float64, noise float64) (accepted, settled bool) {
	margin := math.Log(minGain)
	gain := stats.Summarize(gains).WithPrior(2*noise*noise, 4).Difference()
	switch {
	case len(gains) < 2:
		return false, false
	case gain.Above(-margin) < 0.15:
		return true, true
	case gain.Below(0) < 0.02 && gain.Estimate < -margin:
		return false, true
	}
	return stats.Median(gains) > -margin, len(gains) >= maxMinimisePairs
}
