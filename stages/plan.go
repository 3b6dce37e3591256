package stages

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"

	"hone/compiler"
	"hone/events"
	"hone/runner"
	"hone/runner/hostlock"
	"hone/runner/workspace"
	"hone/stages/project"
)

// A plan is a run to work on: a new one, or an unfinished one to resume.
type plan struct {
	run project.Run
	// started is what a new run begins with.
	started *events.Started
	session events.Session
}

// maxDefaultBuilders bounds a batch, as wider ones learn too little from each sample.
const maxDefaultBuilders = 8

func makePlan(order *Order, store workspace.Store) (plan, error) {
	started, sources, err := describe(order, store)
	if err != nil {
		return plan{}, err
	}
	p := plan{started: started, session: events.Session{
		Platform: Platform(), Host: hostlock.Host(), Limits: order.Limits, FileBudget: order.File.Budget,
		Runners: 1, Builders: cmp.Or(order.File.Jobs, min(runtime.NumCPU(), maxDefaultBuilders)),
	}}
	runs, err := order.Project.Runs()
	if err != nil {
		return plan{}, err
	}
	var inherited events.Limits
	if last := len(runs) - 1; last >= 0 && !runs[last].Sealed() {
		var earlier events.Ledger
		// The log mends a damaged end of the file, so only its start must be sound.
		readErr := runs[last].Read(earlier.Fold)
		switch {
		case earlier.Started == nil && readErr != nil && !order.New:
			return plan{}, fmt.Errorf("%w; to leave that run as it is and start another, add --new", readErr)
		case earlier.Started == nil && readErr == nil:
			p.run = runs[last] // it was killed before its first event
			err = os.RemoveAll(order.Project.State("streams", p.run.ID))
		case order.New:
		default:
			if reason := whyNotResume(order, &earlier, started, sources, store); reason != "" {
				order.Notify(fmt.Sprintf("starting a new run: run %s is unfinished, but %s", runs[last].ID, reason))
				break
			}
			order.Notify(fmt.Sprintf("resuming run %s after %d samples", runs[last].ID, earlier.Samples))
			p.run, inherited = runs[last], earlier.Session.Limits
			if earlier.Session.FileBudget != order.File.Budget {
				inherited.Seconds = 0
			}
		}
	}
	if p.run.ID == "" {
		p.run = order.Project.NewRun(runs)
	}
	started.Run = p.run.ID
	limits := &p.session.Limits
	*limits = events.Limits{
		Seconds:     cmp.Or(limits.Seconds, inherited.Seconds),
		Evaluations: cmp.Or(limits.Evaluations, inherited.Evaluations),
		Samples:     cmp.Or(limits.Samples, inherited.Samples),
	}
	if order.Settings.Job == events.JobTune {
		limits.Seconds = cmp.Or(limits.Seconds, order.File.Budget)
	}
	return p, errors.Join(err, removeSealedStreams(order.Project, runs))
}

// describe returns the first event of a new run, less its id.
func describe(order *Order, store workspace.Store) (*events.Started, workspace.Tree, error) {
	started := &events.Started{Experiment: order.File.Experiment, Settings: order.Settings, Logic: Logic, HostKind: runner.HostKind(), Hints: order.Hints}
	started.Settings.Strategy = cmp.Or(order.Settings.Strategy, events.StrategyModel)
	if !order.SeedGiven {
		started.Settings.Seed = uint64(rand.Uint32())
	}
	sources, err := order.Project.Snapshot(store, &started.Experiment)
	if err != nil {
		return nil, nil, err
	}
	if started.Sources, err = store.PutTree(sources); err != nil {
		return nil, nil, err
	}
	started.Toolchain, err = compiler.Toolchain(&started.Experiment)
	return started, sources, err
}

// whyNotResume returns what has changed since the earlier run, or "".
func whyNotResume(order *Order, earlier *events.Ledger, now *events.Started, sources workspace.Tree, store workspace.Store) string {
	was, _ := events.Marshal(earlier.Experiment) // both have been encoded before, or will fail to be
	is, _ := events.Marshal(now.Experiment)
	switch {
	case !bytes.Equal(was, is):
		return "the experiment has changed"
	case earlier.Sources != now.Sources:
		if before, err := store.Tree(earlier.Sources); err == nil {
			return fmt.Sprintf("the sources have changed (%s)", before.FirstDifference(sources))
		}
		return "the sources have changed"
	case earlier.Toolchain != now.Toolchain:
		return "a compiler, another program that it uses, or a variable that steers one has changed"
	case earlier.HostKind != now.HostKind:
		return "it ran on another kind of host: " + earlier.HostKind
	case earlier.Logic != now.Logic:
		return "another version of hone began it"
	case earlier.Settings.Job != now.Settings.Job || earlier.Settings.FixedSamples != now.Settings.FixedSamples:
		return "it is another kind of run"
	case order.SeedGiven && earlier.Settings.Seed != now.Settings.Seed:
		return "it has another seed"
	case order.Settings.Strategy != "" && earlier.Settings.Strategy != now.Settings.Strategy:
		return "it has another strategy"
	case len(now.Hints) > 0 && len(earlier.Hints) == 0:
		return "it began without hints"
	case !isCached(earlier, store):
		return "its builds are no longer in the cache"
	}
	return ""
}

func isCached(ledger *events.Ledger, store workspace.Store) bool {
	for _, sample := range ledger.References {
		if slices.ContainsFunc(sample.Outputs, func(hash string) bool { return !store.Has(hash) }) {
			return false
		}
	}
	return !slices.ContainsFunc(ledger.Trials, func(trial *events.Trial) bool {
		needed := trial.Built != nil && trial.Subject == trial && !trial.Status.Failed()
		return needed && slices.ContainsFunc(trial.Built.Artifacts, func(tree string) bool { return !store.HasTree(tree) })
	})
}

// removeSealedStreams finishes the clean-up of runs that were killed while sealing.
func removeSealedStreams(p project.Project, runs []project.Run) error {
	streams, _ := os.ReadDir(p.State("streams")) // a new project has none
	var err error
	for _, stream := range streams {
		if slices.ContainsFunc(runs, func(run project.Run) bool { return run.ID == stream.Name() && run.Sealed() }) {
			err = errors.Join(err, os.RemoveAll(p.State("streams", stream.Name())))
		}
	}
	return err
}
