package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"hone/events"
	"hone/modeler/stats"
	"hone/replay"
	"hone/replay/report/chart"
	"hone/replay/wording"
)

// passes keeps what each pass measured: the geometric mean over the inputs.
type passes struct {
	// all holds the first objective's values, by trial.
	all map[int][]float64
	// heats holds the whole rounds of the confirmation.
	heats []heat
}

// A heat holds each trial's values, by objective.
type heat map[int][]float64

func (p *passes) fold(ledger *events.Ledger) {
	done := ledger.Completed
	if done == nil || done.Round == nil || done.Round.Phase == events.PhaseCount {
		return
	}
	if p.all == nil {
		p.all = map[int][]float64{}
	}
	counted := done.Samples[done.Round.Warmups*len(ledger.Inputs):]
	failed := func(s *events.Sample) bool { return s.Status != events.OK || s.Host != done.Samples[0].Host }
	var h heat
	if done.Round.Phase == events.PhaseConfirm && !slices.ContainsFunc(counted, failed) {
		h = heat{}
		p.heats = append(p.heats, h)
	}
	for pass := range slices.Chunk(counted, len(ledger.Inputs)) {
		if trial := pass[0].Trial; !slices.ContainsFunc(pass, failed) {
			p.all[trial] = append(p.all[trial], passValue(pass, 0))
			for k := 0; h != nil && k <= len(ledger.Experiment.Run.Others); k++ {
				h[trial] = append(h[trial], passValue(pass, k))
			}
		}
	}
}

func passValue(pass []*events.Sample, k int) float64 {
	var sum float64
	for _, sample := range pass {
		sum += math.Log(sample.ValueOf(k))
	}
	return math.Exp(sum / float64(len(pass)))
}

// confirmed returns a trial's values in the heats that another had too.
func (p *passes) confirmed(trial, other, k int) (values []float64) {
	for _, h := range p.heats {
		if h[trial] != nil && h[other] != nil {
			values = append(values, h[trial][k])
		}
	}
	return values
}

// A strip is the values of one configuration.
type strip struct {
	name   string
	values []float64
}

func (p *passes) section(ledger *events.Ledger, result *replay.Result) Section {
	s := Section{Title: "Baseline and winner", Intro: "Fresh samples, taken in shuffled rounds after the search. The answer's interval comes from these alone."}
	goals := ledger.Experiment.Run.Goals()
	switch finished := ledger.Finished; {
	case len(result.Front) > 0:
		s.Title = "Baseline and front"
		for k, goal := range goals {
			strips := []strip{{"baseline", p.confirmed(0, 0, k)}}
			for i, member := range finished.Front {
				if member.Trial != 0 {
					strips = append(strips, strip{fmt.Sprint("member ", i+1), p.confirmed(ledger.Trials[member.Trial].Subject.ID, 0, k)})
				}
			}
			s.Charts = append(s.Charts, stripChart(goal, strips))
		}
	case finished != nil && finished.Verdict != nil:
		trial, name := ledger.Trials[finished.Verdict.Trial].Subject.ID, "winner"
		if result.Verdict != events.Better {
			name = "candidate"
		}
		strips := []strip{{"baseline", p.confirmed(0, trial, 0)}, {name, p.confirmed(trial, 0, 0)}}
		s.Title, s.Charts = "Baseline and "+name, []*chart.Chart{stripChart(goals[0], strips), pairChart(goals[0], strips, finished.Verdict.Speedup)}
	default:
		s.Title, s.Intro = "Baseline and leader", "Samples of the search, as measured. The leader was picked by them, so they confirm nothing."
		strips := []strip{{"baseline", p.all[0]}}
		if leader := ledger.Leader(); leader != ledger.Baseline() {
			strips = append(strips, strip{"leader", p.all[leader.ID]})
		}
		s.Charts = []*chart.Chart{stripChart(goals[0], strips)}
	}
	if len(ledger.Inputs) > 1 {
		s.Intro += " Each is a geometric mean over the " + strconv.Itoa(len(ledger.Inputs)) + " inputs."
	}
	return s
}

func stripChart(goal events.Goal, strips []strip) *chart.Chart {
	c := &chart.Chart{Title: wording.Objectives[goal.Objective], X: chart.Axis{Label: valueLabel(goal.Objective), Log: true}, Y: chart.Rows(nil)}
	if c.Note = "Lower is better."; goal.Maximize {
		c.Note = "Higher is better."
	}
	c.Y.Roomy = len(strips) <= 4
	var medians []string
	for row, s := range slices.DeleteFunc(slices.Clone(strips), func(s strip) bool { return len(s.values) == 0 }) {
		y, median := float64(row), stats.Median(s.values)
		dots := chart.Mark{Shape: chart.Specks, Colour: chart.Blue}
		if s.name == "baseline" {
			dots.Colour = chart.Ink
		}
		for i, value := range thin(slices.Sorted(slices.Values(s.values)), swarmSpecks) {
			dots.Points = append(dots.Points, chart.Point{X: value, Y: y + jitter(i)})
		}
		c.Y.Names = append(c.Y.Names, fmt.Sprintf("%s (%d)", s.name, len(s.values)))
		c.Add(chart.Mark{Name: "median", Shape: chart.Spans, Colour: chart.Orange, Points: []chart.Point{{X: median, Y: y - 0.36}, {X: median, Y: y + 0.36}}}, dots)
		medians = append(medians, fmt.Sprintf("%s for %s", wording.Quantity(median, goal.Objective.Unit()), s.name))
	}
	c.Note += " Medians: " + strings.Join(medians, ", ") + ". In brackets are the numbers of samples."
	return c
}

func pairChart(goal events.Goal, strips []strip, speedup events.Interval) *chart.Chart {
	c := &chart.Chart{
		Title: "Pair by pair", X: chart.Axis{Label: "pair", Whole: true, Tight: true}, Y: chart.Ratio(gainLabel(goal.Objective)),
		Note: "A trend or a step here would mean that something else changed during the confirmation.",
	}
	pairs := chart.Mark{Shape: chart.Dots, Colour: chart.Blue}
	for i, baseline := range strips[0].values {
		pairs.Points = append(pairs.Points, chart.Point{X: float64(i + 1), Y: gain(goal.Loss(baseline), goal.Loss(strips[1].values[i]))})
	}
	if speedup.Low < 1.2 { // further off, it would squeeze the pairs into a line
		c.Add(chart.Across(1))
	}
	c.Add(chart.Mark{Name: "95% interval of the whole", Shape: chart.Regions, Colour: chart.Blue,
		Points: []chart.Point{{X: 0.5, Y: speedup.Low}, {X: float64(len(pairs.Points)) + 0.5, Y: speedup.High}}}, pairs)
	return c
}
