package main

import (
	"cmp"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"hone/events"
	"hone/replay"
	"hone/stages/project"
)

func (a *app) runsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "runs [DIR]", Short: "List a project's runs and their state", Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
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
				list.linef("%s\t%s", run.ID, describeRun(dir, run, i == len(runs)-1 && dir.Busy()))
				if err := command.Context().Err(); err != nil {
					return err
				}
			}
			return list.print(a.stdout)
		},
	}
}

func describeRun(dir project.Project, run project.Run, busy bool) string {
	tally, err := dir.Tally(run)
	state := "unfinished"
	switch {
	case err != nil:
		return "\tdamaged\t\t\t" + err.Error()
	case tally.Outcome == events.Failed:
		state = "failed"
	case tally.Outcome != "":
		state = "finished"
	case busy:
		state = "running"
	}
	if tally.Job == "" {
		return "\t" + state + "\t0\t0\t"
	}
	result := string(cmp.Or(tally.Outcome, replay.Unconfirmed))
	switch {
	case tally.Outcome == events.Better:
		result += " " + describeSpeedup(tally.Speedup)
	case tally.Outcome == events.Failed:
	case tally.Job == events.JobRecord:
		result = "recording"
	case tally.Job == events.JobSuggest:
		result = "suggestions"
	case tally.Job == events.JobLearn:
		result = "heuristic: " + string(tally.Subject)
	case tally.Job != events.JobTune:
		result = string(tally.Job)
	}
	return fmt.Sprintf("%s\t%s\t%d\t%d\t%s", time.Unix(0, tally.Began).Format(time.DateTime), state, tally.Configurations, tally.Samples, result)
}
