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
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"hone/events"
	"hone/events/space"
	"hone/runner/shell"
)

// Name is the experiment's file in a project folder.
const Name = "hone.toml"

const defaultBudgetSeconds = 300

// Limits of a file.
const (
	maxFileBytes    = 256 << 10
	maxKeys         = 15_000
	maxCommandBytes = 64 << 10
	// maxNesting is for tables and lists, and for the brackets of a formula.
	maxNesting = 16
)

// A File is an experiment with the settings that do not change its meaning.
type File struct {
	Experiment events.Experiment
	// Budget is in seconds.
	Budget float64
	// Jobs is the number of builds that may run at once, or 0 if not given.
	Jobs int
}

// Options say how to read a file.
type Options struct {
	// Job decides whether the experiment is a study.
	Job     events.Job
	Presets Presets
}

var (
	topKeys   = []string{"budget", "constraints", "shared", "build", "run", "inputs", "hosts", "learn"}
	buildKeys = []string{"command", "outputs", "timeout", "jobs", "params"}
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
func Load(dir string, options Options) (*File, error) {
	path := filepath.Join(dir, Name)
	file, err := os.Open(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, &Error{Path: path, Message: "no such file; " + adviseOnMissing(dir)}
	case errors.Is(err, syscall.ENOTDIR):
		return nil, &Error{Path: dir, Message: "not a folder; name the folder that holds " + Name}
	case err != nil:
		return nil, &Error{Path: path, Message: errors.Unwrap(err).Error()}
	}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxFileBytes+1))
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, &Error{Path: path, Message: err.Error()}
	}
	return Parse(path, text, options)
}

// adviseOnMissing looks for the file under a name that an editor gave it.
func adviseOnMissing(dir string) string {
	entries, _ := os.ReadDir(dir) // the advice holds without them
	for _, entry := range entries {
		if name := strings.ToLower(entry.Name()); entry.Name() != Name && (name == Name || name == Name+".txt") {
			return "rename " + entry.Name() + " to that"
		}
	}
	return "`hone init` writes one to start from"
}

// Parse reads an experiment from text; path only labels errors.
func Parse(path string, text []byte, options Options) (*File, error) {
	if len(text) > maxFileBytes {
		return nil, &Error{Path: path, Message: "the file is over the limit of 256 KiB; use ranges in place of long lists"}
	}
	// TOML keeps the carriage returns of a multi-line command, and a shell would too.
	root, err := parseDocument(path, []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))))
	if err != nil {
		return nil, err
	}
	root.options = options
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
	experiment.Space, experiment.Study = readSpace(root)
	hosts := root.table("hosts")
	hosts.allow("cpu", "labels")
	experiment.Hosts = events.HostFilter{CPU: hosts.text("cpu"), Labels: hosts.texts("labels")}
	checkCommand(build, "command", experiment.Build.Command, experiment.Space, true, events.SelfVariable)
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

// quoted matches text in a command or a formula.
var quoted = regexp.MustCompile(`'[^']*'|"[^"]*"`)

// checkCommand refuses bad syntax, and variables that would expand to nothing.
func checkCommand(t table, key, command string, spec space.Spec, isBuild bool, provided ...string) {
	if len(command) > maxCommandBytes {
		t.fail(key, "%s is over the limit of 64 KiB; put it in a script", key)
		return
	}
	if strings.ContainsRune(quoted.ReplaceAllString(command, ""), '\u00a0') {
		t.fail(key, "%s has a no-break space, which does not part words; retype it, or quote it if it is meant", key)
	}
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
