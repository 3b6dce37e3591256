package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"hone/events"
	"hone/replay"
	"hone/replay/export"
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
	return func(deliver func(events.Event) error) error { return skimming(ctx, run)(nil, deliver) }
}

// skimming reads a run until ctx ends.
func skimming(ctx context.Context, run project.Run) export.Source {
	return func(skipped []events.Kind, deliver func(events.Event) error) error {
		var delivery error
		err := run.Skim(skipped, func(e events.Event) error {
			if delivery = ctx.Err(); delivery == nil {
				delivery = deliver(e)
			}
			return delivery
		})
		if err != nil && delivery == nil {
			return badInput{err}
		}
		return err
	}
}

// noteView keeps a file about a run, or without a name the one that stdout leads
// to, from counting as a change of the sources.
func (a *app) noteView(path string) {
	if file, isFile := a.stdout.(*os.File); isFile && path == "" {
		path, _ = os.Readlink(fmt.Sprint("/proc/self/fd/", file.Fd())) // only Linux can tell
	}
	if path != "" {
		_ = project.NoteView(path) // a project that cannot be written to cannot be resumed either
	}
}
