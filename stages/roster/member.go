package roster

import (
	"slices"
	"strings"

	"hone/events"
)

// A Member is one stage in one process, or the supervisor of one run.
type Member struct {
	ID    string       `json:"id"`
	Stage events.Stage `json:"stage"`
	Host  string       `json:"host"`
	// Since orders the copies of a deciding stage: the oldest is in charge.
	Since    int64  `json:"since"`
	Logic    int    `json:"logic"`
	Platform string `json:"platform"`

	// A worker describes its host. Kind adds the cores and labels to the CPU.
	CPU      string   `json:"cpu,omitempty"`
	Kind     string   `json:"kind,omitempty"`
	Compiler string   `json:"compiler,omitempty"`
	Labels   []string `json:"labels,omitempty"`
	Slots    int      `json:"slots,omitempty"`
	// Holding names the claims that it is working on.
	Holding []string `json:"holding,omitempty"`
	// Declined gives, by run, why the member found that it cannot take part.
	Declined map[string]string `json:"declined,omitempty"`

	// Run is set by a supervisor. Stages work on a run while one announces it.
	Run *RunStatus `json:"run,omitempty"`
}

// A RunStatus says how far a run has got.
type RunStatus struct {
	ID             string `json:"id"`
	Kind           string `json:"host_kind"`
	Configurations int    `json:"configurations"`
	Samples        int    `json:"samples"`
	Builds         Queue  `json:"builds"`
	Rounds         Queue  `json:"rounds"`
	// Stalled is set when the run lacks a stage. WaitingFor then says which,
	// and otherwise what has been in hand the longest.
	Stalled    bool   `json:"stalled"`
	WaitingFor string `json:"waiting_for"`
}

// A Queue counts open assignments.
type Queue struct {
	Waiting int `json:"waiting"`
	Claimed int `json:"claimed"`
}

// Matches reports whether a runner is of a kind that an experiment asks for.
func (m *Member) Matches(filter events.HostFilter) bool {
	return filter.AdmitsCPU(m.CPU) &&
		!slices.ContainsFunc(filter.Labels, func(label string) bool { return !slices.Contains(m.Labels, label) })
}

// Misfit returns why the member's description rules it out of a run, or "".
//
// A build can depend on its host's processor without any sign in the command,
// so a compiler must have the runners' processor.
func (m *Member) Misfit(started *events.Started) string {
	switch {
	case m.Logic != started.Logic:
		return "it is another version of hone"
	case m.Stage == events.Runner && m.Kind != started.HostKind:
		return "it is another kind of host"
	case m.Stage == events.Compiler && !strings.HasPrefix(started.HostKind, m.CPU):
		return "its processor is not the runners'"
	case m.Stage == events.Compiler && m.Compiler != started.Toolchain:
		return "it has another C compiler"
	}
	return ""
}
