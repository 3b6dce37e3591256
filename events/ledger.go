package events

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"hone/events/space"
)

// A Ledger holds the facts of a run that every stage needs. The zero value is
// ready to fold a log.
type Ledger struct {
	*Started
	Session  Session
	Finished *Finished
	// Inputs lists the workloads; a run without inputs has one, which is empty.
	Inputs []space.Config
	Trials []*Trial
	Rounds []*Round
	// Open holds the builds and rounds that lack a result, oldest first.
	// Completed is the one that the latest event closed, if any.
	Open      []*Assignment
	Completed *Assignment
	// Drifts holds the latest drift of each calibrated host.
	Drifts map[string]float64
	// References holds the baseline's samples whose outputs define the right answer.
	References []*Sample

	// Active is the last clock reading plus the work reported since.
	Active  float64
	Noise   float64
	Builds  int
	Samples int

	// OtherNoises holds the noise of the objectives after the first.
	OtherNoises []float64
	// ManyFlags is set when the run is a sparse search of many flags.
	ManyFlags bool

	ranking  ranking
	cold     float64
	subjects map[string]*Trial
}

// Fold absorbs the next event, and refuses one that does not fit the earlier ones.
func (l *Ledger) Fold(e Event) error {
	if err := l.fold(e.Body); err != nil {
		return fmt.Errorf("event %d (%s): %w", e.Seq, e.Body.Kind(), err)
	}
	return nil
}

var errOutOfPlace = errors.New("it does not fit the events before it")

func (l *Ledger) fold(body Body) error {
	if _, opens := body.(*Started); opens != (l.Started == nil) || !l.sound(body) {
		return errOutOfPlace
	}
	l.Completed = nil
	switch b := body.(type) {
	case *Started:
		l.Started, l.Inputs = b, space.Combinations(b.Experiment.Space.Inputs)
		l.ManyFlags = b.Settings.Job == JobTune && cmp.Or(b.Settings.Strategy, StrategyModel) == StrategyModel && b.Experiment.Space.ManyFlags()
		l.subjects, l.Drifts = map[string]*Trial{}, map[string]float64{}
	case *Session:
		l.Session = *b
		for _, assignment := range l.Open {
			assignment.Paused = true
		}
	case *Capacity:
		l.Session.Capacity = *b
	case *Claim:
		l.foldClaim(b)
	case *Clock:
		l.Active = max(l.Active, b.Active)
	case *Request:
		if b.Trial != len(l.Trials) {
			return errOutOfPlace
		}
		trial := &Trial{ID: b.Trial, Config: b.Config, Workload: l.Experiment.Workload(b.Config).Key()}
		trial.Simplest = trial
		for i, value := range b.Config {
			if value != l.Experiment.Space.Params[i].Default {
				trial.Changes++
			}
		}
		if !l.Experiment.HasBuild() {
			trial.Subject = trial
		} else {
			l.Open = append(l.Open, &Assignment{Stage: Compiler, ID: b.Trial, Request: b})
		}
		l.Trials = append(l.Trials, trial)
	case *Built:
		assignment := l.Assignment(Compiler, b.Trial)
		if assignment == nil {
			return errOutOfPlace
		}
		l.close(assignment)
		l.foldBuilt(b)
	case *Round:
		if b.Round != len(l.Rounds) || !l.knows(b.Reference) || !l.knows(b.Passes...) || len(b.Passes) == 0 {
			return errOutOfPlace
		}
		l.Rounds, l.Open = append(l.Rounds, b), append(l.Open, &Assignment{Stage: Runner, ID: b.Round, Round: b})
	case *Sample:
		assignment := l.Assignment(Runner, b.Round)
		if assignment == nil || b.Slot != len(assignment.Samples) || !l.knows(b.Trial) || b.Input != b.Slot%len(l.Inputs) {
			return errOutOfPlace
		}
		if assignment.Samples = append(assignment.Samples, b); len(assignment.Samples) == l.Slots(assignment.Round) {
			l.close(assignment)
		}
		l.foldSample(b)
	case *Estimate:
		return l.foldEstimate(b)
	case *Finished:
		l.Finished = b
	}
	return nil
}

func (l *Ledger) knows(trials ...int) bool {
	return !slices.ContainsFunc(trials, func(id int) bool { return id < 0 || id >= len(l.Trials) })
}

