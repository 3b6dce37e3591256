package report

import (
	"strconv"

	"hone/replay"
	"hone/replay/report/chart"
	"hone/replay/wording"
)

// frontSection plots each further objective against the first.
func frontSection(s *replay.Summary, result *replay.Result) Section {
	section := Section{Title: "Pareto front", Intro: "Ratios to the baseline, which lies where the dashed lines cross. Up and to the right is better."}
	if len(result.Front) == 0 {
		section.Intro += " No front is confirmed."
	}
	baseline := s.Baseline()
	for i, other := range s.Experiment.Run.Others {
		k := i + 1
		c := &chart.Chart{
			Title: wording.Objectives[other.Objective] + " against " + wording.Objective(result.Objective),
			X:     chart.Ratio("gain in " + wording.Objective(result.Objective)), Y: chart.Ratio("gain in " + wording.Objective(other.Objective)),
		}
		searched := chart.Mark{Name: "configuration, unconfirmed" + thinned(len(s.Ranking()), mostPoints), Shape: chart.Specks, Colour: chart.Grey}
		for _, trial := range thin(s.Ranking(), mostPoints) {
			searched.Points = append(searched.Points, chart.Point{X: gain(baseline.Loss, trial.Loss), Y: gain(baseline.LossBy(k), trial.LossBy(k))})
		}
		c.Add(chart.Across(1), chart.Upright(1), searched)
		for number, member := range result.Front {
			x, y := member.Values[0].Gain, member.Values[k].Gain
			at := []chart.Point{{X: x.Estimate, Y: y.Estimate}}
			c.Add(chart.Mark{Shape: chart.Spans, Colour: chart.Green, Points: []chart.Point{{X: x.Low, Y: y.Estimate}, {X: x.High, Y: y.Estimate}, {X: x.Estimate, Y: y.Low}, {X: x.Estimate, Y: y.High}}},
				chart.Mark{Name: "member, with its 95% intervals", Shape: chart.Dots, Colour: chart.Green, Points: at},
				chart.Mark{Shape: chart.Label, Colour: chart.Ink, Points: at, Text: strconv.Itoa(number + 1)})
		}
		section.Charts = append(section.Charts, c)
	}
	return section
}
