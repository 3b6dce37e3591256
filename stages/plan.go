package stages

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"

	"hone/events"
	"hone/events/archive"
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
	// history holds the archived events of a run that is resumed.
	history []events.Event
}

func makePlan(ctx context.Context, order *Order, store workspace.Store) (*plan, error) {
	started, sources, err := describe(order, store)
	if err != nil {
		return nil, err
	}
	p := &plan{started: started, session: events.Session{
		Platform: Platform(), Host: hostlock.Host(), Limits: order.Limits, FileBudget: order.File.Budget,
	}}
	runs, err := order.Project.Runs()
	if err != nil {
		return nil, err
	}
	earlier, last := &unfinished{}, project.LatestMeasured(runs)
	if last >= 0 && !runs[last].Sealed() && !order.New {
		if earlier, err = readUnfinished(ctx, order, runs[last]); err != nil {
			return nil, fmt.Errorf("%w; to leave that run as it is and start another, add --new", err)
		} else if earlier.Started == nil {
			// It was killed before its first event.
			if err := errors.Join(os.RemoveAll(order.Project.State("streams", runs[last].ID)), os.Remove(runs[last].Path)); err != nil {
				return nil, err
			}
			runs = slices.Delete(runs, last, last+1)
		}
	}
	var reason string
	var resumable *events.Ledger
	if earlier.Started != nil {
		if reason = whyNotResume(order, &earlier.Ledger, started, sources, store); reason == "" {
			resumable = &earlier.Ledger
		}
	}
	obstacle, err := order.Venue.Describe(ctx, started, resumable)
	if err != nil {
		return nil, err
	}
	var inherited events.Limits
	if earlier.Started != nil {
		if reason = cmp.Or(reason, obstacle); reason != "" {
			order.Notify(fmt.Sprintf("starting a new run: run %s is unfinished, but %s", earlier.Run, reason))
		} else {
			order.Notify(fmt.Sprintf("resuming run %s after %d samples", earlier.Run, earlier.Samples))
			started.Sources = earlier.Sources // they may differ in views
			p.run, p.history, inherited = runs[last], earlier.history, earlier.Session.Limits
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
	if order.Settings.Job != events.JobRecord {
		limits.Seconds = cmp.Or(limits.Seconds, order.File.Budget)
	}
	return p, removeSealedStreams(order.Project, runs)
}

// An unfinished run is read once, to plan and for the stages to catch up.
type unfinished struct {
	events.Ledger
	history []events.Event
}

func (u *unfinished) fold(e events.Event) error {
	u.history = append(u.history, e)
	return u.Fold(e)
}

// readUnfinished mends the run's file if need be. An event that this version
// cannot take is no error here, as the run may be passed over anyway.
func readUnfinished(ctx context.Context, order *Order, run project.Run) (*unfinished, error) {
	u := &unfinished{}
	fault := run.Read(u.fold)
	if fault == nil || u.Started != nil && !errors.Is(fault, archive.ErrDamaged) {
		return u, nil
	}
	if err := mendArchive(ctx, order, run, fault); err != nil {
		return nil, err
	}
	u = &unfinished{}
	return u, run.Read(u.fold)
}

// describe returns the first event of a new run, less its id.
func describe(order *Order, store workspace.Store) (*events.Started, workspace.Tree, error) {
	started := &events.Started{Experiment: order.File.Experiment, Settings: order.Settings, Logic: Logic, Deployed: order.Venue.Deployed(), Hints: order.Hints}
	started.Settings.Strategy = cmp.Or(order.Settings.Strategy, events.StrategyModel)
	if !order.SeedGiven {
		started.Settings.Seed = uint64(rand.Uint32())
	}
	sources, err := order.Project.Snapshot(store, &started.Experiment, started.Deployed, order.JoinFile)
	if err != nil {
		return nil, nil, err
	}
	started.Sources, err = store.PutTree(sources)
	return started, sources, err
}

// whyNotResume returns what has changed since the earlier run, or "".
func whyNotResume(order *Order, earlier *events.Ledger, now *events.Started, sources workspace.Tree, store workspace.Store) string {
	var changed string
	if earlier.Sources != now.Sources {
		if before, _ := store.Tree(earlier.Sources); !store.HasTree(earlier.Sources) {
			changed = " since"
		} else if file := order.Project.ChangedSource(before, sources); file != "" {
			changed = " (" + file + "); .honeignore can list files that are none"
		}
	}
	switch {
	case earlier.Deployed && !now.Deployed:
		return "it ran on a deployment; add --join to resume it"
	case now.Deployed && !earlier.Deployed:
		return "it ran on this host alone; leave out --join to resume it"
	case !sameEncoding(earlier.Experiment, now.Experiment):
		return "the experiment has changed"
	case changed != "":
		return "the sources have changed" + changed
	case earlier.Logic != now.Logic && (now.Deployed || earlier.Logic < OldestResumable || earlier.Logic > now.Logic):
		return "another version of hone began it"
	case earlier.Settings.Job != now.Settings.Job || earlier.Settings.FixedSamples != now.Settings.FixedSamples:
		return "it is another kind of run"
	case !sameEncoding(earlier.Settings.Learning, now.Settings.Learning) && !sameEncoding(now.Settings.Learning, events.Learning{}):
		return "it has other settings for learning"
	case order.SeedGiven && earlier.Settings.Seed != now.Settings.Seed:
		return "it has another seed"
	case order.Settings.Strategy != "" && earlier.Settings.Strategy != now.Settings.Strategy:
		return "it has another strategy"
	case len(now.Hints) > 0 && len(earlier.Hints) == 0:
		return "it began without hints"
	case !now.Deployed && !isCached(earlier, store):
		return "its builds are no longer in the cache"
	}
	return ""
}

func sameEncoding(earlier, now any) bool {
	was, _ := events.Marshal(earlier) // both have been encoded before, or will fail to be
	is, _ := events.Marshal(now)
	return bytes.Equal(was, is)
}

func isCached(ledger *events.Ledger, store workspace.Store) bool {
	trees, files := Needs(ledger, ledger.Trials)
	return store.Has(files...) && store.HasTrees(trees)
}

// Needs lists the hashes of what running the trials takes besides the sources.
func Needs(ledger *events.Ledger, trials []*events.Trial) (trees, files []string) {
	for _, trial := range trials {
		// A survey of loops runs every variant, also one that is the same program as another.
		if trial.Built != nil && (trial.Subject == trial || ledger.Settings.Job == events.JobLoops) {
			trees = append(trees, trial.Built.Artifacts...)
		}
	}
	for _, sample := range ledger.ReferencesFor(trials) {
		files = append(files, sample.Outputs...)
	}
	return trees, files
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
