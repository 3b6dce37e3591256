package events

import (
	"cmp"
	"slices"
)

// A ranking orders the trials whose status is OK by their loss. It puts changes
// in place only when it is read, as most folds never read it, and a report seldom.
type ranking struct {
	sorted, changed []*Trial
}

// A placing is what a ranking knows of a trial.
type placing struct {
	// loss is that by which the trial is listed, if it is.
	loss            float64
	listed, changed bool
}

// note records that a trial's loss or status has changed.
func (r *ranking) note(t *Trial) {
	if !t.placing.changed {
		t.placing.changed, r.changed = true, append(r.changed, t)
	}
}

func (r *ranking) read() []*Trial {
	if len(r.changed) == 0 {
		return r.sorted
	}
	r.removeChanged()
	entering := r.changed[:0]
	for _, t := range r.changed {
		if t.placing = (placing{loss: t.Loss, listed: t.Status == OK}); t.placing.listed {
			entering = append(entering, t)
		}
	}
	slices.SortFunc(entering, byListedLoss)
	// Merging from the back moves each trial once.
	end := len(r.sorted)
	r.sorted = append(r.sorted, entering...)
	for before, t := range slices.Backward(entering) {
		at, _ := slices.BinarySearchFunc(r.sorted[:end], t, byListedLoss)
		copy(r.sorted[at+before+1:], r.sorted[at:end])
		r.sorted[at+before], end = t, at
	}
	r.changed = r.changed[:0]
	return r.sorted
}

func (r *ranking) removeChanged() {
	// Looking at every trial misses the cache each time, so few are better searched for.
	if 16*len(r.changed) > len(r.sorted) {
		r.sorted = slices.DeleteFunc(r.sorted, func(t *Trial) bool { return t.placing.changed })
		return
	}
	gaps := []int{len(r.sorted)}
	for _, t := range r.changed {
		if t.placing.listed {
			at, _ := slices.BinarySearchFunc(r.sorted, t, byListedLoss)
			gaps = append(gaps, at)
		}
	}
	slices.Sort(gaps)
	kept := r.sorted[:gaps[0]]
	for i := 1; i < len(gaps); i++ {
		kept = append(kept, r.sorted[gaps[i-1]+1:gaps[i]]...)
	}
	r.sorted = kept
}

func byListedLoss(a, b *Trial) int {
	return cmp.Or(cmp.Compare(a.placing.loss, b.placing.loss), a.ID-b.ID)
}
