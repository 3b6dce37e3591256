package report

import (
	"fmt"
	"slices"
	"strconv"

	"hone/events"
	"hone/replay"
	"hone/replay/report/chart"
	"hone/replay/wording"
)

var secondsSpent = chart.Axis{Label: "seconds spent", Zero: true}

// progress follows the leader of a search as the time is spent.
type progress struct {
	// leaders holds times and losses. The baseline's is corrected too as the run
	// goes on, so all are compared with its last.
	leaders series[chart.Point]
	// tried holds, by trial, the time of its request.
	tried []float64
}

func (p *progress) fold(s *replay.Summary, body events.Body) {
	switch body.(type) {
	case *events.Request:
		p.tried = append(p.tried, s.Active)
	case *events.Estimate:
		if baseline := s.Baseline(); baseline != nil && baseline.Status == events.OK {
			p.leaders.offer(func() chart.Point { return leaderNow(s) })
		}
	}
}

func leaderNow(s *replay.Summary) chart.Point {
	return chart.Point{X: s.Active, Y: s.Leader().Loss}
}

func (p *progress) section(s *replay.Summary, result *replay.Result) Section {
	var tried, ranked []chart.Point
	for _, trial := range s.Trials {
		if trial.Status == events.OK {
			tried = append(tried, chart.Point{X: p.tried[trial.ID], Y: s.ApparentSpeedup(trial)})
		}
	}
	for rank, trial := range s.Ranking() {
		ranked = append(ranked, chart.Point{X: float64(rank + 1), Y: s.ApparentSpeedup(trial)})
	}
	if len(tried) < 2 {
		return Section{}
	}
	leaders := slices.Concat(p.leaders.items, []chart.Point{leaderNow(s)})
	for i := range leaders {
		leaders[i].Y = gain(s.Baseline().Loss, leaders[i].Y)
	}
	ratio := chart.Ratio(gainLabel(result.Objective) + " over the baseline")
	course := &chart.Chart{
		Title: "The search", X: secondsSpent, Y: ratio,
		Note: "The leader was picked for looking good, so the line flatters it, and falls when repeats correct it.",
	}
	course.Add(chart.Across(1), chart.Mark{Name: "configuration" + thinned(len(tried), mostPoints), Shape: chart.Specks, Colour: chart.Grey, Points: thin(tried, mostPoints)},
		chart.Mark{Name: "leader at the time, unconfirmed", Shape: chart.Steps, Colour: chart.Blue, Points: leaders})
	if result.Verdict == events.Better {
		course.Add(chart.Mark{Shape: chart.Spans, Colour: chart.Green, Points: []chart.Point{{X: s.Active, Y: result.Speedup.Low}, {X: s.Active, Y: result.Speedup.High}}},
			chart.Mark{Name: "confirmed answer", Shape: chart.Dots, Colour: chart.Green, Points: []chart.Point{{X: s.Active, Y: result.Speedup.Estimate}}})
	}
	order := &chart.Chart{
		Title: "All that worked, best first", X: chart.Axis{Label: "configurations", Zero: true, Whole: true}, Y: ratio,
		Note: "A long plateau means that many configurations are about as good, and noise alone gives a slope. Those that failed or were cut for being slow are left out.",
	}
	order.Add(chart.Across(1), chart.Mark{Shape: chart.Line, Colour: chart.Blue, Points: thin(ranked, mostPoints)})
	return Section{Title: "Best so far against cost", Charts: []*chart.Chart{course, order}, Text: bestFound(s)}
}

// bestFound is folded unless it is the whole search.
func bestFound(s *replay.Summary) wording.Text {
	const shown = 10
	var rows [][]string
	for _, trial := range s.Ranking()[:min(len(s.Ranking()), shown)] {
		rows = append(rows, []string{fmt.Sprintf("%.2fx", s.ApparentSpeedup(trial)), strconv.Itoa(trial.Count), clip(s.Describe(trial.Simplest), 400)})
	}
	block := wording.Block{Sentence: "The best by the search's own samples, unconfirmed", Optional: len(s.Ranking()) > shown}
	block.Within.Tabulate([]string{"Gain", "Samples", "Changes"}, rows)
	return wording.Text{block}
}
