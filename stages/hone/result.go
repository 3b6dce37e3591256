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
		if len(r.Front) == 0 {
			describeAnswer(p, &r.Answer, r.Verdict == events.Better)
		}
	}
	describeFront(p, r.Front)
	addFailures(p, r.Failures, r.Examples)
	if r.Unchecked != "" {
		p.linef("\nLeft out of the check, as it varies between the baseline's own runs:")
		p.verbatim(indented(r.Unchecked))
	}
	p.linef("\nRun %s: %s, %s, %s in %s; seed %d.", r.Run,
		counted(r.Evaluations, "configuration"), counted(r.Builds, "build"), counted(r.Samples, "sample"), wholeSeconds(r.Seconds), r.Seed)
	return p
}

// describeAnswer lists the changes, with what each contributes if the answer is final.
func describeAnswer(p *page, answer *replay.Answer, final bool) {
	switch {
	case len(answer.Contributions) == 0:
	case final:
		p.linef("\nChanges, and what each gains over the same answer without it:")
	default:
		p.linef("\nChanges:")
	}
	for _, c := range answer.Contributions {
		line := fmt.Sprintf("  %s\t%s -> %s", c.Name, shell.Quote(c.From), shell.Quote(c.To))
		if final {
			line += "\t" + describeContribution(c)
		}
		p.linef("%s", line)
	}
	p.linef("\nCommands, for the project's folder:")
	for _, command := range answer.Commands {
		p.verbatim("  " + command)
	}
	if len(answer.DependsOnCPU) > 0 {
		p.verbatim("\nThis answer depends on this CPU, through " + strings.Join(answer.DependsOnCPU, " ") + ". The program may not run on another.")
	}
}

func describeContribution(c replay.Contribution) string {
	switch {
	case c.Needed:
		return "needed by the other changes"
	case c.Speedup == nil:
		return "not measured"
	}
	ratios := []string{describeSpeedup(*c.Speedup)}
	for _, other := range c.Others {
		ratios = append(ratios, describeSpeedup(other))
	}
	return strings.Join(ratios, " and ") + " on " + counted(c.Pairs, "pair")
}

func describeFront(p *page, front []replay.Member) {
	if len(front) > 0 {
		p.linef("\nThe Pareto front has %s, confirmed on %s. A ratio above 1 is better than the baseline.",
			counted(len(front), "member"), counted(front[0].Rounds, "fresh round"))
	}
	for i, member := range front {
		if len(member.Changes) == 0 {
			p.linef("\nMember %d, the baseline:", i+1)
		} else {
			p.linef("\nMember %d:", i+1)
		}
		for _, v := range member.Values {
			p.linef("  %s\t%s\t%s", objectiveNames[v.Objective], strings.TrimSpace(figure(v.Value)+" "+v.Objective.Unit()), describeSpeedup(v.Gain))
		}
		describeAnswer(p, &member.Answer, true)
	}
}

func addFailures(p *page, counts map[events.Status]int, examples map[events.Status]string) {
	for _, status := range slices.Sorted(maps.Keys(counts)) {
		p.linef("\n%s: %s. The first:", strings.ReplaceAll(string(status), "_", " "), counted(counts[status], "configuration"))
		p.verbatim(indented(examples[status]))
	}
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
