package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"hone/events"
	"hone/replay"
	"hone/replay/report/chart"
	"hone/replay/wording"
)

// predictions uses a model that never saw the tests, where there is one: the last
// may have been fitted to them, and would look better than it is.
func (m *models) predictions(lesson *replay.Lesson) Section {
	var model *events.Model
	for _, each := range m.all {
		if !each.Refitted {
			model = each.Model
		}
	}
	s := Section{Title: "Predicted against measured"}
	switch {
	case !lesson.Model.Learned():
		return s
	case model == nil:
		model, s.Intro = lesson.Model, "The model was fitted to all of these, so they show how well it fits and not how well it predicts."
	case model == lesson.Model:
		s.Intro = "The tests were drawn at random and kept from the model."
	default:
		s.Intro = fmt.Sprintf("The final model was fitted to the tests too, so this is the last that never saw them, from %s.",
			wording.Counted(model.Trained, wording.Cases[lesson.Experiment.Study.Subject()]))
	}
	if model.Tree != nil {
		s.Text = confusion(lesson, model)
	} else {
		s.Charts = agreement(lesson, model)
	}
	return s
}

// prediction returns what was measured of a case, and then what a model of run
// time or of a suite says of it.
func prediction(lesson *replay.Lesson, model *events.Model, c *events.Case) (point chart.Point, known bool) {
	if model.Formula != nil && c.Succeeded() {
		return chart.Point{X: valueOf(&lesson.Experiment.Run, c.Subject(0).Loss), Y: math.Exp(model.Formula.Log(c.Config))}, true
	}
	if loss, known := relativeLoss(c); model.Ranker != nil && known && c.Reference != c {
		return chart.Point{X: math.Exp(-loss), Y: math.Exp(model.Ranker.Gain(instance(lesson, c)))}, true
	}
	return point, false
}

// instance returns the counters and the setting of a suite's case.
func instance(lesson *replay.Lesson, c *events.Case) (rates, setting []float64) {
	study := lesson.Experiment.Study
	return lesson.Profile(c.Config).Rates(study.Suite.Counters), c.Config[:len(c.Config)-study.Inputs]
}

func agreement(lesson *replay.Lesson, model *events.Model) []*chart.Chart {
	experiment := &lesson.Experiment
	var others, tests []chart.Point
	for _, c := range thin(lesson.Cases, 2*mostPoints) {
		point, known := prediction(lesson, model, c)
		if !known {
			continue
		}
		if c.Test {
			tests = append(tests, point)
		} else {
			others = append(others, point)
		}
	}
	if len(tests)+len(others) == 0 {
		return nil
	}
	axis := chart.Axis{Label: valueLabel(experiment.Run.Objective), Log: true}
	if model.Ranker != nil {
		axis = chart.Ratio(gainLabel(experiment.Run.Objective))
	}
	scatter := &chart.Chart{Title: "Each " + wording.Cases[experiment.Study.Subject()], X: axis, Y: axis, Note: "A perfect model would put every dot on the dashed line. It may have been fitted to the grey ones."}
	scatter.X.Label, scatter.Y.Label = "measured "+axis.Label, "predicted "+axis.Label
	errors := &chart.Chart{Title: "Errors", X: scatter.X, Y: chart.Ratio("predicted over measured")}
	diagonal := chart.Mark{Shape: chart.Guide, Colour: chart.Ink, Points: []chart.Point{{X: math.Inf(1), Y: math.Inf(1)}, {}}}
	for _, point := range slices.Concat(tests, others) {
		low, high := min(diagonal.Points[0].X, point.X), max(diagonal.Points[1].X, point.X)
		diagonal.Points = []chart.Point{{X: low, Y: low}, {X: high, Y: high}}
	}
	scatter.Add(diagonal)
	errors.Add(chart.Across(1))
	for _, mark := range []chart.Mark{
		{Name: "chosen by the learner", Shape: chart.Specks, Colour: chart.Grey, Points: thin(others, mostPoints)},
		{Name: "random test", Shape: chart.Dots, Colour: chart.Blue, Points: thin(tests, mostPoints/2)},
	} {
		scatter.Add(mark)
		mark.Points = slices.Clone(mark.Points)
		for i := range mark.Points {
			mark.Points[i].Y /= mark.Points[i].X
		}
		errors.Add(mark)
	}
	return []*chart.Chart{scatter, errors}
}

// confusion counts the tests by their best variant and by the chosen one.
func confusion(lesson *replay.Lesson, model *events.Model) (text wording.Text) {
	counts := map[[2]int]int{}
	var variants []int
	for _, c := range lesson.Cases {
		if c.Test && c.Succeeded() {
			chosen := model.Tree.Choose(lesson.Experiment.Workload(c.Config))
			counts[[2]int{c.Label.Best, chosen}]++
			variants = append(variants, c.Label.Best, chosen)
		}
	}
	slices.Sort(variants)
	variants = slices.Compact(variants)
	head := []string{"Tests"}
	var rows [][]string
	for _, best := range variants {
		head = append(head, "chose "+variantName(lesson, best))
		row := []string{variantName(lesson, best) + " was best"}
		for _, chosen := range variants {
			row = append(row, strconv.Itoa(counts[[2]int{best, chosen}]))
		}
		rows = append(rows, row)
	}
	text.Tabulate(head, rows)
	return text
}
