package main

import (
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"hone/events"
	"hone/replay"
	"hone/stages/project"
)

func (a *app) recordCommand() *cobra.Command {
	var flags runFlags
	var output string
	command := &cobra.Command{
		Use:   "record [DIR]",
		Short: "Measure a space evenly, to make an oracle",
		Long: "Measure every configuration of the experiment in DIR, or with --evaluations a random part of them,\n" +
			"the same number of times. The run is an oracle for `hone compare`. The file's budget does not apply.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			settings := &flags.order.Settings
			settings.Job = events.JobRecord
			if settings.Strategy == "" {
				if settings.Strategy = events.StrategyExhaustive; flags.order.Limits.Evaluations > 0 || flags.budget > 0 {
					settings.Strategy = events.StrategyRandom
				}
			}
			if _, err := flags.load(command, firstOrHere(args)); err != nil {
				return err
			}
			if output != "" {
				if err := checkTableOutput(output, &flags.order.File.Experiment.Run); err != nil {
					return err
				}
			}
			run, err := a.measure(command.Context(), &flags)
			if err != nil || output == "" {
				return err
			}
			return saveTable(output, run)
		},
	}
	flags.register(command, "exhaustive (default), or random (default with --evaluations or --budget)")
	command.Flags().IntVar(&flags.order.Settings.FixedSamples, "samples", 5, "samples of each configuration")
	command.Flags().StringVarP(&output, "output", "o", "", "also write the oracle as a CSV table to `FILE`, gzipped if it ends in .gz")
	return command
}

// checkTableOutput refuses what would fail only after all the measuring.
func checkTableOutput(path string, step *events.RunStep) error {
	if step.Maximize || step.Objective.Unit() == "B" {
		return badUsage("a table holds only times; leave out -o and give the run itself to `hone compare`")
	}
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return badUsage("cannot write %s: there is no folder %s", path, filepath.Dir(path))
	}
	return nil
}

func saveTable(path string, run project.Run) error {
	recording, err := replay.RecordingOf(run.ID, run.Read)
	if err != nil {
		return err
	}
	return writeFile(path, func(w io.Writer) error {
		if !strings.HasSuffix(path, ".gz") {
			return recording.WriteTable(w)
		}
		compressed := gzip.NewWriter(w)
		return errors.Join(recording.WriteTable(compressed), compressed.Close())
	})
}

// writeFile replaces a regular file only once all of its new content is written.
func writeFile(path string, write func(io.Writer) error) error {
	target := path + ".partial"
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		target = path // a pipe, a device or a link
	}
	file, err := os.Create(target)
	if err != nil {
		return badUsage("cannot write %s: %v", path, errors.Unwrap(err))
	}
	if err = errors.Join(write(file), file.Close()); target == path {
		return err
	}
	if err != nil {
		return errors.Join(err, os.Remove(target))
	}
	return os.Rename(target, path)
}
