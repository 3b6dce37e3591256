package main

import (
	"github.com/spf13/cobra"

	"hone/replay"
)

func (a *app) eventsCommand() *cobra.Command {
	return readerCommand("events", "Print every event of a run as JSON Lines", func(source replay.Source) error {
		return replay.WriteEvents(a.stdout, source)
	})
}
