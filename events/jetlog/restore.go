package jetlog

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"hone/events"
)

// batchSize is the most messages that the server takes as one atomic batch.
const batchSize = 1000

// Salvage passes on the events after a position, up to the first that is missing
// or unsound, and returns how many the log once had beyond those.
func (l *Log) Salvage(ctx context.Context, after uint64, deliver func(events.Event) error) (lost uint64, err error) {
	var stream jetstream.Stream
	err = l.client.try(ctx, "read the log of run "+l.run, func(ctx context.Context) (err error) {
		stream, err = l.client.jetStream.Stream(ctx, streamPrefix+l.run)
		return err
	})
	if err != nil {
		return 0, err
	}
	for last := stream.CachedInfo().State.LastSeq; after < last; after++ {
		message, err := stream.GetMsg(ctx, after+1)
		if errors.Is(err, jetstream.ErrMsgNotFound) {
			return last - after, nil
		} else if err != nil {
			return 0, err
		}
		e, err := events.Decode(after+1, message.Data)
		if err != nil {
			return last - after, nil // the server's checksum leaves out the length of the headers
		}
		if err := deliver(e); err != nil {
			return 0, err
		}
	}
	return 0, nil
}

// Restore fills an empty log with the events that source gives, their times
// included. The server syncs once for a batch of them, where Append waits for the
// disk at each. A log whose restoring failed is of no use.
func (l *Log) Restore(ctx context.Context, source func(deliver func(events.Event) error) error) error {
	if err := l.allowBatches(ctx, true); err != nil {
		return err
	}
	var batch []events.Event
	flush := func() error {
		if len(batch) == 0 {
			return nil
		}
		defer func() { batch = batch[:0] }()
		return l.client.try(ctx, "restore events", func(ctx context.Context) error { return l.restoreBatch(ctx, batch) })
	}
	err := source(func(e events.Event) error {
		if batch = append(batch, e); len(batch) < batchSize {
			return nil
		}
		return flush()
	})
	if err == nil {
		err = flush()
	}
	if err != nil {
		return err
	}
	return l.allowBatches(ctx, false) // CreateLog refuses a stream whose settings differ
}

func (l *Log) allowBatches(ctx context.Context, allowed bool) error {
	return l.client.try(ctx, "set up the log of run "+l.run, func(ctx context.Context) error {
		stream, err := l.client.jetStream.Stream(ctx, streamPrefix+l.run)
		if err != nil {
			return err
		}
		config := stream.CachedInfo().Config
		config.AllowAtomicPublish = allowed
		_, err = l.client.jetStream.UpdateStream(ctx, config)
		return err
	})
}

func (l *Log) restoreBatch(ctx context.Context, batch []events.Event) (err error) {
	id := rand.Text()
	var answer *nats.Msg
	for i, e := range batch {
		message := nats.NewMsg(subject(l.run, string(e.Stage()), string(e.Body.Kind()), e.Key()))
		message.Header.Set(server.JSBatchId, id)
		message.Header.Set(server.JSBatchSeq, strconv.Itoa(i+1))
		if message.Data, err = events.Encode(e); err != nil {
			return err
		}
		if i < len(batch)-1 {
			err = l.client.Conn.PublishMsg(message)
		} else {
			message.Header.Set(server.JSBatchCommit, "1")
			answer, err = l.client.Conn.RequestMsgWithContext(ctx, message)
		}
		if err != nil {
			return err
		}
	}
	var ack server.JSPubAckResponse
	if err := json.Unmarshal(answer.Data, &ack); err != nil {
		return err
	}
	if last := batch[len(batch)-1].Seq; ack.Error == nil && ack.Sequence != last {
		return fmt.Errorf("event %d was stored as %d", last, ack.Sequence)
	}
	return ack.ToError()
}
