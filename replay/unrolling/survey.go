// Package unrolling reads runs about unrolling loops: it gives each hot loop's
// gain, scores learners on those gains, and advises on a new program.
package unrolling

import (
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"hone/events"
	"hone/events/space"
)

// A Survey folds a run of the loops job. The zero value is ready to use.
type Survey struct {
	events.Ledger
	hotspots events.Hotspots
	// names lists the loops that the variants were asked to change.
	names []string
	// tallies holds a reading for each input, and timed the samples of the variants.
	tallies map[int]*events.Reading
	timed   []*events.Sample
	faults  []string
}

// Fold absorbs the next event.
func (s *Survey) Fold(e events.Event) error {
	if err := s.Ledger.Fold(e); err != nil || !s.IsSurvey() {
		return err
	}
	s.hotspots.Fold(&s.Ledger, e.Body)
	switch body := e.Body.(type) {
	case *events.Started:
		s.tallies = map[int]*events.Reading{}
	case *events.Request:
		s.names = body.Loops
	case *events.Built:
		s.noteFault(body.Trial, body.Status, body.Detail)
	case *events.Sample:
		switch s.noteFault(body.Trial, body.Status, body.Detail); {
		case body.Reading == nil:
		case s.Rounds[body.Round].Phase == events.PhaseCount:
			s.tallies[body.Input] = body.Reading
		case s.Rounds[body.Round].Phase == events.PhaseRecord:
			s.timed = append(s.timed, body)
		}
	}
	return nil
}

// IsSurvey reports whether the events so far are those of the loops job.
func (s *Survey) IsSurvey() bool {
	return s.Started != nil && s.Settings.Job == events.JobLoops && s.Experiment.Unrolling != nil
}

func (s *Survey) noteFault(trial int, status events.Status, detail string) {
	if variant, factor := s.Experiment.Variant(s.Trials[trial].Config); status.Failed() {
		if factor > 0 {
			variant = "factor " + variant
		}
		s.faults = append(s.faults, variant+": "+strings.ReplaceAll(string(status), "_", " ")+": "+detail)
	}
}

// A Result is what a survey found, as far as it got.
type Result struct {
	Run string `json:"run"`
	// Program is the name of the build's first output.
	Program  string `json:"program"`
	Finished bool   `json:"finished"`
	// Rounds counts those that timed the variants.
	Rounds    int        `json:"rounds"`
	Workloads []Workload `json:"workloads"`
	// Faults describes the variants that failed to build, crashed or gave a wrong answer.
	Faults []string `json:"faults,omitempty"`
}

// A Workload is one input, with the loops that are hot on it.
type Workload struct {
	// Input spells all inputs, and Size those other than the threads.
	Input string `json:"input"`
	Size  string `json:"size"`
	// Threads is as asked for, or else as many as were busy on average.
	Threads int `json:"threads"`
	// Seconds is the baseline's CPU time outside the kernel, and Whole how that
	// changes with all hot loops unrolled.
	Seconds float64 `json:"seconds"`
	Whole   []Gain  `json:"whole,omitempty"`
	Cases   []Case  `json:"loops"`
}

// A Case is a loop on one workload. Its Trips is the counted mean, if there is one.
type Case struct {
	events.Loop
	// Fixed says that the source fixes the trip count.
	Fixed bool `json:"fixed_trips"`
	// Seconds and Share are the loop's in the baseline's own runs, in all threads.
	Seconds    float64 `json:"seconds"`
	Share      float64 `json:"share"`
	Iterations float64 `json:"iterations"`
	// Gains has the loop as written, with factor 0, and then each factor from 1.
	Gains []Gain `json:"gains,omitempty"`
}

// Gain returns the case's gain by a factor, or nil.
func (c *Case) Gain(factor int) *Gain {
	if at := slices.IndexFunc(c.Gains, func(g Gain) bool { return g.Factor == factor }); at >= 0 {
		return &c.Gains[at]
	}
	return nil
}

// Result returns the result so far. The survey must have folded an event.
func (s *Survey) Result() Result {
	result := Result{Run: s.Run, Finished: s.Finished != nil, Faults: s.faults, Workloads: []Workload{}}
	if outputs := s.Experiment.Build.Outputs; len(outputs) > 0 {
		result.Program = filepath.Base(outputs[0])
	}
	if !s.IsSurvey() {
		return result
	}
	previous := -1
	for _, spot := range s.hotspots.Find(s.Experiment.Unrolling.Share) {
		if spot.Input != previous {
			previous, result.Workloads = spot.Input, append(result.Workloads, s.workload(spot))
		}
		w := &result.Workloads[len(result.Workloads)-1]
		w.Cases = append(w.Cases, s.caseOf(spot))
		for _, gain := range w.Whole {
			result.Rounds = max(result.Rounds, gain.Pairs)
		}
	}
	return result
}

func (s *Survey) workload(spot events.Hotspot) Workload {
	w := Workload{Seconds: spot.Seconds / spot.Share, Threads: max(int(math.Round(spot.Busy)), 1)}
	variables := space.Variables(s.Experiment.Space.Inputs, s.Inputs[spot.Input])
	w.Input = strings.Join(events.Assignments(variables), " ")
	if at := slices.IndexFunc(variables, func(v space.Variable) bool { return v.Name == events.ThreadsInput }); at >= 0 {
		if threads, err := strconv.Atoi(variables[at].Text); err == nil {
			w.Threads = threads
		}
		variables = slices.Delete(variables, at, at+1)
	}
	w.Size = strings.Join(events.Assignments(variables), " ")
	w.Whole = s.gains(spot.Input, func(r *events.Reading) float64 { return r.Divisor.Value })
	return w
}

func (s *Survey) caseOf(spot events.Hotspot) Case {
	name := spot.Name()
	c := Case{Loop: spot.Loop, Fixed: spot.Trips > 0, Seconds: spot.Seconds, Share: spot.Share}
	if tally := s.tallies[spot.Input]; tally != nil && count(tally, name+events.EntriesSuffix) > 0 {
		c.Iterations = count(tally, name)
		c.Trips = c.Iterations / count(tally, name+events.EntriesSuffix)
	}
	c.Gains = s.gains(spot.Input, func(r *events.Reading) float64 { return count(r, name) })
	for i := range c.Gains {
		g := &c.Gains[i]
		g.Code = c.Code
		if at, code := slices.Index(s.names, name), s.Trials[g.trial].Built.Code; at >= 0 && spot.Input < len(code) && at < len(code[spot.Input]) {
			g.Code = code[spot.Input][at]
		}
	}
	c.verify()
	return c
}

func count(reading *events.Reading, name string) float64 {
	if at := slices.IndexFunc(reading.Counts, func(c events.Count) bool { return c.Name == name }); at >= 0 {
		return reading.Counts[at].Value
	}
	return 0
}
