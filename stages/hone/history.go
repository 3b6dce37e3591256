package main

import (
	"context"

	"github.com/spf13/cobra"

	"hone/events"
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
