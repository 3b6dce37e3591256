package report

import (
	"maps"
	"math"
	"slices"
	"strings"

	"hone/events"
	"hone/events/space"
	"hone/modeler/heuristic"
	"hone/replay"
	"hone/replay/report/chart"
	"hone/runner/shell"
)

// mapCells is the most cells along a side of a decision map.
const mapCells = 96

func variantName(lesson *replay.Lesson, variant int) string {
	chosen := &lesson.Experiment.Space.Params[lesson.Experiment.Chosen()]
	return clip(shell.Quote(chosen.Format(chosen.At(variant))), 60)
}

// A decisionMap shows a choice over one input, or over two of them.
type decisionMap struct {
	*replay.Lesson
	cases []*events.Case
	// tree is nil while nothing is learned.
	tree *heuristic.Tree
	// hues holds the variants that are best somewhere, the most often first.
	hues []int
}

func mapSection(lesson *replay.Lesson) Section {
	if lesson.Experiment.Study.Subject() != events.Choice {
		return Section{}
	}
	m := &decisionMap{Lesson: lesson, cases: slices.DeleteFunc(slices.Clone(lesson.Cases), func(c *events.Case) bool { return !c.Succeeded() })}
	if len(m.cases) == 0 || len(lesson.Arguments()) == 0 {
		return Section{}
	}
	if lesson.Model.Learned() {
		m.tree = lesson.Model.Tree
	}
	wins := map[int]int{}
	for _, c := range m.cases {
		wins[c.Label.Best]++
	}
	m.hues = slices.SortedStableFunc(slices.Values(slices.Sorted(maps.Keys(wins))), func(a, b int) int { return wins[b] - wins[a] })
	s := Section{Title: "Decision map", Intro: "The background is the heuristic's choice, and each dot the variant that was measured to be best there."}
	inputs := m.askedMost()
	if len(inputs) == 1 {
		s.Charts = append(s.Charts, m.chart(inputs[0], -1))
	}
	for i, x := range inputs {
		for _, y := range inputs[i+1:] {
			s.Charts = append(s.Charts, m.chart(min(x, y), max(x, y)))
		}
	}
	s.Charts = append(s.Charts, m.margins())
	return s
}

// askedMost returns the three inputs that the tree asks about most.
func (m *decisionMap) askedMost() []int {
	asked := make([]int, len(m.Arguments()))
	for i := 0; m.tree != nil && i < len(m.tree.Nodes); i++ {
		if question := m.tree.Nodes[i].Question; question != nil {
			for _, input := range slices.Concat(question.Left, question.Right) {
				asked[input]++
			}
		}
	}
	inputs := indexes(len(asked))
	slices.SortStableFunc(inputs, func(a, b int) int { return asked[b] - asked[a] })
	if len(inputs) > 2 && asked[inputs[2]] == 0 {
		return inputs[:2]
	}
	return inputs[:min(len(inputs), 3)]
}

func (m *decisionMap) colour(variant int) chart.Colour {
	if at := slices.Index(m.hues, variant); at >= 0 {
		return chart.Hue(at)
	}
	return chart.Grey
}

// A cell is a stretch of an axis, and the value that stands for it.
type cell struct{ from, to, value float64 }

// cells cuts an input's domain between its values, or evenly if it has many.
func cells(p *space.Param, logarithmic bool) (all []cell) {
	warp, unwarp := func(x float64) float64 { return x }, func(x float64) float64 { return x }
	if logarithmic {
		warp, unwarp = math.Log, math.Exp
	}
	var values []float64
	if size := p.Size(); size <= mapCells || p.Kind == space.Text {
		for i := range int(size) {
			values = append(values, p.At(i))
		}
	} else {
		low, high := warp(p.Nearest(math.Inf(-1))), warp(p.Nearest(math.Inf(1)))
		for i := range mapCells {
			values = append(values, p.Nearest(unwarp(low+(high-low)*float64(i)/(mapCells-1))))
		}
		values = slices.Compact(values)
	}
	if len(values) == 1 {
		return []cell{{unwarp(warp(values[0]) - 0.5), unwarp(warp(values[0]) + 0.5), values[0]}}
	}
	for i, value := range values {
		at := warp(value)
		before, after := at-warp(values[max(i-1, 0)]), warp(values[min(i+1, len(values)-1)])-at
		if i == 0 {
			before = after
		} else if after == 0 {
			after = before
		}
		all = append(all, cell{unwarp(at - before/2), unwarp(at + after/2), value})
	}
	return all
}

