package wording

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"hone/events"
	"hone/modeler/quality"
	"hone/modeler/source"
	"hone/replay"
	"hone/runner/shell"
)

// Lesson gives the account of a run that learns, which commands know by that name.
func Lesson(lesson *replay.Lesson, name string) Account {
	var a Account
	r := lesson.Result()
	a.Closing.Begin("Run %s: %s, %s in %s s%s; seed %d.",
		r.Run, Counted(r.Builds, "build"), Counted(r.Samples, "sample"), Figure(r.Seconds), only(r.Oracle != "", " of simulated time"), r.Seed)
	if r.Oracle == "" {
		sayFailures(&a.Digest, r.Failures, r.Examples)
	}
	t := &a.Answer
	if !lesson.Model.Learned() {
		t.Say("Nothing is learned yet.")
		return a
	}
	noun := Cases[r.Subject]
	what := map[events.Subject]string{events.Choice: "which " + r.Choose + " is best", events.RunTime: "a model of the run time", events.Speedups: "which settings speed up which programs"}[r.Subject]
	if r.Reason == "" {
		t.Say("Learned so far: %s, from %s.", what, Counted(r.Trained, noun))
	} else {
		t.Say("Learned %s, from %s; %s.", what, Counted(r.Evaluations, noun), r.Reason)
	}
	if r.TargetMet != nil && !*r.TargetMet {
		t.Say("The quality target was not shown to be met.")
	}
	sayHeuristic(t, lesson, &r)
	if r.Tested == 0 {
		t.Begin("No %s was left unseen, so its quality elsewhere is unknown.", noun)
	} else {
		t.Begin("Quality on %s drawn at random and kept from the learner%s:", Counted(r.Tested, noun), only(r.Refitted, " until its last fit"))
	}
	t.Tabulate(nil, qualityRows(lesson.Model.Quality, lesson.Experiment.Run.Objective.Unit()))
	switch name = shell.Quote(name); {
	case r.Subject != events.Speedups:
		t.Begin("Use it with: hone predict %s POINTS.csv, or hone export %[1]s --format c", name)
	case r.Oracle == "":
		t.Begin("Use it with: hone suggest %s OTHER_DIR", name)
	default:
		t.Begin("An oracle's counters cannot be read of another program; for hone suggest, learn from a suite that runs here.")
	}
	return a
}

func qualityRows(report quality.Report, unit string) (rows [][]string) {
	for _, m := range report {
		if m.Name != quality.FailureRate || m.Value > 0 {
			interval := fmt.Sprintf("(95%% interval %s to %s)", Measure(m.Name, m.Low, unit), Measure(m.Name, m.High, unit))
			rows = append(rows, []string{Measures[m.Name], Measure(m.Name, m.Value, unit), interval})
		}
	}
	return rows
}

// sayHeuristic shows a choice that is short enough to take in.
func sayHeuristic(t *Text, lesson *replay.Lesson, r *replay.Learned) {
	const mostNodes = 21
	if r.Subject == events.Speedups {
		t.Say("Of a new program it needs %s%s.", Counted(len(r.Counters), "counter"), only(len(r.Counters) > 0, ": "+strings.Join(r.Counters, ", ")))
	}
	if r.Subject != events.Choice {
		return
	}
	var wins []string
	for _, variant := range slices.Sorted(maps.Keys(r.Wins)) {
		wins = append(wins, fmt.Sprintf("%s on %d", shell.Quote(variant), r.Wins[variant]))
	}
	t.Say("Best, or tied and preferred: %s.", strings.Join(wins, ", "))
	if function := lesson.Function(); len(function.Tree.Nodes) <= mostNodes {
		code, _ := source.Write(&function, "python") // only Go's formatting can fail
		*t = append(*t, Block{Code: strings.TrimSpace(code[strings.LastIndex(code, "\ndef "):]), Apart: true})
	}
}

// Advice gives the account of a suite's suggestions for a program.
func Advice(advice *replay.Advice) Account {
	var a Account
	var rows [][]string
	for i, suggestion := range advice.Suggestions {
		rows = append(rows, []string{strconv.Itoa(i + 1), fmt.Sprintf("%.2fx", suggestion.Speedup), suggestion.Text})
	}
	a.Answer.Say("Suggested %s, from predictions and not from measurements.", Counted(len(rows), "setting"))
	a.Answer.Tabulate([]string{"Rank", "Predicted", "Setting"}, rows)
	a.Answer.Begin("Later settings hedge: each suits some programs that the earlier ones do not.")
	a.Answer.Say("To try them, check their output and confirm the best, run in the project's folder: hone tune --from %s", advice.Run)
	for _, name := range slices.Sorted(maps.Keys(advice.Counters)) {
		if math.IsNaN(float64(advice.Counters[name])) {
			a.Answer.Say("The counter %s is not supported here, and counted as missing.", name)
		}
	}
	a.Closing.Begin("Run %s: %s in %s s, for the suite of run %s.", advice.Run, Counted(len(advice.Counters), "counter"), Figure(advice.Seconds), advice.Suite)
	return a
}
