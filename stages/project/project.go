// Package project knows the state that hone keeps in a project's .hone folder:
//
//	lock             held by the one process that may work on the project
//	runs/ID.hone     a finished run, sealed
//	runs/ID.partial  the same file for an unfinished run
//	tallies/ID       what a listing shows of a run, which can be counted again
//	streams/ID/      the JetStream store of an unfinished run
//	damaged/         what a resumed run set aside
//	own-output       the project's files that hone's output went to
//	cache/           sources, artifacts and builds, by hash
//	work/            private copies of the project
package project

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const stateName = ".hone"

// A Project is a folder with an experiment.
type Project struct {
	// Dir is absolute and has no symbolic links.
	Dir string
}

// Open returns the project in dir. It changes nothing.
func Open(dir string) (Project, error) {
	absolute, err := filepath.Abs(dir)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	return Project{absolute}, err
}

// State returns a path inside the project's state folder.
func (p Project) State(names ...string) string {
	return filepath.Join(append([]string{p.Dir, stateName}, names...)...)
}

// Lock makes the state folder this process's own until release is called.
func (p Project) Lock(ctx context.Context) (release func(), err error) {
	if err := os.MkdirAll(p.State("runs"), 0o755); err != nil {
		return nil, err
	}
	// The wait outlasts a listing's look at the lock, and a dying process.
	ctx, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
	defer cancel()
	lock := flock.New(p.State("lock"))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another hone is already running in %s; wait for it to finish, or stop it", p.Dir)
	} else if err != nil {
		return nil, fmt.Errorf("lock the project: %w", err)
	}
	release = func() { _ = lock.Unlock() } // the lock ends with the process anyway
	if err := os.WriteFile(p.State(".gitignore"), []byte("*\n"), 0o644); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// Busy reports whether a process is working on the project.
func (p Project) Busy() bool {
	lock := flock.New(p.State("lock"), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	_ = lock.Unlock()
	return err == nil && !free
}

// replaceFile never lets a reader see half of the file, whoever else writes it.
func replaceFile(path string, data []byte) error {
	temporary := fmt.Sprintf("%s.%d", path, os.Getpid())
	if err := os.WriteFile(temporary, data, 0o644); err != nil {
		_ = os.Remove(temporary)
		return err
	}
	return os.Rename(temporary, path)
}
