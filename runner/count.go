package runner

import (
	"context"
	"errors"
	"os"

	"hone/events"
	"hone/runner/counters"
	"hone/runner/process"
	"hone/runner/workspace"
)

func counterSource(started *events.Started) string {
	if learning := started.Settings.Learning; learning != nil && learning.Adviser != nil {
		return learning.Adviser.Suite.Source
	}
	if study := started.Experiment.Study; study != nil && study.Suite != nil {
		return study.Suite.Source
	}
	return ""
}

// count runs a command under the source of counters, as often as they need, and
// fills in the sample. Reset restores the folder before each run after the first.
func (s *sampler) count(ctx context.Context, names []string, sample *events.Sample, command process.Command, reset func() error) error {
	scratch := s.stdout + ".counters"
	if err := errors.Join(os.RemoveAll(scratch), os.Mkdir(scratch, 0o700)); err != nil {
		return err
	}
	read, err := counters.Read(s.source, names, command.Args, scratch, func(args []string) (string, error) {
		if sample.Wall > 0 {
			if err := reset(); err != nil {
				return "", err
			}
		}
		wrapped := command
		wrapped.Args = args
		result, err := s.launcher.Run(ctx, wrapped)
		sample.Wall, sample.CPU = sample.Wall+result.Wall.Seconds(), sample.CPU+result.CPU.Seconds()
		return result.Failure, errors.Join(err, workspace.CheckRoom(command.Dir))
	})
	if failure := counters.Failure(""); errors.As(err, &failure) {
		sample.Status, sample.Detail = events.Crashed, process.Describe(failure.Error(), s.stdout, s.stderr)
		return nil
	} else if err != nil {
		return err
	}
	sample.Status, sample.Reading = events.OK, &events.Reading{Source: s.source, Divisor: events.Count(read.Divisor), Runs: read.Runs}
	for _, count := range read.Counts {
		sample.Reading.Counts = append(sample.Reading.Counts, events.Count(count))
	}
	return nil
}
