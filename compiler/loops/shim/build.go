// Package shim runs a project's own build with unroll directives in its loops.
//
// Scripts named after the compilers go first on the PATH, so any build system
// calls hone with each file's real options. hone then finds the file's loops,
// compiles an edited copy in its place, and reads the compiler's report of what
// it did. No source file is changed.
package shim

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"hone/events"
	"hone/runner/shell"
)

// A Plan says what a build does to the loops. With Count, they count their
// iterations in the order given, and their factors mean nothing.
type Plan struct {
	Count bool               `json:"count,omitempty"`
	Loops []events.Directive `json:"loops,omitempty"`
}

// PlanVariable holds a build's Plan, as JSON.
const PlanVariable = "HONE_LOOP_PLAN"

// These give each call of a compiler the project's folder, and the build's scratch folder.
const (
	rootVariable    = "HONE_LOOP_ROOT"
	scratchVariable = "HONE_LOOP_SCRATCH"
)

// Wrap returns the command that carries out a build command through [Build].
func Wrap(command string) string {
	return `"$` + events.SelfVariable + `" loops build -- ` + shell.Quote(command)
}

var compilerName = regexp.MustCompile(`^([\w.]+-)*(cc|c\+\+|gcc|g\+\+|clang|clang\+\+|gfortran|f95)(-[\d.]+)?$`)

// Build runs a shell command in the current folder, and writes there the list of
// the loops that it compiled. If the command fails, the error is an *exec.ExitError.
func Build(ctx context.Context, command string) error {
	root, err := os.Getwd()
	if err != nil {
		return err
	}
	// Beside the private copy, it is removed with that even if this process is killed.
	scratch := root + ".loops"
	if err := errors.Join(os.RemoveAll(scratch), os.MkdirAll(filepath.Join(scratch, "bin"), 0o700)); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	if err := writeScripts(filepath.Join(scratch, "bin")); err != nil {
		return err
	}
	build := exec.CommandContext(ctx, "/bin/sh", "-c", command)
	build.Stdout, build.Stderr = os.Stdout, os.Stderr
	build.Env = append(os.Environ(), rootVariable+"="+root, scratchVariable+"="+scratch, "PATH="+filepath.Join(scratch, "bin")+":"+os.Getenv("PATH"))
	if err := build.Run(); err != nil {
		return err
	}
	return gather(scratch)
}

// writeScripts stands in for each compiler on the PATH.
func writeScripts(dir string) error {
	for _, folder := range slices.Backward(filepath.SplitList(os.Getenv("PATH"))) {
		entries, _ := os.ReadDir(folder) // not all exist
		for _, entry := range entries {
			if !compilerName.MatchString(entry.Name()) {
				continue
			}
			script := fmt.Sprintf("#!/bin/sh\nexec \"$%s\" loops compile -- %s \"$@\"\n", events.SelfVariable, shell.Quote(filepath.Join(folder, entry.Name())))
			if err := os.WriteFile(filepath.Join(dir, entry.Name()), []byte(script), 0o700); err != nil {
				return err
			}
		}
	}
	return nil
}

// gather joins the lists of all calls. Of a file that was compiled twice, the
// loops that were unrolled further count.
func gather(scratch string) error {
	calls, err := os.ReadDir(scratch)
	if err != nil {
		return err
	}
	var all []events.Loop
	for _, call := range calls {
		var some []events.Loop
		if data, err := os.ReadFile(filepath.Join(scratch, call.Name(), events.LoopManifest)); err == nil {
			if err := json.Unmarshal(data, &some); err != nil {
				return err
			}
		}
		all = append(all, some...)
	}
	if len(all) == 0 {
		return errors.New("the build compiled no loop of C or Fortran that hone could see; it must call gcc, clang or gfortran by name, not by a path, and not find its objects up to date")
	}
	slices.SortStableFunc(all, func(a, b events.Loop) int {
		if order := strings.Compare(a.Name(), b.Name()); order != 0 {
			return order
		}
		return b.Code.Unrolled - a.Code.Unrolled
	})
	return writeList(".", slices.CompactFunc(all, func(a, b events.Loop) bool { return a.Name() == b.Name() }))
}

func writeList(dir string, loops []events.Loop) error {
	data, err := json.Marshal(loops)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, events.LoopManifest), data, 0o600)
}
