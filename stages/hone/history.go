package main

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"hone/events"
	"hone/modeler/source"
	"hone/replay"
	"hone/stages/project"
)

const runHelp = "\nRUN is a project folder, meaning its latest run; a run id, alone or as DIR/ID; or an archive file."

// readerCommand returns a command that reads the run named by its argument.
func readerCommand(name, short string, read func(source replay.Source) error) *cobra.Command {
	return &cobra.Command{
		Use: name + " [RUN]", Short: short, Long: short + "." + runHelp, Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			run, err := project.Locate(firstOrHere(args))
			if err != nil {
				return err
			}
			return read(interruptible(command.Context(), run))
		},
	}
}

func interruptible(ctx context.Context, run project.Run) replay.Source {
	return func(deliver func(events.Event) error) error {
		var delivery error
		err := run.Read(func(e events.Event) error {
			if delivery = ctx.Err(); delivery == nil {
				delivery = deliver(e)
			}
			return delivery
		})
		if err != nil && delivery == nil {
			return badInput{err} // the file itself is at fault
		}
		return err
	}
}

func (a *app) eventsCommand() *cobra.Command {
	return readerCommand("events", "Print every event of a run as JSON Lines", func(source replay.Source) error {
		return replay.WriteEvents(a.stdout, source)
	})
}

func (a *app) replayCommand() *cobra.Command {
	return readerCommand("replay", "Recompute every decision of a run, and fail at the first that differs", func(source replay.Source) error {
		checked, err := replay.Verify(source)
		if err == nil {
			_, err = fmt.Fprintf(a.stdout, "All %d decisions among %d events replay exactly.\n", checked.Decisions, checked.Events)
		}
		return err
	})
}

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

func (a *app) runsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "runs [DIR]", Short: "List a project's runs and their state", Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			dir, err := project.Open(firstOrHere(args))
			if err != nil {
				return badInput{err}
			}
			runs, err := dir.Runs()
			if err != nil {
				return err
			}
			if len(runs) == 0 {
				a.sayf("%s has no runs yet; `hone tune` makes one", firstOrHere(args))
				return nil
			}
			list := &page{}
			list.linef("RUN\tSTARTED\tSTATE\tCONFIGURATIONS\tSAMPLES\tRESULT")
			for i, run := range runs {
				list.linef("%s\t%s", run.ID, describeRun(run, i == len(runs)-1 && dir.Busy()))
			}
			return list.print(a.stdout)
		},
	}
}

func describeRun(run project.Run, busy bool) string {
	var summary replay.Summary
	err := run.Read(summary.Fold)
	state := "unfinished"
	switch {
	case err != nil:
		return "\tdamaged\t\t\t" + err.Error()
	case summary.Finished != nil && summary.Finished.Outcome == events.Failed:
		state = "failed"
	case summary.Finished != nil:
		state = "finished"
	case busy:
		state = "running"
	}
	if summary.Started == nil {
		return "\t" + state + "\t0\t0\t"
	}
	result := summary.Result()
	outcome := string(result.Verdict)
	switch job := summary.Settings.Job; {
	case result.Verdict == events.Better:
		outcome += " " + describeSpeedup(*result.Speedup)
	case job == events.JobRecord:
		outcome = "recording"
	case job == events.JobSuggest:
		outcome = "suggestions"
	case job == events.JobLearn && result.Verdict != events.Failed:
		outcome = "heuristic: " + string(summary.Experiment.Study.Subject())
	}
	return fmt.Sprintf("%s\t%s\t%d\t%d\t%s", result.Started.Local().Format(time.DateTime), state, result.Evaluations, result.Samples, outcome)
}
