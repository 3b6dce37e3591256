package events

import (
	"math"
	"slices"

	"hone/events/space"
)

// maxWorkloads is far more than any experiment may have.
const maxWorkloads = 1 << 20

// sound reports whether all that a body refers to exists. Checksums show only
// that an event is as it was written, and any program may have written it.
func (l *Ledger) sound(body Body) bool {
	switch b := body.(type) {
	case *Started:
		return b.Experiment.sound()
	case *Request:
		return spellable(l.Experiment.Space.Params, b.Config)
	case *Round:
		return b.Warmups >= 0 && b.Warmups <= len(b.Passes)
	case *Finished:
		if b.Outcome == Better && b.Verdict == nil || b.Verdict != nil && !l.knows(b.Verdict.Trial) {
			return false
		}
		return (b.Outcome == Failed || l.knows(b.Best) || len(l.Trials) == 0 && b.Best == 0 && b.Outcome == Done) && !slices.ContainsFunc(b.Front, func(member Verdict) bool {
			return !l.knows(member.Trial) || len(member.Others) != len(l.Experiment.Run.Others)
		})
	}
	return true
}

func (e *Experiment) sound() bool {
	params, workloads := slices.Concat(e.Space.Params, e.Space.Inputs), 1.0
	for i := range params {
		p := &params[i]
		if p.Kind == space.Text && slices.ContainsFunc(p.Values, func(value float64) bool { return !labelled(p, value) }) || p.Size() < 1 || math.IsNaN(p.Size()) {
			return false
		}
		if i >= len(e.Space.Params) {
			workloads *= p.Size()
		}
	}
	if study := e.Study; study != nil {
		if study.Inputs < 0 || study.Inputs > len(e.Space.Params) || study.Choose != "" && (e.Chosen() < 0 || params[e.Chosen()].Size() > maxWorkloads) {
			return false
		}
	}
	return workloads <= maxWorkloads && spellable(params, space.Defaults(params))
}

// spellable reports whether a configuration has a value for each parameter, and
// a label for each that is text.
func spellable(params []space.Param, config space.Config) bool {
	if len(config) != len(params) {
		return false
	}
	for i, value := range config {
		if p := &params[i]; p.Kind == space.Text && !labelled(p, value) {
			return false
		}
	}
	return true
}

func labelled(p *space.Param, value float64) bool {
	return value >= 0 && value < float64(len(p.Labels))
}
