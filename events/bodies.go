package events

import "hone/events/space"

// Started opens a run with all that stays fixed during it.
type Started struct {
	Run        string     `msgpack:"run"`
	Experiment Experiment `msgpack:"experiment"`
	Settings   Settings   `msgpack:"settings"`
	// Logic is the version of the deciding stages that began the run.
	Logic int `msgpack:"logic"`
	// Sources is the hash of the project's file list, and Toolchain that of
	// its compilers and their settings.
	Sources   string `msgpack:"sources,omitempty"`
	Toolchain string `msgpack:"toolchain,omitempty"`
	// HostKind describes the processor that all samples come from.
	HostKind string `msgpack:"host_kind,omitempty"`
	// Deployed is set when the stages are processes of a deployment.
	Deployed bool   `msgpack:"deployed,omitempty"`
	Hints    []Hint `msgpack:"hints,omitempty"`
}

// A Hint is a result of another run. It guides the model and is never a sample.
type Hint struct {
	Config space.Config `msgpack:"config"`
	Loss   float64      `msgpack:"loss"`
	Failed bool         `msgpack:"failed,omitempty"`
	// First marks a suggestion, which is tried before anything that the model picks.
	First bool `msgpack:"first,omitempty"`
}

// Session marks the start or the resumption of work on a run.
type Session struct {
	// Platform names what floating-point results may depend on.
	Platform string `msgpack:"platform"`
	Host     string `msgpack:"host,omitempty"`
	Limits   Limits `msgpack:"limits"`
	// FileBudget is the experiment file's budget, which flags may override.
	FileBudget float64  `msgpack:"file_budget_s,omitempty"`
	Capacity   Capacity `msgpack:"capacity"`
}

// Capacity says who works on a run. It is logged again whenever that changes.
type Capacity struct {
	// Runners and Builders say how many rounds and builds can go on at once.
	Runners  int `msgpack:"runners"`
	Builders int `msgpack:"builders"`
	// The rest is set only on a deployment. SpareBuilders counts the builds that
	// can go on beyond one for each runner's host.
	SpareBuilders int `msgpack:"spare_builders,omitempty"`
	// Hosts names the runners' hosts.
	Hosts []string `msgpack:"hosts,omitempty"`
	// OtherRuns counts the runs that share them.
	OtherRuns int `msgpack:"other_runs,omitempty"`
	// Platforms lists those of the deciding stages.
	Platforms []string `msgpack:"platforms,omitempty"`
}

// Claim gives a build or a round to one worker of a deployment. The log holds
// one claim for each attempt, so of workers that race only one gets it.
type Claim struct {
	// By is the compiler, and Job a trial; or the runner, and Job a round.
	By      Stage  `msgpack:"by"`
	Job     int    `msgpack:"job"`
	Attempt int    `msgpack:"attempt"`
	Worker  string `msgpack:"worker"`
	Host    string `msgpack:"host"`
	// Lost says that the previous attempt ended without a word.
	Lost bool `msgpack:"lost,omitempty"`
}

// Clock gives the time spent on the run so far, pauses left out.
type Clock struct {
	Active float64 `msgpack:"active_s"`
}

// Demand asks for configurations that have not been tried.
type Demand struct {
	Count int `msgpack:"count"`
	// Test asks for random ones, to score a heuristic on.
	Test bool `msgpack:"test,omitempty"`
}

// Pool is the recipe of a set of candidates: points drawn at random, the
// neighbours of some trials, and mutants of those.
type Pool struct {
	Count   int   `msgpack:"count"`
	Random  int   `msgpack:"random,omitempty"`
	Mutants int   `msgpack:"mutants,omitempty"`
	Around  []int `msgpack:"around,omitempty"`
	// InOrder replaces all those with the space's next untried points.
	InOrder bool `msgpack:"in_order,omitempty"`
	// Test is that of the demand.
	Test bool `msgpack:"test,omitempty"`
	// Weights blend the losses of several objectives into the one to rank by.
	Weights []float64 `msgpack:"weights,omitempty"`
}

