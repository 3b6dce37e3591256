package selector

import (
	"cmp"
	"math"
	"slices"

	"hone/events"
	"hone/events/space"
)

const (
	// maxProbes is on how many workloads the baseline may fail before it has
	// worked on any. It may well fail on the smallest, which is the default.
	maxProbes = 8
	// The anchor is run again after so many rounds, to follow the host's speed,
	// if that adds no more than anchorShare to their time.
	anchorInterval = 16
	anchorShare    = 0.05
)

// A lab orders the builds and rounds that a study's cases need.
type lab struct {
	*events.Notebook
	studySymptoms
	// open holds the rounds that have no estimate yet, and busy their trials.
	open []*events.Round
	busy map[int]bool
	// draining is set once the rounds of a lone host's batch have begun.
	draining bool
	// anchor is the first baseline that worked.
	anchor *events.Trial
	// longest is the most seconds that a run has taken and then ended by itself.
	longest float64
	// since counts the rounds after the anchor's last, and their seconds.
	since struct {
		rounds  int
		seconds float64
		host    string
	}
}

func (l *lab) fold(body events.Body) {
	l.studySymptoms.fold(l.Notebook, body)
	switch b := body.(type) {
	case *events.Round:
		l.open, l.draining = append(l.open, b), b.Phase != events.PhaseBaseline
		for _, trial := range b.Passes {
			l.busy[trial] = true
		}
		if b.Phase == events.PhaseCalibrate {
			l.since.rounds, l.since.seconds = 0, 0
		}
	case *events.Sample:
		if l.since.seconds += b.Wall; b.Status == events.OK && b.Reading == nil {
			l.longest = max(l.longest, b.Wall)
		}
	case *events.Estimate:
		round := l.Rounds[b.Round]
		l.open = slices.DeleteFunc(l.open, func(other *events.Round) bool { return other == round })
		for _, trial := range round.Passes {
			delete(l.busy, trial)
		}
		if l.since.rounds++; b.Host != "" {
			l.since.host = b.Host
		}
		if trial := l.Trials[round.Passes[0]]; round.Phase == events.PhaseBaseline && trial.Status == events.OK {
			l.anchor = trial
		}
	}
	l.draining = l.draining && len(l.Unsettled) > 0
}

// left returns the seconds that measuring may still take. A live run keeps
// some for its last fit.
func (l *lab) left() float64 {
	budget := l.Session.Limits.Seconds
	switch {
	case budget == 0:
		return math.Inf(1)
	case l.Live():
		budget -= min(budget/10, 4)
	}
	return budget - l.Active
}

func (l *lab) fault() string {
	if l.anchor == nil && l.probeFault != "" && len(l.open) == 0 && l.Trials[len(l.Trials)-1].Resolved() && l.nextProbe() == nil {
		return l.probeFault
	}
	return l.studySymptoms.fault(l.Notebook)
}

func (l *lab) finalFault() string { return l.studySymptoms.finalFault(l.Notebook) }

// prepare returns the next step towards a baseline that works, if there is one,
// and whether that is behind.
func (l *lab) prepare() (next events.Body, ready bool) {
	switch {
	case !l.Live() || l.anchor != nil:
		return nil, true
	case len(l.Trials) == 0:
		return l.request(l.Space.Baseline(), events.PhaseBaseline), false
	}
	switch probe := l.Trials[len(l.Trials)-1]; {
	case len(l.open) > 0 || probe.Subject == nil:
		return nil, false
	case probe.Resolved():
		return l.request(l.nextProbe(), events.PhaseBaseline), false
	default:
		warmups := max(l.Experiment.Run.Warmup, 1)
		round := l.round(events.PhaseBaseline, slices.Repeat([]int{probe.ID}, warmups+baselinePasses-1))
		round.Warmups, round.Cutoff, round.Timeout = warmups, 0, l.Experiment.Run.Timeout
		return round, false
	}
}

