package report

import (
	"fmt"
	"slices"
	"strconv"

	"hone/events"
	"hone/replay/report/chart"
	"hone/replay/wording"
)

// spending adds up the work of each phase.
type spending struct {
	phases []*phaseCost
	// requested holds each trial's phase.
	requested []events.Phase
	cached    int
}

type phaseCost struct {
	phase         events.Phase
	builds, runs  int
	building      float64
	running, lost float64
}

func (s *spending) of(phase events.Phase) *phaseCost {
	at := slices.IndexFunc(s.phases, func(c *phaseCost) bool { return c.phase == phase })
	if at < 0 {
		at, s.phases = len(s.phases), append(s.phases, &phaseCost{phase: phase})
	}
	return s.phases[at]
}

func (s *spending) fold(ledger *events.Ledger, body events.Body) {
	switch b := body.(type) {
	case *events.Request:
		s.requested = append(s.requested, b.Phase)
	case *events.Built:
		if b.Cached {
			s.cached++
		} else if cost := s.of(s.requested[b.Trial]); b.Status == events.OK {
			cost.builds, cost.building = cost.builds+1, cost.building+b.Seconds
		} else {
			cost.builds, cost.lost = cost.builds+1, cost.lost+b.Seconds
		}
	case *events.Sample:
		if cost := s.of(ledger.Rounds[b.Round].Phase); b.Status == events.OK {
			cost.runs, cost.running = cost.runs+1, cost.running+b.Wall
		} else if b.Status.Ran() {
			cost.runs, cost.lost = cost.runs+1, cost.lost+b.Wall
		}
	}
}

func (s *spending) section(ledger *events.Ledger) Section {
	c := &chart.Chart{Title: "Work by phase", X: chart.Axis{Label: "seconds", Zero: true}, Y: chart.Rows(nil)}
	var rows [][]string
	var work float64
	for row, cost := range s.phases {
		c.Y.Names = append(c.Y.Names, string(cost.phase))
		from := 0.0
		for i, seconds := range []float64{cost.building, cost.running, cost.lost} {
			if seconds > 0 {
				c.Add(bar([]string{"building", "running", "failed or cut"}[i], []chart.Colour{chart.Orange, chart.Blue, chart.Grey}[i], row, from, from+seconds))
			}
			from += seconds
		}
		work += from
		rows = append(rows, []string{string(cost.phase), strconv.Itoa(cost.builds), strconv.Itoa(cost.runs), wording.Figure(cost.building), wording.Figure(cost.running), wording.Figure(cost.lost)})
	}
	section := Section{Title: "Where the time went", Charts: []*chart.Chart{c}}
	section.Text.Tabulate([]string{"Phase", "Builds", "Samples", "Building (s)", "Running (s)", "Failed or cut (s)"}, rows)
	if section.Intro = fmt.Sprintf("Builds and runs add up to %s s", wording.Figure(work)); simulated(ledger) {
		section.Intro += " of simulated time."
		return section
	}
	section.Intro += fmt.Sprintf(", in a run of about %s. Work done side by side counts in full; hone's own work and waiting do not count.", wording.WholeSeconds(ledger.Active))
	if s.cached > 0 {
		section.Intro += " The cache saved " + wording.Counted(s.cached, "build") + "."
	}
	return section
}

func simulated(ledger *events.Ledger) bool {
	return ledger.Settings.Learning != nil && ledger.Settings.Learning.Oracle != ""
}
