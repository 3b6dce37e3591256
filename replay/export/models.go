package export

import (
	"math"

	"hone/events"
	"hone/modeler/quality"
	"hone/replay/table"
)

// An update is a model, with one measure of its quality if it has any.
type update struct {
	model           string
	trained, tested int
	measure         quality.Measure
}

func modelRows(r *row, emit func() error) error {
	var report quality.Report
	switch body := r.event.Body.(type) {
	case *events.Shortlist:
		if r.update = (update{model: "shortlist", trained: body.Absorbed}); body.Quality != 0 {
			report = quality.Report{{Name: "rank_correlation", Value: body.Quality, Low: math.NaN(), High: math.NaN()}}
		}
	case *events.Model:
		r.update, report = update{model: heuristicKind(body), trained: body.Trained, tested: body.Tested}, body.Quality
	default:
		return nil
	}
	if len(report) == 0 {
		report = quality.Report{{Value: math.NaN(), Low: math.NaN(), High: math.NaN()}}
	}
	for _, r.update.measure = range report {
		if err := emit(); err != nil {
			return err
		}
	}
	return nil
}

func heuristicKind(model *events.Model) string {
	switch {
	case model.Tree != nil:
		return "tree"
	case model.Formula != nil:
		return "formula"
	case model.Ranker != nil:
		return "ranker"
	}
	return "none"
}

func modelColumns([]*events.Experiment) []column {
	return []column{
		runColumn, seqColumn,
		{"model", table.Text, func(r *row) table.Cell { return table.OfText(r.update.model) }},
		{"trained", table.Int, func(r *row) table.Cell { return table.OfInt(r.update.trained) }},
		{"tested", table.Int, func(r *row) table.Cell { return table.OfInt(r.update.tested) }},
		{"samples", table.Int, func(r *row) table.Cell { return table.OfInt(r.taken) }},
		{"spent_s", table.Amount, func(r *row) table.Cell { return table.OfReal(r.spent) }},
		{"measure", table.Text, func(r *row) table.Cell { return table.OfText(r.update.measure.Name).OrNull() }},
		{"value", table.Real, func(r *row) table.Cell { return table.OfReal(r.update.measure.Value) }},
		{"low", table.Real, func(r *row) table.Cell { return table.OfReal(r.update.measure.Low) }},
		{"high", table.Real, func(r *row) table.Cell { return table.OfReal(r.update.measure.High) }},
		timeColumn,
	}
}
