package main

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"hone/modeler/source"
	"hone/replay/export"
	"hone/replay/table"
	"hone/stages/project"
)

type exportFlags struct{ format, table, output string }

var exportFormats = append([]string{"csv", "jsonl", "parquet", "t4", "benchstat"}, source.Languages...)

func (a *app) exportCommand() *cobra.Command {
	const short = "Write runs as tables for other tools, or a heuristic as code"
	var f exportFlags
	command := &cobra.Command{
		Use: "export [RUN...]", Short: short, Long: short + "." + runHelp,
		RunE: func(command *cobra.Command, args []string) error {
			if err := f.check(command, a.stdout); err != nil {
				return err
			}
			runs, err := f.open(args)
			if err != nil {
				return err
			}
			write := func(w io.Writer) error {
				err := a.export(command.Context(), w, &f, runs)
				if errors.As(err, new(export.Refusal)) {
					return badInput{err}
				}
				return err
			}
			if !slices.Contains(source.Languages, f.format) {
				a.noteView(f.output)
			}
			if f.output == "" {
				return write(a.stdout)
			}
			return writeFile(f.output, write)
		},
	}
	flags := command.Flags()
	flags.StringVar(&f.format, "format", "csv", "csv, jsonl or parquet: a table, also chosen by the ending of -o; t4 or benchstat: the samples; c, go or python: the heuristic as a function")
	flags.StringVar(&f.table, "table", export.Tables()[0], "the table: "+strings.Join(export.Tables(), ", "))
	flags.StringVarP(&f.output, "output", "o", "", "write to `FILE` instead of standard output")
	return command
}

func (f *exportFlags) check(command *cobra.Command, stdout io.Writer) error {
	if ending := strings.ToLower(strings.TrimPrefix(filepath.Ext(f.output), ".")); table.Formats[ending] != nil && !command.Flags().Changed("format") {
		f.format = ending
	}
	if err := errors.Join(checkChoice("format", f.format, exportFormats), checkChoice("table", f.table, export.Tables())); err != nil {
		return err
	}
	if table.Formats[f.format] == nil && f.table != export.Tables()[0] {
		return badUsage("--table %s needs --format csv, jsonl or parquet", f.table)
	}
	if f.format == "parquet" && f.output == "" && isTerminal(stdout) {
		return badUsage("Parquet is not text; name a file with -o")
	}
	return nil
}

func (f *exportFlags) open(names []string) (runs []project.Run, err error) {
	if len(names) == 0 {
		names = []string{"."}
	}
	output, _ := os.Stat(f.output) // one that is missing is the same as no file
	for _, name := range names {
		run, err := project.Locate(name)
		if err != nil {
			return nil, err
		}
		if input, err := os.Stat(run.Path); err == nil && os.SameFile(input, output) {
			return nil, badUsage("%s is the run itself; name another file with -o", f.output)
		}
		runs = append(runs, run)
	}
	return runs, nil
}

func (a *app) export(ctx context.Context, w io.Writer, f *exportFlags, runs []project.Run) error {
	var sources []export.Source
	for _, run := range runs {
		sources = append(sources, skimming(ctx, run))
	}
	switch {
	case f.format == "t4":
		return export.WriteT4(w, sources)
	case f.format == "benchstat":
		return export.WriteBenchmarks(w, sources)
	case !slices.Contains(source.Languages, f.format):
		return export.WriteTable(w, f.table, table.Formats[f.format], sources)
	case len(runs) > 1:
		return badUsage("a heuristic comes from one run; name only one")
	}
	code, err := a.heuristicCode(interruptible(ctx, runs[0]), f.format)
	if err == nil {
		_, err = io.WriteString(w, code)
	}
	return err
}
