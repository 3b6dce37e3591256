package main

import (
	"context"

	"github.com/spf13/cobra"

	"hone/events"
	"hone/replay"
	"hone/replay/wording"
	"hone/stages/project"
)

func (a *app) suggestCommand() *cobra.Command {
	var flags runFlags
	count := replay.DefaultSuggestions
	command := &cobra.Command{
		Use:   "suggest SUITE [DIR]",
		Short: "Rank settings for the program in DIR, by what a suite has taught",
		Long: "Build the baseline of the experiment in DIR, read those of its counters that the model of SUITE uses, and rank the suite's\n" +
			"settings for it. SUITE is a run of `hone learn` on a suite. Nothing is timed: `hone tune --from SUITE` tries the suggestions.",
		Args: cobra.RangeArgs(1, 2),
		RunE: func(command *cobra.Command, args []string) error {
			if err := requirePositive(command, "count"); err != nil {
				return err
			}
			suite, err := project.Locate(args[0])
			if err != nil {
				return err
			}
			flags.order.Settings.Job = events.JobSuggest
			if _, err := flags.load(command, firstOrHere(args[1:])); err != nil {
				return err
			}
			advice, err := a.suggest(command.Context(), flags, suite, count)
			if err != nil {
				return err
			} else if flags.json {
				return printJSON(a.stdout, advice)
			}
			return accountPage(wording.Advice(advice)).print(a.stdout)
		},
	}
	command.Flags().IntVar(&count, "count", count, "how many settings to list")
	command.Flags().DurationVar(&flags.budget, "budget", 0, "the most wall time for reading the counters")
	command.Flags().StringVar(&flags.order.JoinFile, "join", "", "use the stages of the deployment that `FILE` names")
	command.Flags().BoolVar(&flags.json, "json", false, "print the result as JSON")
	return command
}

// suggest reads, in a run of its own, the counters that a suite's model needs.
func (a *app) suggest(ctx context.Context, flags runFlags, suite project.Run, count int) (*replay.Advice, error) {
	lesson, err := replay.ReadLesson(interruptible(ctx, suite))
	if err == nil {
		err = lesson.Usable()
	}
	switch {
	case err != nil:
		return nil, badInput{err}
	case lesson.Model.Ranker == nil:
		return nil, badUsage("run %s learned no suite; that takes source under [learn], and programs under [inputs]", lesson.Run)
	case !lesson.Live():
		return nil, badUsage("run %s learned from an oracle, whose counters cannot be read of another program; learn from a suite that runs here", lesson.Run)
	}
	flags.order.Settings = events.Settings{Job: events.JobSuggest, Learning: &events.Learning{Adviser: lesson.Adviser()}}
	flags.order.New, flags.order.Limits = true, events.Limits{Seconds: flags.order.Limits.Seconds}
	run, _, err := a.conduct(ctx, &flags)
	if err != nil {
		return nil, err
	}
	return replay.ReadAdvice(run.Read, count)
}

// adviceFrom returns the suggestions of a suite's run, or of an earlier run of
// suggest. For anything else it returns nil.
func (a *app) adviceFrom(ctx context.Context, flags *runFlags, name string) (*replay.Advice, error) {
	run, err := project.Locate(name)
	if err != nil {
		return nil, nil // it may be the folder of an oracle
	}
	switch started := run.Started(); {
	case started == nil:
	case started.Settings.Job == events.JobSuggest:
		return replay.ReadAdvice(interruptible(ctx, run), replay.DefaultSuggestions)
	case started.Settings.Job == events.JobLearn && started.Experiment.Study.Suite != nil:
		return a.suggest(ctx, *flags, run, replay.DefaultSuggestions)
	}
	return nil, nil
}
