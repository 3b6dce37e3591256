// Package hostlock gives a timed run its host to itself, across processes.
//
// Builds and model fits hold the lock shared, and a round holds it exclusively.
package hostlock

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// HostVariable overrides the host's name. Processes exclude each other only if
// their names agree, so the parts of a partitioned machine can each have one.
const HostVariable = "HONE_HOST"

// Host returns the name that the lock is keyed by.
func Host() string {
	if name := os.Getenv(HostVariable); name != "" {
		return name
	}
	name, _ := os.Hostname() // hosts without a name share the empty one
	return name
}

// A Lock is the lock of one host.
type Lock struct {
	path string
	// OnLongWait, if set, is called when the lock has been refused for some seconds.
	OnLongWait func()
}

// For returns the lock of the named host. It lives in /tmp whatever TMPDIR
// says, because all users and batch jobs of a machine must find the same one.
func For(host string) Lock {
	sum := sha256.Sum256([]byte(host))
	return Lock{path: filepath.Join("/tmp", fmt.Sprintf("hone-host-%x", sum[:8]))}
}

// Shared waits until no round is being timed.
func (l Lock) Shared(ctx context.Context) (release func(), err error) {
	return l.acquire(ctx, unix.LOCK_SH)
}

// Exclusive waits until nothing else holds the lock.
func (l Lock) Exclusive(ctx context.Context) (release func(), err error) {
	return l.acquire(ctx, unix.LOCK_EX)
}

// Free reports whether a build, or with exclusive a round, could start now.
func (l Lock) Free(exclusive bool) bool {
	ctx, cancel := context.WithCancel(context.Background())
	cancel() // so that there is one try
	mode := unix.LOCK_SH
	if exclusive {
		mode = unix.LOCK_EX
	}
	release, err := l.acquire(ctx, mode)
	if err == nil {
		release()
	}
	return !errors.Is(err, context.Canceled)
}

// acquire passes through a gate that a waiter keeps shut, so that a stream of
// overlapping builds cannot starve a round.
func (l Lock) acquire(ctx context.Context, mode int) (func(), error) {
	if l.OnLongWait != nil {
		defer time.AfterFunc(3*time.Second, l.OnLongWait).Stop()
	}
	openGate, err := lockFile(ctx, l.path+".gate", unix.LOCK_EX)
	if err != nil {
		return nil, err
	}
	defer openGate()
	return lockFile(ctx, l.path+".lock", mode)
}

func lockFile(ctx context.Context, path string, mode int) (func(), error) {
	file, err := open(path)
	if err != nil {
		return nil, fmt.Errorf("open the host lock: %w; remove that file, or set %s to another name", err, HostVariable)
	}
	// Unlocking first matters: a child between fork and exec shares the file.
	release := func() {
		_ = unix.Flock(int(file.Fd()), unix.LOCK_UN)
		_ = file.Close()
	}
	// A blocking flock cannot be cancelled.
	for pause := 200 * time.Microsecond; ; pause = min(2*pause, 20*time.Millisecond) {
		err := unix.Flock(int(file.Fd()), mode|unix.LOCK_NB)
		if err == nil {
			return release, nil
		}
		if !errors.Is(err, unix.EWOULDBLOCK) {
			release()
			return nil, fmt.Errorf("lock %s: %w", path, err)
		}
		select {
		case <-ctx.Done():
			release()
			return nil, ctx.Err()
		case <-time.After(pause):
		}
	}
}

// open asks to create only a missing file: in /tmp, Linux refuses O_CREAT on a
// file of another user.
func open(path string) (*os.File, error) {
	for {
		file, err := os.OpenFile(path, os.O_RDONLY|unix.O_NOFOLLOW, 0)
		if !errors.Is(err, fs.ErrNotExist) {
			return file, err
		}
		file, err = os.OpenFile(path, os.O_RDONLY|os.O_CREATE|os.O_EXCL, 0o444)
		if err == nil {
			return file, file.Chmod(0o444) // whatever the umask
		}
		if !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
	}
}
