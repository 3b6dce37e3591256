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
	value, err := s.objective(sample, artifact)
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
		sample.Value = value
	}
	return nil
}

func (s *sampler) objective(sample *events.Sample, artifact workspace.Tree) (float64, error) {
	var value float64
	switch s.experiment.Run.Objective {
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
