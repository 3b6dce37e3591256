// Package jetlog keeps a run's log in NATS JetStream.
//
// Each run is one stream, so a position in the stream is a position in the run.
// Each event has a subject of its own,
//
//	hone.RUN.STAGE.KIND.KEY
//
// and is stored only if that subject is empty, which makes appends idempotent
// for good rather than for a window of time.
package jetlog

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"hone/events"
)

const (
	streamPrefix = "hone-run-"
	// quietCheck is how long a follower hears nothing before it asks whether
	// that is true. A consumer that died with its server says nothing.
	quietCheck = 2 * time.Second
)

// ErrDamaged says that events are missing. The server skips a corrupt one
// without a word.
var ErrDamaged = errors.New("the event store is damaged")

// A Log is the stream of one run.
type Log struct {
	client *Client
	run    string
}

// Log returns the log of a run that exists.
func (c *Client) Log(run string) *Log { return &Log{c, run} }

// CreateLog returns the log of a run, and creates it if need be.
func (c *Client) CreateLog(ctx context.Context, run string) (*Log, error) {
	return c.Log(run), c.try(ctx, "create the log of run "+run, func(ctx context.Context) error {
		_, err := c.jetStream.CreateStream(ctx, jetstream.StreamConfig{
			Name:      streamPrefix + run,
			Subjects:  []string{subject(run, ">")},
			Storage:   jetstream.FileStorage,
			Replicas:  c.replicas,
			Retention: jetstream.LimitsPolicy,
			// The default would drop old events to make room.
			Discard:    jetstream.DiscardNew,
			DenyDelete: true,
			DenyPurge:  true,
		})
		return err
	})
}

// HasLog reports whether the server has a log of the run.
func (c *Client) HasLog(ctx context.Context, run string) (bool, error) {
	_, err := c.Log(run).Head(ctx)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		return false, nil
	}
	return err == nil, err
}

// Runs returns, for each run that has a log, whether it has finished.
func (c *Client) Runs(ctx context.Context) (map[string]bool, error) {
	finished := map[string]bool{}
	return finished, c.try(ctx, "list the runs", func(ctx context.Context) error {
		var runs []string
		names := c.jetStream.StreamNames(ctx)
		for name := range names.Name() {
			if run, isLog := strings.CutPrefix(name, streamPrefix); isLog {
				runs = append(runs, run)
			}
		}
		for _, run := range runs {
			if _, known := finished[run]; known {
				continue // from an attempt that ran out of time
			}
			stream, err := c.jetStream.Stream(ctx, streamPrefix+run)
			if err == nil {
				_, err = stream.GetLastMsgForSubject(ctx, subject(run, string(events.Selector), string(new(events.Finished).Kind()), "*"))
			}
			if err != nil && !errors.Is(err, jetstream.ErrMsgNotFound) {
				return err
			}
			finished[run] = err == nil
		}
		return names.Err()
	})
}

// LastWritten returns the run that has the latest event, if any, and its time.
func (c *Client) LastWritten(ctx context.Context) (last string, written time.Time, err error) {
	err = c.try(ctx, "list the runs", func(ctx context.Context) error {
		streams := c.jetStream.ListStreams(ctx)
		for stream := range streams.Info() {
			if run, isLog := strings.CutPrefix(stream.Config.Name, streamPrefix); isLog && stream.State.LastTime.After(written) {
				last, written = run, stream.State.LastTime
			}
		}
		return streams.Err()
	})
	return last, written, err
}

func subject(tokens ...string) string { return "hone." + strings.Join(tokens, ".") }

// Append implements events.Log. An attempt under way is not cancelled, so that
// an interrupt loses no sample.
func (l *Log) Append(ctx context.Context, e events.Event) (seq uint64, err error) {
	e.Time = time.Now().UnixNano()
	data, err := events.Encode(e)
	if err != nil {
		return 0, err
	}
	stage := e.Stage()
	fence := jetstream.WithExpectLastSequencePerSubject(0)
	if stage == events.Selector || stage == events.Supervisor {
		// These write several kinds, and a step must be taken once in all.
		fence = jetstream.WithExpectLastSequenceForSubject(0, subject(l.run, string(stage), "*", e.Key()))
	}
	err = l.client.try(ctx, "store an event", func(attempt context.Context) error {
		attempt, cancel := withGrace(attempt)
		defer cancel()
		ack, err := l.client.jetStream.Publish(attempt, subject(l.run, string(stage), string(e.Body.Kind()), e.Key()), data, fence)
		if err == nil {
			seq = ack.Sequence
		}
		return err
	})
	if hasCode(err, jetstream.JSErrCodeStreamWrongLastSequence) {
		return 0, events.ErrDuplicate
	}
	return seq, err
}

// withGrace returns a context that ends half a second after parent does.
func withGrace(parent context.Context) (context.Context, func()) {
	deadline, _ := parent.Deadline()
	ctx, cancel := context.WithDeadline(context.WithoutCancel(parent), deadline)
	stop := context.AfterFunc(parent, func() { time.AfterFunc(500*time.Millisecond, cancel) })
	return ctx, func() { stop(); cancel() }
}

// Head implements events.Log.
func (l *Log) Head(ctx context.Context) (uint64, error) {
	var state jetstream.StreamState
	err := l.client.try(ctx, "read the log of run "+l.run, func(ctx context.Context) error {
		stream, err := l.client.jetStream.Stream(ctx, streamPrefix+l.run)
		if err == nil {
			state = stream.CachedInfo().State
		}
		return err
	})
	if state.Msgs != state.LastSeq {
		return 0, fmt.Errorf("%w: %d of its %d events are gone", ErrDamaged, state.LastSeq-state.Msgs, state.LastSeq)
	}
	return state.LastSeq, err
}

// Follow implements events.Log. It outlasts the loss of its server.
func (l *Log) Follow(ctx context.Context, deliver func(events.Event) error) error {
	return l.followFrom(ctx, 1, deliver)
}

// consume returns nil when the consumer is lost and another should take over.
func (l *Log) consume(ctx context.Context, messages jetstream.MessagesContext, next *uint64, deliver func(events.Event) error) error {
	defer messages.Stop()
	defer context.AfterFunc(ctx, messages.Stop)()
	for wait := quietCheck; ; {
		message, err := messages.Next(jetstream.NextMaxWait(wait))
		if errors.Is(err, nats.ErrTimeout) && l.client.remote {
			if wait < quietCheck {
				return nil
			}
			head, err := l.Head(ctx)
			if err != nil {
				return err
			}
			if head >= *next {
				wait = quietCheck / 8 // the event may be on its way
			}
			continue
		}
		if errors.Is(err, nats.ErrTimeout) {
			continue
		}
		if err != nil {
			return ctx.Err()
		}
		metadata, err := message.Metadata()
		if err != nil {
			return fmt.Errorf("read event %d: %w", *next, err)
		}
		if metadata.Sequence.Stream < *next {
			continue
		}
		if metadata.Sequence.Stream > *next {
			return fmt.Errorf("%w: event %d is missing", ErrDamaged, *next)
		}
		e, err := events.Decode(*next, message.Data())
		if err == nil {
			err = deliver(e)
		}
		if err != nil {
			return err
		}
		*next, wait = *next+1, quietCheck
	}
}
