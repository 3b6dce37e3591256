package report

import (
	"context"

	"golang.org/x/sync/errgroup"

	"hone/events"
	"hone/replay"
)

// Read folds a run. It decodes on one core and folds on another, as in a long
// run the two take about as long.
func Read(source replay.Source) (*Run, error) {
	const batchSize = 256
	run, batches := &Run{}, make(chan []events.Event, 16)
	group, ctx := errgroup.WithContext(context.Background())
	group.Go(func() error {
		defer close(batches)
		var batch []events.Event
		err := source(func(e events.Event) (err error) {
			if batch = append(batch, e); len(batch) == batchSize {
				err, batch = send(ctx, batches, batch), make([]events.Event, 0, batchSize)
			}
			return err
		})
		if err != nil {
			return err
		}
		return send(ctx, batches, batch)
	})
	group.Go(func() error {
		for batch := range batches {
			if err := run.foldAll(batch); err != nil {
				return err
			}
		}
		return nil
	})
	return run, group.Wait()
}

func (r *Run) foldAll(batch []events.Event) error {
	for _, e := range batch {
		if err := r.Fold(e); err != nil {
			return err
		}
	}
	return nil
}

func send[T any](ctx context.Context, channel chan<- T, value T) error {
	select {
	case channel <- value:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