// Shortlist is a model update and the candidates that it ranks first. An empty
// one means that no untried configuration is left.
type Shortlist struct {
	Configs []space.Config `msgpack:"configs"`
	// Absorbed counts the trials that the model was fitted to, Quality says
	// how well it ranks them, and State is what the next fit starts from.
	Absorbed int       `msgpack:"absorbed,omitempty"`
	Quality  float64   `msgpack:"quality,omitempty"`
	State    []float64 `msgpack:"state,omitempty"`
	// Favourite, in a space of many flags, has only those that probably help.
	// Backed lists their parameters, the most helpful first.
	Favourite space.Config `msgpack:"favourite,omitempty"`
	Backed    []int        `msgpack:"backed,omitempty"`
	// Test is that of the demand. Counters holds, in a study of a suite, the
	// counters to buy for each configuration, as positions in the study's list.
	Test     bool    `msgpack:"test,omitempty"`
	Counters [][]int `msgpack:"counters,omitempty"`
}

// A Phase is a part of a run.
type Phase string

// The phases, in the order in which a run goes through them.
const (
	PhaseBaseline Phase = "baseline"
	PhaseSearch   Phase = "search"
	PhaseRecord   Phase = "record"
	PhasePlayoff  Phase = "playoff"
	PhaseMinimise Phase = "minimise"
	PhaseConfirm  Phase = "confirm"
	// A heuristic is learned from the samples of PhaseLearn and the counters of
	// PhaseCount, and scored on the samples of PhaseTest. They take turns.
	PhaseLearn Phase = "learn"
	PhaseCount Phase = "count"
	PhaseTest  Phase = "test"
	// PhaseCalibrate runs the baseline on a host that has joined, at any time.
	PhaseCalibrate Phase = "calibrate"
)

// Request makes a configuration a trial, and has it built. Trials count from
// 0, which is the baseline if the run has one.
type Request struct {
	Trial  int          `msgpack:"trial"`
	Config space.Config `msgpack:"config"`
	Phase  Phase        `msgpack:"phase"`
	// Timeout is the time after which the build fails. Zero means never.
	Timeout float64 `msgpack:"timeout_s,omitempty"`
	// Loops names the hot loops, which the trial's variant counts or unrolls.
	Loops []string `msgpack:"loops,omitempty"`
}

// A Status says how a build or a sample ended.
type Status string

// The statuses.
const (
	OK Status = "ok"
	// Cut is a run stopped for being slow. Its value is a lower bound.
	Cut         Status = "cut"
	BuildFailed Status = "build_failed"
	Crashed     Status = "crashed"
	TimedOut    Status = "timed_out"
	WrongOutput Status = "wrong_output"
	BadMetric   Status = "bad_metric"
	// Unchecked is a baseline whose output gives nothing to compare.
	Unchecked Status = "unchecked"
	// Skipped fills a slot whose trial failed or was cut earlier in the round,
	// Abandoned one whose round lost its host, and Exhausted one for which an
	// oracle has no sample left. None of these ran.
	Abandoned Status = "abandoned"
	Skipped   Status = "skipped"
	Exhausted Status = "exhausted"
)

// Ran reports whether a sample with this status was really taken.
func (s Status) Ran() bool { return s != Skipped && s != Abandoned && s != Exhausted }

// Failed reports whether the status rules its trial out.
func (s Status) Failed() bool { return s != "" && s != OK && s != Cut && s.Ran() }