func (l *Ledger) foldBuilt(b *Built) {
	trial := l.Trials[b.Trial]
	trial.Built, trial.Subject, trial.Losses = b, trial, 0
	if !b.Cached {
		l.Builds++
		l.Active += b.Seconds / float64(max(l.Session.Capacity.Builders, 1))
	}
	if b.Status != OK {
		trial.Status = b.Status
		return
	}
	if b.Identity == "" {
		return
	}
	received := make(space.Config, 0, len(trial.Config))
	for i := range l.Experiment.Space.Params {
		if l.Experiment.Space.Params[i].ToRun {
			received = append(received, trial.Config[i])
		}
	}
	key := b.Identity + received.Key()
	if earlier := l.subjects[key]; earlier != nil {
		if trial.Subject = earlier; trial.Changes < earlier.Simplest.Changes {
			earlier.Simplest = trial
		}
	} else {
		l.subjects[key] = trial
	}
}

func (l *Ledger) foldSample(b *Sample) {
	trial := l.Trials[b.Trial]
	if len(b.Outputs) > 0 {
		l.References = append(l.References, b)
	}
	if b.Status == Exhausted {
		trial.Exhausted = true
	}
	if b.Status.Ran() {
		l.Samples++
		l.Active += b.Wall / float64(max(l.Session.Capacity.Runners, 1))
		trial.samples++
		trial.wall += b.Wall
	}
}

func (l *Ledger) foldEstimate(b *Estimate) error {
	if b.Round < 0 || b.Round >= len(l.Rounds) {
		return errOutOfPlace
	}
	if l.Noise = b.Noise; b.Host != "" {
		l.Drifts[b.Host] = b.Drift
	}
	if b.Cold != l.cold {
		for _, trial := range l.Trials {
			if trial.cold && trial.Status == OK {
				trial.Loss += l.cold - b.Cold
				l.ranking.note(trial)
			}
		}
		l.cold = b.Cold
	}
	for _, estimate := range b.Trials {
		if !l.knows(estimate.Trial) || math.IsNaN(estimate.Loss) {
			return errOutOfPlace
		}
		trial := l.Trials[estimate.Trial]
		trial.Losses = 0
		trial.Status, trial.Loss, trial.Spread, trial.Count = estimate.Status, estimate.Loss, estimate.Spread, estimate.Count
		if trial.cold = estimate.Cold; trial.cold {
			trial.Loss -= l.cold
		}
		l.ranking.note(trial)
	}
	return l.foldOthers(b.Others)
}

// Ranking returns the subjects whose status is OK, lowest loss first.
func (l *Ledger) Ranking() []*Trial { return l.ranking.read() }

// Baseline returns the trial that gains are measured against, or nil.
func (l *Ledger) Baseline() *Trial {
	if len(l.Trials) == 0 || l.Settings.Job == JobSearch {
		return nil
	}
	return l.Trials[0]
}

// Leader returns the trial that would go to confirmation now, or nil. A trial
// is charged its standard error, so one lucky sample does not outrank many,
// and its burden.
func (l *Ledger) Leader() *Trial {
	var leader *Trial
	lowest := math.Inf(1)
	for rank, trial := range l.Ranking() {
		if trial.Loss >= lowest || rank == 32 && !l.ManyFlags {
			break
		}
		if bound := trial.Loss + l.Burden(trial) + l.Noise/math.Sqrt(float64(trial.Count)); bound < lowest {
			leader, lowest = trial, bound
		}
	}
	return leader
}

// Burden is the loss that a subject is charged for its length among many flags,
// where a long one has most of its changes by chance and is costly to minimise.
func (l *Ledger) Burden(t *Trial) float64 {
	if !l.ManyFlags {
		return 0
	}
	return 0.01 * max(math.Sqrt(float64(t.Simplest.Changes))-1, 0)
}

// PassSeconds returns the wall time of one pass of a trial.
func (l *Ledger) PassSeconds(t *Trial) float64 { return t.SampleSeconds() * float64(len(l.Inputs)) }

// LossOf turns a value of the objective into a loss.
func (l *Ledger) LossOf(value float64) float64 {
	return Goal{Maximize: l.Experiment.Run.Maximize}.Loss(value)
}

// Describe names a trial by what it changes from the defaults.
func (l *Ledger) Describe(t *Trial) string {
	var changes []string
	for i := range l.Experiment.Space.Params {
		p := &l.Experiment.Space.Params[i]
		switch text := p.Format(t.Config[i]); {
		case t.Config[i] == p.Default:
		case p.Group != "" && text != "":
			changes = append(changes, text)
		default:
			changes = append(changes, p.Name+"="+text)
		}
	}
	if len(changes) == 0 {
		return "the baseline"
	}
	return strings.Join(changes, " ")
}
