package main

import (
	"context"

	"github.com/spf13/cobra"

	"hone/events"
	"hone/events/space"
)

func (a *app) tuneCommand() *cobra.Command {
	var flags runFlags
	var from string
	var columns columnFlags
	command := &cobra.Command{
		Use:   "tune [DIR]",
		Short: "Find the best configuration of the experiment in DIR",
		Long:  "Find the best configuration of the experiment in DIR/hone.toml, and confirm it against the baseline.\nRun again, it resumes an unfinished run.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			flags.order.Settings.Job = events.JobTune
			points, err := flags.load(command, firstOrHere(args))
			if err != nil {
				return err
			}
			if from != "" {
				if strategy := flags.order.Settings.Strategy; strategy != "" && strategy != events.StrategyModel {
					return badUsage("only the model strategy takes hints; drop --from or --strategy")
				}
				if flags.order.Hints, err = a.hints(command.Context(), &flags, from, &columns, points); err != nil {
					return err
				}
			}
			_, err = a.measure(command.Context(), &flags)
			return err
		},
	}
	flags.register(command, "model (default), random or exhaustive")
	command.Flags().IntVar(&flags.order.Limits.Samples, "max-samples", 0, "the most runs of the program, confirmation included")
	command.Flags().StringVar(&from, "from", "", "take hints from an earlier `RUN` or an oracle file, or start from the suggestions of a suite's run")
	columns.register(command)
	return command
}

// hints returns what an earlier run or an oracle says of a space. A suite is
// first asked for suggestions, which reads the program's counters.
func (a *app) hints(ctx context.Context, flags *runFlags, from string, columns *columnFlags, points *space.Space) ([]events.Hint, error) {
	advice, err := a.adviceFrom(ctx, flags, from)
	if err != nil {
		return nil, err
	}
	var hints []events.Hint
	if advice != nil {
		hints, err = advice.Hints(points)
	} else if earlier, openErr := columns.open(from); openErr != nil {
		return nil, openErr
	} else {
		hints, err = earlier.Hints(points)
	}
	if err != nil {
		return nil, badInput{err}
	}
	return hints, nil
}
