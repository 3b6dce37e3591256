package events

import (
	"fmt"
	"slices"

	"hone/events/space"
)

// SeedCases is how many random configurations Dynamic Trees begin with.
const SeedCases = 5

// A Notebook is a ledger that also keeps the cases of a study. The zero value is
// ready to fold a log.
type Notebook struct {
	Ledger
	// Space is nil until the first session.
	Space *space.Space
	// Cases holds those that have begun, in order, and Unsettled those of them that
	// need more. Queue holds those that are shortlisted and have not begun.
	Cases, Unsettled, Queue []*Case
	Visits                  []Visit
	// Runs is by trial.
	Runs []Runs
	// Model is the latest.
	Model *Model

	points   [][]float64
	byConfig map[string]*Case
	byTrial  []*Case
	profiles map[string]*Profile // by workload
}

// Fold absorbs the next event, and refuses one that does not fit the earlier ones.
func (n *Notebook) Fold(e Event) error {
	if err := n.Ledger.Fold(e); err != nil || n.Settings.Job != JobLearn {
		return err
	}
	if err := n.fold(e.Body); err != nil {
		return fmt.Errorf("event %d (%s): %w", e.Seq, e.Body.Kind(), err)
	}
	return nil
}

func (n *Notebook) fold(body Body) (err error) {
	switch b := body.(type) {
	case *Started:
		if n.byConfig, n.profiles = map[string]*Case{}, map[string]*Profile{}; b.Experiment.Study == nil || b.Settings.Learning == nil {
			return errOutOfPlace
		}
	case *Points:
		for _, config := range b.Configs {
			n.points = append(n.points, config)
		}
	case *Session:
		if spec := n.Experiment.Space; n.Space == nil {
			if len(n.points) > 0 {
				spec.Table = space.NewTable(n.points)
			}
			n.Space, err = space.New(spec)
		}
	case *Shortlist:
		for i, config := range b.Configs {
			if n.Space == nil || len(config) != len(n.Space.Params) {
				return errOutOfPlace
			}
			if c := n.shortlist(config, b.Test); i < len(b.Counters) {
				c.Counters = append(slices.Clip(c.Counters), b.Counters[i]...)
			}
		}
		n.settle()
	case *Request:
		return n.foldRequest(b)
	case *Built:
		n.settle()
	case *Sample:
		n.foldSample(b)
	case *Estimate:
		if b.Label != nil {
			n.CaseOf(n.Rounds[b.Round].Passes[0]).Label = b.Label
		}
		n.settle()
	case *Model:
		n.Model = b
	}
	return err
}

// Live reports whether programs are really run.
func (n *Notebook) Live() bool { return n.Settings.Learning.Oracle == "" }

// CaseAt returns the case, begun or queued, with that configuration, or nil.
func (n *Notebook) CaseAt(config space.Config) *Case { return n.byConfig[config.Key()] }

// CaseOf returns the case that a trial was requested for.
func (n *Notebook) CaseOf(trial int) *Case { return n.byTrial[trial] }

// Profile returns the counters of a configuration's program.
func (n *Notebook) Profile(config space.Config) *Profile {
	if profile := n.profiles[n.Experiment.Workload(config).Key()]; profile != nil {
		return profile
	}
	return &Profile{}
}

// Unread names the counters that a case has bought and that are still to be read.
func (n *Notebook) Unread(c *Case) []string {
	var names []string
	profile := n.Profile(c.Config)
	for _, counter := range c.Counters {
		if name := n.Experiment.Study.Suite.Counters[counter]; !profile.Has(name) {
			names = append(names, name)
		}
	}
	return names
}

// Seconds returns what has been spent on a case.
func (n *Notebook) Seconds(c *Case) (seconds float64) {
	for _, trial := range c.Trials {
		if trial != nil {
			if seconds += n.Runs[trial.ID].Seconds; trial.Built != nil && !trial.Built.Cached {
				seconds += trial.Built.Seconds
			}
		}
	}
	return seconds
}

// shortlist queues a new case, or asks for more of a known one.
func (n *Notebook) shortlist(config space.Config, test bool) *Case {
	experiment := &n.Experiment
	if c := n.CaseAt(config); c != nil {
		if c.Settled {
			c.Settled, n.Unsettled = false, append(n.Unsettled, c)
			if experiment.Study.Subject() == RunTime {
				c.Wanted = c.Subject(0).Count + 1
			}
		}
		return c
	}
	c := &Case{Config: config, Test: test, Variants: []space.Config{config}, Wanted: n.firstSamples(test)}
	switch subject, baseline := experiment.Study.Subject(), experiment.BaselineOn(experiment.Workload(config)); {
	case subject == Choice:
		c.Variants = n.variants(config)
	case slices.Equal(config, baseline):
		c.Reference = c
	case (subject == Speedups || experiment.Run.Check.Compare) && n.allows(baseline):
		if c.Reference = n.CaseAt(baseline); c.Reference == nil {
			c.Reference = n.shortlist(baseline, false)
		}
	}
	c.Trials = make([]*Trial, len(c.Variants))
	n.byConfig[config.Key()], n.Queue = c, append(n.Queue, c)
	return c
}

func (n *Notebook) allows(config space.Config) bool { return n.Space.Admit(slices.Clone(config)) }

