package main

import (
	"errors"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"hone/events"
	"hone/events/space"
	"hone/replay/unrolling"
	"hone/replay/wording"
	"hone/runner"
)

// surveyFlags are the flags of the commands that build and run a project for its loops.
type surveyFlags struct {
	runFlags
	threads       []int
	percent       float64
	oversubscribe bool
}

func (f *surveyFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.IntSliceVar(&f.threads, "threads", nil, "values of OMP_NUM_THREADS, such as 1,2,4")
	flags.Float64Var(&f.percent, "share", 90, "take the loops that make this `PERCENT` of the time in all innermost loops")
	flags.BoolVar(&f.oversubscribe, "oversubscribe", false, "allow more threads than cores")
	flags.DurationVar(&f.budget, "budget", 0, "wall time for the whole run, such as 90s or 5m")
	flags.StringVar(&f.order.JoinFile, "join", "", "use the stages of the deployment that `FILE` names")
	flags.BoolVar(&f.json, "json", false, "print the result as JSON")
}

// prepare makes an order for the project's baseline with the given variants of its loops.
func (f *surveyFlags) prepare(command *cobra.Command, dir string, variants []string) error {
	f.order.Settings.Job, f.order.New = events.JobLoops, f.order.New || f.order.Settings.FixedSamples == 0
	if f.percent <= 0 || f.percent > 100 {
		return badUsage("--share must be above 0 and at most 100, not %v", f.percent)
	} else if len(f.threads) > 0 && slices.Min(f.threads) < 1 {
		return badUsage("--threads must be above 0, not %d", slices.Min(f.threads))
	} else if _, err := f.load(command, dir); err != nil {
		return err
	}
	experiment := &f.order.File.Experiment
	if !experiment.HasBuild() {
		return badUsage("loops are found as the program is compiled, so the experiment needs a [build]")
	}
	experiment.VaryLoops(events.Unrolling{Share: f.percent / 100, Oversubscribe: f.oversubscribe}, variants, f.threads)
	for _, input := range space.Combinations(experiment.Space.Inputs) {
		if err := runner.CheckThreads(experiment, input); err != nil && f.order.JoinFile == "" {
			return badInput{err}
		}
	}
	return nil
}

// survey finds a project's hot loops, and builds them with each factor. A result
// comes with an error only if the run was interrupted.
func (a *app) survey(command *cobra.Command, flags *surveyFlags, dir string, factors []int) (*unrolling.Result, error) {
	variants := []string{events.VariantWritten, events.VariantCounted}
	for _, factor := range factors {
		variants = append(variants, strconv.Itoa(factor))
	}
	if err := flags.prepare(command, dir, variants); err != nil {
		return nil, err
	}
	run, summary, err := a.conduct(command.Context(), &flags.runFlags)
	if summary == nil {
		return nil, err
	}
	var survey unrolling.Survey
	if err := run.Read(survey.Fold); err != nil {
		return nil, err
	}
	result := survey.Result()
	for _, fault := range result.Faults {
		a.sayf("hone: left out the variant %s", fault)
	}
	if err != nil && flags.order.Settings.FixedSamples > 0 {
		a.sayf("interrupted; run the same command again to resume")
	}
	return &result, err
}

const mostFactor = 64

func (a *app) measureLoopsCommand() *cobra.Command {
	var flags surveyFlags
	var factors []int
	command := &cobra.Command{
		Use:   "measure [DIR]",
		Short: "Measure what unrolling gains in each hot loop",
		Long: "Find the hot loops of the experiment in DIR, build them with each unroll factor and with unrolling forbidden,\n" +
			"and measure each one's gain on each input and number of threads. Run again, it resumes an unfinished run.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if len(factors) == 0 || slices.Min(factors) < 2 || slices.Max(factors) > mostFactor {
				return badUsage("--factors must be from 2 to %d", mostFactor)
			} else if flags.order.Settings.FixedSamples < 2 {
				return badUsage("an interval takes at least 2 --samples")
			}
			result, err := a.survey(command, &flags, firstOrHere(args), slices.Compact(slices.Sorted(slices.Values(append(factors, 1)))))
			if result == nil {
				return err
			} else if flags.json {
				return errors.Join(printJSON(a.stdout, result), err)
			}
			return errors.Join(accountPage(wording.Survey(result)).print(a.stdout), err)
		},
	}
	flags.register(command)
	command.Flags().BoolVar(&flags.order.New, "new", false, "start a new run even if one could be resumed")
	command.Flags().IntSliceVar(&factors, "factors", []int{2, 4, 8}, "the unroll factors to try")
	command.Flags().IntVar(&flags.order.Settings.FixedSamples, "samples", 10, "samples of each variant on each input, if the budget allows")
	return command
}
