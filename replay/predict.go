package replay

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"hone/events/space"
	"hone/replay/oracle"
	"hone/replay/table"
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

// Predictions is a table with a column of them.
type Predictions struct {
	CSV []byte
	// Outside counts the rows that lie outside what was learned, and Reasons
	// explains the first few.
	Outside int
	Reasons []string
}

// PredictTable reads a CSV table and adds a column of predictions, which
// replaces any that it has.
func (l *Lesson) PredictTable(r io.Reader) (*Predictions, error) {
	const mostReasons = 10
	points, err := oracle.OpenPoints(r, l.Arguments())
	if err != nil {
		return nil, err
	}
	earlier := slices.IndexFunc(points.Header, func(name string) bool { return strings.EqualFold(name, predictionColumn) })
	if slices.ContainsFunc(l.Arguments(), func(p space.Param) bool { return strings.EqualFold(p.Name, predictionColumn) }) {
		earlier = -1
	}
	var text bytes.Buffer
	writer := csv.NewWriter(&text)
	var record []string
	write := func(cells []string, last string) {
		record = record[:0]
		for i, cell := range cells {
			if i != earlier {
				record = append(record, passedCell(cell))
			}
		}
		record = append(record, last)
		_ = writer.Write(record) // to memory
	}
	write(points.Header, predictionColumn)
	predictions := &Predictions{}
	err = points.Each(func(row oracle.PointRow) {
		if reason := l.Outside(row.Config); reason != "" {
			if predictions.Outside++; predictions.Outside <= mostReasons {
				predictions.Reasons = append(predictions.Reasons, fmt.Sprintf("line %d is outside what was learned: %s", row.Line, reason))
			}
		}
		write(row.Cells, l.Predict(row.Config))
	})
	writer.Flush()
	predictions.CSV = text.Bytes()
	return predictions, err
}

// passedCell guards a user's cell, unless it is a number or is guarded already.
func passedCell(cell string) string {
	guarded := table.Guard(cell)
	if guarded == cell || table.Guard(table.Unguard(cell)) == cell {
		return cell
	}
	if _, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64); err == nil {
		return cell
	}
	return guarded
}
