package report

import (
	"slices"

	"hone/events"
	"hone/replay"
	"hone/replay/report/chart"
	"hone/replay/wording"
)

const compareTitle = "hone compare"

// Searches returns the page of a comparison of search strategies. The scores are
// by oracle, and then by strategy.
func Searches(comparison *replay.Comparison, scores []replay.Score) *Page {
	p := &Page{Title: compareTitle, Tone: Plain, Account: wording.Searches(comparison, scores)}
	spread := wording.Spread(comparison.Seeds)
	for group := range slices.Chunk(scores, len(comparison.Strategies)) {
		gaps := &chart.Chart{
			Title: "Best so far against cost", X: chart.Axis{Label: "seconds of measurement", Log: true}, Y: chart.Axis{Label: "from the optimum", Log: true, Suffix: "%"},
			Note: "Medians over the seeds, with their " + spread + ". The dashed line is the target, and gaps under 0.1% are drawn at that.",
		}
		gaps.Add(chart.Across(drawnGap(replay.Figure(100 * comparison.Within))))
		costs := &chart.Chart{
			Title: "Cost of reaching the target", X: gaps.X, Y: chart.Rows(nil),
			Note: "Each speck is a seed that reached it. The dot is the median of all seeds, and the bar its " + spread + "; they are missing where too few got there.",
		}
		costs.Y.Roomy = true
		for row, s := range group {
			line, band := chart.Mark{Name: s.Strategy, Shape: chart.Line, Colour: chart.Hue(row)}, chart.Mark{Shape: chart.Band, Colour: chart.Hue(row)}
			for _, point := range s.Curve {
				line.Points = append(line.Points, chart.Point{X: point.Cost, Y: drawnGap(point.Gap.Median)})
				band.Points = append(band.Points, chart.Point{X: point.Cost, Y: drawnGap(point.Gap.Low)}, chart.Point{X: point.Cost, Y: drawnGap(point.Gap.High)})
			}
			gaps.Add(band, line)
			seeds := chart.Mark{Shape: chart.Specks, Colour: chart.Grey}
			for i, cost := range thin(s.Costs, swarmSpecks) {
				seeds.Points = append(seeds.Points, chart.Point{X: float64(cost), Y: float64(row) + jitter(i)})
			}
			costs.Add(seeds)
			addInterval(costs, s.Strategy, chart.Hue(row), events.Interval{Estimate: float64(s.Cost.Median), Low: float64(s.Cost.Low), High: float64(s.Cost.High)})
		}
		p.add(Section{Title: group[0].Oracle, Charts: []*chart.Chart{gaps, costs}})
	}
	return p
}

// drawnGap keeps the optimum on a logarithmic axis.
func drawnGap(percent replay.Figure) float64 { return max(float64(percent), 0.1) }

// Courses returns the page of a comparison of learners. The scores are by oracle,
// and then by strategy.
func Courses(oracles [][]replay.LearningScore, strangers []replay.StrangerScore) *Page {
	p := &Page{Title: compareTitle, Tone: Plain, Account: wording.Courses(oracles, strangers)}
	for _, scores := range oracles {
		s := Section{Title: scores[0].Oracle, Intro: "Learning curves: means over the seeds, on a part of the oracle that was kept from the learners."}
		yardstick := replay.Yardsticks[scores[0].Subject]
		for _, axis := range yardstick.Axes {
			c := &chart.Chart{Title: wording.Measures[yardstick.Measure] + " against " + wording.Axes[axis], X: chart.Axis{Label: wording.Axes[axis], Log: true}}
			var scale float64
			c.Y, scale = measureAxis(yardstick.Measure, "")
			for i, score := range scores {
				line := chart.Mark{Name: score.Strategy, Shape: chart.Line, Colour: chart.Hue(i)}
				for _, point := range score.Curves[axis] {
					line.Points = append(line.Points, chart.Point{X: point.Spent, Y: scale * float64(point.Quality[yardstick.Measure])})
				}
				c.Add(line, chart.Mark{Shape: chart.Dots, Colour: line.Colour, Points: line.Points[len(line.Points)-1:]})
			}
			s.Charts = append(s.Charts, c)
		}
		p.add(s)
	}
	return p
}
