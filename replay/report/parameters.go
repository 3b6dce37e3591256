package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"hone/events"
	"hone/events/space"
	"hone/replay"
	"hone/replay/report/chart"
	"hone/runner/shell"
)

const (
	mostObservations = 4000
	shownEffects     = 6
	mostRows         = 16
	effectDots       = 200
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
	params := ledger.Experiment.Space.Params
	observations = thin(observations, mostObservations)
	f, explained := explain(params, observations)
	if len(f.effects) == 0 {
		s.Text.Say("Over the %d configurations measured, no parameter by itself has an effect that stands clear of chance.", len(observations))
		return s
	}
	s.Intro = fmt.Sprintf("A sum of separate effects, fitted to %d configurations, explains %.0f%% of their variance; the rest is noise and interaction. "+
		"The fit describes the region that was explored, confirms nothing, and leaves out parameters that do not stand clear of chance.", len(observations), 100*explained)
	shares := &chart.Chart{Title: "Variance that only this parameter explains", X: chart.Axis{Suffix: "%"}, Y: chart.Rows(nil)}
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

// paramName calls a lone flag of a group by its text.
func paramName(p *space.Param) string {
	if p.Group != "" && len(p.Labels) == 2 && p.Labels[0] == "" {
		return p.Labels[1]
	}
	return p.Name
}

func bar(name string, colour chart.Colour, row int, from, to float64) chart.Mark {
	return chart.Mark{Name: name, Shape: chart.Boxes, Colour: colour, Points: []chart.Point{{X: from, Y: float64(row) - 0.3}, {X: to, Y: float64(row) + 0.3}}}
}

// addInterval gives an estimate and its bounds a row of their own.
func addInterval(c *chart.Chart, name string, colour chart.Colour, interval events.Interval) {
	y := float64(len(c.Y.Names))
	c.Y.Names = append(c.Y.Names, name)
	c.Add(chart.Mark{Shape: chart.Spans, Colour: colour, Points: []chart.Point{{X: interval.Low, Y: y}, {X: interval.High, Y: y}}},
		chart.Mark{Shape: chart.Dots, Colour: colour, Points: []chart.Point{{X: interval.Estimate, Y: y}}})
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
		if len(each.To) > 1 && each.To[0] == '-' && each.To[1] > '9' {
			name = each.To // a flag speaks for itself
		}
		addInterval(c, name, chart.Green, *each.Speedup)
	}
	c.Title += thinned(len(measured), mostRows)
	return c
}

// effectChart shows partial residuals: each loss less the effects of the other parameters.
func effectChart(ledger *events.Ledger, e *effect, f *fit, observations []observation) *chart.Chart {
	p, run := &ledger.Experiment.Space.Params[e.param], &ledger.Experiment.Run
	// Each level stands at the median of its values.
	values, nearest := make([][]float64, len(e.adds)), 0
	for i, o := range observations {
		values[e.level[i]] = append(values[e.level[i]], o.config[e.param])
		if math.Abs(o.config[e.param]-p.Default) < math.Abs(observations[nearest].config[e.param]-p.Default) {
			nearest = i
		}
	}
	for _, level := range values {
		slices.Sort(level)
	}
	origin := e.level[nearest]
	place := func(level int) float64 { return values[level][len(values[level])/2] }
	ratio := func(loss float64) float64 { return gain(e.adds[origin], loss) }
	against := chart.Ratio(gainLabel(run.Objective) + " over " + shell.Quote(p.Format(place(origin))))

	c := &chart.Chart{Title: paramName(p), X: paramAxis(p), Y: against}
	specks := chart.Mark{Name: "configuration, less the other effects", Shape: chart.Specks, Colour: chart.Grey}
	means := chart.Mark{Name: "mean", Shape: chart.Dots, Colour: chart.Blue}
	at := func(_ int, value, ratio, _ float64) chart.Point { return chart.Point{X: value, Y: ratio} }
	shown := indexes(len(e.adds))
	if p.Kind == space.Text || p.Kind == space.Bool {
		slices.SortStableFunc(shown, func(a, b int) int { return cmp.Compare(e.adds[a], e.adds[b]) })
		shown = thin(shown, mostRows)
		c.Title, c.X, c.Y = c.Title+thinned(len(e.adds), mostRows), against, chart.Rows(nil)
		c.Y.Roomy = len(shown) <= 4
		for _, level := range shown {
			c.Y.Names = append(c.Y.Names, cmp.Or(p.Format(place(level)), "''"))
		}
		at = func(level int, _, ratio, offset float64) chart.Point {
			return chart.Point{X: ratio, Y: float64(slices.Index(shown, level)) + offset}
		}
		c.Add(chart.Upright(1))
	} else {
		c.Add(chart.Across(1))
	}
	for n, i := range thin(indexes(len(observations)), effectDots) {
		if level := e.level[i]; slices.Contains(shown, level) {
			specks.Points = append(specks.Points, at(level, observations[i].config[e.param], ratio(e.adds[level]+f.residuals[i]), jitter(n)))
		}
	}
	for _, level := range shown {
		means.Points = append(means.Points, at(level, place(level), ratio(e.adds[level]), 0))
	}
	if c.Add(specks); !c.Y.Rows {
		c.Add(chart.Mark{Shape: chart.Line, Colour: chart.Blue, Points: means.Points})
	}
	c.Add(means)
	return c
}

func indexes(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// paramAxis is logarithmic where the values are spaced so.
func paramAxis(p *space.Param) chart.Axis {
	axis := chart.Axis{Label: p.Name, Log: p.Log}
	switch last := len(p.Values) - 1; {
	case p.Kind == space.Text:
		axis.Names = p.Labels
	case p.Kind == space.Bool:
		axis.Names = []string{"0", "1"}
	case last >= 2 && p.Values[0] > 0:
		axis.Log = p.Values[last]-p.Values[last-1] >= 4*(p.Values[1]-p.Values[0])
	}
	if len(p.Values) <= mostLevels {
		axis.Ticks = p.Values
	}
	return axis
}
