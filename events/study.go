package events

import (
	"slices"

	"hone/events/space"
)

// A Study says what to learn. Its experiment has no inputs of its own: they
// have become its last parameters, so that each trial is on one workload.
type Study struct {
	// Inputs is the number of those parameters.
	Inputs int `msgpack:"inputs,omitempty"`
	// Choose names the parameter whose best value is to be learned for each
	// workload. Its default wins ties.
	Choose string `msgpack:"choose,omitempty"`
	// Suite, if set, makes it a study of what speeds up which program.
	Suite *Suite `msgpack:"suite,omitempty"`
}

// A Suite is a set of programs, each described by the counters of its baseline.
// Each workload is a program.
type Suite struct {
	// Source is what reads the counters, and PerRun how many it reads at once.
	Source   string   `msgpack:"source"`
	Counters []string `msgpack:"counters"`
	PerRun   int      `msgpack:"per_run"`
}

// A Subject is the kind of thing that a study learns.
type Subject string

// The subjects.
const (
	RunTime  Subject = "run time"
	Choice   Subject = "choice"
	Speedups Subject = "suite"
)

// Subject returns what the study learns.
func (s *Study) Subject() Subject {
	switch {
	case s.Suite != nil:
		return Speedups
	case s.Choose != "":
		return Choice
	}
	return RunTime
}

// Workload returns the values of a configuration that are inputs.
func (e *Experiment) Workload(config space.Config) space.Config {
	if e.Study == nil {
		return nil
	}
	return config[len(config)-e.Study.Inputs:]
}

// BaselineOn returns the configuration that has every default but the workload.
func (e *Experiment) BaselineOn(workload space.Config) space.Config {
	config := space.Defaults(e.Space.Params)
	copy(e.Workload(config), workload)
	return config
}

// IsBaseline reports whether a configuration is the baseline on its workload.
func (e *Experiment) IsBaseline(config space.Config) bool {
	return slices.Equal(config, e.BaselineOn(e.Workload(config)))
}

// Chosen returns the position of the parameter that the study chooses, or -1.
func (e *Experiment) Chosen() int {
	return slices.IndexFunc(e.Space.Params, func(p space.Param) bool { return p.Name == e.Study.Choose })
}

// Preferred returns the variant that wins ties: the chosen parameter's default.
func (e *Experiment) Preferred() int {
	p := &e.Space.Params[e.Chosen()]
	variant := 0
	for variant+1 < int(p.Size()) && p.At(variant) != p.Default {
		variant++
	}
	return variant
}
