package jetlog

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"hone/events"
)

// Distrust makes the next server on the store in dir check each of a run's events
// as it starts, which is far quicker than reading them. It drops the server's
// index, which is otherwise believed. Head then shows any damage.
func Distrust(dir, run string) error {
	err := os.Remove(filepath.Join(dir, "jetstream", "$G", "streams", streamPrefix+run, "msgs", "index.db"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Knowing returns the log for a reader that has its first events already.
func (l *Log) Knowing(known []events.Event) events.Log { return &knownLog{l, known} }

type knownLog struct {
	*Log
	known []events.Event
}

func (l *knownLog) Follow(ctx context.Context, deliver func(events.Event) error) error {
	known := l.known
	l.known = nil // they take much memory
	next := uint64(len(known)) + 1
	for _, e := range known {
		if err := errors.Join(ctx.Err(), deliver(e)); err != nil {
			return err
		}
	}
	return l.followFrom(ctx, next, deliver)
}

func (l *Log) followFrom(ctx context.Context, next uint64, deliver func(events.Event) error) error {
	for {
		var messages jetstream.MessagesContext
		err := l.client.try(ctx, "follow the log of run "+l.run, func(ctx context.Context) error {
			consumer, err := l.client.jetStream.OrderedConsumer(ctx, streamPrefix+l.run, jetstream.OrderedConsumerConfig{
				DeliverPolicy: jetstream.DeliverByStartSequencePolicy, OptStartSeq: next, InactiveThreshold: time.Minute, MaxResetAttempts: 1,
			})
			if err == nil {
				messages, err = consumer.Messages()
			}
			return err
		})
		if err == nil {
			err = l.consume(ctx, messages, &next, deliver)
		}
		if err != nil {
			return err
		}
	}
}
