// Package watch finds the run that a follower means, in a project or on a
// deployment, and reads a deployment's runs.
package watch

import (
	"context"
	"time"

	"hone/stages/project"
)

const (
	// grace is how long a run that was started with its follower may take to show itself.
	grace        = time.Second
	pollInterval = 100 * time.Millisecond
)

// A Wish says what to do if no run is going on.
type Wish struct {
	// Next waits for one to start or resume. Otherwise the latest will do, if there is one.
	Next bool
	// Notify is told once if the wait is long.
	Notify func(string)
}

// A glance is the state of a project or a deployment.
type glance[Run any] struct {
	// run is the one that is going on, or else the one that was last written.
	run     Run
	written time.Time
	// preparing says that a run is about to start or resume.
	going, preparing bool
}

// await looks until it is known which run is meant. Fresh is false if no run
// has moved.
func await[Run any](ctx context.Context, wish Wish, look func() (glance[Run], error)) (run Run, fresh bool, err error) {
	began, told := time.Now(), false
	first, err := look()
	for now := first; err == nil; now, err = look() {
		if now.going || now.written.After(first.written) {
			return now.run, true, nil
		}
		if late := time.Since(began) > grace; late && !wish.Next && !now.preparing && !now.written.IsZero() {
			return now.run, false, nil
		} else if late && !told {
			wish.Notify("waiting for a run to start")
			told = true
		}
		select {
		case <-ctx.Done():
			return run, false, ctx.Err()
		case <-time.After(pollInterval):
		}
	}
	return run, false, err
}

// InProject returns the run that is going on in a project, or is about to.
func InProject(ctx context.Context, p project.Project, wish Wish) (project.Run, error) {
	run, fresh, err := await(ctx, wish, func() (glance[project.Run], error) {
		busy := p.Busy()
		last, written, preparing, err := p.Activity()
		return glance[project.Run]{last, written, busy && !preparing && !written.IsZero() && !last.Sealed(), preparing}, err
	})
	if err != nil || fresh {
		return run, err
	}
	return project.Locate(p.Dir) // copying a project changes the times of its files
}
