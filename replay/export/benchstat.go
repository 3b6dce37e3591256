package export

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"unicode"

	"hone/events"
	"hone/events/space"
)

var benchmarkUnits = map[events.Objective]string{
	events.WallTime: "sec/op", events.CPUTime: "cpu-sec/op", events.PeakMemory: "peak-B/op", events.ArtifactSize: "size-B", events.Metric: "metric",
}

// WriteBenchmarks writes each sample that counts in the Go benchmark format,
// which benchstat reads. The phase is a key, so that it compares samples only
// with those that were taken beside them.
func WriteBenchmarks(w io.Writer, sources []Source) error {
	if _, err := experimentsOf(sources); err != nil {
		return err
	}
	b := &benchmarks{out: bufio.NewWriterSize(w, 64<<10), declared: map[string]bool{}}
	err := eachEvent(sources, func(r *row) error {
		if r.event.Seq == 1 {
			// Files that differ in a key are never compared, so a lone run goes unnamed.
			b.begin(r, len(sources) > 1)
		}
		if !r.ran() || r.sample.Status != events.OK || r.sample.Warmup {
			return nil
		}
		return b.add(r)
	})
	if err != nil {
		return err
	}
	b.release()
	return errors.Join(b.write(), b.out.Flush())
}

type benchmarks struct {
	out      *bufio.Writer
	line     []byte
	declared map[string]bool

	// The rest is about the current run. Names are by trial, and inputs by input.
	units, names, inputs []string
	phase                events.Phase
	// held has the confirmation's lines that wait until it is based on a pass of the baseline.
	held  []byte
	based bool
}

func (b *benchmarks) begin(r *row, named bool) {
	b.release()
	b.units, b.inputs, b.names, b.phase, b.based = nil, nil, make([]string, len(r.Trials)), "", false
	if named {
		b.line = fmt.Appendf(b.line, "run: %s\n", escape(r.Run))
	}
	for _, goal := range r.Experiment.Run.Goals() {
		// A unit has one direction, whatever files are read together.
		unit, better := benchmarkUnits[goal.Objective], "lower"
		if goal.Maximize {
			unit, better = "maximized-"+unit, "higher"
		}
		if b.units = append(b.units, unit); !b.declared[unit] {
			b.line, b.declared[unit] = fmt.Appendf(b.line, "Unit %s better=%s\n", unit, better), true
		}
	}
	for _, input := range r.Inputs {
		b.inputs = append(b.inputs, subName(r.Experiment.Space.Inputs, input))
	}
}

func (b *benchmarks) add(r *row) error {
	if r.phase != b.phase {
		b.release()
		b.line, b.phase = fmt.Appendf(b.line, "phase: %s\n", escape(string(r.phase))), r.phase
	}
	if b.names[r.trial.ID] == "" {
		b.names[r.trial.ID] = "BenchmarkRun" + subName(r.Experiment.Space.Params, r.trial.Config)
	}
	start := len(b.line)
	b.line = append(append(append(b.line, b.names[r.trial.ID]...), b.inputs[r.sample.Input]...), " 1"...)
	for k, unit := range b.units {
		b.line = append(append(strconv.AppendFloat(append(b.line, ' '), r.sample.ValueOf(k), 'g', -1, 64), ' '), unit...)
	}
	b.line = append(b.line, '\n')
	// benchstat takes what it meets first for the base, and rounds are shuffled.
	if r.phase == events.PhaseConfirm && !b.based {
		if r.trial.ID != 0 {
			b.held, b.line = append(b.held, b.line[start:]...), b.line[:start]
		}
		if b.based = r.trial.ID == 0 && r.sample.Input == len(r.Inputs)-1; b.based {
			b.release()
		}
	}
	return b.write()
}

func (b *benchmarks) release() { b.line, b.held = append(b.line, b.held...), nil }

func (b *benchmarks) write() error {
	_, err := b.out.Write(b.line)
	b.line = b.line[:0]
	return err
}

// processorCount matches the end of a name that benchstat would take for GOMAXPROCS.
var processorCount = regexp.MustCompile(`-(\d+)$`)

func subName(params []space.Param, config space.Config) (name string) {
	for _, v := range space.Variables(params, config) {
		name += "/" + escape(v.Name) + "=" + processorCount.ReplaceAllString(escape(v.Text), "%2D$1")
	}
	return name
}

// escape percent-encodes what would end a name or a part of it, or steer a terminal.
func escape(text string) string {
	var safe []byte
	for _, r := range text {
		if unicode.IsPrint(r) && r != ' ' && r != '/' && r != '%' {
			safe = append(safe, string(r)...)
			continue
		}
		for _, b := range []byte(string(r)) {
			safe = fmt.Appendf(safe, "%%%02X", b)
		}
	}
	return string(safe)
}
