// Package runner turns artifacts into samples: it runs each round that the
// selector orders, times it, and checks its answers.
package runner

import (
	"context"
	"math"
	"sync"

	"hone/events"
	"hone/events/space"
	"hone/runner/hostlock"
	"hone/runner/workspace"
)

// A Runner is the runner stage of one run on one host.
type Runner struct {
	// host names this host in samples; it is empty in a local run.
	host string
	lock hostlock.Lock
	// busy is held for a whole round.
	busy    sync.Mutex
	sampler *sampler
}

// New returns a runner. The run's sources must be in the site's store.
func New(started *events.Started, site workspace.Site, host string, lock hostlock.Lock) (*Runner, error) {
	sampler, err := newSampler(started, site)
	if err != nil {
		return nil, err
	}
	return &Runner{host: host, lock: lock, sampler: sampler}, sampler.launcher.Start()
}

// Close implements events.Worker.
func (r *Runner) Close() { r.sampler.launcher.Close() }

// A slot is all that one sample needs, copied out of the ledger.
type slot struct {
	sample        *events.Sample
	config, input space.Config
	artifact      string
	// workload names what the right answer depends on, and baseline says that
	// this run gives it.
	workload workload
	baseline bool
	// closesBaseline marks the last run on this input in the baseline's first round.
	closesBaseline bool
}

// Task implements events.Worker. A round that was interrupted goes on from its
// first missing sample.
func (r *Runner) Task(ledger *events.Ledger, assignment *events.Assignment) events.Task {
	round := *assignment.Round
	// A slower host gets longer, or it would cut what others would not.
	round.Cutoff *= math.Exp(max(ledger.Drifts[r.host], 0))
	var slots []slot
	var trials []*events.Trial
	for i := len(assignment.Samples); i < ledger.Slots(&round); i++ {
		s := slot{sample: ledger.Blank(&round, i)}
		trial := ledger.Trials[s.sample.Trial]
		s.sample.Host, s.config, s.input = r.host, trial.Config, ledger.Inputs[s.sample.Input]
		s.workload, s.baseline = workloadOf(ledger, s.sample), ledger.Experiment.IsBaseline(trial.Config)
		if trials = append(trials, trial); trial.Built != nil {
			s.artifact = trial.Built.Artifacts[s.sample.Input]
		}
		s.closesBaseline = round.Phase == events.PhaseBaseline && i >= ledger.Slots(&round)-len(ledger.Inputs)
		slots = append(slots, s)
	}
	stopped := map[int]bool{}
	for _, sample := range assignment.Samples {
		stopped[sample.Trial] = sample.Status != events.OK
	}
	var references []reference
	for _, sample := range ledger.ReferencesFor(trials) {
		references = append(references, reference{workloadOf(ledger, sample), sample.Outputs})
	}

	return func(ctx context.Context, report func(events.Body) error) error {
		r.busy.Lock()
		defer r.busy.Unlock()
		if err := r.sampler.checker.catchUp(references); err != nil {
			return err
		}
		release, err := r.lock.Exclusive(ctx)
		if err != nil {
			return err
		}
		defer release()
		for _, s := range slots {
			if stopped[s.sample.Trial] {
				s.sample.Status = events.Skipped
			} else if err := r.sampler.take(ctx, &round, s); err != nil {
				return err
			}
			stopped[s.sample.Trial] = s.sample.Status != events.OK
			if err := report(s.sample); err != nil {
				return err
			}
		}
		return nil
	}
}
