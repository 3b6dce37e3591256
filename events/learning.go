package events

import (
	"hone/events/space"
	"hone/modeler/heuristic"
	"hone/modeler/quality"
)

// The published strategies. StrategyModel is the default for every subject, and
// StrategyRandom learns passively.
const (
	// StrategyCommittee is query by committee, and StrategyExplorer adds inputs
	// that lie far from all known ones.
	StrategyCommittee = "committee"
	StrategyExplorer  = "committee-explore"
	// These learn Dynamic Trees: with one sample at a time and revisits, with
	// one sample of each configuration, and with a fixed number.
	StrategySequential = "sequential"
	StrategyOneSample  = "one-sample"
	StrategyFixed      = "fixed"
)

// How Dynamic Trees score a candidate.
const (
	ScoreALC       = "alc"
	ScoreALCPoints = "alc-points"
	ScoreALM       = "alm"
)

// Learning holds the settings of a run that learns.
type Learning struct {
	// Target, if set, ends the run once it is met.
	Target *quality.Target `msgpack:"target,omitempty"`
	// Samples is how many a configuration gets where their number is fixed.
	Samples int `msgpack:"samples,omitempty"`
	// These set up Dynamic Trees.
	Particles int    `msgpack:"particles,omitempty"`
	Linear    bool   `msgpack:"linear,omitempty"`
	Score     string `msgpack:"score,omitempty"`
	// Oracle names the recording that answers in place of real measurements.
	Oracle string `msgpack:"oracle,omitempty"`
	// Compared is set when the models are scored from outside, so that the run
	// makes many and scores none itself.
	Compared bool `msgpack:"compared,omitempty"`
	// Adviser is set for JobSuggest.
	Adviser *Adviser `msgpack:"adviser,omitempty"`
}

// An Adviser is what a suite's run learned, as another project's run needs it.
type Adviser struct {
	Run    string           `msgpack:"run"`
	Suite  Suite            `msgpack:"suite"`
	Params []space.Param    `msgpack:"params"`
	Ranker heuristic.Ranker `msgpack:"ranker"`
}

// Points lists some of the configurations that an oracle has. All come before
// the first session.
type Points struct {
	Configs []space.Config `msgpack:"configs"`
}

// Review asks for a model of all that is known.
type Review struct {
	// Reason is set in a run's last review, and says why it is the last.
	Reason string `msgpack:"reason,omitempty"`
	// Whole says that nothing is left to measure.
	Whole bool `msgpack:"whole,omitempty"`
}

// Model is a heuristic, of the kind that the study's subject calls for, and how
// good it is. It has none while there is too little to learn from.
type Model struct {
	Tree    *heuristic.Tree    `msgpack:"tree,omitempty"`
	Formula *heuristic.Formula `msgpack:"formula,omitempty"`
	Ranker  *heuristic.Ranker  `msgpack:"ranker,omitempty"`
	// Quality is that of a fit to the Trained cases, on the Tested ones, which
	// were drawn at random. If Refitted, the heuristic was then fitted to both.
	Trained  int            `msgpack:"trained"`
	Tested   int            `msgpack:"tested,omitempty"`
	Quality  quality.Report `msgpack:"quality,omitempty"`
	Refitted bool           `msgpack:"refitted,omitempty"`
}

// Learned reports whether the model, which may be nil, holds a heuristic.
func (m *Model) Learned() bool {
	return m != nil && (m.Tree != nil || m.Formula != nil || m.Ranker != nil)
}

// A Label says which variant is fastest on one workload. Variants count in the
// order of the chosen parameter's values.
type Label struct {
	// Best is -1 if none is known to be. The loss of one that failed is infinite.
	Best   int       `msgpack:"best"`
	Losses []float64 `msgpack:"losses"`
	Tie    bool      `msgpack:"tie,omitempty"`
	// Contenders need More samples each. With none, the label is settled.
	Contenders []int `msgpack:"contenders,omitempty"`
	More       int   `msgpack:"more,omitempty"`
}

// A Reading holds counters of a program.
type Reading struct {
	Source string  `msgpack:"source"`
	Counts []Count `msgpack:"counts"`
	// Divisor counts the instructions, or on a host that cannot, its stand-in.
	Divisor Count `msgpack:"divisor"`
	// Runs is how often the program was run for them.
	Runs int `msgpack:"runs"`
}

// A Count is one counter. A Missing one is unsupported, and has no value.
type Count struct {
	Name    string  `msgpack:"name"`
	Value   float64 `msgpack:"value,omitempty"`
	Missing bool    `msgpack:"missing,omitempty"`
}
