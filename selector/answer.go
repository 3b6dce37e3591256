package selector

import (
	"cmp"
	"math"
	"slices"

	"hone/events"
)

// A finalist is a winner of the search.
type finalist struct {
	*events.Trial
	// order lists all parameters, the likeliest to be idle first.
	order []int
}

// newFinalist takes a change to be likely idle if the model does not back it, and
// if some trial did well without it.
func (s *Selector) newFinalist(winner *events.Trial) *finalist {
	baseline := s.ledger.Baseline().Config
	f := &finalist{Trial: winner.Simplest}
	for param := range baseline {
		f.order = append(f.order, param)
	}
	bestWithout := slices.Repeat([]float64{math.Inf(1)}, len(baseline))
	for _, trial := range s.ledger.Trials {
		if trial.Resolved() && trial.Subject.Status == events.OK {
			for _, param := range f.order {
				if trial.Config[param] == baseline[param] {
					bestWithout[param] = min(bestWithout[param], trial.Subject.Loss)
				}
			}
		}
	}
	slices.SortStableFunc(f.order, func(a, b int) int {
		return cmp.Or(s.backing(a)-s.backing(b), cmp.Compare(bestWithout[a], bestWithout[b]))
	})
	return f
}

// backing is higher the more the model expects of a parameter's change, and 0 if nothing.
func (s *Selector) backing(param int) int {
	if s.advice == nil || !slices.Contains(s.advice.Backed, param) {
		return 0
	}
	return len(s.advice.Backed) - slices.Index(s.advice.Backed, param)
}

// An answer is a trial, and what undoing each of its changes alone has shown.
type answer struct {
	*events.Trial
	undone []undoing
}

// An undoing is the test of a simpler configuration against an answer.
type undoing struct {
	param int
	// candidate is nil while unbuilt, and verdict while it has no pairs.
	candidate *events.Trial
	verdict   *events.Verdict
	// needed says that it is invalid or fails, and isBaseline that it gives the
	// baseline's program, which the confirmation measures.
	needed, isBaseline, harmless bool
}

// contributions turns the tests round, to say what each change gains.
func (a *answer) contributions(confirmed *events.Verdict) []events.Contribution {
	var all []events.Contribution
	for _, u := range a.undone {
		c := events.Contribution{Param: u.param, Needed: u.needed}
		switch {
		case u.needed:
		case u.isBaseline:
			c.Verdict = *confirmed
		case u.verdict != nil:
			c.Verdict = events.Verdict{Pairs: u.verdict.Pairs, Speedup: u.verdict.Speedup.Inverse()}
			for _, other := range u.verdict.Others {
				c.Verdict.Others = append(c.Verdict.Others, other.Inverse())
			}
		default:
			continue
		}
		c.Verdict.Trial = a.ID
		all = append(all, c)
	}
	return all
}
