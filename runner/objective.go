package runner

import (
	"context"
	"errors"

	"hone/events"
	"hone/runner/output"
	"hone/runner/process"
	"hone/runner/workspace"
)

// judge gives a run that exited normally its value, unless its answer is wrong.
func (s *sampler) judge(ctx context.Context, slot slot, command process.Command, artifact workspace.Tree) error {
	sample := slot.sample
	values, err := s.values(sample, artifact)
	if unusable := output.MetricError(""); errors.As(err, &unusable) {
		sample.Status, sample.Detail = events.BadMetric, process.Describe(unusable.Error(), s.stdout, s.stderr)
		return nil
	} else if err != nil {
		return err
	}
	sample.Status = events.OK
	if err := s.checker.check(ctx, slot, command); err != nil {
		return err
	}
	if sample.Status == events.OK {
		sample.Value, sample.Others = values[0], append(sample.Others, values[1:]...)
	}
	return nil
}

// values returns that of each objective.
func (s *sampler) values(sample *events.Sample, artifact workspace.Tree) ([]float64, error) {
	var values []float64
	for _, goal := range s.experiment.Run.Goals() {
		value, err := s.value(goal.Objective, sample, artifact)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

func (s *sampler) value(objective events.Objective, sample *events.Sample, artifact workspace.Tree) (float64, error) {
	var value float64
	switch objective {
	case events.Metric:
		return output.ReadMetric(s.metric, s.stdout, s.stderr)
	case events.WallTime:
		value = sample.Wall
	case events.CPUTime:
		value = sample.CPU
	case events.PeakMemory:
		value = float64(sample.PeakBytes)
	case events.ArtifactSize:
		value = float64(artifact.Bytes())
	}
	if value <= 0 {
		return 0, output.MetricError("the objective is zero, too small to measure; use a larger input")
	}
	return value, nil
}
