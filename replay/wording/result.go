package wording

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"hone/events"
	"hone/replay"
	"hone/runner/shell"
)

// Result gives the account of a run that tunes or records, unless it has failed.
func Result(r *replay.Result) Account {
	var a Account
	sayVerdict(&a.Answer, r)
	if len(r.Changes) > 0 && r.Verdict != events.Done {
		a.Answer.Say("%s: %s -> %s", Objectives[r.Objective], Figure(r.BaselineValue), Quantity(r.BestValue, r.Objective.Unit()))
		if len(r.Front) == 0 {
			sayAnswer(&a.Answer, &r.Answer, r.Verdict == events.Better)
		}
	}
	sayFront(&a.Answer, r.Front)
	if r.Unchecked != "" {
		a.Answer.Begin("Left out of the check, as it varies between the baseline's own runs:")
		a.Answer.Quote(abridged(r.Unchecked))
	}
	sayFailures(&a.Digest, r.Failures, r.Examples)
	a.Closing.Begin("Run %s: %s, %s, %s in %s; seed %d.", r.Run,
		Counted(r.Evaluations, "configuration"), Counted(r.Builds, "build"), Counted(r.Samples, "sample"), WholeSeconds(r.Seconds), r.Seed)
	return a
}

// Failure gives the answer of any run that has failed.
func Failure(reason string) Text {
	var t Text
	headline, rest, _ := strings.Cut(reason, "\n")
	t.Say("Failed: %s", headline)
	t.Quote(strings.Trim(rest, "\n"))
	return t
}

func sayVerdict(t *Text, r *replay.Result) {
	switch r.Verdict {
	case events.Better:
		t.Say("Better than the baseline: %s, confirmed on %s.", Speedup(*r.Speedup), Counted(r.Pairs, "fresh pair"))
	case events.Tie:
		if member, value := OtherGain(r); value != nil {
			t.Say("Better than the baseline by %s: %s, confirmed on %s.", Objective(value.Objective), Speedup(value.Gain), Counted(r.Front[member].Rounds, "fresh round"))
			t.Say("That is member %d below. By %s it is a tie, as %s.", member+1, Objective(r.Objective), r.Reason)
			return
		}
		t.Say("Tie: keep the baseline, as %s.", r.Reason)
		if r.Candidate != nil {
			t.Say("That candidate, %s, measured %s on %s.", r.Candidate.Changes, Speedup(r.Candidate.Speedup), Counted(r.Pairs, "pair"))
		}
	case events.Done:
		t.Say("Recorded %s.", Counted(r.Evaluations, "configuration"))
		t.Say("Use it with: hone compare %s, in the project's folder", r.Run)
	default:
		switch {
		case r.Candidate != nil:
			t.Say("Best so far, unconfirmed: about %.2fx the baseline.", r.Candidate.Speedup.Estimate)
		case r.Best != nil:
			t.Say("Best so far, unconfirmed: the baseline.")
		default:
			t.Say("No result yet: the baseline is still to be measured.")
		}
	}
}

// OtherGain returns the front's greatest confirmed gain by an objective after
// the first, and the position of its member. The value is nil if there is none.
func OtherGain(r *replay.Result) (member int, greatest *replay.Value) {
	for i, m := range r.Front {
		for _, value := range m.Values[1:] {
			if len(m.Changes) > 0 && value.Gain.Low > 1 && (greatest == nil || value.Gain.Estimate > greatest.Gain.Estimate) {
				member, greatest = i, &value
			}
		}
	}
	return member, greatest
}

// sayAnswer lists the changes, with what each contributes if the answer is final.
func sayAnswer(t *Text, answer *replay.Answer, final bool) {
	const fewChanges = 16
	var rows [][]string
	for _, c := range answer.Contributions {
		row := []string{c.Name, shell.Quote(c.From) + " -> " + shell.Quote(c.To)}
		if final {
			row = append(row, contribution(c))
		}
		rows = append(rows, row)
	}
	switch gains := only(final, ", and what each gains over the same answer without it"); {
	case len(rows) > fewChanges:
		*t = append(*t, Block{Sentence: fmt.Sprintf("Changes, %d in all%s:", len(rows), gains), Apart: true, Optional: true, Within: Text{{Rows: rows}}})
	case len(rows) > 0:
		t.Begin("Changes%s:", gains)
		t.Tabulate(nil, rows)
	}
	t.Begin("Commands, for the project's folder:")
	t.Quote(strings.Join(answer.Commands, "\n"))
	if len(answer.DependsOnCPU) > 0 {
		t.Begin("This answer depends on this CPU, through %s. The program may not run on another.", strings.Join(answer.DependsOnCPU, " "))
	}
}

func contribution(c replay.Contribution) string {
	switch {
	case c.Needed:
		return "needed by the other changes"
	case c.Speedup == nil:
		return "not measured"
	}
	ratios := []string{Speedup(*c.Speedup)}
	for _, other := range c.Others {
		ratios = append(ratios, Speedup(other))
	}
	return strings.Join(ratios, " and ") + " on " + Counted(c.Pairs, "pair")
}

func sayFront(t *Text, front []replay.Member) {
	if len(front) == 0 {
		return
	}
	t.Begin("The Pareto front has %s, confirmed on %s. A ratio above 1 is better than the baseline.",
		Counted(len(front), "member"), Counted(front[0].Rounds, "fresh round"))
	var rows [][]string
	var members Text
	for i, member := range front {
		name := fmt.Sprintf("Member %d%s", i+1, only(len(member.Changes) == 0, ", the baseline"))
		for k, v := range member.Values {
			rows = append(rows, []string{only(k == 0, name), Objectives[v.Objective], Quantity(v.Value, v.Objective.Unit()), Speedup(v.Gain)})
		}
		block := Block{Sentence: name + ":", Apart: true, Optional: i > 0}
		sayAnswer(&block.Within, &member.Answer, true)
		block.Within[0].Apart, members = false, append(members, block)
	}
	t.Tabulate(nil, rows)
	*t = append(*t, members...)
}

func sayFailures(t *Text, counts map[events.Status]int, examples map[events.Status]string) {
	for _, status := range slices.Sorted(maps.Keys(counts)) {
		t.Begin("%s: %s. The first:", Status(status), Counted(counts[status], "configuration"))
		t.Quote(abridged(examples[status]))
	}
}

// abridged keeps the first line of a long text, and its last few.
func abridged(text string) string {
	const kept = 4
	lines := strings.Split(text, "\n")
	if len(lines) > kept+2 {
		lines = slices.Replace(lines, 1, len(lines)-kept, "...")
	}
	return strings.Join(lines, "\n")
}
