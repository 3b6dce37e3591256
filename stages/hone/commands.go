package main

import (
	"github.com/spf13/cobra"
)

func (a *app) commands() []*cobra.Command {
	return []*cobra.Command{
		a.initCommand(),
		a.tuneCommand(),
		a.learnCommand(),
		a.predictCommand(),
		a.suggestCommand(),
		a.recordCommand(),
		a.runsCommand(),
		a.eventsCommand(),
		a.replayCommand(),
		a.reportCommand(),
		a.exportCommand(),
		a.compareCommand(),
		a.serveCommand(),
		a.stageCommand(),
		a.workerCommand(),
		a.statusCommand(),
		a.gcCommand(),
		a.transformCommand(),
		a.loopsCommand(),
	}
}