// chart plots two inputs, or with y at -1 one input against the best variant's value.
func (m *decisionMap) chart(x, y int) *chart.Chart {
	inputs := m.Arguments()
	c := &chart.Chart{Title: "Best " + m.Experiment.Study.Choose, X: paramAxis(&inputs[x]), Note: "Rings are the random tests."}
	height := func(c *events.Case) float64 { return m.Experiment.Workload(c.Config)[y] }
	var rows []cell
	if y >= 0 {
		c.Y = paramAxis(&inputs[y])
		rows = cells(&inputs[y], c.Y.Log)
	} else {
		c.Y = chart.Axis{Label: valueLabel(m.Experiment.Run.Objective) + " of the best", Log: true}
		height = func(c *events.Case) float64 { return valueOf(&m.Experiment.Run, c.Label.Losses[c.Label.Best]) }
		rows = []cell{{from: math.Inf(1)}}
		for _, each := range m.cases {
			rows[0].from, rows[0].to = min(rows[0].from, height(each)/1.2), max(rows[0].to, height(each)*1.2)
		}
	}
	if m.tree != nil {
		m.shade(c, x, y, rows)
	}
	marks := map[int]*[2]chart.Mark{}
	for _, variant := range m.hues {
		marks[variant] = &[2]chart.Mark{{Name: variantName(m.Lesson, variant), Shape: chart.Dots, Colour: m.colour(variant)}, {Name: variantName(m.Lesson, variant), Shape: chart.Rings, Colour: m.colour(variant)}}
	}
	for _, each := range thin(m.cases, mostPoints) {
		mark := &marks[each.Label.Best][0]
		if each.Test {
			mark = &marks[each.Label.Best][1]
		}
		mark.Points = append(mark.Points, chart.Point{X: m.Experiment.Workload(each.Config)[x], Y: height(each)})
	}
	for _, variant := range m.hues {
		c.Add(marks[variant][:]...)
	}
	c.Title += thinned(len(m.cases), mostPoints)
	return c
}

// shade holds the inputs that are not plotted at their medians.
func (m *decisionMap) shade(c *chart.Chart, x, y int, rows []cell) {
	inputs := m.Arguments()
	point := make([]float64, len(inputs))
	var held []string
	for i := range inputs {
		var values []float64
		for _, each := range m.cases {
			values = append(values, m.Experiment.Workload(each.Config)[i])
		}
		slices.Sort(values)
		if point[i] = values[len(values)/2]; i != x && i != y {
			held = append(held, inputs[i].Name+"="+shell.Quote(inputs[i].Format(point[i])))
		}
	}
	if len(held) > 0 {
		c.Note += " The background is at " + clip(strings.Join(held, " "), 200) + ", but the dots are at any values, so they may differ from it rightly."
	}
	regions := map[int][]chart.Point{}
	columns := cells(&inputs[x], c.X.Log)
	for _, row := range rows {
		previous := -1
		for _, column := range columns {
			if point[x] = column.value; y >= 0 {
				point[y] = row.value
			}
			variant := m.tree.Choose(point)
			if corners := regions[variant]; variant == previous {
				corners[len(corners)-1].X = column.to
			} else {
				regions[variant] = append(corners, chart.Point{X: column.from, Y: row.from}, chart.Point{X: column.to, Y: row.to})
			}
			previous = variant
		}
	}
	for _, variant := range slices.Sorted(maps.Keys(regions)) {
		c.Add(chart.Mark{Shape: chart.Regions, Colour: m.colour(variant), Points: regions[variant]})
	}
	c.X.Tight, c.Y.Tight = true, true
}

// margins shows how much the choice matters.
func (m *decisionMap) margins() *chart.Chart {
	c := &chart.Chart{
		Title: "What each variant loses against the best", X: chart.Ratio("worse than the best variant by"), Y: chart.Rows(nil),
		Note: "Each dot is a measured input. Inputs on which a variant fails are left out.",
	}
	variants := indexes(len(m.cases[0].Variants))
	c.Y.Roomy = len(variants) <= 4
	for _, variant := range variants[:min(len(variants), mostRows)] {
		specks := chart.Mark{Shape: chart.Specks, Colour: m.colour(variant)}
		for i, each := range thin(m.cases, mostPoints/min(len(variants), mostRows)) {
			specks.Points = append(specks.Points, chart.Point{X: gain(each.Label.Losses[variant], slices.Min(each.Label.Losses)), Y: float64(variant) + jitter(i)})
		}
		c.Y.Names = append(c.Y.Names, variantName(m.Lesson, variant))
		c.Add(specks)
	}
	return c
}