// nextProbe returns the baseline on a workload that it has not failed on, or nil.
func (l *lab) nextProbe() space.Config {
	status := l.Trials[len(l.Trials)-1].Subject.Status
	if status == events.Unchecked || len(l.Trials) >= min(maxProbes, cmp.Or(l.Session.Limits.Evaluations, maxProbes)) {
		return nil
	}
	rng := events.Random(l.Settings.Seed, events.Selector, -len(l.Trials))
	for range 100 {
		drawn, _ := l.Space.Draw(rng)
		if config := l.Experiment.BaselineOn(l.Experiment.Workload(drawn)); l.Space.Admit(config) && l.CaseAt(config) == nil {
			return config
		}
	}
	return nil
}

// width is how many cases are worked on at once: one for each host, or on a
// lone host as many as can be built side by side, if each needs a build.
func (l *lab) width() int {
	capacity := &l.Session.Capacity
	varies := func(p space.Param) bool { return p.ToBuild && p.Size() > 1 && p.Name != l.Experiment.Study.Choose }
	switch {
	case !l.Live() || !slices.ContainsFunc(l.Space.Params, varies):
		return capacity.Runners
	case capacity.Runners == 1:
		return max(capacity.Builders, 1)
	}
	return capacity.Runners + min(capacity.SpareBuilders, capacity.Runners)
}

// advance returns the next build or round, or nil. With mayBegin it takes up
// queued cases.
func (l *lab) advance(mayBegin bool) events.Body {
	for _, c := range l.Unsettled {
		if request := l.nextRequest(c); request != nil {
			return request
		}
	}
	lone := l.Session.Capacity.Runners == 1
	if mayBegin && len(l.Queue) > 0 && len(l.Unsettled) < l.width() && (!lone || !l.draining && len(l.open) == 0) {
		return l.nextRequest(l.Queue[0])
	}
	if round := l.calibrate(); round != nil {
		return round
	}
	if len(l.open) >= l.Session.Capacity.Runners || lone && slices.ContainsFunc(l.Unsettled, func(c *events.Case) bool { return !c.Built() }) {
		return nil
	}
	for _, c := range l.Unsettled {
		if round := l.nextRound(c); round != nil && !slices.ContainsFunc(round.Passes, func(trial int) bool { return l.busy[trial] }) {
			return round
		}
	}
	return nil
}

func (l *lab) nextRequest(c *events.Case) events.Body {
	for variant, config := range c.Variants {
		if config != nil && c.Trials[variant] == nil {
			return l.request(config, phaseOf(c))
		}
	}
	return nil
}

func phaseOf(c *events.Case) events.Phase {
	if c.Test {
		return events.PhaseTest
	}
	return events.PhaseLearn
}

func (l *lab) request(config space.Config, phase events.Phase) *events.Request {
	request := &events.Request{Trial: len(l.Trials), Config: config, Phase: phase, Timeout: l.Experiment.Build.Timeout}
	if request.Timeout == 0 && l.Live() && len(l.Trials) > 0 && l.Experiment.HasBuild() {
		request.Timeout = usualLimit(l.Trials[0].BuildSeconds(), 30)
	}
	return request
}

// calibrate returns a round of the anchor for a host whose speed is unknown, or
// may have drifted. A choice compares side by side, so drift does not touch it.
func (l *lab) calibrate() *events.Round {
	if !l.Live() || len(l.Ranking()) == 0 {
		return nil
	}
	anchor := l.anchor
	if anchor.Status != events.OK {
		anchor = l.Ranking()[0]
	}
	for _, host := range l.Session.Capacity.Hosts {
		if _, known := l.Drifts[host]; !known && !slices.ContainsFunc(l.open, func(round *events.Round) bool { return round.Host == host }) {
			round := l.round(events.PhaseCalibrate, []int{anchor.ID, anchor.ID})
			round.Host = host
			return round
		}
	}
	due := l.since.rounds >= anchorInterval && anchor.SampleSeconds() < anchorShare*l.since.seconds
	if !due || l.Experiment.Study.Subject() != events.RunTime || len(l.Unsettled) == 0 || len(l.open) >= l.Session.Capacity.Runners {
		return nil
	}
	round := l.round(events.PhaseCalibrate, []int{anchor.ID})
	round.Host = l.since.host
	return round
}

