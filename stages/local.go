package stages

import (
	"cmp"
	"context"
	"runtime"

	"go.uber.org/zap"

	"hone/compiler"
	"hone/events"
	"hone/events/jetlog"
	"hone/runner"
	"hone/runner/workspace"
	"hone/stages/project"
)

// maxDefaultBuilders bounds a batch, as wider ones learn too little from each sample.
const maxDefaultBuilders = 8

// DefaultJobs is how many builds a host runs at once unless told otherwise.
func DefaultJobs() int { return min(runtime.NumCPU(), maxDefaultBuilders) }

// Local is the venue that has the server and all six stages in this process.
type Local struct {
	Project project.Project
	// Jobs is the number of builds at once, or 0 for the default.
	Jobs int
}

// Deployed implements Venue.
func (Local) Deployed() bool { return false }

// Describe implements Venue.
func (Local) Describe(_ context.Context, started *events.Started, earlier *events.Ledger) (string, error) {
	toolchain, err := compiler.Inspect(&started.Experiment)
	started.HostKind, started.Toolchain = runner.HostKind(), toolchain.Local
	switch {
	case earlier == nil:
	case earlier.HostKind != started.HostKind:
		return "it ran on another kind of host: " + earlier.HostKind, err
	case earlier.Toolchain != started.Toolchain:
		return "a compiler, another program that it uses, or a variable that steers one has changed", err
	}
	return "", err
}

// Review implements Venue.
func (l Local) Review(*events.Ledger, bool) (events.Capacity, bool) {
	return events.Capacity{Runners: 1, Builders: cmp.Or(l.Jobs, DefaultJobs())}, true
}

// Open implements Venue.
func (l Local) Open(ctx context.Context, host *Host, started *events.Started, site workspace.Site) (func(), error) {
	builds, err := compiler.New(started, site, cmp.Or(l.Jobs, DefaultJobs()), host.Lock)
	if err != nil {
		return nil, err
	}
	runs, err := runner.New(started, site, "", host.Lock)
	if err != nil {
		return nil, err
	}
	server, err := openStore(l.Project.State("streams", started.Run), started.Run, host.Logger)
	if err != nil {
		runs.Close()
		return nil, err
	}
	leave := func() {
		builds.Close()
		runs.Close()
		server.Close()
	}
	if host.Log, err = server.Client.CreateLog(ctx, started.Run); err != nil {
		leave()
		return nil, err
	}
	for _, driver := range Drivers() {
		host.AddDecider(driver, nil)
	}
	host.Add(&soleWorkers{
		host: host, workers: map[events.Stage]events.Worker{events.Compiler: builds, events.Runner: runs}, taken: map[*events.Assignment]bool{},
	})
	return leave, nil
}

// openStore starts a server on a project's store of a run, which checks it.
func openStore(dir, run string, logger *zap.Logger) (*jetlog.Server, error) {
	if err := jetlog.Distrust(dir, run); err != nil {
		return nil, err
	}
	return jetlog.Embed(dir, nil, logger)
}
