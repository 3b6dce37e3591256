package selector

import (
	"math"
	"slices"

	"hone/events"
	"hone/events/space"
)

// A walk takes a finalist's idle changes out. It is made anew for each decision,
// from verdicts that no longer change, up to the first step that is still open.
type walk struct {
	*Selector
	answer
	funds price
	// lost sums the losses that the steps so far seem to have cost.
	lost float64
	next events.Body
}

// minimise first tries the model's favourite. Then it undoes changes in groups,
// and splits a group that turns out to matter, so k changes that matter among n
// take about 2k log(n/k) tests. Last it undoes each one left alone, until all
// have been measured against the same answer.
func (w *walk) minimise(winner *finalist) {
	unchanged := func(param int) bool { return w.Config[param] == w.space.Baseline()[param] }
	changes := func() []int { return slices.DeleteFunc(slices.Clone(winner.order), unchanged) }
	if w.advice != nil && len(w.advice.Backed) > 0 {
		if shorter := slices.Clone(w.advice.Favourite); w.Changes > len(shorter.Differences(w.space.Baseline())) {
			w.try(shorter, len(w.advice.Backed)+2, false)
		}
	}
	doubtful := slices.DeleteFunc(changes(), func(param int) bool { return w.backing(param) > 0 })
	groups := halves(doubtful)
	if len(doubtful) > 1 && len(doubtful) < w.Changes {
		groups = [][]int{doubtful}
	}
	for ; len(groups) > 0 && w.next == nil; groups = groups[1:] {
		if group := groups[0]; len(group) > 1 && !w.try(w.without(group...), w.Changes, false).harmless {
			groups = append(groups, halves(group)...)
		}
	}
	for left := changes(); len(w.undone) < len(left) && w.next == nil; {
		param := left[0]
		u := w.try(w.without(param), len(left)-len(w.undone), w.backing(param) > 0)
		if u.param, left = param, append(left[1:], param); u.harmless {
			w.undone, left = nil, slices.DeleteFunc(left, unchanged)
		} else {
			w.undone = append(w.undone, u)
		}
	}
	w.refine()
}

// refine gives the contributions enough pairs for an interval, the poorest first.
func (w *walk) refine() {
	const wanted = 8
	for pairs := 1; pairs < wanted; pairs++ {
		for _, u := range w.undone {
			if w.next == nil && u.verdict != nil && u.verdict.Pairs == pairs {
				w.compare(u.candidate, sameWithin)
			}
		}
	}
}

func (w *walk) without(params ...int) space.Config {
	config := slices.Clone(w.Config)
	for _, param := range params {
		config[param] = w.space.Baseline()[param]
	}
	return config
}

func halves(group []int) [][]int {
	if len(group) < 2 {
		return nil
	}
	return [][]int{group[:len(group)/2], group[len(group)/2:]}
}

// try moves on to config if it is shown to be as good as the answer so far. It
// takes no more than its share of the funds for so many tests. If that leaves it
// open, a change that the model backs stays unless it seems to gain nothing.
func (w *walk) try(config space.Config, tests int, backed bool) undoing {
	if !w.space.Admit(config) {
		return undoing{needed: true}
	}
	baseline, pair := w.ledger.Baseline(), w.pass(w.Trial).times(2)
	u := undoing{candidate: w.trials[config.Key()]}
	if u.candidate == nil {
		limit := w.ledger.Session.Limits.Evaluations
		if (limit == 0 || len(w.ledger.Trials) < limit) && w.funds.covers(w.buildPrice().plus(pair.times(2))) {
			w.next = w.request(config, events.PhaseMinimise)
		}
		return u
	}
	switch subject := u.candidate.Subject; {
	case subject == nil:
	case subject.Status.Failed():
		u.needed = true
	case subject == baseline:
		u.isBaseline = true
	case subject == w.Subject:
		u.harmless = u.candidate != w.Trial
	case subject.Status == events.Cut:
	default:
		duel := events.Duel{Phase: events.PhaseMinimise, Trial: subject.ID, Reference: w.Subject.ID}
		if u.verdict = w.verdicts[duel]; u.verdict == nil || !u.verdict.Settled && duel == w.latest && w.affords(u.verdict.Pairs, tests) {
			if w.compare(u.candidate, w.allowed(w.Changes-u.candidate.Changes)); w.next != nil || u.verdict == nil {
				return u
			}
		}
		if u.harmless = u.verdict.Accepted && (u.verdict.Settled || !backed || u.verdict.Speedup.Estimate >= 1); u.harmless {
			w.lost -= math.Log(u.verdict.Speedup.Estimate)
		}
	}
	if u.harmless {
		w.Trial = u.candidate
	}
	return u
}

// allowed returns the loss that undoing so many changes may cost. It shrinks
// once earlier steps have cost much, so that small losses do not add up.
func (w *walk) allowed(changes int) float64 {
	const most = 3 * sameWithin
	if w.lost > most {
		return sameWithin / 4
	}
	return min(sameWithin*max(1, math.Sqrt(float64(changes))/2), most)
}

// affords reports whether a duel may go beyond so many pairs, and leave as many to each of the other tests.
func (w *walk) affords(pairs, tests int) bool {
	each := w.buildPrice().plus(w.spread(w.pass(w.Trial).times(2), float64(pairs), mostAtOnce[events.PhaseMinimise]))
	return pairs < 2 || w.funds.covers(each.times(float64(tests-1)))
}

// compare makes a pair of a candidate and the answer the next step, if funds allow.
func (w *walk) compare(candidate *events.Trial, allowance float64) {
	if !w.funds.covers(w.pass(w.Trial).plus(w.pass(candidate)).atLeast(w.pass(w.Trial).times(2))) {
		return
	}
	warmups := 0
	if candidate.Subject.Count == 0 {
		if warmups = w.ledger.Experiment.Run.Warmup; w.slowStarts {
			warmups = max(warmups, 1)
		}
	}
	round := w.pair(events.PhaseMinimise, candidate.Subject, w.Subject, warmups)
	round.Allowance, w.next = allowance, round
}
