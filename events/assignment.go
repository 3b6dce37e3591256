package events

import "slices"

// An Assignment is a build or a round that waits for its result.
type Assignment struct {
	// Stage is the compiler, with a trial's ID and Request; or the runner, with
	// a round's ID and Round, and the Samples so far.
	Stage   Stage
	ID      int
	Request *Request
	Round   *Round
	Samples []*Sample
	// Claim is the latest, and Paused says that the run has been resumed since.
	Claim  *Claim
	Paused bool
}

// Assignment returns an open assignment, or nil.
func (l *Ledger) Assignment(stage Stage, id int) *Assignment {
	for _, assignment := range l.Open {
		if assignment.ID == id && assignment.Stage == stage {
			return assignment
		}
	}
	return nil
}

func (l *Ledger) close(assignment *Assignment) {
	l.Completed = assignment
	l.Open = slices.DeleteFunc(l.Open, func(other *Assignment) bool { return other == assignment })
}

// Current returns the trial that an open assignment is to build, or to run next.
func (l *Ledger) Current(a *Assignment) *Trial {
	if a.Round == nil {
		return l.Trials[a.ID]
	}
	return l.Trials[l.Blank(a.Round, len(a.Samples)).Trial]
}

// foldClaim passes over a claim that came after the result.
func (l *Ledger) foldClaim(claim *Claim) {
	assignment := l.Assignment(claim.By, claim.Job)
	if assignment == nil {
		return
	}
	assignment.Claim, assignment.Paused = claim, false
	if claim.Lost {
		l.Current(assignment).Losses++
	}
}

// MayRun reports whether a host may take a round. Its samples are of use only
// once it is known how its speed compares.
func (l *Ledger) MayRun(round *Round, host string) bool {
	if round.Host != "" {
		return round.Host == host
	}
	_, calibrated := l.Drifts[host]
	return calibrated || host == "" || round.Phase == PhaseBaseline
}

// Slots returns the number of samples in a round.
func (l *Ledger) Slots(r *Round) int { return len(r.Passes) * len(l.Inputs) }

// Blank returns the sample of a round's slot, with no result filled in.
func (l *Ledger) Blank(r *Round, slot int) *Sample {
	pass := slot / len(l.Inputs)
	return &Sample{Round: r.Round, Slot: slot, Trial: r.Passes[pass], Input: slot % len(l.Inputs), Warmup: pass < r.Warmups}
}
