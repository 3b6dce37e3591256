package fleet

import (
	"context"
	"maps"
	"slices"

	"hone/events"
	"hone/stages/roster"
)

// A Status is a deployment at one moment.
type Status struct {
	// Stages lists the stage processes, oldest first.
	Stages []roster.Member    `json:"stages"`
	Active []roster.RunStatus `json:"active_runs"`
	// Paused lists the unfinished runs that nobody supervises.
	Paused   []string `json:"paused_runs"`
	Finished []string `json:"finished_runs"`
}

// Survey asks who is present and what they are doing.
func Survey(ctx context.Context, link Link) (*Status, error) {
	present, err := link.join(ctx, roster.Member{})
	if err != nil {
		return nil, err
	}
	defer present.Leave()
	runs, err := link.Client.Runs(ctx)
	if err != nil {
		return nil, err
	}
	status := &Status{Stages: []roster.Member{}, Active: []roster.RunStatus{}, Paused: []string{}, Finished: []string{}}
	for _, member := range present.Others() {
		if member.Run != nil {
			// A supervisor that was killed is heard of for a lease beside its successor.
			status.Active = slices.DeleteFunc(status.Active, func(run roster.RunStatus) bool { return run.ID == member.Run.ID })
			status.Active = append(status.Active, *member.Run)
			delete(runs, member.Run.ID)
		} else if member.Stage != events.Supervisor {
			status.Stages = append(status.Stages, member)
		}
	}
	for _, run := range slices.Sorted(maps.Keys(runs)) {
		if runs[run] {
			status.Finished = append(status.Finished, run)
		} else {
			status.Paused = append(status.Paused, run)
		}
	}
	return status, nil
}

// Collect frees the files of finished runs on the server, and asks workers to
// empty their caches once idle. It returns the bytes freed on the server.
func Collect(ctx context.Context, link Link) (uint64, error) {
	runs, err := link.Client.Runs(ctx)
	var total uint64
	for run, finished := range runs {
		if finished && err == nil {
			var freed uint64
			freed, err = link.Client.DeleteBucket(ctx, run)
			total += freed
		}
	}
	if err != nil {
		return total, err
	}
	present, err := link.join(ctx, roster.Member{})
	if err == nil {
		present.AskToCollect()
		present.Leave()
	}
	return total, err
}
