package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"hone/events"
	"hone/replay/report/chart"
	"hone/replay/wording"
)

// counters adds up the readings that a run has bought.
type counters struct {
	// profile is of use only where there is one program.
	profile events.Profile
	byName  map[string]*purchase
}

type purchase struct {
	readings, missing int
	seconds           float64
}

func (c *counters) fold(body events.Body) {
	sample, isSample := body.(*events.Sample)
	if !isSample || sample.Reading == nil {
		return
	}
	if c.profile.Add(sample.Reading); c.byName == nil {
		c.byName = map[string]*purchase{}
	}
	for _, count := range sample.Reading.Counts {
		p := cmp.Or(c.byName[count.Name], &purchase{})
		if p.readings, p.seconds = p.readings+1, p.seconds+sample.Wall/float64(len(sample.Reading.Counts)); count.Missing {
			p.missing++
		}
		c.byName[count.Name] = p
	}
}

// section takes the places of the counters that the model uses. With rates it
// gives the values of the run's one program.
func (c *counters) section(suite *events.Suite, needed []int, rates bool) Section {
	const shown = 40
	if len(c.byName) == 0 {
		return Section{}
	}
	used := map[string]int{}
	for _, counter := range needed {
		used[suite.Counters[counter]] = 1
	}
	names := slices.Sorted(maps.Keys(c.byName))
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Or(used[b]-used[a], c.byName[b].readings-c.byName[a].readings) })
	s := Section{Title: "Counters bought", Intro: fmt.Sprintf("%d of the suite's %s were read (source: %s). Those read together share the cost equally.",
		len(names), wording.Counted(len(suite.Counters), "counter"), suite.Source)}
	costs := &chart.Chart{Title: "Cost of each counter" + thinned(len(names), mostRows), X: chart.Axis{Label: "seconds", Zero: true}, Y: chart.Rows(nil)}
	head := []string{"Counter", "Readings", "Missing", "Seconds", "Used"}
	if rates {
		head[4] = "Per instruction"
	}
	var rows [][]string
	for row, name := range names[:min(len(names), shown)] {
		p := c.byName[name]
		last := []string{"no", "yes"}[used[name]]
		if rates && p.missing > 0 {
			last = "unsupported"
		} else if rates {
			last = wording.Figure(c.profile.Rates([]string{name})[0])
		}
		rows = append(rows, []string{name, strconv.Itoa(p.readings), strconv.Itoa(p.missing), wording.Figure(p.seconds), last})
		if row < mostRows {
			costs.Y.Names = append(costs.Y.Names, name)
			costs.Add(bar([]string{"not used", "used by the model"}[used[name]], []chart.Colour{chart.Grey, chart.Blue}[used[name]], row, 0, p.seconds))
		}
	}
	if slices.ContainsFunc(names, func(name string) bool { return c.byName[name].seconds != c.byName[names[0]].seconds }) {
		s.Charts = []*chart.Chart{costs}
	}
	if s.Text.Tabulate(head, rows); len(names) > shown {
		s.Text.Say("And %d more.", len(names)-shown)
	}
	return s
}
