// Package honefile reads hone.toml, the file that describes an experiment.
//
// It refuses all that it can before anything is built, and each refusal names
// the line, the cause and the fix.
package honefile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"hone/events"
	"hone/events/space"
	"hone/runner/shell"
)

// Name is the experiment's file in a project folder.
const Name = "hone.toml"

const (
	maxFileBytes         = 256 << 10
	defaultBudgetSeconds = 300
	// The default tolerances admit fused multiply-add in single precision.
	defaultRelative = 1e-5
	defaultAbsolute = 1e-9
)

// A File is an experiment with the settings that do not change its meaning.
type File struct {
	Experiment events.Experiment
	// Budget is in seconds.
	Budget float64
	// Jobs is the number of builds that may run at once, or 0 if not given.
	Jobs int
}

var (
	topKeys   = []string{"budget", "constraints", "shared", "build", "run", "inputs", "hosts"}
	buildKeys = []string{"command", "outputs", "timeout", "jobs", "params"}
	runKeys   = []string{"command", "objective", "metric", "goal", "timeout", "warmup", "check", "ignore", "files", "tolerance", "params"}
)

// homeOf says where a known key belongs.
func homeOf(key string) string {
	switch {
	case slices.Contains(topKeys, key):
		return "at the top, before the first [table]"
	case slices.Contains(runKeys, key) && slices.Contains(buildKeys, key):
		return "under [build] or [run]"
	case slices.Contains(runKeys, key):
		return "under [run]"
	case slices.Contains(buildKeys, key):
		return "under [build]"
	}
	return ""
}

// Load reads the experiment of a project folder. Its errors are of type *Error.
func Load(dir string) (*File, error) {
	path := filepath.Join(dir, Name)
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, &Error{Path: path, Message: "no such file; `hone init` writes one to start from"}
	} else if err != nil {
		return nil, &Error{Path: path, Message: errors.Unwrap(err).Error()}
	}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxFileBytes+1))
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, &Error{Path: path, Message: err.Error()}
	}
	return Parse(path, text)
}

// Parse reads an experiment from text; path only labels errors.
func Parse(path string, text []byte) (*File, error) {
	if len(text) > maxFileBytes {
		return nil, &Error{Path: path, Message: "the file is over the limit of 256 KiB; use ranges in place of long lists"}
	}
	// TOML keeps the carriage returns of a multi-line command, and a shell would too.
	root, err := parseDocument(path, []byte(strings.ReplaceAll(string(text), "\r\n", "\n")))
	if err != nil {
		return nil, err
	}
	build, run := root.table("build"), root.table("run")
	root.allow(topKeys...)
	build.allow(buildKeys...)
	run.allow(runKeys...)

	file := &File{Budget: root.seconds("budget"), Jobs: build.count("jobs", 999)}
	if file.Budget == 0 {
		file.Budget = defaultBudgetSeconds
	}
	experiment := &file.Experiment
	if root.has("build") {
		experiment.Build = readBuild(build)
	}
	experiment.Run = readRun(run, experiment.HasBuild())
	experiment.Space = readSpace(root)
	hosts := root.table("hosts")
	hosts.allow("cpu", "labels")
	experiment.Hosts = events.HostFilter{CPU: hosts.text("cpu"), Labels: hosts.texts("labels")}
	checkCommand(build, "command", experiment.Build.Command, experiment.Space, true)
	checkCommand(run, "command", experiment.Run.Command, experiment.Space, false)
	checkCommand(run, "check", experiment.Run.Check.Command, experiment.Space, false, "HONE_STDOUT", "HONE_STDERR")
	if root.fault != nil {
		return nil, root.fault
	}
	return file, nil
}

func readBuild(t table) events.BuildStep {
	step := events.BuildStep{Command: strings.TrimSpace(t.text("command")), Outputs: readPaths(t, "outputs"), Timeout: t.seconds("timeout")}
	if step.Command == "" {
		t.fail("command", `[build] needs a command, such as command = "make"; without a build, put parameters under [run.params]`)
	}
	if len(step.Outputs) == 0 {
		t.fail("outputs", `[build] needs the files that it writes, such as outputs = ["a.out"]`)
	}
	return step
}

func readPaths(t table, key string) []string {
	paths := t.texts(key)
	for i, path := range paths {
		if paths[i] = filepath.Clean(path); !filepath.IsLocal(path) || paths[i] == "." {
			t.fail(key, "%q is not a file or folder inside the project; give a relative path without ..", path)
		}
	}
	return paths
}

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

// checkCommand refuses bad syntax, and variables that would expand to nothing.
func checkCommand(t table, key, command string, spec space.Spec, isBuild bool, provided ...string) {
	script, err := shell.Parse(command)
	if err != nil {
		t.fail(key, "%s is not valid for /bin/sh: %v", key, err)
		return
	}
	params := slices.Concat(spec.Params, spec.Inputs)
	read, needed := script.Variables()
	for _, name := range read {
		i := slices.IndexFunc(params, func(p space.Param) bool { return p.Variable() == name })
		_, inherited := os.LookupEnv(name)
		switch {
		case i >= 0 && (isBuild && !params[i].ToBuild || !isBuild && !params[i].ToRun):
			t.fail(key, "$%s does not reach this command; add shared = [%q] at the top to give it to both the build and the run", name, name)
		case i < 0 && !inherited && slices.Contains(needed, name) && !slices.Contains(provided, name):
			t.fail(key, "$%s is not a parameter, an input or set in the environment; check its spelling, or write ${%[1]s:-} if it may be empty", name)
		}
	}
}
