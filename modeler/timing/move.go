package timing

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// move tries to add, drop or change one term, by the rule of Metropolis.
func (w *walk) move() {
	const births = 0.3 // of the moves, and as many deaths
	kind, old, gain := w.rng.Float64(), -1, w.rng.ExpFloat64()
	var term product
	switch {
	case kind < births:
		term = w.newTerm()
	case len(w.terms) == 1:
		return
	default:
		old = 1 + w.rng.IntN(len(w.terms)-1)
		if gain -= w.logOdds(w.of(old), w.noise); kind < 2*births {
			if gain > 0 {
				w.drop(old)
			}
			return
		}
		term = w.changed(old)
	}
	if old < 0 && len(w.terms) == mostWalked || slices.Contains(w.terms, term) || len(slices.Compact(slices.Clone(term.list()))) < term.degree {
		return
	}
	w.evaluate(w.scratch, term)
	if floats.Dot(w.scratch, w.scratch) == 0 || gain+w.logOdds(w.consider(w.scratch, old), w.noise) <= 0 {
		return
	}
	if old >= 0 {
		w.drop(old)
	}
	w.add(w.scratch)
	w.terms = append(w.terms, term)
}

func (w *walk) drop(j int) {
	w.remove(j)
	last := len(w.terms) - 1
	w.terms[j] = w.terms[last]
	w.terms = w.terms[:last]
}

// newTerm returns a random factor, half of the time with most of another term's.
func (w *walk) newTerm() product {
	var term product
	if w.rng.IntN(2) == 0 {
		for _, id := range head(w.terms[w.rng.IntN(len(w.terms))].list(), len(term.entries)-2) {
			if w.rng.IntN(4) > 0 {
				term = term.with(id)
			}
		}
	}
	return term.with(w.newFactor(0))
}

// changed returns term j with a factor altered, replaced, added or dropped.
func (w *walk) changed(j int) product {
	term := w.terms[j]
	i := w.rng.IntN(term.degree)
	switch kind := w.rng.IntN(4); {
	case kind == 0:
		return term.without(i).with(w.factorOn(w.entries[term.entries[i]].axis))
	case kind == 1:
		return term.without(i).with(w.newFactor(j))
	case kind == 2:
		return term.without(i)
	case term.degree < len(term.entries)-1:
		return term.with(w.newFactor(j))
	}
	return term
}

// newFactor draws as from Pólya's urn: often a factor of some term other than
// the one skipped, or another on its axis.
func (w *walk) newFactor(skip int) int {
	const fresh = 8
	j := 1 + w.rng.IntN(len(w.terms)-1+fresh)
	if j >= len(w.terms) || j == skip {
		return w.factorOn(w.live[w.rng.IntN(len(w.live))])
	}
	id := w.terms[j].entries[w.rng.IntN(w.terms[j].degree)]
	if w.rng.IntN(2) == 0 {
		return id
	}
	return w.factorOn(w.entries[id].axis)
}

func (w *walk) factorOn(a int) int {
	odds := w.odds[a]
	i, _ := slices.BinarySearch(odds, w.rng.Float64()*odds[len(odds)-1])
	return w.shelves[a].first + i
}
