package honefile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"hone/events"
)

// The default tolerances admit fused multiply-add in single precision.
const (
	defaultRelative = 1e-5
	defaultAbsolute = 1e-9
)

var runKeys = []string{"command", "objective", "objectives", "metric", "goal", "timeout", "warmup", "check", "ignore", "files", "tolerance", "params"}

func readRun(t table, hasBuild bool) events.RunStep {
	step := events.RunStep{
		Command: strings.TrimSpace(t.text("command")),
		Metric:  t.text("metric"), Timeout: t.seconds("timeout"), Warmup: t.count("warmup", 100), Check: readCheck(t),
	}
	if step.Command == "" {
		t.fail("command", `[run] needs a command, such as command = "./a.out"`)
	}
	if step.Metric != "" {
		if pattern := readPattern(t, "metric", step.Metric); pattern != nil && pattern.NumSubexp() == 0 {
			t.fail("metric", `the metric needs a group around the number, as in 'time: (\S+)'`)
		}
	}
	goals := readGoals(t, step.Metric != "", hasBuild)
	step.Objective, step.Maximize, step.Others = goals[0].Objective, goals[0].Maximize, append(step.Others, goals[1:]...)
	return step
}

// readGoals returns at least one. Of several, goal applies to the metric.
func readGoals(t table, hasMetric, hasBuild bool) []events.Goal {
	key, usual := "objective", events.WallTime
	if hasMetric {
		usual = events.Metric
	}
	names := []string{cmp.Or(t.text(key), string(usual))}
	if t.has("objectives") {
		if key = "objectives"; t.has("objective") {
			t.fail(key, "objectives replaces objective; remove one of them")
		} else if listed := t.texts(key); len(listed) == 0 {
			t.fail(key, `objectives is empty; list some, such as ["wall", "size"]`)
		} else {
			names = listed
		}
	}
	maximize := false
	switch goal := t.text("goal"); goal {
	case "", "minimize", "minimise":
	case "maximize", "maximise":
		if maximize = true; len(names) > 1 && !hasMetric {
			t.fail("goal", "of several objectives only a metric can be maximised; remove goal, or add a metric")
		}
	default:
		t.fail("goal", `unknown goal %q; use "minimize" or "maximize"`, goal)
	}
	if hasMetric && !slices.Contains(names, string(events.Metric)) {
		if key == "objective" {
			t.fail(key, "metric and objective = %q name different objectives; remove one", names[0])
		} else {
			t.fail(key, `the metric is not among the objectives; add "metric" to them, or remove it`)
		}
	}
	var goals []events.Goal
	for i, name := range names {
		objective := events.Objective(name)
		switch objective {
		case events.WallTime, events.CPUTime, events.PeakMemory:
		case events.Metric:
			if !hasMetric {
				t.fail(key, `this objective needs a pattern, such as metric = 'time: (\S+)'`)
			}
		case events.ArtifactSize:
			if !hasBuild {
				t.fail(key, "the size is that of the build's outputs; add a [build]")
			}
		default:
			t.fail(key, `unknown objective %q; use "wall", "cpu", "memory" or "size", or give a metric`, name)
		}
		if slices.Contains(names[:i], name) {
			t.fail(key, "objectives lists %q twice; remove one", name)
		}
		goals = append(goals, events.Goal{Objective: objective, Maximize: maximize && (len(names) == 1 || objective == events.Metric)})
	}
	return goals
}

func readPattern(t table, key, source string) *regexp.Regexp {
	pattern, err := regexp.Compile(source)
	if err != nil {
		t.fail(key, "%s: %v; patterns use RE2 syntax", key, err)
	}
	return pattern
}

func readCheck(t table) events.Check {
	if command := strings.TrimSpace(t.text("check")); command != "" {
		for _, key := range []string{"ignore", "files", "tolerance"} {
			if t.has(key) {
				t.fail(key, "%s steers the comparison of output, which check replaces; remove one of them", key)
			}
		}
		if command == "none" {
			command = ""
		}
		return events.Check{Command: command}
	}
	tolerance := t.table("tolerance")
	tolerance.allow("relative", "absolute")
	check := events.Check{
		Compare: true, Ignore: t.texts("ignore"), Files: readPaths(t, "files"),
		Relative: tolerance.number("relative", defaultRelative), Absolute: tolerance.number("absolute", defaultAbsolute),
	}
	if check.Relative < 0 || check.Absolute < 0 {
		t.fail("tolerance", "a tolerance cannot be negative")
	}
	for _, pattern := range check.Ignore {
		readPattern(t, "ignore", pattern)
	}
	return check
}
