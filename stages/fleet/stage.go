// Package fleet runs hone's stages as separate processes on many hosts.
//
// The process that orders a run supervises it and announces it on the roster,
// and each stage process works on every run that is announced. All that matters
// is in the run's log, so any process may be lost and replaced.
package fleet

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"hone/compiler"
	"hone/events"
	"hone/events/jetlog"
	"hone/runner"
	"hone/runner/hostlock"
	"hone/stages"
	"hone/stages/bell"
	"hone/stages/roster"
)

var (
	// safeName matches the run ids that may become subjects and folders.
	safeName   = regexp.MustCompile(`^[0-9a-z-]{1,64}$`)
	errRefused = errors.New("the server no longer lets this process in; get its current join file")
)

// A Link is a process's way to a deployment.
type Link struct {
	Client *jetlog.Client
	Lease  time.Duration
	Logger *zap.Logger
}

func (l Link) join(ctx context.Context, self roster.Member) (*roster.Roster, error) {
	self.Host, self.Logic, self.Platform = hostlock.Host(), stages.Logic, stages.Platform()
	return roster.Join(ctx, l.Client.Conn, l.Lease, self)
}

// WorkerOptions describe a compiler or a runner.
type WorkerOptions struct {
	// Dir holds its cache and its private copies.
	Dir    string
	Labels []string
	// Jobs is the number of builds at once.
	Jobs int
}

// A stageProcess is one stage, at work on all announced runs.
type stageProcess struct {
	Link
	stage  events.Stage
	roster *roster.Roster
	lock   hostlock.Lock
	// dispatcher is nil for a deciding stage.
	dispatcher *dispatcher
}

// A hosting is a stage process's work on one run.
type hosting struct {
	stop func()
	host atomic.Pointer[stages.Host]
}

// RunStage plays one stage until ctx ends.
func RunStage(ctx context.Context, link Link, stage events.Stage, options WorkerOptions) error {
	link.Logger = link.Logger.Named(string(stage))
	p := &stageProcess{Link: link, stage: stage, lock: hostlock.For(hostlock.Host())}
	self := roster.Member{Stage: stage}
	if slices.Contains(events.WorkingStages, stage) {
		self.CPU, self.Kind, self.Labels, self.Slots = runner.CPU(), runner.HostKind(options.Labels...), options.Labels, 1
		if stage == events.Compiler {
			self.Compiler, self.Slots = compiler.Version(ctx), options.Jobs
		}
		home, err := openHome(options.Dir, stage)
		if err != nil {
			return err
		}
		defer home.close()
		p.dispatcher = &dispatcher{stageProcess: p, home: home, slots: self.Slots, wake: bell.New()}
	}
	var err error
	if p.roster, err = link.join(ctx, self); err != nil {
		return err
	}
	defer p.roster.Leave()
	return p.follow(ctx)
}

// follow starts and stops work on runs as supervisors come and go.
func (p *stageProcess) follow(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	var background sync.WaitGroup
	defer background.Wait()
	defer cancel()
	if p.dispatcher != nil {
		background.Go(func() { p.dispatcher.dispatch(ctx) })
	}
	hosted, collect := map[string]*hosting{}, false
	for {
		announced := map[string]bool{}
		for _, member := range p.roster.Others() {
			if member.Run != nil && safeName.MatchString(member.Run.ID) {
				announced[member.Run.ID] = true
			}
		}
		for run, h := range hosted {
			if !announced[run] {
				h.stop()
				delete(hosted, run)
				p.decline(run, "")
			} else if host := h.host.Load(); host != nil {
				host.Poke()
			}
		}
		if collect && len(hosted) == 0 && p.dispatcher != nil {
			if collect = false; p.dispatcher.home.emptyCache() != nil {
				p.Logger.Warn("could not empty the cache")
			}
		}
		for run := range announced {
			if hosted[run] == nil {
				hosted[run] = p.start(ctx, run, &background)
			}
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-p.roster.Collect:
			collect = true
		case <-p.roster.Changed:
			if p.Client.Conn.IsClosed() {
				return errRefused
			}
		}
	}
}

func (p *stageProcess) start(ctx context.Context, run string, background *sync.WaitGroup) *hosting {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	h := &hosting{stop: func() { cancel(); <-done }}
	background.Go(func() {
		defer close(done)
		for {
			err := p.hostRun(ctx, run, h)
			if err == nil || ctx.Err() != nil {
				return
			}
			p.Logger.Warn("cannot work on a run for now", zap.String("run", run), zap.Error(err))
			p.decline(run, err.Error())
			select {
			case <-ctx.Done():
			case <-time.After(p.Lease / 2):
				p.decline(run, "")
			}
		}
	})
	return h
}

func (p *stageProcess) hostRun(ctx context.Context, run string, h *hosting) error {
	host := &stages.Host{Log: p.Client.Log(run), Lock: p.lock, Logger: p.Logger.With(zap.String("run", run))}
	if p.dispatcher != nil {
		s := newSeat(p.dispatcher, host)
		defer s.vacate()
		host.Add(s)
	}
	for _, driver := range stages.Drivers() {
		if driver.Stage == p.stage {
			host.AddDecider(driver, func() bool { return p.standsBy(run) })
		}
	}
	h.host.Store(host)
	return host.Run(ctx)
}

// standsBy reports whether another copy of this stage should decide: an older
// one, or any one if this is not the version that the run's supervisor is.
func (p *stageProcess) standsBy(run string) bool {
	self := p.roster.Self()
	return slices.ContainsFunc(p.roster.Others(), func(other roster.Member) bool {
		if other.Run != nil && other.Run.ID == run {
			return other.Logic != self.Logic
		}
		return other.Stage == self.Stage && other.Logic == self.Logic && other.Declined[run] == "" && roster.Seniority(other, self) < 0
	})
}

// decline announces why this process takes no part in a run, or with "" that it does.
func (p *stageProcess) decline(run, reason string) {
	p.roster.Update(true, func(self *roster.Member) {
		if self.Declined == nil {
			self.Declined = map[string]string{}
		}
		if self.Declined[run] = reason; reason == "" {
			delete(self.Declined, run)
		}
	})
}
