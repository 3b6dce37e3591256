package events

import (
	"math"
	"slices"

	"hone/events/space"
)

// A Case is one thing that a study learns from or is scored on: a workload with
// all its variants, or else one configuration.
type Case struct {
	// Config has the default variant, in a choice.
	Config space.Config
	Test   bool
	// Variants holds the configurations to run, with nil for one that is not
	// allowed, and Trials their trials as they are requested.
	Variants []space.Config
	Trials   []*Trial
	// Reference is the baseline on the same workload, where the case needs that
	// for its right answer or its speed-up.
	Reference *Case
	// Wanted is the number of samples to have, unless a Label decides.
	Wanted int
	Label  *Label
	// Counters are those bought for the case, by their place in the suite's list.
	Counters []int
	Settled  bool

	// visited counts the samples that visits have given to the learner.
	visited int
}

// Subject returns the trial whose samples stand for a variant, or nil while it
// is not built.
func (c *Case) Subject(variant int) *Trial {
	if c.Trials[variant] == nil {
		return nil
	}
	return c.Trials[variant].Subject
}

// Built reports whether all variants are ready to run, or have failed to build.
func (c *Case) Built() bool {
	for variant, config := range c.Variants {
		if config != nil && c.Subject(variant) == nil {
			return false
		}
	}
	return true
}

// Succeeded reports whether the case has a result.
func (c *Case) Succeeded() bool {
	if len(c.Variants) > 1 {
		return c.Settled && c.Label != nil && c.Label.Best >= 0
	}
	return c.Subject(0) != nil && c.Subject(0).Status == OK
}

// A Visit is the mean of the samples that one request for a case gave.
type Visit struct {
	Case  *Case
	Value float64
}

// Runs holds what the runs of one trial gave.
type Runs struct {
	// Values are as measured, less warm-ups and rounds that lost their host.
	Values []float64
	// Seconds is the wall time of the Count runs, whatever came of them.
	Seconds float64
	Count   int
	// Stopped is the status of a run that failed or was cut.
	Stopped Status
}

// MeanSeconds returns the wall time of one run.
func (r *Runs) MeanSeconds() float64 { return r.Seconds / float64(max(r.Count, 1)) }

// A Profile holds the counters that were read of one program.
type Profile struct {
	counts, divisors map[string]float64
}

// Add takes a reading. Those of several inputs add up.
func (p *Profile) Add(reading *Reading) {
	if p.counts == nil {
		p.counts, p.divisors = map[string]float64{}, map[string]float64{}
	}
	for _, count := range reading.Counts {
		if count.Missing || reading.Divisor.Missing {
			count.Value = math.NaN()
		}
		p.counts[count.Name] += count.Value
		p.divisors[count.Name] += reading.Divisor.Value
	}
}

// Has reports whether a counter was read, supported or not.
func (p *Profile) Has(name string) bool {
	_, read := p.counts[name]
	return read
}

// Rates returns each counter over the instruction count, or NaN if it is missing.
func (p *Profile) Rates(names []string) []float64 {
	rates := slices.Repeat([]float64{math.NaN()}, len(names))
	for i, name := range names {
		if p.divisors[name] > 0 {
			rates[i] = p.counts[name] / p.divisors[name]
		}
	}
	return rates
}
