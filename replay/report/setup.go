package report

import (
	"slices"
	"strings"
	"time"

	"hone/events/space"
	"hone/replay/wording"
	"hone/runner/shell"
)

// setup says what was measured, where and how it was checked.
func (r *Run) setup() Section {
	const mostParams = 500
	ledger := r.ledger
	experiment, limits := &ledger.Experiment, ledger.Session.Limits
	rows := [][]string{{"Started", r.began.Format(time.DateTime) + " UTC"}}
	add := func(name, value string) {
		if value != "" {
			rows = append(rows, []string{name, clip(value, 2000)})
		}
	}
	add("Strategy", ledger.Settings.Strategy)
	if limits.Seconds > 0 {
		add("Budget", wording.WholeSeconds(limits.Seconds))
	}
	if simulated(ledger) {
		add("Oracle", ledger.Settings.Learning.Oracle)
	} else {
		add("Processor", ledger.HostKind)
		add("Build", experiment.Build.Command)
		add("Run", experiment.Run.Command)
		add("Metric", experiment.Run.Metric)
		switch check := experiment.Run.Check; {
		case check.Compare:
			add("Check", "output is compared with the baseline's")
		case check.Command != "":
			add("Check", check.Command)
		default:
			add("Check", "none: a wrong answer would go unnoticed")
		}
	}
	add("Constraints", strings.Join(experiment.Space.Constraints, "\n"))
	s := Section{Title: "The experiment"}
	s.Text.Tabulate(nil, rows)
	params := slices.Concat(experiment.Space.Params, experiment.Space.Inputs)
	rows = nil
	for _, p := range params[:min(len(params), mostParams)] {
		add(clip(paramName(&p), 40), domain(&p))
	}
	listed := wording.Block{Sentence: "Parameters and inputs" + thinned(len(params), mostParams), Optional: len(params) > 12}
	if listed.Within.Tabulate(nil, rows); len(rows) > 0 {
		s.Text = append(s.Text, listed)
	}
	return s
}

func domain(p *space.Param) string {
	const listed = 16
	if len(p.Values) == 0 {
		return p.Format(p.Min) + " to " + p.Format(p.Max)
	}
	var values []string
	for _, value := range p.Values {
		values = append(values, clip(shell.Quote(p.Format(value)), 80))
	}
	if len(values) > listed {
		values = slices.Replace(values, listed/2, len(values)-listed/2, "…")
	}
	return strings.Join(values, ", ")
}
