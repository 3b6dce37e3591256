package replay

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"gonum.org/v1/gonum/stat"

	"hone/events"
	"hone/events/archive"
	"hone/events/space"
	"hone/replay/oracle"
	"hone/stages/project"
)

// A Recording is an oracle: measured points of a space, which answer a
// simulation in place of the compiler and the runner.
type Recording struct {
	Name     string
	Params   []space.Param
	Points   []oracle.Point
	Maximize bool
	// Optimum is the best recorded value.
	Optimum float64
	// Study is set if the recording is arranged for one.
	Study *events.Study
	// timed is set if the samples are seconds, as each is its own cost.
	timed bool
	// profiles holds a suite's counters, by workload.
	profiles map[string]*events.Reading
	table    *space.Table
}

// OpenRecording reads a run, a file in any format of package oracle, or the
// folder of a suite.
func OpenRecording(name string, columns oracle.Columns) (*Recording, error) {
	if isSuiteFolder(name) {
		return openSuite(name, columns)
	}
	run, err := project.Locate(name)
	if err != nil {
		return nil, err
	}
	if !run.Sealed() {
		return RecordingOf(name, run.Read)
	}
	file, err := os.Open(run.Path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	recording, err := readRecording(name, file, columns)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", run.Path, err)
	}
	return recording, nil
}

func readRecording(name string, r io.Reader, columns oracle.Columns) (*Recording, error) {
	content, err := oracle.Decompress(r)
	if err != nil {
		return nil, err
	}
	if start, _ := content.Peek(len(archive.Magic)); string(start) == archive.Magic {
		return RecordingOf(name, func(deliver func(events.Event) error) error { return archive.Read(content, deliver) })
	}
	table, err := oracle.Read(content, columns)
	if err != nil {
		return nil, err
	}
	params := make([]space.Param, len(table.Params))
	for i, p := range table.Params {
		params[i] = space.Param{Name: p.Name, Kind: p.Kind, Labels: p.Labels}
	}
	return NewRecording(name, params, table.Points, table.Maximize)
}

// NewRecording makes a recording of distinct points. Each parameter takes the
// values that occur in them.
func NewRecording(name string, params []space.Param, points []oracle.Point, maximize bool) (*Recording, error) {
	r := &Recording{Name: name, Params: make([]space.Param, len(params)), Points: points, Maximize: maximize}
	configs := make([][]float64, len(points))
	for row, point := range points {
		configs[row] = point.Config
		if point.Failed {
			continue
		}
		if point.Value <= 0 || slices.Min(point.Samples) <= 0 {
			return nil, fmt.Errorf("point %d has the value %v, and ratios need positive ones", row+1, min(point.Value, slices.Min(point.Samples)))
		}
		if r.Optimum == 0 || point.Value > r.Optimum == maximize {
			r.Optimum, r.timed = point.Value, !maximize && slices.Equal(point.Samples, point.Seconds)
		}
	}
	if r.Optimum == 0 {
		return nil, errors.New("no configuration has a successful sample")
	}
	for i, values := range distinctValues(configs, len(params)) {
		p := &params[i]
		r.Params[i] = space.Param{Name: p.Name, Kind: p.Kind, Labels: p.Labels, Values: values, Default: values[0], ToBuild: true}
	}
	r.table = space.NewTable(configs)
	return r, nil
}

// distinctValues returns those of each parameter, in ascending order.
func distinctValues(configs [][]float64, params int) [][]float64 {
	values, seen := make([][]float64, params), make([]map[uint64]struct{}, params)
	for i := range seen {
		seen[i] = map[uint64]struct{}{}
	}
	for _, config := range configs {
		for i, value := range config {
			bits := math.Float64bits(value + 0)
			if _, known := seen[i][bits]; !known {
				seen[i][bits], values[i] = struct{}{}, append(values[i], value)
			}
		}
	}
	for i := range values {
		slices.Sort(values[i])
	}
	return values
}

// RecordingOf takes the samples of a run, less its warm-ups. With several
// inputs, a sample is the geometric mean of a pass. A trial that was cut has no
// full sample, and counts as failed.
func RecordingOf(name string, source Source) (*Recording, error) {
	var ledger events.Ledger
	measured := map[int]*oracle.Point{}
	passes := map[int][]*events.Sample{} // by round
	err := source(func(e events.Event) error {
		if err := ledger.Fold(e); err != nil {
			return err
		}
		sample, isSample := e.Body.(*events.Sample)
		if !isSample || sample.Warmup {
			return nil
		}
		passes[sample.Round] = append(passes[sample.Round], sample)
		if pass := passes[sample.Round]; len(pass) == len(ledger.Inputs) {
			delete(passes, sample.Round)
			if measured[sample.Trial] == nil {
				measured[sample.Trial] = &oracle.Point{}
			}
			addPass(measured[sample.Trial], pass)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	var points []oracle.Point
	for _, trial := range ledger.Trials {
		if !trial.Resolved() {
			continue
		}
		point := oracle.Point{Failed: true}
		if trial.Subject.Status == events.OK {
			point = *measured[trial.Subject.ID]
			point.Value = stat.Mean(point.Samples, nil)
		}
		point.Config, point.BuildSeconds = trial.Config, trial.BuildSeconds()
		points = append(points, point)
	}
	if len(points) == 0 {
		return nil, fmt.Errorf("%s has measured nothing yet", name)
	}
	recording, err := NewRecording(name, ledger.Experiment.Space.Params, points, ledger.Experiment.Run.Maximize)
	if study := ledger.Experiment.Study; err == nil && study != nil && study.Choose != "" {
		chosen := &ledger.Experiment.Space.Params[ledger.Experiment.Chosen()]
		if arranged, err := recording.ForChoice(study.Choose, chosen.Format(chosen.Default)); err == nil {
			return arranged, nil
		}
	}
	return recording, err
}

func addPass(point *oracle.Point, samples []*events.Sample) {
	var pass oracle.Pass
	for _, sample := range samples {
		if sample.Status == events.OK && pass.Add(0, len(samples), sample.Value, sample.Wall) {
			point.Samples, point.Seconds = append(point.Samples, pass.Value), append(point.Seconds, pass.Seconds)
		}
	}
}

// Gap returns how much worse than the optimum a point's recorded value is, as a fraction.
func (r *Recording) Gap(config space.Config) float64 {
	row, _ := r.table.Row(config)
	if r.Maximize {
		return r.Optimum/r.Points[row].Value - 1
	}
	return r.Points[row].Value/r.Optimum - 1
}

// WriteTable writes the recording with a row for each configuration. The format
// holds only times, each of which is also its own cost.
func (r *Recording) WriteTable(w io.Writer) error {
	widest := 0
	for _, point := range r.Points {
		widest = max(widest, len(point.Samples))
	}
	fixed := []string{"build_s"}
	for i := range widest {
		fixed = append(fixed, fmt.Sprintf("time_s_%d", i+1))
	}
	writer := csv.NewWriter(w)
	header := make([]string, len(r.Params))
	for i := range header {
		header[i] = oracle.ParamColumn(&r.Params[i])
	}
	rows := [][]string{append(header, fixed...)}
	for _, point := range r.Points {
		cells := make([]string, len(fixed))
		cells[0] = fmt.Sprintf("%.6g", point.BuildSeconds)
		for i, sample := range point.Samples {
			cells[1+i] = fmt.Sprintf("%.6g", sample)
		}
		rows = append(rows, append(paramCells(r.Params, point.Config), cells...))
	}
	return writer.WriteAll(rows)
}
