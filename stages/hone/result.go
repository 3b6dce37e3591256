package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"hone/events"
	"hone/replay"
	"hone/runner/shell"
)

var objectiveNames = map[events.Objective]string{
	events.WallTime: "Wall time", events.CPUTime: "CPU time", events.PeakMemory: "Peak memory", events.ArtifactSize: "Size", events.Metric: "Metric",
}

func describeSpeedup(speedup events.Interval) string {
	if speedup.High == 0 {
		return fmt.Sprintf("%.3fx", speedup.Estimate)
	}
	return fmt.Sprintf("%.3fx (95%% interval %.3f to %.3f)", speedup.Estimate, speedup.Low, speedup.High)
}

func resultPage(r *replay.Result) *page {
	p := &page{}
	switch r.Verdict {
	case events.Better:
		p.linef("Better than the baseline: %s, confirmed on %s.", describeSpeedup(*r.Speedup), counted(r.Pairs, "fresh pair"))
	case events.Tie:
		p.linef("Tie: keep the baseline, as %s.", r.Reason)
		if r.Candidate != nil {
			p.verbatim(fmt.Sprintf("That candidate, %s, measured %s on %s.", r.Candidate.Changes, describeSpeedup(r.Candidate.Speedup), counted(r.Pairs, "pair")))
		}
	case events.Done:
		p.linef("Recorded %s.", counted(r.Evaluations, "configuration"))
	default:
		if r.Candidate != nil {
			p.linef("Best so far, unconfirmed: about %.2fx the baseline.", r.Candidate.Speedup.Estimate)
		} else {
			p.linef("Best so far, unconfirmed: the baseline.")
		}
	}
	if len(r.Changes) > 0 && r.Verdict != events.Done {
		p.linef("%s", strings.TrimSpace(fmt.Sprintf("%s: %s -> %s %s", objectiveNames[r.Objective], figure(r.BaselineValue), figure(r.BestValue), r.Objective.Unit())))
		p.linef("\nChanges:")
		for _, change := range r.Changes {
			p.linef("  %s\t%s -> %s", change.Name, shell.Quote(change.From), shell.Quote(change.To))
		}
		p.linef("\nCommands, for the project's folder:")
		for _, command := range r.Commands {
			p.verbatim("  " + command)
		}
	}
	for _, status := range slices.Sorted(maps.Keys(r.Failures)) {
		p.linef("\n%s: %s. The first:", strings.ReplaceAll(string(status), "_", " "), counted(r.Failures[status], "configuration"))
		p.verbatim(indented(r.Examples[status]))
	}
	if r.Unchecked != "" {
		p.linef("\nLeft out of the check, as it varies between the baseline's own runs:")
		p.verbatim(indented(r.Unchecked))
	}
	p.linef("\nRun %s: %s, %s, %s in %s; seed %d.", r.Run,
		counted(r.Evaluations, "configuration"), counted(r.Builds, "build"), counted(r.Samples, "sample"), wholeSeconds(r.Seconds), r.Seed)
	return p
}

// indented keeps the first line of a long text, and its last few.
func indented(text string) string {
	const kept = 4
	lines := strings.Split(text, "\n")
	if len(lines) > kept+2 {
		lines = slices.Replace(lines, 1, len(lines)-kept, "...")
	}
	return "  " + strings.Join(lines, "\n  ")
}
