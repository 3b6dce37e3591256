package stages

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"syscall"

	"go.uber.org/zap"

	"hone/events"
	"hone/events/archive"
	"hone/events/honefile"
	"hone/events/jetlog"
	"hone/runner/hostlock"
	"hone/runner/workspace"
	"hone/stages/project"
)

// An Order asks for a run of a project's experiment.
type Order struct {
	Project project.Project
	File    *honefile.File
	Venue   Venue
	// JoinFile, if any, is kept out of the sources.
	JoinFile string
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

// A Venue is where the stages of a run are: in this process, or on a deployment.
type Venue interface {
	Deployed() bool
	// Describe fills in the kind of host and the toolchain of a new run. If
	// there is an earlier run to resume, it returns any reason why that one
	// cannot go on here.
	Describe(ctx context.Context, started *events.Started, earlier *events.Ledger) (obstacle string, err error)
	// Open gives host the run's log, and the roles that this process plays.
	Open(ctx context.Context, host *Host, started *events.Started, site workspace.Site) (leave func(), err error)
	// Review returns who works on the run now, and whether it can make progress.
	// Before the session is logged, opened is false.
	Review(ledger *events.Ledger, opened bool) (capacity events.Capacity, working bool)
}

// Run carries out an order. It returns the run, which is sealed if the error is nil.
func Run(ctx context.Context, order *Order) (project.Run, error) {
	run, err := carryOut(ctx, order)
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

func carryOut(ctx context.Context, order *Order) (project.Run, error) {
	p := order.Project
	release, err := p.Lock(ctx)
	if err != nil {
		return project.Run{}, err
	}
	defer release()
	if err := errors.Join(workspace.RemoveAll(p.State("work")), workspace.CheckRoom(p.State())); err != nil {
		return project.Run{}, err
	}
	defer func() { _ = workspace.RemoveAll(p.State("work")) }() // the next session tries again
	site, err := workspace.OpenSite(p.State("cache"), p.State("work"))
	if err != nil {
		return project.Run{}, err
	}
	plan, err := makePlan(ctx, order, site.Store)
	if err != nil {
		return project.Run{}, err
	}
	file, err := archive.Continue(plan.run.Path)
	if err != nil {
		return plan.run, err
	}
	defer func() { _ = file.Close() }() // all that matters was synced

	observe := observer(order, plan.run, file)
	err = hostRun(ctx, order, plan, site, file.Count(), observe)
	if errors.Is(err, jetlog.ErrDamaged) && !order.Venue.Deployed() {
		if err = rebuildStore(ctx, order, plan.run, file, err); err == nil {
			err = hostRun(ctx, order, plan, site, file.Count(), observe)
		}
	}
	if err != nil {
		return plan.run, err
	}
	sealed, err := p.Seal(plan.run, file)
	if err != nil {
		return sealed, err
	}
	return sealed, p.ForgetOutput()
}

// tallyInterval is about how many events a listing may have to read of a run under way.
const tallyInterval = 1000

// observer copies each event to the archive, and shows it to the order once.
func observer(order *Order, run project.Run, file *archive.Writer) func(events.Event) error {
	var shown, tallied uint64
	return func(e events.Event) error {
		if e.Seq <= shown {
			return nil
		}
		shown = e.Seq
		err := errors.Join(file.Add(e), order.Observe(e))
		// An estimate comes between rounds, when nothing is being timed.
		if _, between := e.Body.(*events.Estimate); between && e.Seq == file.Count() && e.Seq >= tallied+tallyInterval {
			tallied = e.Seq
			_, _ = order.Project.Tally(run) // sealing reads it all again
		}
		return err
	}
}

// hostRun opens the run's log, which must hold at least the archived number of
// events, and supervises the run until it finishes.
func hostRun(ctx context.Context, order *Order, plan *plan, site workspace.Site, archived uint64, observe func(events.Event) error) error {
	host := &Host{Lock: hostlock.For(hostlock.Host()), Logger: order.Logger, Observe: observe}
	if !order.Venue.Deployed() {
		host.Lock.OnLongWait = sync.OnceFunc(func() { order.Notify("waiting for another hone process, which is measuring or building on this host") })
	}
	s := &supervisor{host: host, venue: order.Venue, session: plan.session}
	defer s.stop()
	host.Add(s)
	leave, err := order.Venue.Open(ctx, host, plan.started, site)
	if err != nil {
		return err
	}
	defer leave()
	head, err := host.Log.Head(ctx)
	switch {
	case err != nil:
		return err
	case head < archived:
		return fmt.Errorf("%w: it has %d of the run's %d events", jetlog.ErrDamaged, head, archived)
	case head == 0:
		if _, err := host.Append(ctx, events.Event{Body: plan.started}); err != nil {
			return err
		}
	}
	// A deployment's log is read whole, as nothing else would show a gap in it.
	if log, isStream := host.Log.(*jetlog.Log); isStream && !order.Venue.Deployed() {
		host.Log, plan.history = log.Knowing(plan.history), nil
	}
	return host.Run(ctx)
}
