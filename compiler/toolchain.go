package compiler

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"hone/events"
	"hone/events/space"
	"hone/runner/process"
	"hone/runner/shell"
	"hone/runner/workspace"
)

var (
	// Build tools call these without the command naming them.
	commonTools = strings.Fields("cc c++ gcc g++ gfortran clang clang++ as ld make cmake go cargo rustc nvcc")
	toolSetting = regexp.MustCompile(`^(CC|CXX|FC|F77|AS|LD|AR|(C|CXX|CPP|F|FC|LD|RUST|GO|CGO_C|CGO_LD)FLAGS|LDLIBS|CPATH|(LD_)?LIBRARY_PATH|GOAMD64|GOTOOLCHAIN|RUSTUP_TOOLCHAIN)$`)
	// These change from one terminal or batch job to the next, and steer no build.
	fleetingSetting = regexp.MustCompile(`^(_|PWD|OLDPWD|SHLVL|COLUMNS|LINES|DISPLAY|WINDOWID|TERM.*|TMUX.*|SSH_.*|XDG_SESSION.*|SLURM_.*)=`)
)

// Toolchain returns a hash that changes when a program that the experiment's
// commands use is replaced, or a variable that steers one changes. It runs
// nothing, and the values of variables cannot be read back from it.
func Toolchain(experiment *events.Experiment) (string, error) {
	var tools, settings []string
	if experiment.HasBuild() {
		tools = slices.Clone(commonTools)
		for _, assignment := range os.Environ() {
			if name, _, _ := strings.Cut(assignment, "="); toolSetting.MatchString(name) {
				settings = append(settings, assignment)
			}
		}
		tools = append(tools, strings.Fields(os.Getenv("CC")+" "+os.Getenv("CXX")+" "+os.Getenv("FC"))...)
	}
	params := slices.Concat(experiment.Space.Params, experiment.Space.Inputs)
	env := shell.Environment(os.Environ(), "/", events.Assignments(space.Variables(params, space.Defaults(params))))
	for _, command := range []string{experiment.Build.Command, experiment.Run.Command} {
		script, err := shell.Parse(command)
		if err != nil {
			return "", err
		}
		tools = append(tools, script.Programs(env)...)
		read, _ := script.Variables()
		for _, name := range read {
			isParam := slices.ContainsFunc(params, func(p space.Param) bool { return p.Variable() == name })
			if assignment := name + "=" + os.Getenv(name); !isParam && !fleetingSetting.MatchString(assignment) {
				settings = append(settings, assignment)
			}
		}
	}
	for _, p := range params {
		tools = append(tools, p.Labels...) // a parameter may choose the compiler
	}
	for _, tool := range tools {
		if strings.Contains(tool, "/") && !filepath.IsAbs(tool) {
			continue // part of the project, or built by it
		}
		path, _ := process.LookPath("/", env, tool) // most are not installed
		if info, err := os.Stat(path); err == nil {
			settings = append(settings, fmt.Sprint(tool, path, info.Size(), info.ModTime().UnixNano()))
		}
	}
	slices.Sort(settings)
	return workspace.Hash(settings...), nil
}

// buildEnvironment fixes the date that compilers see, so that __TIME__ does
// not make equal builds differ.
func buildEnvironment() []string {
	if os.Getenv("SOURCE_DATE_EPOCH") != "" {
		return os.Environ()
	}
	return append(os.Environ(), "SOURCE_DATE_EPOCH=946684800")
}

// lastingEnvironment lists the variables that a build might depend on. A
// Makefile can read any, so the cache is keyed by nearly all.
func lastingEnvironment() []string {
	return slices.Sorted(slices.Values(slices.DeleteFunc(os.Environ(), fleetingSetting.MatchString)))
}
