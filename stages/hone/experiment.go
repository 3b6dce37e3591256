package main

import (
	"hone/compiler/flags"
	"hone/events"
	"hone/events/honefile"
)

// loadExperiment reads the experiment in dir as a job needs it.
func loadExperiment(dir string, job events.Job) (*honefile.File, error) {
	return honefile.Load(dir, honefile.Options{Job: job, Presets: flags.Presets(dir)})
}
