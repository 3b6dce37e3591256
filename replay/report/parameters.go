package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hone/events"
	"hone/events/space"
	"hone/replay"
	"hone/replay/report/chart"
	"hone/replay/wording"
	"hone/runner/shell"
)

const (
	mostObservations = 4000
	shownEffects     = 6
)

// trialObservations leaves out twins, which would count one measurement many
// times. A trial that was cut counts at its bound, or bad values would look harmless.
func trialObservations(ledger *events.Ledger) (observations []observation) {
	for _, trial := range ledger.Trials {
		if trial.Status == events.OK || trial.Status == events.Cut {
			observations = append(observations, observation{trial.Config, trial.Loss})
		}
	}
	return observations
}

func caseObservations(lesson *replay.Lesson) (observations []observation) {
	switch lesson.Experiment.Study.Subject() {
	case events.RunTime:
		return trialObservations(&lesson.Ledger)
	case events.Speedups:
		for _, c := range lesson.Cases {
			if loss, known := relativeLoss(c); known && c.Reference != c && c.Subject(0) == c.Trials[0] {
				observations = append(observations, observation{c.Config, loss})
			}
		}
	}
	return observations
}

// relativeLoss compares a suite's instance with its program's baseline.
func relativeLoss(c *events.Case) (loss float64, known bool) {
	if !c.Succeeded() || c.Reference == nil || !c.Reference.Succeeded() {
		return 0, false
	}
	return c.Subject(0).Loss - c.Reference.Subject(0).Loss, true
}

func parametersSection(ledger *events.Ledger, observations []observation, contributions []replay.Contribution) Section {
	const fewest = 4
	s := Section{Title: "Which parameters matter", Charts: []*chart.Chart{contributionChart(ledger, contributions)}}
	if len(observations) < fewest {
		return s
	}
	params, outcome := ledger.Experiment.Space.Params, wording.Objective(ledger.Experiment.Run.Objective)
	if study := ledger.Experiment.Study; study != nil && study.Suite != nil {
		s.Charts = append(s.Charts, programChart(&ledger.Experiment, observations))
		params, outcome = params[:len(params)-study.Inputs], "the gain over each program's baseline"
	}
	observations = thin(observations, mostObservations)
	f, explained := explain(params, observations)
	if len(f.effects) == 0 {
		s.Text.Say("Over the %d configurations measured, no parameter by itself has an effect that stands clear of chance. More might show one.", len(observations))
		return s
	}
	s.Intro = fmt.Sprintf("A sum of separate effects, fitted to %d configurations, explains %.0f%% of the variance in %s; the rest is noise and interaction. "+
		"The fit describes the region that was explored, confirms nothing, and leaves out parameters that do not stand clear of chance.", len(observations), 100*explained, outcome)
	shares := &chart.Chart{Title: "Variance that only this parameter explains", X: chart.Axis{Suffix: "%", Zero: true}, Y: chart.Rows(nil)}
	s.Charts = append(s.Charts, shares)
	for row, e := range f.effects {
		shares.Y.Names = append(shares.Y.Names, paramName(&params[e.param]))
		shares.Add(bar("", chart.Blue, row, 0, 100*e.share))
		if row < shownEffects {
			s.Charts = append(s.Charts, effectChart(ledger, e, f, observations))
		}
	}
	return s
}

// programChart shows how far the settings move each program of a suite.
func programChart(experiment *events.Experiment, observations []observation) *chart.Chart {
	const mostPrograms = 2 * mostRows
	c := &chart.Chart{X: chart.Ratio(gainLabel(experiment.Run.Objective) + " over its baseline"), Y: chart.Rows(nil), Note: "Each dot is a setting."}
	specks, rows := chart.Mark{Shape: chart.Specks, Colour: chart.Blue}, map[string]int{}
	params := experiment.Space.Params
	for i, o := range thin(observations, mostPoints) {
		var values []string
		for _, v := range space.Variables(params[len(params)-experiment.Study.Inputs:], experiment.Workload(o.config)) {
			values = append(values, v.Text)
		}
		name := strings.Join(values, " ")
		if _, known := rows[name]; !known {
			rows[name], c.Y.Names = len(rows), append(c.Y.Names, name)
		}
		if rows[name] < mostPrograms {
			specks.Points = append(specks.Points, chart.Point{X: gain(0, o.loss), Y: float64(rows[name]) + jitter(i)})
		}
	}
	c.Title, c.Y.Names = "Each program"+thinned(len(rows), mostPrograms), c.Y.Names[:min(len(rows), mostPrograms)]
	c.Add(chart.Upright(1), specks)
	return c
}

// paramName calls a lone flag of a group by its text.
func paramName(p *space.Param) string {
	if p.Group != "" && len(p.Labels) == 2 && p.Labels[0] == "" {
		return p.Labels[1]
	}
	return p.Name
}

// setting names a parameter's value.
func setting(p *space.Param, value float64) string {
	if p.Group != "" {
		return cmp.Or(p.Format(value), "no flag")
	}
	return p.Name + "=" + shell.Quote(p.Format(value))
}

func contributionChart(ledger *events.Ledger, contributions []replay.Contribution) *chart.Chart {
	c := &chart.Chart{
		Title: "What each change of the answer gains", X: chart.Ratio(gainLabel(ledger.Experiment.Run.Objective) + " over the answer without it"), Y: chart.Rows(nil),
		Note: "Measured in pairs of runs, with 95% intervals.",
	}
	measured := slices.DeleteFunc(slices.Clone(contributions), func(c replay.Contribution) bool { return c.Speedup == nil })
	slices.SortStableFunc(measured, func(a, b replay.Contribution) int { return cmp.Compare(b.Speedup.Estimate, a.Speedup.Estimate) })
	c.Add(chart.Upright(1))
	for _, each := range measured[:min(len(measured), mostRows)] {
		name := each.Name + "=" + shell.Quote(each.To)
		if slices.ContainsFunc(ledger.Experiment.Space.Params, func(p space.Param) bool { return p.Group == each.Name }) {
			name = cmp.Or(each.To, "no "+each.From)
		}
		addInterval(c, name, chart.Green, *each.Speedup)
	}
	c.Title += thinned(len(measured), mostRows)
	return c
}
