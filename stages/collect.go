package stages

import (
	"context"
	"errors"
	"os"
	"time"

	"hone/events"
	"hone/runner/workspace"
	"hone/stages/project"
)

// Collect frees the sources and artifacts in a project's cache, except those of
// a run that can be resumed, and returns the bytes freed. It touches no event.
func Collect(ctx context.Context, p project.Project) (int64, error) {
	runs, err := p.Runs()
	if err != nil || len(runs) == 0 {
		return 0, err
	}
	release, err := p.Lock(ctx)
	if err != nil {
		return 0, err
	}
	defer release()
	site, err := workspace.OpenSite(p.State("cache"), p.State("work"))
	if err != nil {
		return 0, err
	}
	if runs, err = p.Runs(); err != nil { // one may have begun before the lock was ours
		return 0, err
	}
	keep := map[string]bool{}
	var ledger events.Ledger
	began := time.Now()
	if last := project.LatestMeasured(runs); last >= 0 && !runs[last].Sealed() {
		err := runs[last].Read(func(e events.Event) error {
			if e.Seq == 1 {
				began = time.Unix(0, e.Time)
			}
			return ledger.Fold(e)
		})
		if err != nil {
			return 0, err
		}
	}
	if ledger.Started != nil {
		// The archive can lack the last events before a kill, so all that is
		// newer than the run stays, with all that the run is known to use.
		trees, files := Needs(&ledger, ledger.Trials)
		for _, hash := range append(trees, ledger.Sources) {
			tree, _ := site.Store.Tree(hash) // a deployment's are not here
			files = append(append(files, hash), tree.Hashes()...)
		}
		for _, hash := range files {
			keep[hash] = true
		}
	}
	freed, err := site.Store.Prune(keep, began)
	return freed, errors.Join(err, os.RemoveAll(site.Builds), workspace.RemoveAll(site.Work))
}
