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

// A Trial is a configuration that a run has taken up, and what is known of it.
type Trial struct {
	ID     int
	Config space.Config
	// Built is nil until the build ends, and for good when there is no build.
	Built *Built
	// Subject is the trial whose samples stand for this one: itself, or an
	// earlier trial that the program cannot tell from it. It is nil until the
	// build ends. The fields below are kept on the subject only.
	Subject *Trial

	// Status is empty until the first estimate or a failed build.
	Status Status
	Loss   float64
	Spread float64
	Count  int
	// Exhausted is set when an oracle has no more samples of the trial.
	Exhausted bool

	samples int
	wall    float64
}

// Resolved reports whether the trial has a first result.
func (t *Trial) Resolved() bool { return t.Subject != nil && t.Subject.Status != "" }

// SampleSeconds returns the mean wall time of the trial's samples.
func (t *Trial) SampleSeconds() float64 {
	if t.Subject == nil || t.Subject.samples == 0 {
		return 0
	}
	return t.Subject.wall / float64(t.Subject.samples)
}

// BuildSeconds returns the time that the trial's build took.
func (t *Trial) BuildSeconds() float64 {
	if t.Built == nil {
		return 0
	}
	return t.Built.Seconds
}

// CostFloor is the time in seconds below which costs count as equal. Shorter
// ones are mostly jitter, which must not steer a search.
const CostFloor = 0.1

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
	// Ranking holds the subjects whose status is OK, lowest loss first.
	Ranking []*Trial
	// References holds the baseline's samples whose outputs define the right answer.
	References []*Sample

	// Active is the last clock reading plus the work reported since.
	Active  float64
	Noise   float64
	Builds  int
	Samples int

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
	if _, opens := body.(*Started); opens != (l.Started == nil) {
		return errOutOfPlace
	}
	switch b := body.(type) {
	case *Started:
		l.Started, l.Inputs, l.subjects = b, space.Combinations(b.Experiment.Space.Inputs), map[string]*Trial{}
	case *Session:
		l.Session = *b
	case *Clock:
		l.Active = max(l.Active, b.Active)
	case *Request:
		if b.Trial != len(l.Trials) || len(b.Config) != len(l.Experiment.Space.Params) {
			return errOutOfPlace
		}
		trial := &Trial{ID: b.Trial, Config: b.Config}
		if !l.Experiment.HasBuild() {
			trial.Subject = trial
		}
		l.Trials = append(l.Trials, trial)
	case *Built:
		if !l.knows(b.Trial) || l.Trials[b.Trial].Subject != nil {
			return errOutOfPlace
		}
		l.foldBuilt(b)
	case *Round:
		if b.Round != len(l.Rounds) || !l.knows(b.Reference) || !l.knows(b.Passes...) {
			return errOutOfPlace
		}
		l.Rounds = append(l.Rounds, b)
	case *Sample:
		if !l.knowsRound(b.Round) || !l.knows(b.Trial) || b.Input < 0 || b.Input >= len(l.Inputs) {
			return errOutOfPlace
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

func (l *Ledger) knowsRound(round int) bool { return round >= 0 && round < len(l.Rounds) }

func (l *Ledger) foldBuilt(b *Built) {
	trial := l.Trials[b.Trial]
	trial.Built, trial.Subject = b, trial
	if !b.Cached {
		l.Builds++
		l.Active += b.Seconds / float64(max(l.Session.Builders, 1))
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
		trial.Subject = earlier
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
		l.Active += b.Wall / float64(max(l.Session.Runners, 1))
		trial.samples++
		trial.wall += b.Wall
	}
}

func (l *Ledger) foldEstimate(b *Estimate) error {
	if !l.knowsRound(b.Round) {
		return errOutOfPlace
	}
	l.Noise = b.Noise
	for _, estimate := range b.Trials {
		if !l.knows(estimate.Trial) || math.IsNaN(estimate.Loss) {
			return errOutOfPlace
		}
		trial := l.Trials[estimate.Trial]
		if trial.Status == OK {
			rank := l.rank(trial)
			l.Ranking = slices.Delete(l.Ranking, rank, rank+1)
		}
		trial.Status, trial.Loss, trial.Spread, trial.Count = estimate.Status, estimate.Loss, estimate.Spread, estimate.Count
		if trial.Status == OK {
			l.Ranking = slices.Insert(l.Ranking, l.rank(trial), trial)
		}
	}
	return nil
}

func (l *Ledger) rank(trial *Trial) int {
	rank, _ := slices.BinarySearchFunc(l.Ranking, trial, func(a, b *Trial) int {
		return cmp.Or(cmp.Compare(a.Loss, b.Loss), a.ID-b.ID)
	})
	return rank
}

// Baseline returns the trial that gains are measured against, or nil.
func (l *Ledger) Baseline() *Trial {
	if len(l.Trials) == 0 || l.Settings.Job == JobSearch {
		return nil
	}
	return l.Trials[0]
}

// Leader returns the trial that would go to confirmation now, or nil. A trial
// is charged its standard error, so one lucky sample does not outrank many.
func (l *Ledger) Leader() *Trial {
	var leader *Trial
	lowest := math.Inf(1)
	for _, trial := range l.Ranking[:min(len(l.Ranking), 32)] {
		if trial.Loss >= lowest {
			break
		}
		if bound := trial.Loss + l.Noise/math.Sqrt(float64(trial.Count)); bound < lowest {
			leader, lowest = trial, bound
		}
	}
	return leader
}

// PassSeconds returns the wall time of one pass of a trial.
func (l *Ledger) PassSeconds(t *Trial) float64 { return t.SampleSeconds() * float64(len(l.Inputs)) }

// Slots returns the number of samples in a round.
func (l *Ledger) Slots(r *Round) int { return len(r.Passes) * len(l.Inputs) }

// Blank returns the sample of a round's slot, with no result filled in.
func (l *Ledger) Blank(r *Round, slot int) *Sample {
	pass := slot / len(l.Inputs)
	return &Sample{Round: r.Round, Slot: slot, Trial: r.Passes[pass], Input: slot % len(l.Inputs), Warmup: pass < r.Warmups}
}

// LossOf turns a value of the objective into a loss.
func (l *Ledger) LossOf(value float64) float64 {
	if l.Experiment.Run.Maximize {
		return -math.Log(value)
	}
	return math.Log(value)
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
