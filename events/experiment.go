package events

import (
	"slices"
	"strings"

	"hone/events/space"
)

// An Objective is the quantity that a run optimises.
type Objective string

// The objectives.
const (
	WallTime     Objective = "wall"
	CPUTime      Objective = "cpu"
	PeakMemory   Objective = "memory"
	ArtifactSize Objective = "size"
	Metric       Objective = "metric"
)

// Unit returns the objective's unit; that of a printed metric is unknown.
func (o Objective) Unit() string {
	switch o {
	case WallTime, CPUTime:
		return "s"
	case PeakMemory, ArtifactSize:
		return "B"
	}
	return ""
}

// An Experiment says what to tune. Durations are in seconds, and zero when
// not given.
type Experiment struct {
	Space space.Spec `msgpack:"space"`
	Build BuildStep  `msgpack:"build"`
	Run   RunStep    `msgpack:"run"`
	Hosts HostFilter `msgpack:"hosts"`
	// Study is set when the run learns a heuristic, or records an oracle for one.
	Study *Study `msgpack:"study,omitempty"`
	// Unrolling is set when the run is about unrolling loops.
	Unrolling *Unrolling `msgpack:"unrolling,omitempty"`
}

// A HostFilter says which runners of a deployment may take samples.
type HostFilter struct {
	// CPU is text that the processor's description must contain, in any letter case.
	CPU string `msgpack:"cpu,omitempty"`
	// Labels must all be among the runner's.
	Labels []string `msgpack:"labels,omitempty"`
}

// AdmitsCPU reports whether a processor's description meets the filter.
func (f HostFilter) AdmitsCPU(cpu string) bool {
	return strings.Contains(strings.ToLower(cpu), strings.ToLower(f.CPU))
}

// SelfVariable holds, in a build, the path of the hone that runs it.
const SelfVariable = "HONE"

// A BuildStep turns a configuration into files. Without a command there is no
// build.
type BuildStep struct {
	Command string   `msgpack:"command,omitempty"`
	Outputs []string `msgpack:"outputs,omitempty"`
	Timeout float64  `msgpack:"timeout_s,omitempty"`
}

// A RunStep turns those files into a sample.
type RunStep struct {
	Command   string    `msgpack:"command"`
	Objective Objective `msgpack:"objective"`
	Maximize  bool      `msgpack:"maximize,omitempty"`
	Metric    string    `msgpack:"metric,omitempty"`
	Timeout   float64   `msgpack:"timeout_s,omitempty"`
	// Warmup is the number of uncounted runs before a configuration's first sample.
	Warmup int   `msgpack:"warmup,omitempty"`
	Check  Check `msgpack:"check"`
	// Others lists the objectives after the first, when a Pareto front is wanted.
	Others []Goal `msgpack:"others,omitempty"`
}

// A Check decides whether a run's answer is right.
type Check struct {
	// Compare is set when output is compared with the baseline's. Otherwise
	// Command decides, and without one nothing is checked.
	Compare  bool     `msgpack:"compare,omitempty"`
	Command  string   `msgpack:"command,omitempty"`
	Ignore   []string `msgpack:"ignore,omitempty"`
	Files    []string `msgpack:"files,omitempty"`
	Relative float64  `msgpack:"relative,omitempty"`
	Absolute float64  `msgpack:"absolute,omitempty"`
}

// HasBuild reports whether configurations are built before they run.
func (e *Experiment) HasBuild() bool { return e.Build.Command != "" }

// BuildVariables returns what the build of a configuration for an input receives.
func (e *Experiment) BuildVariables(config, input space.Config) []space.Variable {
	return slices.DeleteFunc(e.variables(config, input), func(v space.Variable) bool { return !v.ToBuild })
}

// RunVariables returns what the run of a configuration on an input receives.
func (e *Experiment) RunVariables(config, input space.Config) []space.Variable {
	return slices.DeleteFunc(e.variables(config, input), func(v space.Variable) bool { return !v.ToRun })
}

func (e *Experiment) variables(config, input space.Config) []space.Variable {
	return append(space.Variables(e.Space.Params, config), space.Variables(e.Space.Inputs, input)...)
}

// Assignments spells variables as NAME=value.
func Assignments(variables []space.Variable) []string {
	assignments := make([]string, len(variables))
	for i, v := range variables {
		assignments[i] = v.Name + "=" + v.Text
	}
	return assignments
}

// A Job is what a run is for.
type Job string

// The jobs.
const (
	// JobTune searches, and confirms the best configuration against the baseline.
	JobTune Job = "tune"
	// JobSearch only searches. Oracles have no baseline, so simulations use it.
	JobSearch Job = "search"
	// JobRecord takes the same number of samples of every configuration.
	JobRecord Job = "record"
	// JobLearn learns the heuristic that the experiment's Study asks for.
	JobLearn Job = "learn"
	// JobSuggest reads the counters of a program that a learned suite needs.
	JobSuggest Job = "suggest"
	// JobLoops finds the hot loops, counts their iterations, builds them with each
	// unroll factor, and times them in FixedSamples rounds, which may be none.
	JobLoops Job = "loops"
)

// The search strategies.
const (
	StrategyModel      = "model"
	StrategyRandom     = "random"
	StrategyExhaustive = "exhaustive"
)

// Strategies lists the search strategies, the default first.
var Strategies = []string{StrategyModel, StrategyRandom, StrategyExhaustive}

// Settings are the choices that hold for the whole of a run.
type Settings struct {
	Job      Job    `msgpack:"job"`
	Strategy string `msgpack:"strategy"`
	Seed     uint64 `msgpack:"seed"`
	// FixedSamples is the number of samples that each configuration gets, or
	// zero to take them as decisions need them.
	FixedSamples int `msgpack:"fixed_samples,omitempty"`
	// Learning is set for JobLearn and JobSuggest.
	Learning *Learning `msgpack:"learning,omitempty"`
}

// Limits bound a run. Zero means no limit.
type Limits struct {
	Seconds     float64 `msgpack:"seconds,omitempty"`
	Evaluations int     `msgpack:"evaluations,omitempty"`
	Samples     int     `msgpack:"samples,omitempty"`
}
