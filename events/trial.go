package events

import "hone/events/space"

// A Trial is a configuration that a run has taken up, and what is known of it.
type Trial struct {
	ID     int
	Config space.Config
	// Workload is the key of its inputs in a study, and otherwise empty.
	Workload string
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
	// Others holds the losses by the objectives after the first.
	Others []float64
	// Simplest is the trial with the fewest changes of those that this one stands for.
	Simplest *Trial
	// Changes counts the parameters in which this trial differs from the defaults.
	Changes int
	// Exhausted is set when an oracle has no more samples of the trial.
	Exhausted bool

	// Losses counts the workers lost over the trial since its last result.
	Losses int

	// cold is set while Loss is one first run, less the cost of running cold.
	cold    bool
	samples int
	wall    float64
	placing placing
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
