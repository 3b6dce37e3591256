package fleet

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"

	"github.com/gofrs/flock"

	"hone/events"
	"hone/runner/hostlock"
	"hone/runner/workspace"
	"hone/stages/project"
)

// A home is the folder of one worker. It outlasts the process, so that the
// next one finds the cache.
type home struct {
	dir  string
	lock *flock.Flock
}

// openHome takes the first home below dir that no other worker has.
func openHome(dir string, stage events.Stage) (*home, error) {
	dir, err := filepath.Abs(dir)
	for i := 0; err == nil; i++ {
		h := &home{dir: filepath.Join(dir, url.PathEscape(fmt.Sprintf("%s-%s-%d", hostlock.Host(), stage, i)))}
		h.lock = flock.New(filepath.Join(h.dir, "lock"))
		if err = project.MakePrivate(h.dir); err != nil {
			break
		}
		var free bool
		if free, err = h.lock.TryLock(); free {
			return h, workspace.RemoveAll(filepath.Join(h.dir, "work"))
		}
	}
	return nil, fmt.Errorf("set up a folder to work in: %w; name another with --dir", err)
}

func (h *home) site(run string) (workspace.Site, error) {
	return workspace.OpenSite(filepath.Join(h.dir, "cache"), filepath.Join(h.dir, "work", run))
}

func (h *home) emptyCache() error {
	return errors.Join(workspace.RemoveAll(filepath.Join(h.dir, "cache")), workspace.RemoveAll(filepath.Join(h.dir, "work")))
}

func (h *home) close() { _ = h.lock.Unlock() }
