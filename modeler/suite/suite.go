// Package suite learns, from a suite of programs, which settings speed up
// which kind of program, and decides what to measure for that.
//
// An instance is a program with a setting, and its label is the gain over that
// program's baseline. A program is described by counters, which must be bought.
// The default strategy is our own. The others are those of Ogilvie (2017,
// chapter 6), with their published settings.
//
// Results depend only on the arguments, so replaying a log repeats them.
package suite

import (
	"math"
	"math/rand/v2"
	"slices"

	"hone/modeler/domain"
	"hone/modeler/heuristic"
)

// A Problem says what can be bought.
type Problem struct {
	Inputs             []domain.Input // of a setting
	Baseline           []float64
	Programs, Counters int
	PerRun             int // counters that one run can read
}

// An Instance is a program that was measured with a setting.
type Instance struct {
	Program int
	X       []float64
	Gain    float64 // natural log of the speed-up over the program's baseline
	Failed  bool
	Cost    float64 // seconds to label it
	Known   []int   // counters bought for this instance
}

// History is everything a choice may depend on.
type History struct {
	Instances []Instance // in order
	Pending   []Candidate
	// Readings are by program and counter, divided by instructions, and NaN if
	// not bought or unsupported.
	Readings        [][]float64
	Unsupported     []bool    // by counter, as far as known
	BaselineSeconds []float64 // by program; 0 until it has been run
}

// A Candidate is a program with a setting.
type Candidate struct {
	Program int
	X       []float64
}

// A Purchase is a new instance, or more counters for a known one.
type Purchase struct {
	Candidate
	Counters []int
}

// A Learner is a strategy for one problem.
type Learner interface {
	// Choose returns up to n purchases, or none if nothing is left to buy. The
	// candidates are unseen and in random order. The state is what the call
	// before returned as next, or nil.
	Choose(h History, candidates []Candidate, state []float64, n int, rng *rand.Rand) (purchases []Purchase, next []float64)

	// Fit returns a ranker that suggests from among settings.
	Fit(h History, settings [][]float64, rng *rand.Rand) heuristic.Ranker
}

// Strategies names the strategies, the default first.
var Strategies = []string{"model", "random", "entropy", "abrr", "abrr-regression", "abrr-multi"}

// New returns the learner for one of [Strategies]. Any other name gives the default.
func New(p Problem, strategy string) Learner {
	switch strategy {
	case "random":
		return &complete{Problem: p}
	case "entropy":
		return &complete{Problem: p, active: true}
	case "abrr":
		return &roundRobin{trees{Problem: p}, 1}
	case "abrr-regression":
		return &roundRobin{trees{Problem: p, regression: true}, 1}
	case "abrr-multi":
		return &roundRobin{trees{Problem: p}, max(p.PerRun, 1)}
	}
	return &model{p, heuristic.NewAxes(p.Inputs)}
}

// Class returns the class of a gain: speed-ups are parted at 0.75, 1 and 1.25.
func Class(gain float64) int { return heuristic.Class(gain) }

// label returns the gain to learn, by which a failure is in the worst class.
func (in *Instance) label() float64 {
	if in.Failed {
		return math.Log(0.7)
	}
	return in.Gain
}

func (p *Problem) supported(h History) (counters []int) {
	for c := range p.Counters {
		if c >= len(h.Unsupported) || !h.Unsupported[c] {
			counters = append(counters, c)
		}
	}
	return counters
}

// lacking returns the purchase of those counters that an instance lacks. It
// has none if the instance is waiting for a purchase already.
func (h *History) lacking(in *Instance, counters []int) Purchase {
	p := Purchase{Candidate: Candidate{in.Program, in.X}}
	if !slices.ContainsFunc(h.Pending, func(c Candidate) bool { return c.Program == in.Program && slices.Equal(c.X, in.X) }) {
		p.Counters = slices.DeleteFunc(slices.Clone(counters), func(c int) bool { return slices.Contains(in.Known, c) })
	}
	return p
}

// settingsBytes is the room for settings in a ranker.
const settingsBytes = 150_000

// shortlist gives r the distinct settings, or if they would take too much
// room those that it ranks first for an unknown program.
func (p *Problem) shortlist(r *heuristic.Ranker, h History, settings [][]float64) {
	r.Settings = slices.Clone(settings)
	for _, in := range h.Instances {
		if !in.Failed && in.Gain > 0 {
			r.Settings = append(r.Settings, in.X)
		}
	}
	slices.SortFunc(r.Settings, slices.Compare)
	r.Settings = slices.CompactFunc(r.Settings, slices.Equal)
	if room := max(settingsBytes/(9*len(p.Inputs)+3), 1); len(r.Settings) > room {
		best := r.Rank(slices.Repeat([]float64{math.NaN()}, p.Counters), room)
		r.Settings = nil
		for _, s := range best {
			r.Settings = append(r.Settings, s.X)
		}
	}
}
