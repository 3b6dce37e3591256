// Package runner turns artifacts into samples: it runs each round that the
// selector orders, times it, and checks its answers.
package runner

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"hone/events"
	"hone/events/space"
	"hone/runner/hostlock"
	"hone/runner/process"
	"hone/runner/workspace"
)

// A Runner is the runner stage of one host.
type Runner struct {
	store workspace.Store
	dir   string
	lock  hostlock.Lock

	// log guards what is folded, which tasks read.
	log    sync.Mutex
	ledger events.Ledger
	// open holds the samples so far of each unfinished round.
	open  map[int][]*events.Sample
	taken map[int]bool

	// busy is held for a whole round, and guards the rest.
	busy     sync.Mutex
	launcher process.Launcher
	sampler  *sampler
}

// New returns a runner that finds files in store and works in dir.
func New(store workspace.Store, dir string, lock hostlock.Lock) (*Runner, error) {
	r := &Runner{
		store: store, dir: filepath.Join(dir, "run"), lock: lock,
		open: map[int][]*events.Sample{}, taken: map[int]bool{},
	}
	if err := os.MkdirAll(r.dir, 0o700); err != nil {
		return nil, err
	}
	return r, r.launcher.Start()
}

// Close ends the runner's launcher. No task may be running.
func (r *Runner) Close() { r.launcher.Close() }

// Fold implements events.Worker.
func (r *Runner) Fold(e events.Event) error {
	r.log.Lock()
	defer r.log.Unlock()
	if err := r.ledger.Fold(e); err != nil {
		return err
	}
	switch body := e.Body.(type) {
	case *events.Round:
		r.open[body.Round] = nil
	case *events.Sample:
		r.open[body.Round] = append(r.open[body.Round], body)
		if len(r.open[body.Round]) == r.ledger.Slots(r.ledger.Rounds[body.Round]) {
			delete(r.open, body.Round)
			delete(r.taken, body.Round)
		}
	}
	return nil
}

// A slot is all that one sample needs, copied out of the ledger.
type slot struct {
	sample        *events.Sample
	config, input space.Config
	artifact      string
	// closesCalibration marks the baseline's last run on this input in its first round.
	closesCalibration bool
}

// Next implements events.Worker. A round that was interrupted goes on from its
// first missing sample.
func (r *Runner) Next() events.Task {
	r.log.Lock()
	defer r.log.Unlock()
	for _, number := range slices.Sorted(maps.Keys(r.open)) {
		if r.taken[number] {
			continue
		}
		r.taken[number] = true
		round, earlier := r.ledger.Rounds[number], slices.Clone(r.open[number])
		var slots []slot
		for i := len(earlier); i < r.ledger.Slots(round); i++ {
			sample := r.ledger.Blank(round, i)
			trial := r.ledger.Trials[sample.Trial]
			s := slot{sample: sample, config: trial.Config, input: r.ledger.Inputs[sample.Input]}
			if trial.Built != nil {
				s.artifact = trial.Built.Artifacts[sample.Input]
			}
			s.closesCalibration = round.Phase == events.PhaseBaseline && i >= r.ledger.Slots(round)-len(r.ledger.Inputs)
			slots = append(slots, s)
		}
		started, references := r.ledger.Started, slices.Clone(r.ledger.References)
		return func(ctx context.Context, report func(events.Body) error) error {
			r.busy.Lock()
			defer r.busy.Unlock()
			if err := r.prepare(started, references); err != nil {
				return err
			}
			return r.runRound(ctx, round, slots, earlier, report)
		}
	}
	return nil
}

func (r *Runner) prepare(started *events.Started, references []*events.Sample) (err error) {
	if r.sampler == nil {
		if r.sampler, err = newSampler(started, r.store, r.dir, &r.launcher); err != nil {
			return err
		}
	}
	return r.sampler.checker.catchUp(references)
}

func (r *Runner) runRound(ctx context.Context, round *events.Round, slots []slot, earlier []*events.Sample, report func(events.Body) error) error {
	release, err := r.lock.Exclusive(ctx)
	if err != nil {
		return err
	}
	defer release()
	stopped := map[int]bool{}
	for _, sample := range earlier {
		stopped[sample.Trial] = sample.Status != events.OK
	}
	for _, s := range slots {
		if stopped[s.sample.Trial] {
			s.sample.Status = events.Skipped
		} else if err := r.sampler.take(ctx, round, s); err != nil {
			return err
		}
		stopped[s.sample.Trial] = s.sample.Status != events.OK
		if err := report(s.sample); err != nil {
			return err
		}
	}
	return nil
}
