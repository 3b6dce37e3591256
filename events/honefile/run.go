package honefile

import (
	"regexp"
	"strings"

	"hone/events"
)

// The default tolerances admit fused multiply-add in single precision.
const (
	defaultRelative = 1e-5
	defaultAbsolute = 1e-9
)

var runKeys = []string{"command", "objective", "metric", "goal", "timeout", "warmup", "check", "ignore", "files", "tolerance", "params"}

func readRun(t table, hasBuild bool) events.RunStep {
	step := events.RunStep{
		Command: strings.TrimSpace(t.text("command")), Objective: events.Objective(t.text("objective")),
		Metric: t.text("metric"), Timeout: t.seconds("timeout"), Warmup: t.count("warmup", 100), Check: readCheck(t),
	}
	if step.Command == "" {
		t.fail("command", `[run] needs a command, such as command = "./a.out"`)
	}
	if step.Metric != "" {
		if pattern := readPattern(t, "metric", step.Metric); pattern != nil && pattern.NumSubexp() == 0 {
			t.fail("metric", `the metric needs a group around the number, as in 'time: (\S+)'`)
		}
		if step.Objective != "" && step.Objective != events.Metric {
			t.fail("objective", "metric and objective = %q name different objectives; remove one", step.Objective)
		}
		step.Objective = events.Metric
	}
	switch step.Objective {
	case "":
		step.Objective = events.WallTime
	case events.WallTime, events.CPUTime, events.PeakMemory:
	case events.Metric:
		if step.Metric == "" {
			t.fail("objective", `this objective needs a pattern, such as metric = 'time: (\S+)'`)
		}
	case events.ArtifactSize:
		if !hasBuild {
			t.fail("objective", "the size is that of the build's outputs; add a [build]")
		}
	default:
		t.fail("objective", `unknown objective %q; use "wall", "cpu", "memory" or "size", or give a metric`, step.Objective)
	}
	switch goal := t.text("goal"); goal {
	case "", "minimize", "minimise":
	case "maximize", "maximise":
		step.Maximize = true
	default:
		t.fail("goal", `unknown goal %q; use "minimize" or "maximize"`, goal)
	}
	return step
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
