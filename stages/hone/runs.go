package main

import (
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
