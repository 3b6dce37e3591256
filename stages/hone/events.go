package main

import (
	"bufio"
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"hone/events"
	"hone/replay"
	"hone/stages/project"
	"hone/stages/watch"
)

type eventsFlags struct {
	filter       replay.EventFilter
	kinds        []string
	follow, next bool
	join         string
}

func (a *app) eventsCommand() *cobra.Command {
	const short = "Print the events of a run as JSON Lines"
	var f eventsFlags
	command := &cobra.Command{
		Use: "events [RUN]", Short: short, Long: short + "." + runHelp + "\nWith --join, RUN is an id.", Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if err := f.check(); err != nil {
				return err
			}
			if a.noteView(""); f.join != "" {
				return a.remoteEvents(command.Context(), &f, append(args, "")[0])
			}
			return a.localEvents(command.Context(), &f, firstOrHere(args))
		},
	}
	flags := command.Flags()
	flags.BoolVarP(&f.follow, "follow", "f", false, "go on printing until the run finishes")
	flags.BoolVar(&f.next, "next", false, "follow, and if no run is going on, wait for one to start or resume")
	flags.StringSliceVar(&f.kinds, "kind", nil, "print only events of these `KINDS`, such as sample,finished")
	flags.Uint64Var(&f.filter.After, "after", 0, "leave out the events up to and including position `SEQ`")
	flags.StringVar(&f.join, "join", "", "read from the deployment of this join `FILE`")
	return command
}

func (f *eventsFlags) check() error {
	var known []string
	for _, kind := range events.Kinds() {
		known = append(known, string(kind))
	}
	for _, kind := range f.kinds {
		if err := checkChoice("kind", kind, known); err != nil {
			return err
		}
		f.filter.Kinds = append(f.filter.Kinds, events.Kind(kind))
	}
	f.follow = f.follow || f.next
	return nil
}

func (a *app) wish(f *eventsFlags) watch.Wish {
	return watch.Wish{Next: f.next, Notify: func(message string) { a.sayf("%s", message) }}
}

func (a *app) localEvents(ctx context.Context, f *eventsFlags, name string) error {
	run, err := project.Locate(name)
	if info, statErr := os.Stat(name); f.follow && statErr == nil && info.IsDir() {
		run, err = watch.InProject(ctx, project.Project{Dir: name}, a.wish(f))
	}
	if err != nil {
		return err
	}
	if f.follow {
		a.sayf("following run %s", run.ID)
	}
	if !f.follow || run.Sealed() {
		return a.printEvents(f, interruptible(ctx, run))
	}
	return a.printEvents(f, func(deliver func(events.Event) error) error { return run.Follow(ctx, deliver) })
}

func (a *app) remoteEvents(ctx context.Context, f *eventsFlags, run string) error {
	link, err := a.connect(ctx, f.join, clientPatience)
	if err != nil {
		return err
	}
	defer link.Client.Close()
	if f.follow && run == "" {
		if run, err = watch.OnDeployment(ctx, link, a.wish(f)); err != nil {
			return err
		}
		a.sayf("following run %s", run)
	}
	return a.printEvents(f, func(deliver func(events.Event) error) error {
		return watch.Read(ctx, link.Client, run, f.follow, deliver)
	})
}

func (a *app) printEvents(f *eventsFlags, source replay.Source) error {
	if f.follow {
		return replay.WriteEvents(a.stdout, source, f.filter)
	}
	buffered := bufio.NewWriter(a.stdout)
	return errors.Join(replay.WriteEvents(buffered, source, f.filter), buffered.Flush())
}
