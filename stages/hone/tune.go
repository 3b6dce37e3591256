package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"hone/events"
	"hone/events/space"
	"hone/modeler"
	"hone/replay"
	"hone/runner"
	"hone/stages"
	"hone/stages/fleet"
	"hone/stages/project"
)

// runFlags are the flags of the commands that measure.
type runFlags struct {
	order  stages.Order
	budget time.Duration
	json   bool
}

func (f *runFlags) register(command *cobra.Command, strategyHelp string) {
	flags := command.Flags()
	flags.DurationVar(&f.budget, "budget", 0, "wall time for the whole run, such as 90s or 5m")
	flags.IntVar(&f.order.Limits.Evaluations, "evaluations", 0, "the most distinct configurations to try")
	flags.Uint64Var(&f.order.Settings.Seed, "seed", 0, "seed of all random choices (default: a random one)")
	flags.StringVar(&f.order.Settings.Strategy, "strategy", "", strategyHelp)
	flags.BoolVar(&f.order.New, "new", false, "start a new run even if one could be resumed")
	flags.StringVar(&f.order.JoinFile, "join", "", "use the stages of the deployment that `FILE` names")
	flags.BoolVar(&f.json, "json", false, "print the result as JSON")
}

// requirePositive refuses a flag that is given as zero or less.
func requirePositive(command *cobra.Command, names ...string) error {
	for _, name := range names {
		if flag := command.Flags().Lookup(name); flag != nil && flag.Changed {
			if text := flag.Value.String(); text == "0" || text == "0s" || strings.HasPrefix(text, "-") {
				return badUsage("--%s must be above 0, not %s", name, text)
			}
		}
	}
	return nil
}

func checkStrategy(name string) error {
	if !slices.Contains(events.Strategies, name) {
		return badUsage("unknown strategy %q; use one of %s", name, strings.Join(events.Strategies, ", "))
	}
	return nil
}

// load completes the order from the flags and the experiment in dir.
func (f *runFlags) load(command *cobra.Command, dir string) (*space.Space, error) {
	order := &f.order
	err := requirePositive(command, "budget", "evaluations", "max-samples", "samples")
	if err == nil && order.Settings.Strategy != "" {
		err = checkStrategy(order.Settings.Strategy)
	}
	if err != nil {
		return nil, err
	}
	order.Limits.Seconds, order.SeedGiven = f.budget.Seconds(), command.Flags().Changed("seed")
	if order.File, err = loadExperiment(dir, order.Settings.Job); err != nil {
		return nil, err
	}
	if order.Project, err = project.Open(dir); err != nil {
		return nil, err
	}
	if filter := order.File.Experiment.Hosts; order.JoinFile == "" && !filter.AdmitsCPU(runner.CPU()) {
		return nil, badUsage("the experiment asks for the CPU %q and this host has %s; use --join, or change [hosts]", filter.CPU, runner.CPU())
	}
	order.Venue = stages.Local{Project: order.Project, Jobs: order.File.Jobs}
	points, err := space.New(order.File.Experiment.Space)
	if err == nil && order.Settings.Strategy == events.StrategyExhaustive {
		if _, listed := points.List(modeler.ExhaustiveLimit); !listed {
			err = badUsage("the space has %.3g points before constraints, and an exhaustive run takes at most %d; narrow it, or use --strategy random with --evaluations",
				points.Size(), modeler.ExhaustiveLimit)
		}
	}
	return points, err
}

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
				earlier, err := columns.open(from)
				if err != nil {
					return err
				}
				if flags.order.Hints, err = earlier.Hints(points); err != nil {
					return badInput{err}
				}
			}
			_, err = a.measure(command.Context(), &flags)
			return err
		},
	}
	flags.register(command, "model (default), random or exhaustive")
	command.Flags().IntVar(&flags.order.Limits.Samples, "max-samples", 0, "the most runs of the program, confirmation included")
	command.Flags().StringVar(&from, "from", "", "take hints from an earlier `RUN` or an oracle file")
	columns.register(command)
	return command
}

// measure carries out a run, shows its progress and prints its result.
func (a *app) measure(ctx context.Context, flags *runFlags) (project.Run, error) {
	shown := newProgress(a)
	flags.order.Logger, flags.order.Observe = a.logger(), shown.observe
	flags.order.Notify = func(message string) {
		shown.clear()
		a.sayf("%s", message)
	}
	if flags.order.JoinFile != "" {
		link, err := a.connect(ctx, flags.order.JoinFile, clientPatience)
		if err != nil {
			return project.Run{}, err
		}
		defer link.Client.Close()
		deployment := &fleet.Deployment{Link: link, Notify: flags.order.Notify}
		defer deployment.Close()
		flags.order.Venue = deployment
	}
	run, err := stages.Run(ctx, &flags.order)
	shown.clear()
	interrupted := ctx.Err() != nil && errors.Is(err, context.Canceled)
	if err != nil && !interrupted || shown.Started == nil {
		return run, err
	}
	result := shown.Result()
	if result.Verdict == events.Failed {
		return run, errors.New(result.Reason)
	}
	var printErr error
	if flags.json {
		printErr = printJSON(a.stdout, result)
	} else {
		printErr = resultPage(&result).print(a.stdout)
	}
	if printErr != nil {
		return run, fmt.Errorf("print the result: %w; it is kept in %s", printErr, run.Path)
	}
	if result.Verdict == replay.Unconfirmed {
		a.sayf("interrupted; run the same command again to resume")
	}
	return run, err
}
