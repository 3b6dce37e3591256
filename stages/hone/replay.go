package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"hone/replay"
)

func (a *app) replayCommand() *cobra.Command {
	return readerCommand("replay", "Recompute every decision of a run, and fail at the first that differs", func(source replay.Source) error {
		checked, err := replay.Verify(source)
		if err == nil {
			_, err = fmt.Fprintf(a.stdout, "All %d decisions among %d events replay exactly.\n", checked.Decisions, checked.Events)
		}
		return err
	})
}
