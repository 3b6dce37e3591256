package main

import (
	"io"

	"github.com/spf13/cobra"

	"hone/modeler/source"
	"hone/replay"
)

func (a *app) exportCommand() *cobra.Command {
	var format, output string
	command := readerCommand("export", "Print a run's samples as a table, or its heuristic as code", func(run replay.Source) error {
		if err := checkChoice("format", format, append([]string{"csv"}, source.Languages...)); err != nil {
			return err
		}
		write := func(w io.Writer) error { return replay.WriteCSV(w, run) }
		if format != "csv" {
			code, err := a.heuristicCode(run, format)
			if err != nil {
				return err
			}
			write = func(w io.Writer) error {
				_, err := io.WriteString(w, code)
				return err
			}
		}
		if output == "" {
			return write(a.stdout)
		}
		return writeFile(output, write)
	})
	command.Flags().StringVar(&format, "format", "csv", "csv: a row for each sample and each failed build; c, go or python: the heuristic as a function")
	command.Flags().StringVarP(&output, "output", "o", "", "write to `FILE` instead of standard output")
	return command
}