// round cuts a run that takes far longer than any so far, or outlasts the budget.
func (l *lab) round(phase events.Phase, passes []int) *events.Round {
	round := &events.Round{Round: len(l.Rounds), Phase: phase, Passes: passes, Timeout: l.Experiment.Run.Timeout}
	if budget := l.Session.Limits.Seconds; l.Live() && budget > 0 {
		if round.Cutoff = l.left(); round.Timeout == 0 && phase != events.PhaseCount {
			limit := usualLimit(l.longest, min(10, budget/20))
			round.Cutoff, round.Timeout = min(round.Cutoff, limit), 2*limit // a warm-up is never cut
		}
	}
	return round
}

// nextRound returns what a case needs now, or nil while it has to wait.
func (l *lab) nextRound(c *events.Case) *events.Round {
	reference := c.Reference
	if !c.Built() || reference != nil && reference != c && !reference.Settled {
		return nil
	}
	if len(c.Variants) > 1 {
		return l.contest(c)
	}
	if owed := l.Owed(c); owed > 0 {
		subject := c.Subject(0)
		passes := slices.Repeat([]int{subject.ID}, owed)
		if l.Experiment.Study.Subject() == events.Speedups && l.Live() && reference != nil && reference != c && reference.Succeeded() {
			passes = l.shuffled(append(passes, reference.Subject(0).ID)) // shows the drift since it was measured
		}
		return l.warmed(l.round(phaseOf(c), passes), subject)
	}
	if names := l.Unread(c); len(names) > 0 && reference != nil && reference.Succeeded() {
		round := l.round(events.PhaseCount, []int{reference.Subject(0).ID})
		round.Warmups, round.Counters, round.Timeout = 1, names, 0
		return round
	}
	return nil
}

// contest returns a round of the variants that may yet be fastest on a workload.
func (l *lab) contest(c *events.Case) *events.Round {
	var trials []*events.Trial
	for variant := range c.Variants {
		subject := c.Subject(variant)
		if l.Runnable(subject) && !slices.Contains(trials, subject) && (c.Label == nil || slices.Contains(c.Label.Contenders, variant)) {
			trials = append(trials, subject)
		}
	}
	if len(trials) == 0 {
		return nil
	}
	once := make([]int, len(trials))
	for i, trial := range trials {
		once[i] = trial.ID
	}
	l.shuffled(once)
	if c.Label != nil {
		var passes []int
		for range c.Label.More {
			passes = append(passes, once...)
			slices.Reverse(once) // so that no variant always runs before another
		}
		return l.round(phaseOf(c), passes)
	}
	// The preferred variant gives the right answer, so it must go first.
	if preferred := c.Subject(l.Experiment.Preferred()); l.Runnable(preferred) && l.Experiment.Run.Check.Compare {
		at := slices.Index(once, preferred.ID)
		once[0], once[at] = once[at], once[0]
	}
	round := l.round(phaseOf(c), slices.Repeat(once, l.Experiment.Run.Warmup+1))
	round.Warmups = l.Experiment.Run.Warmup * len(once)
	return round
}

func (l *lab) shuffled(passes []int) []int {
	events.Random(l.Settings.Seed, events.Selector, len(l.Rounds)).Shuffle(len(passes), func(i, j int) { passes[i], passes[j] = passes[j], passes[i] })
	return passes
}

// warmed begins a trial's first round with the warm-ups that the experiment asks for.
func (l *lab) warmed(round *events.Round, trial *events.Trial) *events.Round {
	if trial.Count == 0 {
		round.Warmups = l.Experiment.Run.Warmup
		round.Passes = append(slices.Repeat([]int{trial.ID}, round.Warmups), round.Passes...)
	}
	return round
}
