package report

import (
	"cmp"
	"slices"

	"hone/replay/report/chart"
	"hone/replay/unrolling"
	"hone/replay/wording"
)

// Later workloads get a table but no chart.
const chartedWorkloads = 24

func addSurvey(p *Page, survey *unrolling.Survey) {
	result := survey.Result()
	p.Account, p.Tone = wording.Survey(&result), Plain
	s := Section{Title: "Gain for each loop", Intro: unrolling.Legend}
	for i := range result.Workloads {
		w := &result.Workloads[i]
		if i < chartedWorkloads {
			s.Charts = append(s.Charts, gainChart(w))
		}
		s.Text = append(s.Text, wording.Block{Sentence: w.Title(), Within: wording.Gains(w), Optional: i >= 4})
	}
	p.add(s)
}

// gainChart gives each loop a row, with an interval for each variant.
func gainChart(w *unrolling.Workload) *chart.Chart {
	const mostLoops = 8
	hottest := slices.SortedStableFunc(slices.Values(w.Cases), func(a, b unrolling.Case) int { return cmp.Compare(b.Share, a.Share) })
	hottest = hottest[:min(len(hottest), mostLoops)]
	c := &chart.Chart{
		Title: cmp.Or(w.Input, "Hottest loops") + thinned(len(w.Cases), mostLoops), X: chart.Axis{Label: "time saved", Suffix: "%"}, Y: chart.Rows(nil),
		Note: "Rings are ties. A variant that the compiler ignored is left out.",
	}
	c.Y.Roomy = true
	c.Add(chart.Upright(0))
	addRow := func(name string, gains []unrolling.Gain) {
		gains = slices.DeleteFunc(slices.Clone(gains), func(g unrolling.Gain) bool { return g.Factor == 1 })
		for i, g := range gains {
			y, colour, shape := float64(len(c.Y.Names))+0.7*((float64(i)+0.5)/float64(len(gains))-0.5), chart.Grey, chart.Dots
			if g.Factor > 0 {
				colour = chart.Hue(max(i-1, 0))
			}
			if g.Verdict == unrolling.Tie {
				shape = chart.Rings
			}
			if g.Verdict.Measured() {
				c.Add(chart.Mark{Name: g.Variant(), Shape: chart.Spans, Colour: colour, Points: []chart.Point{{X: 100 * g.Low, Y: y}, {X: 100 * g.High, Y: y}}},
					chart.Mark{Shape: shape, Colour: colour, Points: []chart.Point{{X: 100 * g.Gain, Y: y}}})
			}
		}
		c.Y.Names = append(c.Y.Names, name)
	}
	for _, each := range hottest {
		addRow(each.Name(), each.Gains)
	}
	addRow("whole program", w.Whole)
	return c
}
