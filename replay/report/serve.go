package report

import (
	"bytes"
	"context"
	"errors"
	"net"
	"net/http"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"hone/events"
	"hone/runner/hostlock"
)

const (
	// backlog bounds the events that are read ahead while a round is being timed.
	backlog = 256
	// lull is the silence after which the events at hand count as all.
	lull = 20 * time.Millisecond
	// After each drawing comes a pause of restFactor times its length, within these bounds.
	restFactor                = 50
	shortestRest, longestRest = time.Second, 30 * time.Second
)

// A Live is the page of a run that may still be going on.
type Live struct {
	// Follow delivers the run's events as they come, and returns after the last.
	Follow func(ctx context.Context, deliver func(events.Event) error) error
	// Lock is this host's. Events are folded and drawn only while no round is timed.
	Lock hostlock.Lock

	latest atomic.Pointer[edition]
}

// An edition is one drawing of the page. Version 0 stands for none.
type edition struct {
	version  int
	html     []byte
	outdated chan struct{}
}

// Serve answers requests on a loopback listener until ctx ends.
func (l *Live) Serve(ctx context.Context, listener net.Listener) error {
	l.latest.Store(&edition{outdated: make(chan struct{})})
	group, ctx := errgroup.WithContext(ctx)
	arrivals := make(chan events.Event, backlog)
	group.Go(func() error {
		defer close(arrivals)
		return l.Follow(ctx, func(e events.Event) error {
			select {
			case arrivals <- e:
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		})
	})
	group.Go(func() error { return l.keepDrawing(ctx, arrivals) })
	server := &http.Server{Handler: http.HandlerFunc(l.answer), ReadHeaderTimeout: 10 * time.Second}
	group.Go(func() error {
		<-ctx.Done()
		return errors.Join(server.Close(), ctx.Err())
	})
	group.Go(func() error {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	return group.Wait()
}

func (l *Live) keepDrawing(ctx context.Context, arrivals <-chan events.Event) error {
	var run Run
	var first *events.Event
	for {
		release, err := l.Lock.Shared(ctx)
		if err != nil {
			return err
		}
		began := time.Now()
		err = l.draw(&run, first, arrivals)
		runtime.GC() // or it would run beside the next round
		if release(); err != nil || run.finished() {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(min(max(restFactor*(time.Since(began)-lull), shortestRest), longestRest)):
		}
		e, more := <-arrivals
		if !more {
			return nil
		}
		first = &e
	}
}

// draw folds the events that are at hand, and publishes the page.
func (l *Live) draw(run *Run, first *events.Event, arrivals <-chan events.Event) error {
	if first != nil {
		if err := run.Fold(*first); err != nil {
			return err
		}
	}
	for quiet, more := time.NewTimer(lull), true; more; quiet.Reset(lull) {
		var e events.Event
		select {
		case e, more = <-arrivals:
		case <-quiet.C:
			more = false
		}
		if more {
			if err := run.Fold(e); err != nil {
				return err
			}
		}
	}
	previous, page := l.latest.Load(), run.Page()
	if !run.finished() {
		page.Version, page.State = previous.version+1, "unfinished, updating"
	}
	var html bytes.Buffer
	if err := page.Write(&html); err != nil {
		return err
	}
	l.latest.Store(&edition{previous.version + 1, html.Bytes(), make(chan struct{})})
	close(previous.outdated)
	return nil
}

func (r *Run) finished() bool { return r.ledger != nil && r.ledger.Finished != nil }

// answer holds a request until there is a page other than the one that it has.
func (l *Live) answer(w http.ResponseWriter, request *http.Request) {
	// Another site can point its own name at this host, and must not get the page.
	// Any port will do, as a tunnel changes it.
	host := request.Host
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	if !slices.Contains([]string{"127.0.0.1", "localhost", "::1"}, strings.ToLower(host)) {
		http.Error(w, "the report is served only as 127.0.0.1 or localhost", http.StatusForbidden)
		return
	}
	if request.URL.Path != "/" {
		http.NotFound(w, request)
		return
	}
	page := l.latest.Load()
	if page.version == 0 || request.URL.Query().Get("after") == strconv.Itoa(page.version) {
		select {
		case <-page.outdated:
			page = l.latest.Load()
		case <-request.Context().Done():
			return
		}
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	_, _ = w.Write(page.html) // a reader that has left needs no answer
}
