package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"hone/events"
	"hone/modeler/quality"
	"hone/replay"
	"hone/replay/report/chart"
	"hone/replay/wording"
)

// models follows the heuristics of a run that learns.
type models struct {
	scored []scoredModel
	// blind is the latest that was not fitted to the tests.
	blind *events.Model
}

type scoredModel struct {
	cases, seconds float64
	quality        quality.Report
}

func (m *models) fold(ledger *events.Ledger, body events.Body) {
	if model, isModel := body.(*events.Model); isModel && model.Learned() {
		if m.scored = append(m.scored, scoredModel{float64(model.Trained), ledger.Active, model.Quality}); !model.Refitted {
			m.blind = model
		}
	}
}

// curveMeasures holds the measure to plot against the cases, and that against the time.
var curveMeasures = map[events.Subject][2]string{
	events.Choice:   {quality.Accuracy, quality.TimeLost},
	events.RunTime:  {quality.LogRMSE, quality.RMSE},
	events.Speedups: {quality.Accuracy, quality.UnseenAccuracy},
}

func (m *models) curves(ledger *events.Ledger) Section {
	subject := ledger.Experiment.Study.Subject()
	s := Section{Title: "Learning curves", Intro: "Each model is scored on the random tests that had been measured by then, so early intervals are wide."}
	for i, name := range curveMeasures[subject] {
		c := &chart.Chart{Title: wording.Measures[name], X: chart.Axis{Label: wording.Cases[subject] + "s learned from"}}
		if i == 1 {
			c.X.Label = "seconds spent"
		}
		var scale float64
		c.Y, scale = measureAxis(name, ledger.Experiment.Run.Objective.Unit())
		line, band := chart.Mark{Shape: chart.Line, Colour: chart.Blue}, chart.Mark{Name: "95% interval", Shape: chart.Band, Colour: chart.Blue}
		for _, model := range thin(m.scored, mostPoints/2) {
			if measure, found := model.quality.Find(name); found {
				x := []float64{model.cases, model.seconds}[i]
				line.Points = append(line.Points, chart.Point{X: x, Y: scale * measure.Value})
				band.Points = append(band.Points, chart.Point{X: x, Y: scale * measure.Low}, chart.Point{X: x, Y: scale * measure.High})
			}
		}
		if len(line.Points) == 1 {
			band.Shape = chart.Spans
		}
		c.Add(band, line, chart.Mark{Shape: chart.Dots, Colour: chart.Blue, Points: thin(line.Points, 40)})
		if target := ledger.Settings.Learning.Target; target != nil && target.Name == name {
			c.Add(chart.Across(scale * target.Value))
			c.Note = "The dashed line is the target."
		}
		s.Charts = append(s.Charts, c)
	}
	return s
}

// measureAxis also returns the factor that puts a measure in the axis's unit.
func measureAxis(name, unit string) (chart.Axis, float64) {
	axis := chart.Axis{Label: "lower is better"}
	if quality.HigherIsBetter(name) {
		axis.Label = "higher is better"
	}
	switch name {
	case quality.MAE, quality.RMSE:
		if unit != "" {
			axis.Suffix = " " + unit
		}
	case quality.Kappa, quality.LogRMSE:
	default:
		axis.Suffix = "%"
		return axis, 100
	}
	return axis, 1
}

// predictions uses a model that never saw the tests, where there is one: the last
// may have been fitted to them, and would look better than it is.
func (m *models) predictions(lesson *replay.Lesson) Section {
	model := m.blind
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

func agreement(lesson *replay.Lesson, model *events.Model) []*chart.Chart {
	experiment := &lesson.Experiment
	// Each point is measured, then predicted.
	var others, tests []chart.Point
	for _, c := range thin(lesson.Cases, 2*mostPoints) {
		var point chart.Point
		if loss, known := relativeLoss(c); model.Ranker != nil && known && c.Reference != c {
			rates, setting := lesson.Profile(c.Config).Rates(experiment.Study.Suite.Counters), c.Config[:len(c.Config)-experiment.Study.Inputs]
			point = chart.Point{X: math.Exp(-loss), Y: math.Exp(model.Ranker.Gain(rates, setting))}
		} else if model.Formula != nil && c.Succeeded() {
			if point = (chart.Point{X: math.Exp(c.Subject(0).Loss), Y: math.Exp(model.Formula.Log(c.Config))}); experiment.Run.Maximize {
				point.X = 1 / point.X
			}
		} else {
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
	scatter := &chart.Chart{Title: "Each " + wording.Cases[experiment.Study.Subject()], X: axis, Y: axis, Note: "A perfect model would put every dot on the dashed line."}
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
