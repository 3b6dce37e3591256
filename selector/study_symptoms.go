package selector

import (
	"slices"

	"hone/events"
)

// studySymptoms gathers the signs that a study's experiment is at fault. Unlike
// a tuning run's, its baseline may fail on some workloads.
type studySymptoms struct {
	common symptoms
	// probeFault describes the baseline's first failure, and firstFailure anyone's.
	probeFault, firstFailure string
	countFault               string
}

func (y *studySymptoms) fold(book *events.Notebook, body events.Body) {
	if book.Space == nil || !book.Live() {
		return
	}
	switch b := body.(type) {
	case *events.Built:
		if b.Trial == 0 {
			y.common.foldBuilt(&book.Ledger, book.Trials[0])
		}
	case *events.Sample:
		trial, phase := book.Trials[b.Trial], book.Rounds[b.Round].Phase
		if !book.Experiment.IsBaseline(trial.Config) {
			y.common.foldSample(&book.Ledger, b)
		}
		if !b.Status.Failed() {
			return
		}
		describe := func(headline string) string {
			return describeFault(headline, book.Experiment.RunVariables(trial.Config, nil), book.Experiment.Run.Command, b.Detail)
		}
		switch {
		case phase == events.PhaseCount:
			y.countFault = describe("the counters could not be read")
		case phase == events.PhaseBaseline && (y.probeFault == "" || b.Status == events.Unchecked):
			y.probeFault = describe(baselineHeadline(b.Status))
		case y.firstFailure == "":
			y.firstFailure = describe("nothing that was tried worked; the first failure was")
		}
	}
}

// fault returns the reason to stop at once, or "".
func (y *studySymptoms) fault(book *events.Notebook) string {
	const earlyLook = 40
	if y.countFault != "" {
		return y.countFault
	}
	if len(book.Cases) == earlyLook {
		if reason := y.ignored(book, earlyLook/2); reason != "" {
			return reason
		}
	}
	return y.common.fatal(&book.Ledger)
}

// finalFault returns the reason why a study that is over has no answer, or "".
func (y *studySymptoms) finalFault(book *events.Notebook) string {
	if reason := y.common.final(&book.Ledger); reason != "" {
		return reason
	}
	return y.ignored(book, 1)
}

// ignored returns a fault if at least so many builds were given other parameters
// than another on their workload, and all made the same files.
func (y *studySymptoms) ignored(book *events.Notebook, enough int) string {
	if !book.Live() {
		return ""
	}
	params, firsts, evidence := book.Space.Params, map[string]*events.Trial{}, symptoms{}
	for _, trial := range book.Trials {
		if trial.Built == nil {
			continue
		}
		switch first := firsts[trial.Workload]; {
		case first == nil:
			firsts[trial.Workload] = trial
		case !slices.ContainsFunc(trial.Config.Differences(first.Config), func(i int) bool { return params[i].ToBuild && !params[i].ToRun }):
		case trial.Built.Identity != first.Built.Identity || trial.Built.Status != events.OK:
			return ""
		default:
			evidence.varied++
		}
	}
	if evidence.varied < enough {
		return ""
	}
	return evidence.ignoredReason(&book.Ledger)
}
