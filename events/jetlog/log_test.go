package jetlog

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"testing"

	"go.uber.org/zap"

	"hone/events"
)

func open(t *testing.T, dir string) (*Log, *Server) {
	t.Helper()
	server, err := Embed(dir, nil, zap.NewNop())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	log, err := server.Client.CreateLog(t.Context(), "1-abcdef")
	if err != nil {
		t.Fatal(err)
	}
	return log, server
}

func TestRacingWritersStoreOneEvent(t *testing.T) {
	log, _ := open(t, t.TempDir())
	var stored atomic.Int32
	var writers sync.WaitGroup
	for i := range 32 {
		writers.Go(func() {
			// Two kinds, because a step is taken once whatever it decides.
			_, err := log.Append(t.Context(), events.Event{Body: []events.Body{&events.Demand{}, &events.Finished{}}[i%2]})
			if err == nil {
				stored.Add(1)
			} else if !errors.Is(err, events.ErrDuplicate) {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if head, err := log.Head(t.Context()); stored.Load() != 1 || head != 1 || err != nil {
		t.Errorf("%d appends succeeded and the head is %d, %v", stored.Load(), head, err)
	}
}

func TestEventsOutliveTheServer(t *testing.T) {
	dir := t.TempDir()
	log, server := open(t, dir)
	for slot := range 3 {
		if _, err := log.Append(t.Context(), events.Event{Body: &events.Sample{Slot: slot, Value: 1}}); err != nil {
			t.Fatal(err)
		}
	}
	server.Close()

	log, _ = open(t, dir)
	if _, err := log.Append(t.Context(), events.Event{Body: &events.Sample{Slot: 1, Value: 2}}); !errors.Is(err, events.ErrDuplicate) {
		t.Errorf("a late result: got %v", err)
	}
	err := log.Follow(context.Background(), func(e events.Event) error {
		if sample := e.Body.(*events.Sample); sample.Slot != int(e.Seq-1) || sample.Value != 1 {
			t.Errorf("event %d is %+v", e.Seq, sample)
		}
		if e.Seq == 3 {
			return io.EOF
		}
		return nil
	})
	if !errors.Is(err, io.EOF) {
		t.Error(err)
	}
}
