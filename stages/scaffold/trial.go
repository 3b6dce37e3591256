package scaffold

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"hone/events"
	"hone/runner/process"
	"hone/runner/shell"
	"hone/runner/workspace"
	"hone/stages/project"
)

const (
	buildLimit = 30 * time.Minute
	runLimit   = 10 * time.Second
	briefRun   = 5 * time.Millisecond
)

// A trial is a temporary copy of a project, as a run's builds will see it.
type trial struct {
	// name is that of the project's folder.
	name     string
	scratch  string
	sources  workspace.Tree
	folder   *workspace.Copy
	launcher process.Launcher
}

func newTrial(dir string) (*trial, error) {
	origin, err := project.Open(dir)
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "hone-init-")
	if err != nil {
		return nil, err
	}
	t := &trial{name: filepath.Base(origin.Dir), scratch: scratch}
	store, err := workspace.OpenStore(filepath.Join(scratch, "store"))
	if err == nil {
		// If our output goes to a file of the project, the snapshot notes that in the state folder.
		if os.Mkdir(origin.State(), 0o755) == nil {
			defer func() { _ = os.Remove(origin.State()) }() // this fails if there is a note
		}
		t.sources, err = origin.Snapshot(store, &events.Experiment{Build: events.BuildStep{Command: "any"}}, false, "")
	}
	if err != nil {
		t.close()
		return nil, err
	}
	t.folder = workspace.NewCopy(store, filepath.Join(scratch, "copy"))
	return t, nil
}

func (t *trial) close() {
	t.launcher.Close()
	_ = workspace.RemoveAll(t.scratch) // it is in the temporary folder
}

func (t *trial) log() string { return filepath.Join(t.scratch, "log") }

func (t *trial) run(ctx context.Context, command string, limit time.Duration, assignments ...string) (process.Result, error) {
	script, err := shell.Parse(command)
	if err != nil {
		return process.Result{}, err
	}
	env := shell.Environment(os.Environ(), t.folder.Dir, assignments)
	return t.launcher.Run(ctx, process.Command{Args: script.Args(env), Env: env, Dir: t.folder.Dir, Stdout: t.log(), Stderr: t.log(), Limit: limit})
}

// A buildFailure is a build that was tried and did not work.
type buildFailure string

func (f buildFailure) Error() string { return "the trial build failed: " + string(f) }

func isBuildFailure(err error) bool { return errors.As(err, new(buildFailure)) }

// build runs a command in a fresh copy, with the baseline's flags.
func (t *trial) build(ctx context.Context, command string, assignments ...string) error {
	if err := t.folder.Reset(t.sources); err != nil {
		return err
	}
	result, err := t.run(ctx, command, buildLimit, append(assignments, "flags=-O3")...)
	if err == nil && result.Failure != "" {
		return buildFailure(process.Describe(result.Failure, t.log()))
	}
	return err
}

// tryProgram runs what was just built, and notes in the draft what its command lacks.
func (t *trial) tryProgram(ctx context.Context, draft *Draft) error {
	result, err := t.run(ctx, draft.run(), runLimit)
	if err != nil {
		return err
	}
	printed, err := os.Stat(t.log())
	switch {
	case err != nil:
		return err
	case result.TimedOut:
		draft.Missing = fmt.Sprintf("the program ran for over %v; give it arguments for a shorter run, or raise the budget.", runLimit)
	case result.Failure != "":
		draft.Missing = "the program fails without arguments; add them, or its input, to the command under [run]."
	case printed.Size() == 0:
		draft.Missing = `the program prints nothing to check; under [run], give it arguments, or add files = ["what it writes"] or check = "none".`
	default:
		draft.Brief = result.Wall < briefRun
	}
	return nil
}
