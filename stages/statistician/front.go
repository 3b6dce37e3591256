package statistician

import (
	"cmp"
	"slices"

	"hone/events"
)

// A heat holds the passes of one round, by objective.
type heat [][]pass

// gains returns, by objective, what a trial gained over another in each heat that had both.
func (s *Statistician) gains(trial, other int) [][]float64 {
	gains := make([][]float64, len(s.gauges))
	for _, h := range s.heats {
		a := slices.IndexFunc(h[0], func(p pass) bool { return p.trial == trial })
		b := slices.IndexFunc(h[0], func(p pass) bool { return p.trial == other })
		for k := 0; k < len(h) && a >= 0 && b >= 0; k++ {
			gains[k] = append(gains[k], h[k][b].loss-h[k][a].loss)
		}
	}
	return gains
}

// excels reports whether a trial is shown to beat another by some objective.
func (s *Statistician) excels(trial, other int) bool {
	return slices.ContainsFunc(s.gains(trial, other), func(gains []float64) bool {
		accepted, _ := judgeGain(summarize(gains))
		return accepted
	})
}

// judgeFront adds a heat, and returns the trials that are shown to beat each of
// the others by some objective, the best by the first objective first. Of two
// that cannot be told apart, the one with fewer changes stays.
func (s *Statistician) judgeFront(passes heat) []events.Verdict {
	s.heats = append(s.heats, passes)
	var trials []int
	for _, p := range passes[0] {
		trials = append(trials, p.trial)
	}
	changes := func(trial int) int { return s.ledger.Trials[trial].Simplest.Changes }
	slices.SortFunc(trials, func(a, b int) int { return cmp.Or(changes(b)-changes(a), b-a) })
	kept := slices.Clone(trials)
	for _, trial := range trials {
		if slices.ContainsFunc(kept, func(other int) bool { return other != trial && !s.excels(trial, other) }) {
			kept = slices.DeleteFunc(kept, func(other int) bool { return other == trial })
		}
	}
	// A trial that is not shown to beat the baseline is no answer.
	kept = slices.DeleteFunc(kept, func(trial int) bool { return trial != 0 && !s.excels(trial, 0) })
	if len(kept) == 0 {
		kept = []int{0}
	}
	// While some trial is out, more heats may yet bring it in.
	settled := len(s.heats) >= minConfirmPairs && (len(kept) == len(trials) || len(s.heats) >= refinePairs)
	var front []events.Verdict
	for _, trial := range kept {
		gains := s.gains(trial, 0)
		verdict := measure(trial, gains)
		verdict.Accepted, _ = judgeGain(summarize(gains[0]))
		verdict.Settled = settled
		front = append(front, verdict)
	}
	slices.SortStableFunc(front, func(a, b events.Verdict) int { return cmp.Compare(b.Speedup.Estimate, a.Speedup.Estimate) })
	return front
}
