package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"hone/events"
	"hone/modeler/source"
	"hone/replay"
	"hone/replay/oracle"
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
			points, err := readPoints(command.InOrStdin(), args[1], lesson)
			if err != nil {
				return badInput{err}
			}
			a.warnOutside(lesson, points, args[1])
			return lesson.WritePredictions(a.stdout, points)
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

func readPoints(stdin io.Reader, path string, lesson *replay.Lesson) (points *oracle.Points, err error) {
	if path == "-" {
		points, err = oracle.ReadPoints(stdin, lesson.Arguments())
	} else if file, openErr := os.Open(path); openErr != nil {
		return nil, openErr
	} else {
		points, err = oracle.ReadPoints(file, lesson.Arguments())
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return points, nil
}

func (a *app) warnOutside(lesson *replay.Lesson, points *oracle.Points, path string) {
	const shown = 10
	outside := 0
	for _, row := range points.Rows {
		if reason := lesson.Outside(row.Config); reason != "" {
			if outside++; outside <= shown {
				a.sayf("%s: line %d is outside what was learned: %s", path, row.Line, reason)
			}
		}
	}
	if outside > shown {
		a.sayf("%s: %d rows in all are outside what was learned", path, outside)
	}
}
