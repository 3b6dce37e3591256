package events

import (
	"math/rand/v2"
	"slices"
	"strconv"
)

// Format is the version of the event schema and of the archive file.
const Format = 1

// An Event is one entry of a run's log.
type Event struct {
	// Seq is the position in the log, from 1 and without gaps.
	Seq uint64
	// Time is when the event was appended, in Unix nanoseconds. No decision
	// depends on it.
	Time int64
	// Step counts the earlier events of the same stage, and Seen is the last
	// position that the stage had folded. Workers' events have neither.
	Step int
	Seen uint64
	Body Body
}

// A Body is the content of an event: a pointer to one of this package's types.
// Stages share bodies, so none is changed once it is in a log.
type Body interface {
	Kind() Kind
}

// A Kind names a type of body.
type Kind string

// A Stage is a source of events.
type Stage string

// The six stages, and the supervisor that starts a run and tells the time.
const (
	Generator    Stage = "generator"
	Modeler      Stage = "modeler"
	Selector     Stage = "selector"
	Compiler     Stage = "compiler"
	Runner       Stage = "runner"
	Statistician Stage = "statistician"
	Supervisor   Stage = "supervisor"
)

// The stages by their nature.
var (
	DecidingStages = []Stage{Generator, Modeler, Selector, Statistician}
	WorkingStages  = []Stage{Compiler, Runner}
	AllStages      = slices.Concat(DecidingStages, WorkingStages)
)

// Kind implements Body.
func (*Started) Kind() Kind { return "started" }

// Kind implements Body.
func (*Session) Kind() Kind { return "session" }

// Kind implements Body.
func (*Capacity) Kind() Kind { return "capacity" }

// Kind implements Body.
func (*Claim) Kind() Kind { return "claim" }

// Kind implements Body.
func (*Clock) Kind() Kind { return "clock" }

// Kind implements Body.
func (*Demand) Kind() Kind { return "demand" }

// Kind implements Body.
func (*Pool) Kind() Kind { return "pool" }

// Kind implements Body.
func (*Shortlist) Kind() Kind { return "shortlist" }

// Kind implements Body.
func (*Request) Kind() Kind { return "request" }

// Kind implements Body.
func (*Built) Kind() Kind { return "built" }

// Kind implements Body.
func (*Round) Kind() Kind { return "round" }

// Kind implements Body.
func (*Sample) Kind() Kind { return "sample" }

// Kind implements Body.
func (*Estimate) Kind() Kind { return "estimate" }

// Kind implements Body.
func (*Finished) Kind() Kind { return "finished" }

// Kind implements Body.
func (*Points) Kind() Kind { return "points" }

// Kind implements Body.
func (*Review) Kind() Kind { return "review" }

// Kind implements Body.
func (*Model) Kind() Kind { return "model" }

// prototypes holds an empty body of each kind.
var prototypes = []Body{
	&Started{}, &Session{}, &Capacity{}, &Claim{}, &Clock{}, &Demand{}, &Pool{}, &Shortlist{},
	&Request{}, &Built{}, &Round{}, &Sample{}, &Estimate{}, &Finished{}, &Points{}, &Review{}, &Model{},
}

// Stage returns the stage that writes events of this kind.
func (e Event) Stage() Stage {
	switch body := e.Body.(type) {
	case *Claim:
		return body.By
	case *Pool:
		return Generator
	case *Shortlist, *Model:
		return Modeler
	case *Demand, *Request, *Round, *Review, *Finished:
		return Selector
	case *Built:
		return Compiler
	case *Sample:
		return Runner
	case *Estimate:
		return Statistician
	}
	return Supervisor
}

// Key names the event among those of its stage. A log stores one event for
// each stage and key, so work that is done twice counts once.
func (e Event) Key() string {
	switch body := e.Body.(type) {
	case *Claim:
		return strconv.Itoa(body.Job) + "-" + strconv.Itoa(body.Attempt)
	case *Built:
		return strconv.Itoa(body.Trial)
	case *Sample:
		return strconv.Itoa(body.Round) + "-" + strconv.Itoa(body.Slot)
	}
	return strconv.Itoa(e.Step)
}

// Random returns the randomness of a stage's n-th choice in a run.
func Random(seed uint64, stage Stage, n int) *rand.Rand {
	// PCG gives related streams for related seeds, so they are mixed first.
	stream := uint64(n)
	for _, letter := range []byte(stage) {
		stream = mix(stream + uint64(letter))
	}
	return rand.New(rand.NewPCG(mix(seed+stream), stream))
}

// mix is the output function of SplitMix64.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
