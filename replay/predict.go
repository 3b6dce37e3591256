package replay

import (
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"hone/events/space"
	"hone/replay/oracle"
)

const predictionColumn = "prediction"

// Predict returns the chosen value or the predicted objective, as a table's cell.
func (l *Lesson) Predict(arguments space.Config) string {
	if l.Model.Tree == nil {
		value := math.Exp(l.Model.Formula.Log(arguments))
		if !(value > 0) || math.IsInf(value, 1) {
			return "" // far outside, as for a negative size
		}
		return strconv.FormatFloat(value, 'g', 10, 64)
	}
	chosen := l.Experiment.Space.Params[l.Experiment.Chosen():][:1]
	return paramCells(chosen, space.Config{chosen[0].At(l.Model.Tree.Choose(arguments))})[0]
}

// WritePredictions writes the rows with a column of predictions, which replaces
// any that they have.
func (l *Lesson) WritePredictions(w io.Writer, points *oracle.Points) error {
	earlier := slices.IndexFunc(points.Header, func(name string) bool { return strings.EqualFold(name, predictionColumn) })
	if slices.ContainsFunc(l.Arguments(), func(p space.Param) bool { return strings.EqualFold(p.Name, predictionColumn) }) {
		earlier = -1
	}
	writer := csv.NewWriter(w)
	var record []string
	write := func(cells []string, last string) {
		record = record[:0]
		for i, cell := range cells {
			if _, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64); err != nil && !strings.HasPrefix(cell, "'") {
				cell = textCell(cell)
			}
			if i != earlier {
				record = append(record, cell)
			}
		}
		_ = writer.Write(append(record, last)) // Error reports it
	}
	write(points.Header, predictionColumn)
	for _, row := range points.Rows {
		write(row.Cells, l.Predict(row.Config))
	}
	writer.Flush()
	return writer.Error()
}