// Built is the result of building a trial.
type Built struct {
	Trial  int    `msgpack:"trial"`
	Status Status `msgpack:"status"`
	// Artifacts holds, for each input, the hash of the list of built files.
	Artifacts []string `msgpack:"artifacts,omitempty"`
	// Identity is the same for builds that behave the same. It leaves out
	// debugging information and the folder that was built in.
	Identity string `msgpack:"identity,omitempty"`
	// Seconds is how long the build takes. A Cached one did not spend it.
	Seconds float64 `msgpack:"seconds"`
	Cached  bool    `msgpack:"cached,omitempty"`
	Detail  string  `msgpack:"detail,omitempty"`
	// Toolchain is the hash of the programs that built it on a deployment.
	Toolchain string `msgpack:"toolchain,omitempty"`
	// Code holds, for each input, what became of each of the request's loops.
	Code [][]LoopCode `msgpack:"code,omitempty"`
}

// Round orders passes, to be run in a row on one host. A pass takes one sample
// of a trial on each input.
type Round struct {
	Round  int   `msgpack:"round"`
	Phase  Phase `msgpack:"phase"`
	Passes []int `msgpack:"passes"`
	// Host, if set, is the only one that may run the round.
	Host string `msgpack:"host,omitempty"`
	// Warmups is the number of leading passes that do not count.
	Warmups int `msgpack:"warmups,omitempty"`
	// Reference is the trial that the other one is compared with, in the
	// minimise and confirm phases.
	Reference int `msgpack:"reference,omitempty"`
	// Allowance is the loss that the other one may have, in the minimise phase.
	Allowance float64 `msgpack:"allowance,omitempty"`
	// Cutoff is the wall time after which a sample is cut, and Timeout that
	// after which it fails. Zero means never.
	Cutoff  float64 `msgpack:"cutoff_s,omitempty"`
	Timeout float64 `msgpack:"timeout_s,omitempty"`
	// Counters names those to read in the count phase, or the loops to count or time.
	Counters []string `msgpack:"counters,omitempty"`
}

// A Duel is a comparison of two trials in pairs, over several rounds.
type Duel struct {
	Phase            Phase
	Trial, Reference int
}

// Duel returns the comparison that a round of the minimise or confirm phase is part of.
func (r *Round) Duel() Duel {
	duel := Duel{Phase: r.Phase, Reference: r.Reference}
	for _, trial := range r.Passes {
		if trial != r.Reference {
			duel.Trial = trial
		}
	}
	return duel
}

// Sample is one run of a trial on one input.
type Sample struct {
	Round int `msgpack:"round"`
	// Slot is the position in the round: pass times inputs, plus input.
	Slot   int  `msgpack:"slot"`
	Trial  int  `msgpack:"trial"`
	Input  int  `msgpack:"input,omitempty"`
	Warmup bool `msgpack:"warmup,omitempty"`
	// Host is empty when it is the session's.
	Host   string `msgpack:"host,omitempty"`
	Status Status `msgpack:"status"`
	// Value is the objective: positive when the status is OK or Cut, else zero.
	Value     float64 `msgpack:"value"`
	Wall      float64 `msgpack:"wall_s"`
	CPU       float64 `msgpack:"cpu_s,omitempty"`
	PeakBytes int64   `msgpack:"peak_bytes,omitempty"`
	// Others holds the values of the objectives after the first, when the status is OK.
	Others []float64 `msgpack:"others,omitempty"`
	// Outputs holds the hashes of a baseline's outputs, where they serve as
	// the reference for other runs.
	Outputs []string `msgpack:"outputs,omitempty"`
	// Detail explains a failure, or names the output that checks leave out.
	Detail string `msgpack:"detail,omitempty"`
	// Reading is the result of the count phase, of which Wall is the cost, or a
	// profile of loops.
	Reading *Reading `msgpack:"reading,omitempty"`
	// Loops describes those in the baseline's last profile on this input.
	Loops []Loop `msgpack:"loops,omitempty"`
}

