package main

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"hone/events"
	"hone/modeler/source"
	"hone/replay"
	"hone/stages/project"
)

func (a *app) predictCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "predict RUN POINTS.csv",
		Short: "Add a learned heuristic's prediction to each row of a table",
		Long:  "Print the rows of POINTS.csv, or of standard input for -, with a prediction column added: the chosen value, or seconds." + runHelp,
		Args:  cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			run, err := project.Locate(args[0])
			if err != nil {
				return err
			}
			lesson, err := a.readHeuristic(interruptible(command.Context(), run))
			if err != nil {
				return err
			}
			predictions, err := predictFile(lesson, args[1], command.InOrStdin())
			if err != nil {
				return badInput{err}
			}
			for _, reason := range predictions.Reasons {
				a.sayf("%s: %s", args[1], reason)
			}
			if predictions.Outside > len(predictions.Reasons) {
				a.sayf("%s: %d rows in all are outside what was learned", args[1], predictions.Outside)
			}
			_, err = a.stdout.Write(predictions.CSV)
			return err
		},
	}
}

// readHeuristic returns the lesson of a run that holds a choice or a run-time model.
func (a *app) readHeuristic(run replay.Source) (*replay.Lesson, error) {
	lesson, err := replay.ReadLesson(run)
	if err == nil {
		err = lesson.Usable()
	}
	switch {
	case err != nil:
		return nil, badInput{err}
	case lesson.Experiment.Study.Subject() == events.Speedups:
		return nil, badUsage("run %s learned from a suite, and its model needs a program's counters; use `hone suggest`", lesson.Run)
	case lesson.Finished == nil:
		a.sayf("run %s is unfinished; this is its latest heuristic, from %s", lesson.Run, counted(lesson.Model.Trained, "case"))
	}
	return lesson, nil
}

func (a *app) heuristicCode(run replay.Source, language string) (string, error) {
	lesson, err := a.readHeuristic(run)
	if err != nil {
		return "", err
	}
	return source.Write(new(lesson.Function()), language)
}

func predictFile(lesson *replay.Lesson, path string, input io.Reader) (*replay.Predictions, error) {
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		input = file
	}
	predictions, err := lesson.PredictTable(input)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return predictions, nil
}
