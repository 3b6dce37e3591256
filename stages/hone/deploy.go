package main

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"hone/events"
	"hone/events/jetlog"
	"hone/stages"
	"hone/stages/fleet"
	"hone/stages/serve"
)

// How long to wait for a server, and its join file, that may be starting too.
const (
	clientPatience = 3 * time.Second
	stagePatience  = 5 * time.Minute
	joinFileWait   = 30 * time.Second
)

func (a *app) connect(ctx context.Context, path string, patience time.Duration) (fleet.Link, error) {
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	join, err := jetlog.ReadJoin(path)
	if errors.Is(err, fs.ErrNotExist) {
		a.sayf("waiting for %s to be written", path)
	}
	for began := time.Now(); errors.Is(err, fs.ErrNotExist) && waiting.Err() == nil && time.Since(began) < joinFileWait; {
		time.Sleep(50 * time.Millisecond)
		join, err = jetlog.ReadJoin(path)
	}
	if err != nil {
		return fleet.Link{}, errors.Join(ctx.Err(), badInput{err})
	}
	link := fleet.Link{Lease: join.Lease(), Logger: a.logger()}
	link.Client, err = jetlog.Connect(waiting, join, link.Logger)
	if err != nil {
		err = errors.Join(ctx.Err(), err)
	}
	return link, err
}

func (a *app) serveCommand() *cobra.Command {
	options := serve.Options{Notify: func(message string) { a.sayf("%s", message) }}
	command := &cobra.Command{
		Use:   "serve --dir DIR",
		Short: "Run the server of a deployment, and write DIR/join.json",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if options.Lease < time.Second {
				return badUsage("--lease must be at least 1s")
			}
			options.Logger = a.logger()
			return serve.Run(command.Context(), options)
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.Dir, "dir", "", "folder for the events, the keys and the join file")
	flags.StringVar(&options.Listen, "listen", "127.0.0.1:0", "`HOST:PORT`; port 0 takes a free one and keeps it")
	flags.StringVar(&options.Advertise, "advertise", "", "the `HOST` that the join file names (default: the one listened on)")
	flags.StringVar(&options.Metrics, "metrics", "", "offer Prometheus metrics on `HOST:PORT`")
	flags.DurationVar(&options.Lease, "lease", jetlog.DefaultLease, "how long a silent process keeps its work")
	cobra.CheckErr(command.MarkFlagRequired("dir"))
	return command
}

// stagesCommand returns a command that plays the stages that its arguments name.
func (a *app) stagesCommand(command *cobra.Command, named func(args []string) []events.Stage) *cobra.Command {
	var join string
	var options fleet.WorkerOptions
	command.RunE = func(command *cobra.Command, args []string) error {
		if err := requirePositive(command, "jobs"); err != nil {
			return err
		}
		if options.Dir == "" {
			cache, err := os.UserCacheDir()
			if err != nil && slices.Contains(events.WorkingStages, named(args)[0]) {
				return badUsage("%v; name a folder to work in with --dir", err)
			}
			options.Dir = filepath.Join(cache, "hone")
		}
		link, err := a.connect(command.Context(), join, stagePatience)
		if err != nil {
			return err
		}
		defer link.Client.Close()
		group, ctx := errgroup.WithContext(command.Context())
		for _, stage := range named(args) {
			a.sayf("the %s has joined", stage)
			group.Go(func() error { return fleet.RunStage(ctx, link, stage, options) })
		}
		return group.Wait()
	}
	flags := command.Flags()
	flags.StringVar(&join, "join", "", "the deployment's join `FILE`")
	flags.StringVar(&options.Dir, "dir", "", "a worker's folder for its cache and private copies (default: hone in the user's cache folder)")
	flags.StringArrayVar(&options.Labels, "label", nil, "a runner's `LABEL`, such as its GPU; runners with other labels are another kind of host (repeatable)")
	flags.IntVar(&options.Jobs, "jobs", stages.DefaultJobs(), "builds that a compiler runs at once")
	cobra.CheckErr(command.MarkFlagRequired("join"))
	return command
}

func (a *app) stageCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "stage NAME --join FILE",
		Short: "Run one stage: generator, modeler, selector, statistician, compiler or runner",
		Args:  cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
	}
	for _, stage := range events.AllStages {
		command.ValidArgs = append(command.ValidArgs, string(stage))
	}
	return a.stagesCommand(command, func(args []string) []events.Stage { return []events.Stage{events.Stage(args[0])} })
}

func (a *app) workerCommand() *cobra.Command {
	command := &cobra.Command{Use: "worker --join FILE", Short: "Make this host a worker: run a compiler and a runner", Args: cobra.NoArgs}
	return a.stagesCommand(command, func([]string) []events.Stage { return events.WorkingStages })
}