// Estimate says what a finished round showed. A loss is the natural logarithm
// of the objective, averaged over the inputs and negated if it is maximised.
type Estimate struct {
	Round  int             `msgpack:"round"`
	Trials []TrialEstimate `msgpack:"trials"`
	// Noise is the standard deviation of one pass's loss, and Drift the loss
	// that this round's host added, against the host of the first round then.
	Noise float64 `msgpack:"noise"`
	Drift float64 `msgpack:"drift,omitempty"`
	// Cold is the loss that running for the first time seems to add.
	Cold float64 `msgpack:"cold,omitempty"`
	// Host is that of the samples, if any of them counted.
	Host string `msgpack:"host,omitempty"`
	// Outliers lists the round's passes that lie far from their trial's others.
	Outliers []int    `msgpack:"outliers,omitempty"`
	Verdict  *Verdict `msgpack:"verdict,omitempty"`
	// Others holds the trials, noise and drift by each objective after the first.
	Others []Estimate `msgpack:"others,omitempty"`
	// Front is set in the confirm phase of a run with several objectives. It
	// compares with the baseline each trial that no other has displaced so far.
	Front []Verdict `msgpack:"front,omitempty"`
	// Label is set when the round ran variants on one input.
	Label *Label `msgpack:"label,omitempty"`
}

// A TrialEstimate summarises all passes of a trial, corrected for drift.
type TrialEstimate struct {
	Trial  int     `msgpack:"trial"`
	Status Status  `msgpack:"status"`
	Loss   float64 `msgpack:"loss"`
	Spread float64 `msgpack:"spread,omitempty"`
	Count  int     `msgpack:"count"`
	// Cold says that the only pass was the trial's first run, so that the latest
	// estimate's Cold is still to be taken off its loss.
	Cold bool `msgpack:"cold,omitempty"`
}

// A Verdict compares a trial with a round's reference, from the pairs of the
// current phase alone.
type Verdict struct {
	Trial   int      `msgpack:"trial"`
	Pairs   int      `msgpack:"pairs"`
	Speedup Interval `msgpack:"speedup"`
	// Accepted means a gain in the confirm phase, and no loss in the minimise phase.
	Accepted bool `msgpack:"accepted"`
	// Settled means that more pairs are not worth their cost.
	Settled bool `msgpack:"settled"`
	// Others holds the ratios of the objectives after the first. Above 1 is better.
	Others []Interval `msgpack:"others,omitempty"`
}

// An Interval is a ratio with its 95% bounds. Both bounds are zero while there
// are too few samples to give any.
type Interval struct {
	Estimate float64 `msgpack:"estimate" json:"estimate"`
	Low      float64 `msgpack:"low" json:"low"`
	High     float64 `msgpack:"high" json:"high"`
}

// An Outcome is how a run ended.
type Outcome string

// The outcomes.
const (
	Better Outcome = "better"
	Tie    Outcome = "tie"
	// Done ends the jobs that give no verdict.
	Done   Outcome = "done"
	Failed Outcome = "failed"
)

// Finished is the last decision of a run.
type Finished struct {
	Outcome Outcome `msgpack:"outcome"`
	// Best is the trial to use: on a tie, the baseline.
	Best int `msgpack:"best"`
	// Verdict is the confirmation's, if there was one.
	Verdict *Verdict `msgpack:"verdict,omitempty"`
	// Reason explains a tie or a failure.
	Reason string `msgpack:"reason,omitempty"`
	// Contributions holds those that were measured, of Best and of Front.
	Contributions []Contribution `msgpack:"contributions,omitempty"`
	// Front is the confirmation's last, in a run with several objectives.
	Front []Verdict `msgpack:"front,omitempty"`
}

// A Contribution compares a trial with itself less the change of one parameter.
type Contribution struct {
	Param int `msgpack:"param"`
	// Needed says that the trial is invalid or fails without the change. Otherwise
	// the verdict says what it gains by it.
	Needed  bool    `msgpack:"needed,omitempty"`
	Verdict Verdict `msgpack:"verdict"`
}
