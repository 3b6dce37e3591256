// Package workspace keeps files by their hash, and lays them out as private
// copies of a project.
package workspace

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A Store is a folder of files named by the SHA-256 of their content.
type Store struct{ dir string }

// A Site is where a host keeps files for its workers.
type Site struct {
	Store Store
	// Builds is a folder for the index of builds, which outlives runs, and Work
	// one for private copies.
	Builds, Work string
}

// OpenSite keeps what lasts below cache.
func OpenSite(cache, work string) (Site, error) {
	store, err := OpenStore(filepath.Join(cache, "files"))
	return Site{store, filepath.Join(cache, "builds"), work}, err
}

// OpenStore creates the folder if need be.
func OpenStore(dir string) (Store, error) {
	return Store{dir}, os.MkdirAll(dir, 0o700)
}

// Path returns where the content with that hash is kept.
func (s Store) Path(hash string) string { return filepath.Join(s.dir, filepath.Base(hash)) }

// Has reports whether the store holds the content with each of the hashes.
func (s Store) Has(hashes ...string) bool {
	for _, hash := range hashes {
		if _, err := os.Stat(s.Path(hash)); err != nil {
			return false
		}
	}
	return true
}

// Hash returns the SHA-256 of a list of texts, which cannot run into each other.
func Hash(texts ...string) string {
	digest := sha256.New()
	for _, text := range texts {
		_, _ = fmt.Fprintf(digest, "%d:%s", len(text), text) // a hash takes any write
	}
	return hex.EncodeToString(digest.Sum(nil))
}

// HashFile returns the hash under which a store would keep the file.
func HashFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer closeRead(file)
	return copyHashing(io.Discard, file)
}

// buffers spares each of many small files a large buffer of its own.
var buffers = sync.Pool{New: func() any { return new([128 << 10]byte) }}

func copyHashing(to io.Writer, from io.Reader) (string, error) {
	digest, buffer := sha256.New(), buffers.Get().(*[128 << 10]byte)
	defer buffers.Put(buffer)
	_, err := io.CopyBuffer(io.MultiWriter(to, digest), struct{ io.Reader }{from}, buffer[:]) // a bare file would bring its own
	return hex.EncodeToString(digest.Sum(nil)), err
}

func closeRead(file *os.File) { _ = file.Close() }

// PutFile stores a file's content and returns its hash.
func (s Store) PutFile(path string) (string, error) {
	if hash, err := HashFile(path); err != nil || s.Has(hash) {
		return hash, err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer closeRead(file)
	return s.put(file, "")
}

// Put stores data and returns its hash.
func (s Store) Put(data []byte) (string, error) {
	if hash := fmt.Sprintf("%x", sha256.Sum256(data)); s.Has(hash) {
		return hash, nil
	}
	return s.put(bytes.NewReader(data), "")
}

// Receive stores content that should have the given hash, and refuses any other.
func (s Store) Receive(hash string, content io.Reader) error {
	_, err := s.put(content, hash)
	return err
}

// Prune removes the content stored before a time, except that with the given
// hashes, and returns the bytes freed.
func (s Store) Prune(keep map[string]bool, before time.Time) (int64, error) {
	entries, err := os.ReadDir(s.dir)
	var freed int64
	for _, entry := range entries {
		if info, statErr := entry.Info(); statErr == nil && !keep[entry.Name()] && info.ModTime().Before(before) {
			freed, err = freed+info.Size(), errors.Join(err, os.Remove(s.Path(entry.Name())))
		}
	}
	return freed, err
}

// put syncs before it renames, so a name never stands for half a file.
func (s Store) put(content io.Reader, expected string) (string, error) {
	temporary, err := os.CreateTemp(s.dir, ".partial-")
	if err != nil {
		return "", err
	}
	hash, err := copyHashing(temporary, content)
	if err == nil && expected != "" && hash != expected {
		err = fmt.Errorf("the file %s arrived damaged", expected)
	}
	if err = errors.Join(err, temporary.Sync(), temporary.Close()); err == nil {
		err = os.Rename(temporary.Name(), s.Path(hash))
	}
	if err != nil {
		_ = os.Remove(temporary.Name())
	}
	return hash, err
}

// faultMark is the name of a file that says that the store has lost content.
const faultMark = "faulty"

// copyOut writes the content with that hash, and fails if it has changed.
func (s Store) copyOut(to io.Writer, hash string) error {
	file, err := os.Open(s.Path(hash))
	if err != nil {
		return fmt.Errorf("a file is missing from the cache: %w", err)
	}
	defer closeRead(file)
	found, err := copyHashing(to, file)
	if err == nil && found != hash {
		_ = os.Remove(s.Path(hash))
		err = fmt.Errorf("the cached file %s was damaged and has been removed; run the command again", s.Path(hash))
	}
	return err
}

// noteFault makes HasTrees thorough from now on, if the content is gone.
func (s Store) noteFault(hash string) {
	if !s.Has(hash) {
		_ = os.WriteFile(s.Path(faultMark), nil, 0o600) // the fault itself is reported
	}
}

// minFreeBytes leaves the event log room to record whatever a job gives.
const minFreeBytes = 4 << 20

// CheckRoom fails with ENOSPC when the disk that holds dir is all but full. A
// build or run that fails for that reason must not count against its configuration.
func CheckRoom(dir string) error {
	var disk unix.Statfs_t
	if err := unix.Statfs(dir, &disk); err != nil || disk.Blocks == 0 {
		return nil // some file systems do not say
	}
	if free := disk.Bavail * uint64(disk.Bsize); free < minFreeBytes {
		return fmt.Errorf("only %d KiB are free for %s: %w", free>>10, dir, syscall.ENOSPC)
	}
	return nil
}