func (n *Notebook) variants(config space.Config) []space.Config {
	chosen := n.Experiment.Chosen()
	param := &n.Space.Params[chosen]
	variants := make([]space.Config, int(param.Size()))
	for i := range variants {
		variant := slices.Clone(config)
		if variant[chosen] = param.At(i); n.allows(variant) {
			variants[i] = variant
		}
	}
	return variants
}

func (n *Notebook) firstSamples(test bool) int {
	strategy := n.Settings.Strategy
	if n.Experiment.Study.Subject() == Speedups || !test && (strategy == StrategyFixed || strategy == StrategySequential && len(n.byConfig) < SeedCases) {
		return n.Settings.Learning.Samples
	}
	return 1
}

func (n *Notebook) foldRequest(request *Request) error {
	if n.Space == nil {
		return errOutOfPlace
	}
	config := slices.Clone(request.Config)
	if chosen := n.Experiment.Chosen(); chosen >= 0 {
		config[chosen] = n.Space.Params[chosen].Default
	}
	c := n.CaseAt(config)
	if c == nil {
		c = n.shortlist(config, false) // a baseline, which no learner asked for
	}
	variant := slices.IndexFunc(c.Variants, func(v space.Config) bool { return slices.Equal(v, request.Config) })
	if variant < 0 {
		return errOutOfPlace
	}
	if at := slices.Index(n.Queue, c); at >= 0 {
		n.Queue, n.Cases, n.Unsettled = slices.Delete(n.Queue, at, at+1), append(n.Cases, c), append(n.Unsettled, c)
	}
	c.Trials[variant], n.byTrial, n.Runs = n.Trials[request.Trial], append(n.byTrial, c), append(n.Runs, Runs{})
	return nil
}

func (n *Notebook) foldSample(sample *Sample) {
	if sample.Reading != nil {
		trial := n.Trials[sample.Trial]
		n.profiles[trial.Workload] = n.Profile(trial.Config)
		n.profiles[trial.Workload].Add(sample.Reading)
	}
	done := n.Completed
	if done == nil || done.Round.Phase == PhaseCount || done.Round.Phase == PhaseCalibrate {
		return
	}
	// Variants are compared only on samples that were taken side by side.
	counts := !slices.ContainsFunc(done.Samples, func(s *Sample) bool { return s.Status == Abandoned || s.Host != done.Samples[0].Host }) &&
		(done.Round.Phase != PhaseBaseline || n.Experiment.Study.Subject() != Choice)
	for _, s := range done.Samples {
		runs := &n.Runs[s.Trial]
		if s.Status.Ran() {
			if runs.Seconds, runs.Count = runs.Seconds+s.Wall, runs.Count+1; s.Status != OK {
				runs.Stopped = s.Status
			}
		}
		if counts && s.Status == OK && !s.Warmup {
			runs.Values = append(runs.Values, s.Value)
		}
	}
}

// Runnable reports whether a trial, which may be nil, can give another sample.
func (n *Notebook) Runnable(t *Trial) bool {
	return t != nil && (t.Status == "" || t.Status == OK) && !t.Exhausted
}

// Owed returns how many samples a built case that is no choice still needs.
func (n *Notebook) Owed(c *Case) int {
	if subject := c.Subject(0); n.Runnable(subject) {
		return max(c.Wanted-subject.Count, 0)
	}
	return 0
}

// settle closes the cases that need nothing more. One may wait for its reference
// alone, which can stand after it once a learner has returned to both.
func (n *Notebook) settle() {
	for before := -1; before != len(n.Unsettled); {
		before = len(n.Unsettled)
		n.Unsettled = slices.DeleteFunc(n.Unsettled, func(c *Case) bool {
			if c.Settled = c.Built() && n.complete(c); c.Settled && len(c.Variants) == 1 && c.Succeeded() {
				n.visit(c)
			}
			return c.Settled
		})
	}
}

func (n *Notebook) complete(c *Case) bool {
	if len(c.Variants) > 1 {
		if c.Label != nil {
			return len(c.Label.Contenders) == 0
		}
		return !slices.ContainsFunc(c.Trials, func(t *Trial) bool { return t != nil && n.Runnable(t.Subject) })
	}
	if n.Owed(c) > 0 || c.Reference != nil && c.Reference != c && !c.Reference.Settled {
		return false
	}
	return c.Reference == nil || !c.Reference.Succeeded() || len(n.Unread(c)) == 0
}

func (n *Notebook) visit(c *Case) {
	values := n.Runs[c.Subject(0).ID].Values
	if fresh := values[c.visited:]; len(fresh) > 0 {
		visit := Visit{Case: c}
		for _, value := range fresh {
			visit.Value += value / float64(len(fresh))
		}
		n.Visits, c.visited = append(n.Visits, visit), len(values)
	}
}

// ReferencesFor returns the baseline's samples that define the right answers of
// some trials. In a study those are the ones on their workloads, and on the
// first, whose several runs show what varies.
func (l *Ledger) ReferencesFor(trials []*Trial) []*Sample {
	wanted := map[string]bool{}
	for _, trial := range trials {
		wanted[trial.Workload] = true
	}
	var references []*Sample
	for _, sample := range l.References {
		if sample.Trial == l.References[0].Trial || wanted[l.Trials[sample.Trial].Workload] {
			references = append(references, sample)
		}
	}
	return references
}
