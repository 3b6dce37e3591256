package export

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"hone/events"
	"hone/events/space"
	"hone/replay/oracle"
	"hone/replay/table"
)

type t4Result struct {
	Timestamp     time.Time     `json:"timestamp"`
	Configuration configuration `json:"configuration"`
	Times         struct {
		Compilation float64   `json:"compilation_time"`
		Runtimes    []float64 `json:"runtimes"`
	} `json:"times"`
	Invalidity   string          `json:"invalidity"`
	Correctness  int             `json:"correctness"`
	Objectives   []string        `json:"objectives"`
	Measurements []t4Measurement `json:"measurements"`
}

type t4Measurement struct {
	Name  string `json:"name"`
	Value any    `json:"value"`
	Unit  string `json:"unit"`
}

// A configuration is a JSON object that keeps its parameters' order.
type configuration struct {
	params []space.Param
	values space.Config
}

func (c configuration) MarshalJSON() ([]byte, error) {
	text := []byte{'{'}
	for i := range c.params {
		name, _ := table.JSON(c.params[i].Name) // any text has a spelling
		value, err := table.JSON(c.params[i].Typed(c.values[i]))
		if err != nil {
			return nil, err
		}
		if i > 0 {
			text = append(text, ',')
		}
		text = append(append(append(text, name...), ':'), value...)
	}
	return append(text, '}'), nil
}

// invalidities lacks the failures that T4 calls "runtime".
var invalidities = map[events.Status]string{
	events.OK: "correct", events.BuildFailed: "compile", events.WrongOutput: "correctness", events.Cut: "timeout", events.TimedOut: "timeout",
}

// A t4Export gathers the passes of each trial.
type t4Export struct {
	*run
	goals      []events.Goal
	objectives []string
	// passes holds one for each goal, of the rounds under way.
	passes map[int][]oracle.Pass
	// figures holds, by trial, each pass's seconds and then its value by each goal.
	figures [][]float64
}

// WriteT4 writes a run in the T4 format of autotuning results, version 1.0.0,
// with a result for each configuration that has one.
func WriteT4(w io.Writer, sources []Source) error {
	if len(sources) > 1 {
		return Refusal("a T4 file holds one run; export them one at a time")
	}
	x := &t4Export{run: &run{}, passes: map[int][]oracle.Pass{}}
	if err := eachEvent(sources, x.gather); err != nil {
		return err
	}
	metadata := oracle.T4Metadata{TimeUnit: "seconds", Goals: map[string]string{}}
	for k, name := range x.objectives {
		metadata.Goals[name] = direction(x.goals[k])
	}
	text, err := table.JSON(metadata)
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(w, 64<<10)
	_, _ = fmt.Fprintf(out, `{"schema_version":"1.0.0","metadata":%s,"results":[`, text) // the buffer keeps an error
	separator := "\n"
	for _, trial := range x.Trials {
		if !trial.Resolved() {
			continue
		}
		if text, err = table.JSON(x.result(trial)); err == nil {
			_, err = fmt.Fprintf(out, "%s%s", separator, text)
		}
		if separator = ",\n"; err != nil {
			return err
		}
	}
	_, err = out.WriteString("\n]}\n")
	return errors.Join(err, out.Flush())
}

func (x *t4Export) gather(r *row) error {
	switch body := r.event.Body.(type) {
	case *events.Started:
		x.run, x.goals, x.figures = r.run, r.Experiment.Run.Goals(), make([][]float64, len(r.Trials))
		for _, goal := range x.goals {
			name := string(goal.Objective)
			if goal.Objective == events.WallTime {
				name = "time" // which other tools look for
			}
			x.objectives = append(x.objectives, name)
		}
	case *events.Sample:
		if !body.Warmup && body.Status == events.OK {
			x.add(body)
		}
		if r.Completed != nil {
			delete(x.passes, body.Round)
		}
	}
	return nil
}

func (x *t4Export) add(sample *events.Sample) {
	passes := x.passes[sample.Round]
	if passes == nil {
		passes = make([]oracle.Pass, len(x.goals))
		x.passes[sample.Round] = passes
	}
	figures := &x.figures[sample.Trial]
	for k := range passes {
		if whole := passes[k].Add(sample.Slot/len(x.Inputs), len(x.Inputs), sample.ValueOf(k), sample.Wall); whole && k == 0 {
			*figures = append(*figures, passes[k].Seconds, passes[k].Value)
		} else if whole {
			*figures = append(*figures, passes[k].Value)
		}
	}
}

func (x *t4Export) result(trial *events.Trial) *t4Result {
	result := &t4Result{
		Timestamp: time.Unix(0, x.requests[trial.ID].time).UTC(), Configuration: configuration{x.Experiment.Space.Params, trial.Config},
		Invalidity: cmp.Or(invalidities[trial.Subject.Status], "runtime"), Objectives: x.objectives, Measurements: []t4Measurement{},
	}
	result.Times.Compilation, result.Times.Runtimes = trial.BuildSeconds(), []float64{}
	if trial.Subject.Status != events.OK {
		return result
	}
	series := make([][]float64, 1+len(x.goals))
	for pass := range slices.Chunk(x.figures[trial.Subject.ID], len(series)) {
		for k, figure := range pass {
			series[k] = append(series[k], figure)
		}
	}
	result.Correctness, result.Times.Runtimes = 1, series[0]
	for k, name := range x.objectives {
		unit := x.goals[k].Objective.Unit()
		result.Measurements = append(result.Measurements,
			t4Measurement{name, stat.Mean(series[1+k], nil), unit}, t4Measurement{name + oracle.T4Samples, series[1+k], unit})
	}
	return result
}
