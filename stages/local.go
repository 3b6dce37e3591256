package stages

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"go.uber.org/zap"

	"hone/compiler"
	"hone/events"
	"hone/events/archive"
	"hone/events/honefile"
	"hone/events/jetlog"
	"hone/runner"
	"hone/runner/hostlock"
	"hone/runner/workspace"
	"hone/stages/project"
)

// An Order asks for a run of a project's experiment.
type Order struct {
	Project project.Project
	File    *honefile.File
	// Settings and Limits that are zero keep the values of a run that is
	// resumed, and otherwise take their defaults.
	Settings  events.Settings
	SeedGiven bool
	Limits    events.Limits
	Hints     []events.Hint
	// New starts a run even if one could be resumed.
	New bool

	Logger *zap.Logger
	// Notify tells the user whether a run is resumed, and Observe gets each of
	// its events, from the first.
	Notify  func(string)
	Observe func(events.Event) error
}

// RunLocal carries out an order with the server and all six stages in this
// process. It returns the run, which is sealed if the error is nil.
func RunLocal(ctx context.Context, order *Order) (project.Run, error) {
	run, err := runLocal(ctx, order)
	// JetStream reports a full disk only as a time-out.
	full := errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
	if full || err != nil && ctx.Err() == nil && workspace.CheckRoom(order.Project.State()) != nil {
		order.Logger.Info("the disk is full", zap.Error(err))
		err = fmt.Errorf("the disk that holds %s is full; free some space and run the same command again, as no stored sample is lost", order.Project.State())
	} else if errors.Is(err, jetlog.ErrDamaged) {
		err = fmt.Errorf("%w; %s holds the events that can be read, and --new starts another run", err, run.Path)
	}
	return run, err
}

func runLocal(ctx context.Context, order *Order) (project.Run, error) {
	began, p := time.Now(), order.Project
	release, err := p.Lock(ctx)
	if err != nil {
		return project.Run{}, err
	}
	defer release()
	if err := errors.Join(workspace.RemoveAll(p.State("work")), workspace.CheckRoom(p.State())); err != nil {
		return project.Run{}, err
	}
	defer func() { _ = workspace.RemoveAll(p.State("work")) }() // the next session tries again
	store, err := workspace.OpenStore(p.State("cache", "files"))
	if err != nil {
		return project.Run{}, err
	}
	plan, err := makePlan(order, store)
	if err != nil {
		return project.Run{}, err
	}
	file, err := archive.Continue(plan.run.Path)
	if err != nil {
		return plan.run, err
	}
	defer func() { _ = file.Close() }() // all that matters was synced

	host := &Host{Lock: hostlock.For(hostlock.Host()), Logger: order.Logger, Drivers: Drivers(), Session: plan.session, Began: began}
	host.Observe = func(e events.Event) error { return errors.Join(file.Add(e), order.Observe(e)) }
	builds, err := compiler.New(store, p.State("cache", "builds"), p.State("work"), plan.session.Builders, host.Lock)
	if err != nil {
		return plan.run, err
	}
	defer builds.Close()
	runs, err := runner.New(store, p.State("work"), host.Lock)
	if err != nil {
		return plan.run, err
	}
	defer runs.Close()
	host.Workers = []events.Worker{builds, runs}

	stream := p.State("streams", plan.run.ID)
	if err := hostEmbedded(ctx, host, stream, plan.started, file.Count()); err != nil {
		return plan.run, err
	}
	sealed := project.Run{ID: plan.run.ID, Path: plan.run.SealedPath()}
	if err := file.Seal(sealed.Path); err != nil {
		return plan.run, err
	}
	// The stream goes only once the archive is known to read back whole.
	if err := sealed.Read(func(events.Event) error { return nil }); err != nil {
		return sealed, err
	}
	return sealed, os.RemoveAll(stream)
}

// hostEmbedded runs host on the stream in dir, which must hold at least the
// archived number of events. An empty stream is opened with started.
func hostEmbedded(ctx context.Context, host *Host, dir string, started *events.Started, archived uint64) error {
	server, err := jetlog.Embed(dir, host.Logger)
	if err != nil {
		return err
	}
	defer server.Close()
	if host.Log, err = jetlog.Open(ctx, server.JetStream, started.Run); err != nil {
		return err
	}
	head, err := host.Log.Head(ctx)
	switch {
	case err != nil:
		return err
	case head < archived:
		return fmt.Errorf("%w: it has %d of the run's %d events", jetlog.ErrDamaged, head, archived)
	case head == 0:
		if _, err := host.Log.Append(ctx, events.Event{Body: started}); err != nil {
			return err
		}
	}
	return host.Run(ctx)
}
