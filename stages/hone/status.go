package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"hone/events"
	"hone/events/jetlog"
	"hone/stages"
	"hone/stages/fleet"
	"hone/stages/project"
	"hone/stages/roster"
)

func (a *app) statusCommand() *cobra.Command {
	var join string
	var asJSON bool
	command := &cobra.Command{
		Use:   "status --join FILE",
		Short: "Show a deployment's stages, hosts and queues, and what each run is waiting for",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			link, err := a.connect(command.Context(), join, clientPatience)
			if err != nil {
				return err
			}
			defer link.Client.Close()
			ctx, cancel := context.WithTimeout(command.Context(), max(link.Lease, jetlog.DefaultLease))
			defer cancel()
			status, err := fleet.Survey(ctx, link)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(a.stdout, status)
			}
			return statusPage(status).print(a.stdout)
		},
	}
	command.Flags().StringVar(&join, "join", "", "the deployment's join `FILE`")
	command.Flags().BoolVar(&asJSON, "json", false, "print the status as JSON")
	cobra.CheckErr(command.MarkFlagRequired("join"))
	return command
}

func statusPage(status *fleet.Status) *page {
	p := &page{}
	p.linef("STAGE\tHOST\tSTATE\tABOUT")
	for _, stage := range events.AllStages {
		members := slices.DeleteFunc(slices.Clone(status.Stages), func(m roster.Member) bool { return m.Stage != stage })
		if len(members) == 0 {
			p.linef("%s\t\tmissing\t", stage)
		}
		for i, m := range members {
			state, about := "deciding", ""
			switch {
			case stage == events.Compiler:
				state, about = fmt.Sprintf("%d of %d busy", len(m.Holding), m.Slots), m.Compiler+" on "+m.CPU
			case stage == events.Runner:
				state, about = fmt.Sprintf("%d of 1 busy", len(m.Holding)), m.Kind
			case i > 0:
				state = "standby"
			}
			p.linef("%s\t%s\t%s\t%s", stage, m.Host, state, about)
		}
	}
	if len(status.Active)+len(status.Paused) > 0 {
		p.linef("\nRUN\tSTATE\tCONFIGURATIONS\tSAMPLES\tBUILDS\tROUNDS\tWAITING FOR")
	}
	for _, run := range status.Active {
		state := "running"
		if run.Stalled {
			state = "stalled"
		}
		p.linef("%s\t%s\t%d\t%d\t%s\t%s\t%s", run.ID, state, run.Configurations, run.Samples, describeQueue(run.Builds), describeQueue(run.Rounds), oneLine(run.WaitingFor))
	}
	for _, run := range status.Paused {
		p.linef("%s\tpaused\t\t\t\t\tits `hone tune --join` to be run again", run)
	}
	for _, m := range status.Stages {
		for run, reason := range m.Declined {
			p.linef("\nThe %s on %s takes no part in run %s: %s", m.Stage, m.Host, run, oneLine(reason))
		}
	}
	p.linef("\n%s.", counted(len(status.Finished), "finished run"))
	return p
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func describeQueue(queue roster.Queue) string {
	return fmt.Sprintf("%d claimed, %d queued", queue.Claimed, queue.Waiting)
}

func (a *app) gcCommand() *cobra.Command {
	var join string
	command := &cobra.Command{
		Use:   "gc [DIR | --join FILE]",
		Short: "Free the sources and artifacts of finished runs; events are never touched",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if join != "" && len(args) > 0 {
				return badUsage("give a project's folder or --join, not both")
			}
			freed, err := a.collect(command.Context(), firstOrHere(args), join)
			if err == nil {
				_, err = fmt.Fprintf(a.stdout, "Freed %s MB.\n", figure(freed/1e6))
			}
			return err
		},
	}
	command.Flags().StringVar(&join, "join", "", "collect on the deployment that `FILE` names, and on its workers")
	return command
}

func (a *app) collect(ctx context.Context, dir, join string) (float64, error) {
	if join == "" {
		p, err := project.Open(dir)
		if err != nil {
			return 0, badInput{err}
		}
		freed, err := stages.Collect(ctx, p)
		return float64(freed), err
	}
	link, err := a.connect(ctx, join, clientPatience)
	if err != nil {
		return 0, err
	}
	defer link.Client.Close()
	freed, err := fleet.Collect(ctx, link)
	return float64(freed), err
}
