package selector

import (
	"fmt"
	"strings"

	"hone/events"
	"hone/events/space"
	"hone/runner/shell"
)

// enoughBuilds is how many must come out alike before that is taken for a fault.
const enoughBuilds = 8

// symptoms gathers the signs that an experiment itself is at fault, in which
// case no result of it could be trusted.
type symptoms struct {
	baselineFault string
	// wrong and right count first samples of candidates by their answer.
	wrong, right int
	firstWrong   *events.Sample

	// varied counts successful builds that received other values than the
	// baseline's, and tried holds those values by parameter. Both are kept only
	// until a build gives another artifact.
	varied  int
	tried   []map[float64]bool
	differs bool
}

func (y *symptoms) foldSample(ledger *events.Ledger, sample *events.Sample) {
	trial := ledger.Trials[sample.Trial]
	switch {
	case trial == ledger.Baseline():
		if sample.Status.Failed() && y.baselineFault == "" {
			variables := ledger.Experiment.RunVariables(trial.Config, ledger.Inputs[sample.Input])
			headline := baselineHeadline(sample.Status)
			if sample.Host != "" {
				headline = "on " + sample.Host + ", " + headline
			}
			y.baselineFault = describeFault(headline, variables, ledger.Experiment.Run.Command, sample.Detail)
		}
	case trial.Status != "":
	case sample.Status == events.WrongOutput:
		if y.wrong++; y.firstWrong == nil {
			y.firstWrong = sample
		}
	case sample.Status == events.OK && !sample.Warmup && sample.Input == len(ledger.Inputs)-1:
		y.right++
	}
}

func baselineHeadline(status events.Status) string {
	switch status {
	case events.Unchecked:
		return "the baseline's answer cannot be checked"
	case events.BadMetric:
		return "the baseline gave no usable measurement"
	case events.TimedOut:
		return "the baseline ran too long; raise timeout under [run], or use a smaller input"
	case events.WrongOutput:
		return "the baseline fails its own check; fix the check or the program"
	}
	return "the baseline failed to run; fix the command under [run] or the program"
}

func describeFault(headline string, variables []space.Variable, command, detail string) string {
	return headline + "\n  $ " + shell.Pasteable(events.Assignments(variables), command) + "\n  " + strings.ReplaceAll(detail, "\n", "\n  ")
}

func (y *symptoms) foldBuilt(ledger *events.Ledger, trial *events.Trial) {
	baseline := ledger.Baseline()
	switch {
	case baseline == nil || trial.Built == nil || y.differs:
	case trial == baseline:
		if trial.Built.Status != events.OK {
			variables := ledger.Experiment.BuildVariables(trial.Config, ledger.Inputs[0])
			y.baselineFault = describeFault("the baseline failed to build; fix the command under [build], or install what it needs", variables, ledger.Experiment.Build.Command, trial.Built.Detail)
		}
		y.tried = make([]map[float64]bool, len(trial.Config))
	case trial.Built.Identity != baseline.Built.Identity || trial.Built.Identity == "":
		y.differs = true // a failure too shows that the parameters are read
	default:
		varied := false
		for _, param := range trial.Config.Differences(baseline.Config) {
			if ledger.Experiment.Space.Params[param].ToBuild && !ledger.Experiment.Space.Params[param].ToRun {
				if y.tried[param] == nil {
					y.tried[param] = map[float64]bool{}
				}
				y.tried[param][trial.Config[param]], varied = true, true
			}
		}
		if varied {
			y.varied++
		}
	}
}

// fatal returns the reason to stop at once, or "".
func (y *symptoms) fatal(ledger *events.Ledger) string {
	switch {
	case y.baselineFault != "":
		return y.baselineFault
	case y.wrong >= 8+y.right && y.wrong >= 3*y.right:
		return y.mismatchReason(ledger)
	case !y.differs && y.varied >= enoughBuilds && y.triedEnough(ledger):
		return y.ignoredReason(ledger)
	}
	return ""
}

// final returns the reason why a search that is over can give no answer, or "".
func (y *symptoms) final(ledger *events.Ledger) string {
	switch {
	case y.wrong >= 3 && y.right == 0:
		return y.mismatchReason(ledger)
	case !y.differs && y.varied > 0 && ledger.ManyFlags && y.varied < enoughBuilds:
		return y.ignoredReason(ledger) + "\n  So few builds may also have met only flags that do nothing here; then raise --budget or --evaluations."
	case !y.differs && y.varied > 0:
		return y.ignoredReason(ledger)
	}
	return ""
}

// triedEnough reports whether each build parameter has taken every value of
// its list, or several of its range. A single listed value may be all that matters.
func (y *symptoms) triedEnough(ledger *events.Ledger) bool {
	for i := range ledger.Experiment.Space.Params {
		p := &ledger.Experiment.Space.Params[i]
		needed := p.Size() - 1
		if len(p.Values) == 0 {
			needed = min(needed, 16)
		}
		if p.ToBuild && !p.ToRun && float64(len(y.tried[i])) < needed {
			return false
		}
	}
	return true
}

func (y *symptoms) ignoredReason(ledger *events.Ledger) string {
	return describeFault(fmt.Sprintf("no build parameter changes the artifact: %d other configurations built the same files as the baseline", y.varied),
		nil, ledger.Experiment.Build.Command,
		"Parameters reach the build only as environment variables, and a Makefile's own CFLAGS = ... overrides those.\n"+
			`Use each in the command, as in: make CFLAGS="$CFLAGS"`)
}

func (y *symptoms) mismatchReason(ledger *events.Ledger) string {
	variables := ledger.Experiment.RunVariables(ledger.Trials[y.firstWrong.Trial].Config, ledger.Inputs[y.firstWrong.Input])
	advice := "If that difference is harmless, such as an echo of a parameter, leave its line out with ignore = ['PATTERN'] under [run], or widen tolerance."
	if !ledger.Experiment.Run.Check.Compare {
		advice = "See whether the check command is too strict."
	}
	return describeFault(fmt.Sprintf("%d of %d candidates gave a wrong answer; the first was %s", y.wrong, y.wrong+y.right, ledger.Describe(ledger.Trials[y.firstWrong.Trial])),
		variables, ledger.Experiment.Run.Command, y.firstWrong.Detail+"\n"+advice)
}
