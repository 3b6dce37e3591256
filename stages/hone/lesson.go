package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"hone/events"
	"hone/modeler/quality"
	"hone/modeler/source"
	"hone/replay"
	"hone/runner/shell"
)

var caseNouns = map[events.Subject]string{events.Choice: "input", events.RunTime: "configuration", events.Speedups: "instance"}

var measureNames = map[string]string{
	quality.Accuracy: "Accuracy", quality.Kappa: "Kappa", quality.UnseenAccuracy: "Accuracy on unseen programs",
	quality.TimeLost: "Time lost against the perfect choice", quality.TimeLostToFixed: "Time lost against the best fixed choice",
	quality.FailureRate: "Chosen variant fails", quality.MAE: "MAE", quality.RMSE: "RMSE", quality.LogRMSE: "RMSE of the logarithm",
}

func describeMeasure(name string, value float64, unit string) string {
	switch name {
	case quality.MAE, quality.RMSE:
		return strings.TrimSpace(figure(value) + " " + unit)
	case quality.Kappa, quality.LogRMSE:
		return fmt.Sprintf("%.3f", value)
	}
	return fmt.Sprintf("%.1f%%", 100*value)
}

func lessonPage(lesson *replay.Lesson, r *replay.Learned, dir string) *page {
	p, noun := &page{}, caseNouns[r.Subject]
	if !lesson.Model.Learned() {
		p.linef("Nothing is learned yet.")
		return p
	}
	what := map[events.Subject]string{events.Choice: "which " + r.Choose + " is best", events.RunTime: "a model of the run time", events.Speedups: "which settings speed up which programs"}[r.Subject]
	if r.Reason == "" {
		p.linef("Learned so far: %s, from %s.", what, counted(r.Trained, noun))
	} else {
		p.linef("Learned %s, from %s; %s.", what, counted(r.Evaluations, noun), r.Reason)
	}
	if r.TargetMet != nil && !*r.TargetMet {
		p.linef("The quality target was not shown to be met.")
	}
	addHeuristic(p, lesson, r)
	if r.Tested == 0 {
		p.linef("\nNo %s was left unseen, so its quality elsewhere is unknown.", noun)
	} else {
		p.linef("\nQuality on %s drawn at random and kept from the learner%s:", counted(r.Tested, noun), only(r.Refitted, " until its last fit"))
	}
	for _, m := range lesson.Model.Quality {
		if unit := lesson.Experiment.Run.Objective.Unit(); m.Name != quality.FailureRate || m.Value > 0 {
			p.linef("  %s\t%s\t(95%% interval %s to %s)", measureNames[m.Name], describeMeasure(m.Name, m.Value, unit), describeMeasure(m.Name, m.Low, unit), describeMeasure(m.Name, m.High, unit))
		}
	}
	if r.Oracle == "" {
		addFailures(p, r.Failures, r.Examples)
	}
	if dir = shell.Quote(dir); r.Subject == events.Speedups {
		p.linef("\nUse it with: hone suggest %s OTHER_DIR", dir)
	} else {
		p.linef("\nUse it with: hone predict %s POINTS.csv, or hone export %[1]s --format c", dir)
	}
	p.linef("Run %s: %s, %s in %s%s; seed %d.", r.Run, counted(r.Builds, "build"), counted(r.Samples, "sample"), figure(r.Seconds)+" s", only(r.Oracle != "", " of simulated time"), r.Seed)
	return p
}

func only(applies bool, text string) string {
	if applies {
		return text
	}
	return ""
}

// addHeuristic shows a choice that is short enough to take in.
func addHeuristic(p *page, lesson *replay.Lesson, r *replay.Learned) {
	const mostNodes = 21
	if r.Subject == events.Speedups {
		p.linef("Of a new program it needs %s%s.", counted(len(r.Counters), "counter"), only(len(r.Counters) > 0, ": "+strings.Join(r.Counters, ", ")))
	}
	if r.Subject != events.Choice {
		return
	}
	var wins []string
	for _, variant := range slices.Sorted(maps.Keys(r.Wins)) {
		wins = append(wins, fmt.Sprintf("%s on %d", shell.Quote(variant), r.Wins[variant]))
	}
	p.verbatim("Best, or tied and preferred: " + strings.Join(wins, ", ") + ".")
	if function := lesson.Function(); len(function.Tree.Nodes) <= mostNodes {
		code, _ := source.Write(&function, "python") // only Go's formatting can fail
		p.verbatim("\n  " + strings.ReplaceAll(strings.TrimSpace(code[strings.LastIndex(code, "\ndef "):]), "\n", "\n  "))
	}
}
