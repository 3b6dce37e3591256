package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"hone/events"
	"hone/modeler/stats"
	"hone/replay/report/chart"
)

// fewestRepeats is how many it takes to say anything of noise.
const fewestRepeats = 5

// hosts follows the noise and the drift of each host.
type hosts struct {
	all    []*host
	byName map[string]*host
}

type host struct {
	name              string
	samples, outliers int
	// latest holds the logarithm of each trial's last value on each input, and
	// changes what each repeat added to it.
	latest  map[[2]int]float64
	changes series[chart.Point]
	drifts  series[chart.Point]
	// low and high bound the drift.
	low, high float64
}

// of takes the empty name for the session's host.
func (h *hosts) of(ledger *events.Ledger, name string) *host {
	name = cmp.Or(name, ledger.Session.Host, "this host")
	if h.byName[name] == nil {
		if h.byName == nil {
			h.byName = map[string]*host{}
		}
		h.byName[name] = &host{name: name, latest: map[[2]int]float64{}, low: math.Inf(1), high: math.Inf(-1)}
		h.all = append(h.all, h.byName[name])
	}
	return h.byName[name]
}

func (h *hosts) fold(ledger *events.Ledger, body events.Body) {
	switch b := body.(type) {
	case *events.Sample:
		if b.Status != events.OK || b.Warmup || b.Value == 0 || ledger.Rounds[b.Round].Phase == events.PhaseCount {
			return
		}
		host, key, value := h.of(ledger, b.Host), [2]int{b.Trial, b.Input}, math.Log(b.Value)
		if before, repeated := host.latest[key]; repeated {
			host.changes.offer(func() chart.Point { return chart.Point{X: ledger.Active, Y: value - before} })
		}
		host.samples, host.latest[key] = host.samples+1, value
	case *events.Estimate:
		if slices.ContainsFunc(b.Trials, func(t events.TrialEstimate) bool { return t.Status == events.OK }) {
			host := h.of(ledger, b.Host)
			host.outliers, host.low, host.high = host.outliers+len(b.Outliers), min(host.low, b.Drift), max(host.high, b.Drift)
			host.drifts.offer(func() chart.Point { return chart.Point{X: ledger.Active, Y: percent(b.Drift)} })
		}
	}
}

// percent turns a difference of logarithms into a change in percent.
func percent(logarithm float64) float64 { return 100 * math.Expm1(logarithm) }

// noise estimates the standard deviation of one sample from the median change
// between repeats, which neither slow drift nor a spike moves.
func (h *host) noise() string {
	const medianOfDifference = 0.6745 * math.Sqrt2
	var sizes []float64
	for _, change := range h.changes.items {
		sizes = append(sizes, math.Abs(change.Y))
	}
	if len(sizes) < fewestRepeats {
		return "too few repeats"
	}
	return fmt.Sprintf("%.1f%%", percent(stats.Median(sizes)/medianOfDifference))
}

func (h *hosts) section(ledger *events.Ledger) Section {
	if simulated(ledger) || len(h.all) == 0 || len(h.all) == 1 && h.all[0].changes.offered < fewestRepeats {
		return Section{}
	}
	noise := &chart.Chart{Title: "Noise", X: secondsSpent, Y: chart.Axis{Label: "change from the previous sample", Suffix: "%"}, Note: "Each dot is a repeat of one configuration on one host."}
	drift := &chart.Chart{
		Title: "Drift", X: secondsSpent, Y: chart.Axis{Label: "worse than at the start by", Suffix: "%"},
		Note: "What the estimates take off each round's samples, against the first host at the start. Strong noise can pass for drift. Pairs need no such correction.",
	}
	noise.Add(chart.Across(0))
	drift.Add(chart.Across(0))
	drawn := min(len(h.all), chart.Hues)
	var rows [][]string
	drifted := false
	for i, host := range h.all {
		span := "none seen"
		if host.low <= host.high && (host.low != 0 || host.high != 0) {
			span, drifted = fmt.Sprintf("%+.1f%% to %+.1f%%", percent(host.low), percent(host.high)), true
		}
		rows = append(rows, []string{host.name, strconv.Itoa(host.samples), host.noise(), span, strconv.Itoa(host.outliers)})
		if i < drawn {
			changes := chart.Mark{Name: host.name, Shape: chart.Specks, Colour: chart.Hue(i)}
			for _, change := range thin(host.changes.items, mostPoints/drawn) {
				changes.Points = append(changes.Points, chart.Point{X: change.X, Y: percent(change.Y)})
			}
			noise.Add(changes)
			drift.Add(chart.Mark{Name: host.name, Shape: chart.Steps, Colour: chart.Hue(i), Points: thin(host.drifts.items, mostPoints/drawn)})
		}
	}
	s := Section{Title: "Noise and drift by host", Intro: "Noise is the standard deviation of one sample, as the repeats on that host suggest it.", Charts: []*chart.Chart{noise}}
	if drifted {
		s.Charts = append(s.Charts, drift)
	}
	if drawn < len(h.all) {
		s.Intro += fmt.Sprintf(" The charts show the first %d hosts.", drawn)
	}
	s.Text.Tabulate([]string{"Host", "Samples", "Noise", "Drift", "Outliers"}, rows)
	return s
}
