package compiler

import (
	"context"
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

// A Toolchain is a pair of hashes of the programs that an experiment uses and
// the variables that steer them. No value can be read back from them.
type Toolchain struct {
	// Portable covers the contents of the programs that the build names and of
	// the C compiler, so hosts that build alike share it.
	Portable string
	// Local changes when any program that the commands might use on this host does.
	Local string
}

// Inspect finds an experiment's toolchain on this host. It runs nothing.
func Inspect(experiment *events.Experiment) (Toolchain, error) {
	params := slices.Concat(experiment.Space.Params, experiment.Space.Inputs)
	buildTools, buildSettings, err := uses(experiment.Build.Command, params)
	if err != nil {
		return Toolchain{}, err
	}
	tools, local, err := uses(experiment.Run.Command, params)
	if err != nil {
		return Toolchain{}, err
	}
	var portable []string
	if experiment.HasBuild() {
		buildTools = slices.Concat(buildTools, strings.Fields("cc "+os.Getenv("CC")+" "+os.Getenv("CXX")+" "+os.Getenv("FC")))
		tools, local = slices.Concat(tools, buildTools, commonTools), append(local, buildSettings...)
		for _, assignment := range os.Environ() {
			if name, _, _ := strings.Cut(assignment, "="); toolSetting.MatchString(name) {
				local = append(local, assignment)
				if !strings.HasSuffix(name, "PATH") {
					portable = append(portable, assignment)
				}
			}
		}
	}
	for _, tool := range slices.Compact(slices.Sorted(slices.Values(tools))) {
		if strings.Contains(tool, "/") && !filepath.IsAbs(tool) {
			continue // part of the project, or built by it
		}
		path, _ := process.LookPath("/", os.Environ(), tool) // most are not installed
		if info, err := os.Stat(path); err == nil {
			local = append(local, fmt.Sprint(tool, path, info.Size(), info.ModTime().UnixNano()))
			if slices.Contains(buildTools, tool) {
				content, _ := workspace.HashFile(path) // one that cannot be read counts by its name
				portable = append(portable, tool+content)
			}
		}
	}
	slices.Sort(portable)
	slices.Sort(local)
	return Toolchain{workspace.Hash(portable...), workspace.Hash(local...)}, nil
}

// uses lists the programs that a command may call, and the inherited variables that it reads.
func uses(command string, params []space.Param) (tools, settings []string, err error) {
	script, err := shell.Parse(command)
	if err != nil {
		return nil, nil, err
	}
	read, _ := script.Variables()
	for _, name := range read {
		isParam := false
		for _, p := range params {
			if p.Variable() == name {
				tools, isParam = append(tools, p.Labels...), true // it may choose the compiler
			}
		}
		if assignment := name + "=" + os.Getenv(name); !isParam && !fleetingSetting.MatchString(assignment) {
			settings = append(settings, assignment)
		}
	}
	env := shell.Environment(buildEnvironment(), "/", events.Assignments(space.Variables(params, space.Defaults(params))))
	return append(tools, script.Programs(env)...), settings, nil
}

// Version returns how this host's C compiler describes itself, or "".
func Version(ctx context.Context) string {
	answer, _ := process.Ask(ctx, "", "cc", "--version") // there need not be one
	line, _, _ := strings.Cut(answer.Stdout, "\n")
	return line
}

// buildEnvironment fixes the date that compilers see, so that __TIME__ does not
// make equal builds differ, and names this program, which need not be on the path.
func buildEnvironment() []string {
	env := os.Environ()
	if os.Getenv("SOURCE_DATE_EPOCH") == "" {
		env = append(env, "SOURCE_DATE_EPOCH=946684800")
	}
	if self, err := os.Executable(); err == nil && os.Getenv(events.SelfVariable) == "" {
		env = append(env, events.SelfVariable+"="+self)
	}
	return env
}

// lastingEnvironment lists the variables that a build might depend on. A
// Makefile can read any, so the cache is keyed by nearly all.
func lastingEnvironment() []string {
	return slices.Sorted(slices.Values(slices.DeleteFunc(os.Environ(), fleetingSetting.MatchString)))
}
