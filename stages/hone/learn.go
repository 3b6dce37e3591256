package main

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"hone/events"
	"hone/events/honefile"
	"hone/replay"
	"hone/replay/wording"
	"hone/runner/counters"
	"hone/stages/project"
)

type learnFlags struct {
	runFlags
	study         studyFlags
	columns       columnFlags
	oracle, until string
}

func (a *app) learnCommand() *cobra.Command {
	var f learnFlags
	command := &cobra.Command{
		Use:   "learn [DIR]",
		Short: "Learn a heuristic: the best variant for each input, the run time, or what speeds up a suite",
		Long: "Learn a heuristic from the experiment in DIR/hone.toml. With choose under [learn], it gives that parameter's best value\n" +
			"for each input; with source, the settings that suit each program of a suite; and otherwise the run time.\n" +
			"Run again, it resumes an unfinished run. With --oracle, the budget is simulated time and DIR needs no experiment.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			lesson := &replay.Lesson{}
			f.order.Settings.Job, f.fold = events.JobLearn, lesson.Fold
			learn := a.learnLive
			if f.oracle != "" {
				learn = a.learnFromOracle
			}
			run, err := learn(command, &f, firstOrHere(args))
			if run.Path == "" {
				return err
			}
			result := lesson.Result()
			if result.Verdict == events.Failed {
				return errors.New(result.Reason)
			}
			return errors.Join(a.printResult(&f.runFlags, run, result, wording.Lesson(lesson, firstOrHere(args)), lesson.Finished != nil), err)
		},
	}
	f.register(command, "model (default) or random; for a choice also committee or committee-explore; for run time sequential, one-sample or fixed; for a suite entropy, abrr, abrr-regression or abrr-multi")
	command.Flags().Lookup("evaluations").Usage = "the most distinct configurations to measure, or with choose the most inputs"
	command.Flags().StringVar(&f.oracle, "oracle", "", "learn from a recorded `FILE` instead of measuring")
	command.Flags().StringVar(&f.until, "until", "", "stop once `MEASURE=VALUE` is shown on unseen cases, as in accuracy=95%, time_lost=1% or log_rmse=10%")
	command.MarkFlagsMutuallyExclusive("oracle", "join")
	f.study.register(command)
	f.columns.register(command)
	return command
}

func (f *learnFlags) setLearning(subject events.Subject) (err error) {
	settings := &f.order.Settings
	if settings.Learning, err = f.study.learning(subject, cmp.Or(settings.Strategy, events.StrategyModel), f.oracle != ""); err == nil && f.until != "" {
		settings.Learning.Target, err = parseTarget(f.until, subject)
	}
	return err
}

// learnLive returns the run if it has a result to print.
func (a *app) learnLive(command *cobra.Command, f *learnFlags, dir string) (project.Run, error) {
	if f.study.choose != "" || f.study.prefer != "" {
		return project.Run{}, badUsage("--choose and --prefer are for an oracle; an experiment has choose and prefer under [learn]")
	}
	_, err := f.load(command, dir)
	if err != nil {
		return project.Run{}, err
	}
	study := f.order.File.Experiment.Study
	if suite := study.Suite; suite != nil {
		if suite.Counters, suite.PerRun, err = counters.Resolve(suite.Source, suite.Counters); err != nil {
			return project.Run{}, badUsage("%s: under [learn]: %v", filepath.Join(dir, honefile.Name), err)
		}
	}
	if err := f.setLearning(study.Subject()); err != nil {
		return project.Run{}, err
	}
	run, summary, err := a.conduct(command.Context(), &f.runFlags)
	if summary == nil {
		return project.Run{}, err
	}
	return run, err
}

func (a *app) learnFromOracle(command *cobra.Command, f *learnFlags, dir string) (project.Run, error) {
	if err := requirePositive(command, "budget", "evaluations"); err != nil {
		return project.Run{}, err
	}
	if err := f.study.adopt(dir); err != nil {
		return project.Run{}, err
	}
	recording, err := f.study.open(&f.columns, f.oracle)
	if err == nil {
		err = f.setLearning(recording.Subject())
	}
	if err != nil {
		return project.Run{}, err
	}
	course := replay.Course{Settings: f.order.Settings, Limits: events.Limits{Seconds: f.budget.Seconds(), Evaluations: f.order.Limits.Evaluations}, Workers: 1}
	if course.Settings.Strategy = cmp.Or(course.Settings.Strategy, events.StrategyModel); !command.Flags().Changed("seed") {
		course.Settings.Seed = uint64(rand.Uint32())
	}
	if course.Limits == (events.Limits{}) && f.until == "" {
		course.Limits.Evaluations = defaultEvaluations
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return project.Run{}, badInput{err}
	}
	home, err := project.Open(dir)
	if err != nil {
		return project.Run{}, err
	}
	return home.Keep(command.Context(), func(ctx context.Context, run string, store func(events.Event) error) error {
		course.Run = run
		return recording.Learn(ctx, course, func(e events.Event, _ float64) error { return errors.Join(f.fold(e), store(e)) })
	})
}

// adopt takes what to choose from the experiment in dir, if there is one and
// the flags do not say.
func (f *studyFlags) adopt(dir string) error {
	if _, err := os.Stat(filepath.Join(dir, honefile.Name)); err != nil || f.choose != "" {
		return nil
	}
	file, err := loadExperiment(dir, events.JobLearn)
	if err != nil {
		return err
	}
	if experiment := &file.Experiment; experiment.Study.Choose != "" {
		chosen := &experiment.Space.Params[experiment.Chosen()]
		f.choose, f.prefer = chosen.Name, cmp.Or(f.prefer, chosen.Format(chosen.Default))
	}
	return nil
}
