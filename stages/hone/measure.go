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
	"hone/replay/wording"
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
	// fold, if set, gets each of the run's events, those before a resumption too.
	fold func(events.Event) error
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

// checkChoice refuses a name that is not among those that a flag takes.
func checkChoice(what, name string, known []string) error {
	if !slices.Contains(known, name) {
		return badUsage("unknown %s %q; use one of %s", what, name, strings.Join(known, ", "))
	}
	return nil
}

// load completes the order from the flags and the experiment in dir.
func (f *runFlags) load(command *cobra.Command, dir string) (*space.Space, error) {
	order := &f.order
	err := requirePositive(command, "budget", "evaluations", "max-samples", "samples")
	if err == nil && order.Settings.Strategy != "" && order.Settings.Job != events.JobLearn {
		err = checkChoice("strategy", order.Settings.Strategy, events.Strategies)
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

// conduct carries out a run and shows its progress. The summary is nil if there
// is no result to print; otherwise any error is an interruption.
func (a *app) conduct(ctx context.Context, flags *runFlags) (project.Run, *replay.Summary, error) {
	shown := newProgress(a)
	flags.order.Logger, flags.order.Observe = a.logger(), shown.observe
	if flags.fold != nil {
		flags.order.Observe = func(e events.Event) error { return errors.Join(flags.fold(e), shown.observe(e)) }
	}
	flags.order.Notify = func(message string) {
		shown.clear()
		a.sayf("%s", message)
	}
	if flags.order.JoinFile != "" {
		link, err := a.connect(ctx, flags.order.JoinFile, clientPatience)
		if err != nil {
			return project.Run{}, nil, err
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
		return run, nil, err
	}
	if shown.Finished != nil && shown.Finished.Outcome == events.Failed {
		return run, nil, errors.New(shown.Finished.Reason)
	}
	return run, &shown.Summary, err
}

// measure carries out a run that tunes or records, and prints its result.
func (a *app) measure(ctx context.Context, flags *runFlags) (project.Run, error) {
	run, summary, err := a.conduct(ctx, flags)
	if summary == nil {
		return run, err
	}
	result := summary.Result()
	return run, errors.Join(a.printResult(flags, run, result, wording.Result(&result), summary.Finished != nil), err)
}

func (a *app) printResult(flags *runFlags, run project.Run, result any, account wording.Account, finished bool) error {
	var err error
	if flags.json {
		err = printJSON(a.stdout, result)
	} else {
		err = accountPage(account).print(a.stdout)
	}
	if err != nil {
		return fmt.Errorf("print the result: %w; it is kept in %s", err, run.Path)
	}
	if !finished {
		a.sayf("interrupted; run the same command again to resume")
	}
	return nil
}
