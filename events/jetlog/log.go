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

	"github.com/nats-io/nats.go/jetstream"

	"hone/events"
)

// requestTimeout bounds one call. A server whose disk is full answers none.
const requestTimeout = 20 * time.Second

// A Log is the stream of one run.
type Log struct {
	run       string
	jetStream jetstream.JetStream
	stream    jetstream.Stream
}

// Open returns the log of a run, and creates it if need be.
func Open(ctx context.Context, jetStream jetstream.JetStream, run string) (*Log, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	stream, err := jetStream.CreateStream(ctx, jetstream.StreamConfig{
		Name:      "hone-" + run,
		Subjects:  []string{subject(run, ">")},
		Storage:   jetstream.FileStorage,
		Retention: jetstream.LimitsPolicy,
		// The default would drop old events to make room.
		Discard:    jetstream.DiscardNew,
		DenyDelete: true,
		DenyPurge:  true,
	})
	if err != nil {
		return nil, fmt.Errorf("open the log of run %s: %w", run, err)
	}
	return &Log{run, jetStream, stream}, nil
}

func subject(tokens ...string) string { return "hone." + strings.Join(tokens, ".") }

// Append implements events.Log. Once begun it is not cancelled, so the caller
// always learns whether the event was stored.
func (l *Log) Append(ctx context.Context, e events.Event) (uint64, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
	defer cancel()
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
	ack, err := l.jetStream.Publish(ctx, subject(l.run, string(stage), string(e.Body.Kind()), e.Key()), data, fence)
	if refusal := (*jetstream.APIError)(nil); errors.As(err, &refusal) && refusal.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequence {
		return 0, events.ErrDuplicate
	} else if err != nil {
		return 0, fmt.Errorf("store a %s event: %w", e.Body.Kind(), err)
	}
	return ack.Sequence, nil
}

// Head implements events.Log.
func (l *Log) Head(ctx context.Context) (uint64, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	// A stream handle caches what it is told, so a shared one would race.
	stream, err := l.jetStream.Stream(ctx, "hone-"+l.run)
	if err != nil {
		return 0, fmt.Errorf("read the log of run %s: %w", l.run, err)
	}
	state := stream.CachedInfo().State
	if state.Msgs != state.LastSeq {
		return 0, fmt.Errorf("%w: %d of its %d events are gone", ErrDamaged, state.LastSeq-state.Msgs, state.LastSeq)
	}
	return state.LastSeq, nil
}

// ErrDamaged says that events are missing. The server skips a corrupt one
// without a word.
var ErrDamaged = errors.New("the event store is damaged")

// Follow implements events.Log.
func (l *Log) Follow(ctx context.Context, deliver func(events.Event) error) error {
	consumer, err := l.stream.OrderedConsumer(ctx, jetstream.OrderedConsumerConfig{})
	if err != nil {
		return fmt.Errorf("follow the log of run %s: %w", l.run, err)
	}
	messages, err := consumer.Messages()
	if err != nil {
		return fmt.Errorf("follow the log of run %s: %w", l.run, err)
	}
	defer messages.Stop()
	defer context.AfterFunc(ctx, messages.Stop)()
	for seq := uint64(1); ; seq++ {
		message, err := messages.Next()
		if ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			return fmt.Errorf("read event %d: %w", seq, err)
		}
		metadata, err := message.Metadata()
		if err != nil {
			return fmt.Errorf("read event %d: %w", seq, err)
		}
		if metadata.Sequence.Stream != seq {
			return fmt.Errorf("%w: event %d is missing", ErrDamaged, seq)
		}
		e, err := events.Decode(seq, message.Data())
		if err == nil {
			err = deliver(e)
		}
		if err != nil {
			return err
		}
	}
}
