package watch

import (
	"context"
	"errors"
	"fmt"

	"hone/events"
	"hone/events/jetlog"
	"hone/stages/fleet"
	"hone/stages/project"
	"hone/stages/roster"
)

// OnDeployment returns the id of the run that is going on, or is about to. Of
// several it takes the one that was started or resumed last.
func OnDeployment(ctx context.Context, link fleet.Link, wish Wish) (string, error) {
	present, err := roster.Join(ctx, link.Client.Conn, link.Lease, roster.Member{})
	if err != nil {
		return "", err
	}
	defer present.Leave()
	run, _, err := await(ctx, wish, func() (now glance[string], err error) {
		now.run, now.written, err = link.Client.LastWritten(ctx)
		for _, member := range present.Others() { // the oldest first
			if member.Run != nil {
				now.run, now.going = member.Run.ID, true
			} else if member.Stage == events.Supervisor {
				now.preparing = true
			}
		}
		return now, err
	})
	return run, err
}

var errDelivered = errors.New("all events are delivered")

// Read passes on the events that a deployment has of a run, or without an id of
// the one that was last written. With follow it goes on until the run finishes.
func Read(ctx context.Context, client *jetlog.Client, run string, follow bool, deliver func(events.Event) error) error {
	runs, err := client.Runs(ctx)
	if err == nil && run == "" {
		run, _, err = client.LastWritten(ctx)
	}
	if _, known := runs[run]; err != nil {
		return err
	} else if run == "" {
		return fmt.Errorf("%w: the deployment has no runs yet; --follow waits for one", project.ErrNoRun)
	} else if !known {
		return fmt.Errorf("%w: the deployment has no run %q; `hone status` lists the ids", project.ErrNoRun, run)
	}
	log := client.Log(run)
	last, err := log.Head(ctx)
	if err != nil || last == 0 && !follow {
		return err
	}
	err = log.Follow(ctx, func(e events.Event) (err error) {
		if err := deliver(e); err != nil {
			return err
		}
		// Work that was under way may be stored after the last decision.
		if _, finished := e.Body.(*events.Finished); finished {
			follow = false
			last, err = log.Head(ctx)
		}
		if err == nil && !follow && e.Seq >= last {
			return errDelivered
		}
		return err
	})
	if errors.Is(err, errDelivered) {
		return nil
	}
	return err
}
