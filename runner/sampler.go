package runner

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"hone/events"
	"hone/runner/process"
	"hone/runner/shell"
	"hone/runner/workspace"
)

// A sampler takes the samples of one experiment.
type sampler struct {
	experiment *events.Experiment
	store      workspace.Store
	launcher   process.Launcher
	script     *shell.Script
	metric     *regexp.Regexp
	checker    *checker
	sources    workspace.Tree
	folder     *workspace.Copy
	// stdout and stderr lie outside the folder that the program sees.
	stdout, stderr string
	// source is what reads counters, in a run that has any.
	source string
	// loops is set in a run that times them.
	loops *loopWatch
}

func newSampler(started *events.Started, site workspace.Site) (*sampler, error) {
	store, dir := site.Store, filepath.Join(site.Work, "run")
	s := &sampler{
		experiment: &started.Experiment, store: store, source: counterSource(started),
		folder: workspace.NewCopy(store, filepath.Join(dir, "project")),
		stdout: filepath.Join(dir, "stdout"), stderr: filepath.Join(dir, "stderr"),
	}
	if started.Settings.Job == events.JobLoops {
		s.loops = &loopWatch{path: filepath.Join(dir, "loops"), artifacts: map[string]*loopIndex{}}
	}
	step := &started.Experiment.Run
	err := os.MkdirAll(dir, 0o700)
	if err != nil {
		return nil, err
	}
	if s.script, err = shell.Parse(step.Command); err != nil {
		return nil, err
	}
	if step.Metric != "" {
		if s.metric, err = regexp.Compile(step.Metric); err != nil {
			return nil, err
		}
	}
	if s.sources, err = store.Tree(started.Sources); err != nil {
		return nil, err
	}
	s.checker, err = newChecker(s)
	return s, err
}

// take runs the program and fills in the slot's sample.
func (s *sampler) take(ctx context.Context, round *events.Round, slot slot) error {
	var artifact workspace.Tree
	if slot.artifact != "" {
		var err error
		if artifact, err = s.store.Tree(slot.artifact); err != nil {
			return err
		}
	}
	// No run may profit from, or be checked by, what an earlier one left.
	reset := func() error { return s.folder.Reset(s.sources, artifact) }
	if err := reset(); err != nil {
		return err
	}
	env := shell.Environment(os.Environ(), s.folder.Dir, events.Assignments(s.experiment.RunVariables(slot.config, slot.input)))
	limit, cuts := round.Timeout, round.Cutoff > 0 && (round.Timeout == 0 || round.Cutoff < round.Timeout)
	if cuts = cuts && !slot.sample.Warmup; cuts {
		limit = round.Cutoff
	}
	command := process.Command{
		Args: s.script.Args(env), Env: env, Dir: s.folder.Dir, Stdout: s.stdout, Stderr: s.stderr,
		Limit: time.Duration(limit * float64(time.Second)), ExactPeak: s.experiment.Run.Measures(events.PeakMemory),
	}
	if s.loops != nil {
		return s.watchLoops(ctx, round, slot, command, artifact)
	} else if round.Phase == events.PhaseCount {
		return s.count(ctx, round.Counters, slot.sample, command, reset)
	}
	return s.run(ctx, slot, command, artifact, cuts)
}

// watchLoops takes a sample with a reading of its loops.
func (s *sampler) watchLoops(ctx context.Context, round *events.Round, slot slot, command process.Command, artifact workspace.Tree) error {
	if err := CheckThreads(s.experiment, slot.input); err != nil {
		slot.sample.Status, slot.sample.Detail = events.Crashed, err.Error()
		return nil //nolint:nilerr // on a deployment only the sample reaches the user
	}
	if err := s.loops.prepare(round, &command); err != nil {
		return err
	}
	if err := s.run(ctx, slot, command, artifact, false); err != nil || slot.sample.Status != events.OK {
		return err
	}
	return s.loops.read(round, slot, s.folder.Dir)
}

// run times a command and judges it. If cuts is set, its limit is a cut-off.
func (s *sampler) run(ctx context.Context, slot slot, command process.Command, artifact workspace.Tree, cuts bool) error {
	result, err := s.launcher.Run(ctx, command)
	if err != nil {
		return err
	}
	// On a full disk a sound program fails, or loses some of its output.
	if err := workspace.CheckRoom(s.folder.Dir); err != nil {
		return err
	}

	sample := slot.sample
	sample.Wall, sample.CPU, sample.PeakBytes = result.Wall.Seconds(), result.CPU.Seconds(), result.PeakBytes
	switch {
	case result.TimedOut && cuts:
		sample.Status, sample.Value = events.Cut, sample.Wall
	case result.TimedOut:
		sample.Status, sample.Detail = events.TimedOut, process.Describe(result.Failure, s.stdout, s.stderr)
	case result.Failure != "":
		sample.Status, sample.Detail = events.Crashed, process.Describe(result.Failure, s.stdout, s.stderr)
	default:
		return s.judge(ctx, slot, command, artifact)
	}
	return nil
}
