package report

import (
	"math"

	"hone/events"
	"hone/modeler/heuristic"
	"hone/modeler/quality"
	"hone/replay"
	"hone/replay/report/chart"
	"hone/replay/wording"
)

// curveModels bounds the models that are scored for a learning curve.
const curveModels = 16

// models follows the heuristics of a run that learns.
type models struct{ all []timedModel }

type timedModel struct {
	*events.Model
	seconds float64
}

func (m *models) fold(ledger *events.Ledger, body events.Body) {
	if model, isModel := body.(*events.Model); isModel && model.Learned() {
		m.all = append(m.all, timedModel{model, ledger.Active})
	}
}

// curveMeasures holds the measure to plot against the cases, and that against the time.
var curveMeasures = map[events.Subject][2]string{
	events.Choice:   {quality.Accuracy, quality.TimeLost},
	events.RunTime:  {quality.LogRMSE, quality.RMSE},
	events.Speedups: {quality.Accuracy, quality.Kappa},
}

// rescore judges a model on all the tests that there are now. Its own score is on
// the few that there were then, which makes an early one look perfect or hopeless by luck.
func rescore(lesson *replay.Lesson, model *events.Model) quality.Report {
	if model.Refitted || model == lesson.Model && lesson.Finished != nil {
		return model.Quality
	}
	var losses [][]float64
	var classes, said []int
	var logs, predicted []float64
	for _, c := range lesson.Cases {
		switch loss, relative := relativeLoss(c); {
		case !c.Test || !c.Succeeded():
		case model.Tree != nil:
			losses, classes, said = append(losses, c.Label.Losses), append(classes, c.Label.Best), append(said, model.Tree.Choose(lesson.Experiment.Workload(c.Config)))
		case model.Formula != nil:
			point, _ := prediction(lesson, model, c)
			logs, predicted = append(logs, math.Log(point.X)), append(predicted, math.Log(point.Y))
		case relative:
			classes, said = append(classes, heuristic.Class(-loss)), append(said, model.Ranker.Classify(instance(lesson, c)))
		}
	}
	switch {
	case len(losses) > 0:
		return quality.Choices(losses, classes, said)
	case len(logs) > 0:
		return quality.Values(logs, predicted)
	case len(classes) > 0:
		return quality.Classes(classes, said)
	}
	return nil
}

func (m *models) curves(lesson *replay.Lesson) Section {
	subject, shown := lesson.Experiment.Study.Subject(), thin(m.all, curveModels)
	if len(shown) < 2 {
		return Section{}
	}
	reports := make([]quality.Report, len(shown))
	for i, model := range shown {
		reports[i] = rescore(lesson, model.Model)
	}
	s := Section{Title: "Learning curves", Intro: "The run's successive models, all scored on the same random tests, which none had seen."}
	for i, name := range curveMeasures[subject] {
		c := &chart.Chart{Title: wording.Measures[name], X: []chart.Axis{{Label: wording.Cases[subject] + "s learned from", Zero: true, Whole: true}, secondsSpent}[i]}
		var scale float64
		c.Y, scale = measureAxis(name, lesson.Experiment.Run.Objective.Unit())
		line, band := chart.Mark{Shape: chart.Line, Colour: chart.Blue}, chart.Mark{Name: "95% interval", Shape: chart.Band, Colour: chart.Blue}
		for n, model := range shown {
			if measure, found := reports[n].Find(name); found {
				x := []float64{float64(model.Trained), model.seconds}[i]
				line.Points = append(line.Points, chart.Point{X: x, Y: scale * measure.Value})
				band.Points = append(band.Points, chart.Point{X: x, Y: scale * measure.Low}, chart.Point{X: x, Y: scale * measure.High})
			}
		}
		c.Add(band, line, chart.Mark{Shape: chart.Dots, Colour: chart.Blue, Points: line.Points})
		if target := lesson.Settings.Learning.Target; target != nil && target.Name == name {
			c.Add(chart.Across(scale * target.Value))
			c.Note = "The dashed line is the target."
		}
		s.Charts = append(s.Charts, c)
	}
	return s
}

// measureAxis also returns the factor that puts a measure in the axis's unit.
func measureAxis(name, unit string) (chart.Axis, float64) {
	axis := chart.Axis{Label: "lower is better", Zero: true}
	if quality.HigherIsBetter(name) {
		axis = chart.Axis{Label: "higher is better"}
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
