package report

import (
	"math"

	"hone/events"
	"hone/replay/report/chart"
)

// mostRows bounds those of a chart, and swarmSpecks the points of one swarm.
const mostRows, swarmSpecks = 16, 200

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

// jitter spreads the dots of a row evenly over half its height.
func jitter(i int) float64 {
	_, fraction := math.Modf(0.5 + float64(i)*math.Phi)
	return (fraction - 0.5) / 2
}
