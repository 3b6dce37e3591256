package report

import (
	"cmp"
	"math"
	"slices"

	"hone/events"
	"hone/events/space"
	"hone/replay/report/chart"
)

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
	against := chart.Ratio(gainLabel(run.Objective) + " over " + setting(p, place(origin)))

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
			c.Y.Names = append(c.Y.Names, p.Format(place(level)))
		}
		at = func(level int, _, ratio, offset float64) chart.Point {
			return chart.Point{X: ratio, Y: float64(slices.Index(shown, level)) + offset}
		}
		c.Add(chart.Upright(1))
	} else {
		c.Add(chart.Across(1))
	}
	for n, i := range thin(indexes(len(observations)), swarmSpecks) {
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

// paramAxis is logarithmic where the values are spaced so.
func paramAxis(p *space.Param) chart.Axis {
	axis := chart.Axis{Label: p.Name, Log: p.Log, Whole: p.Kind == space.Int}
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
