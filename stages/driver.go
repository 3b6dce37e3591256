// Package stages puts hone's six stages to work on a log.
//
// A [Driver] steps one deciding stage; live runs, simulations and replays all
// use it. A [Host] runs stages on a JetStream log, and [Run] carries out a
// whole run, in this process or on a deployment.
package stages

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/klauspost/cpuid/v2"

	"hone/events"
	"hone/modeler"
	"hone/selector"
	"hone/stages/statistician"
)

// Logic is the version of what the deciding stages decide. Raise it with any
// change that makes a released log replay differently.
const Logic = 3

// OldestResumable is the earliest version whose decisions this one can carry on from.
const OldestResumable = 2

// A Driver keeps a deciding stage's place in the log.
type Driver struct {
	Stage   events.Stage
	decider events.Decider
	step    int
	seen    uint64
}

// Drivers returns the four deciding stages, ready to fold a log.
func Drivers() []*Driver {
	return []*Driver{
		{Stage: events.Statistician}, {Stage: events.Selector}, {Stage: events.Generator}, {Stage: events.Modeler},
	}
}

// newDecider returns the logic that a stage has in a run.
func newDecider(stage events.Stage, started *events.Started) events.Decider {
	job, study := started.Settings.Job, started.Experiment.Study
	learns := job == events.JobLearn && study != nil
	switch {
	case stage == events.Statistician && learns && study.Subject() == events.Choice:
		return statistician.NewLabeller()
	case stage == events.Statistician:
		return statistician.New()
	case stage == events.Selector && learns:
		return selector.NewStudy()
	case stage == events.Selector && job == events.JobSuggest:
		return selector.NewSuggestion()
	case stage == events.Selector && job == events.JobLoops && started.Experiment.Unrolling != nil:
		return selector.NewSurvey()
	case stage == events.Selector:
		return selector.New()
	case stage == events.Generator && learns:
		return &studyGenerator{}
	case stage == events.Generator:
		return &generator{}
	case learns:
		return modeler.NewStudent()
	}
	return modeler.New()
}

// Fold gives the stage the next event.
func (d *Driver) Fold(e events.Event) error {
	if started, opens := e.Body.(*events.Started); opens && d.decider == nil {
		d.decider = newDecider(d.Stage, started)
	} else if d.decider == nil {
		return fmt.Errorf("event %d (%s): the run has not started", e.Seq, e.Body.Kind())
	}
	if d.seen = e.Seq; e.Stage() == d.Stage {
		d.step++
	}
	return d.decider.Fold(e)
}

// Seen returns the position of the last event folded.
func (d *Driver) Seen() uint64 { return d.seen }

// Decide returns the stage's next event, if it has one.
func (d *Driver) Decide() (events.Event, bool) {
	if d.decider == nil {
		return events.Event{}, false
	}
	body := d.decider.Decide()
	return events.Event{Step: d.step, Seen: d.seen, Body: body}, body != nil
}

// costly reports whether the next decision must keep clear of timed runs.
func (d *Driver) costly() bool {
	stage, canTell := d.decider.(interface{ Costly() bool })
	return canTell && stage.Costly()
}

// Platform names what floating-point results can depend on: the compiler, the
// instructions that it may use, and whether the math library finds fused
// multiply-add.
func Platform() string {
	level := ""
	if info, known := debug.ReadBuildInfo(); known {
		for _, setting := range info.Settings {
			if setting.Key == "GOAMD64" || setting.Key == "GOARM64" {
				level = "/" + setting.Value
			}
		}
	}
	return fmt.Sprintf("%s %s%s fma=%t", runtime.Version(), runtime.GOARCH, level, runtime.GOARCH != "amd64" || cpuid.CPU.Supports(cpuid.FMA3))
}
