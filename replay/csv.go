package replay

import (
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"hone/events"
	"hone/events/space"
)

var (
	leadingColumns  = []string{"run", "seq", "trial", "phase"}
	trailingColumns = []string{"input", "status", "value", "unit", "warmup", "outlier", "goal", "wall_s", "cpu_s", "peak_bytes", "build_s", "host", "detail"}
)

// WriteCSV writes a row for each sample and each failed build, in log order.
func WriteCSV(w io.Writer, source Source) error {
	x := &csvExport{writer: csv.NewWriter(w), outliers: map[[2]int]bool{}}
	// Outliers are flagged after their samples, so finding them takes a pass.
	err := source(func(e events.Event) error {
		if estimate, isEstimate := e.Body.(*events.Estimate); isEstimate {
			for _, pass := range estimate.Outliers {
				x.outliers[[2]int{estimate.Round, pass}] = true
			}
		}
		return nil
	})
	if err == nil {
		err = source(x.fold)
	}
	x.writer.Flush()
	return errors.Join(err, x.writer.Error())
}

type csvExport struct {
	events.Ledger
	writer *csv.Writer
	// outliers is keyed by round and pass.
	outliers map[[2]int]bool
	phases   []events.Phase // by trial
}

func (x *csvExport) fold(e events.Event) error {
	if err := x.Fold(e); err != nil {
		return err
	}
	switch body := e.Body.(type) {
	case *events.Started:
		trailing := slices.Clone(trailingColumns)
		for _, goal := range body.Experiment.Run.Others {
			trailing = append(trailing, "value_"+string(goal.Objective))
		}
		return x.writer.Write(slices.Concat(leadingColumns, paramColumns(body.Experiment.Space.Params, slices.Concat(leadingColumns, trailing)), trailing))
	case *events.Request:
		x.phases = append(x.phases, body.Phase)
	case *events.Built:
		if body.Status != events.OK {
			return x.row(e.Seq, x.phases[body.Trial], &events.Sample{Trial: body.Trial, Status: body.Status, Detail: body.Detail}, false)
		}
	case *events.Sample:
		if body.Status.Ran() {
			return x.row(e.Seq, x.Rounds[body.Round].Phase, body, x.outliers[[2]int{body.Round, body.Slot / len(x.Inputs)}])
		}
	}
	return nil
}

func (x *csvExport) row(seq uint64, phase events.Phase, sample *events.Sample, outlier bool) error {
	trial, goal := x.Trials[sample.Trial], "minimize"
	if x.Experiment.Run.Maximize {
		goal = "maximize"
	}
	others := make([]string, len(x.Experiment.Run.Others))
	for k := range others {
		others[k] = numberCell(sample.ValueOf(k + 1))
	}
	input := strings.Join(events.Assignments(space.Variables(x.Experiment.Space.Inputs, x.Inputs[sample.Input])), " ")
	return x.writer.Write(slices.Concat(
		[]string{x.Run, strconv.FormatUint(seq, 10), strconv.Itoa(trial.ID), string(phase)},
		paramCells(x.Experiment.Space.Params, trial.Config),
		[]string{
			textCell(input), string(sample.Status), numberCell(sample.Value), x.Experiment.Run.Objective.Unit(),
			strconv.FormatBool(sample.Warmup), strconv.FormatBool(outlier), goal,
			numberCell(sample.Wall), numberCell(sample.CPU), numberCell(float64(sample.PeakBytes)), numberCell(trial.BuildSeconds()),
			textCell(cmp.Or(sample.Host, x.Session.Host)), textCell(sample.Detail),
		}, others))
}

// paramColumns prefixes a name that a fixed column has too.
func paramColumns(params []space.Param, reserved []string) []string {
	names := make([]string, len(params))
	for i := range params {
		if names[i] = params[i].Name; slices.Contains(reserved, strings.ToLower(names[i])) {
			names[i] = "param." + names[i]
		}
	}
	return names
}

func paramCells(params []space.Param, config space.Config) []string {
	cells := make([]string, len(params))
	for i := range params {
		switch p := &params[i]; p.Kind {
		case space.Text:
			cells[i] = textCell(p.Format(config[i]))
		case space.Bool:
			cells[i] = strconv.FormatBool(config[i] != 0)
		default:
			cells[i] = p.Format(config[i])
		}
	}
	return cells
}

// textCell keeps a spreadsheet from taking text, such as -O3, for a formula.
func textCell(text string) string {
	if text != "" && strings.ContainsRune("=+-@'\t\r", rune(text[0])) {
		return "'" + text
	}
	return text
}

// numberCell leaves what was not measured empty.
func numberCell(x float64) string {
	if x == 0 {
		return ""
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}
