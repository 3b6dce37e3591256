package workspace

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// An Entry is a file, a folder or a symbolic link.
type Entry struct {
	// Path is relative. It is stored as bytes, as names need not be UTF-8.
	Path       Name   `json:"path"`
	Hash       string `json:"hash,omitempty"`
	Link       Name   `json:"link,omitempty"`
	Size       int64  `json:"size,omitempty"`
	Executable bool   `json:"executable,omitempty"`
}

// A Name is a path as the file system spells it.
type Name []byte

// IsDir reports whether the entry is a folder.
func (e *Entry) IsDir() bool { return e.Hash == "" && len(e.Link) == 0 }

// A Tree lists entries, each folder before what it holds.
type Tree []Entry

// Bytes returns the total size of the tree's files.
func (t Tree) Bytes() int64 {
	var total int64
	for _, entry := range t {
		total += entry.Size
	}
	return total
}

// Hashes lists the hashes of the tree's files.
func (t Tree) Hashes() []string {
	var hashes []string
	for _, entry := range t {
		if entry.Hash != "" {
			hashes = append(hashes, entry.Hash)
		}
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

// FirstDifference names an entry in which two trees differ, or returns "".
func (t Tree) FirstDifference(other Tree) string {
	for _, pair := range [][2]Tree{{t, other}, {other, t}} {
		known := make(map[string]Entry, len(pair[0]))
		for _, entry := range pair[0] {
			known[string(entry.Path)] = entry
		}
		for _, entry := range pair[1] {
			twin, found := known[string(entry.Path)]
			if !found || twin.Hash != entry.Hash || twin.Executable != entry.Executable || !bytes.Equal(twin.Link, entry.Link) {
				return string(entry.Path)
			}
		}
	}
	return ""
}

// Limits of what one Capture takes in.
const (
	MaxTreeBytes   = 4 << 30
	MaxTreeEntries = 200_000
)

// ErrTooLarge says that a tree is past the limits.
var ErrTooLarge = fmt.Errorf("over the limit of %d GiB or %d files", MaxTreeBytes>>30, MaxTreeEntries)

// Capture stores the files at and below the given paths of root, except those
// for which skip, which may be nil, is true.
func (s Store) Capture(root string, paths []string, skip func(path string, info fs.FileInfo) bool) (Tree, error) {
	var tree Tree
	var total int64
	visit := func(full string, found fs.DirEntry, err error) error {
		if err != nil || full == root {
			return err
		}
		path := strings.TrimPrefix(full, root+string(filepath.Separator))
		info, err := found.Info()
		if err != nil {
			return err
		}
		if skip != nil && skip(path, info) {
			if info.IsDir() {
				return filepath.SkipDir
			}
			return nil
		}
		entry, kept, err := describe(root, path, info, slices.Contains(paths, path))
		if kept {
			tree = append(tree, entry)
		}
		if total += entry.Size; total > MaxTreeBytes || len(tree) > MaxTreeEntries {
			return fmt.Errorf("at %s: %w", path, ErrTooLarge)
		}
		return err
	}
	for _, path := range paths {
		if err := filepath.WalkDir(filepath.Join(root, path), visit); err != nil {
			return nil, err
		}
	}
	// Most of the time goes to waiting for the disk to sync.
	var group errgroup.Group
	group.SetLimit(16)
	for i := range tree {
		if entry := &tree[i]; entry.Hash == unhashed {
			group.Go(func() (err error) {
				entry.Hash, err = s.PutFile(filepath.Join(root, string(entry.Path)))
				return err
			})
		}
	}
	return tree, group.Wait()
}

const unhashed = "?"

// describe leaves out sockets, devices and pipes. A link to a file is kept as
// that file if it was asked for by name or leads out of root, so that the
// tree's hash covers the content.
func describe(root, path string, info fs.FileInfo, named bool) (Entry, bool, error) {
	entry, full := Entry{Path: Name(path)}, filepath.Join(root, path)
	if info.Mode()&fs.ModeSymlink != 0 {
		link, err := os.Readlink(full)
		if err != nil {
			return entry, false, err
		}
		inside := !filepath.IsAbs(link) && filepath.IsLocal(filepath.Join(filepath.Dir(path), link))
		target, err := os.Stat(full)
		if err != nil || !target.Mode().IsRegular() || inside && !named {
			if !inside && !filepath.IsAbs(link) {
				link = filepath.Join(filepath.Dir(full), link)
			}
			entry.Link = Name(link)
			return entry, true, nil
		}
		info = target
	}
	if info.Mode().IsRegular() {
		entry.Hash, entry.Size, entry.Executable = unhashed, info.Size(), info.Mode()&0o100 != 0
	}
	return entry, info.Mode().IsRegular() || info.IsDir(), nil
}

// PutTree stores a list of entries and returns its hash.
func (s Store) PutTree(tree Tree) (string, error) {
	data, err := json.Marshal(tree)
	if err != nil {
		return "", err
	}
	return s.Put(data)
}

// Tree returns the list of entries with that hash.
func (s Store) Tree(hash string) (Tree, error) {
	var data bytes.Buffer
	if err := s.copyOut(&data, hash); err != nil {
		return nil, err
	}
	var tree Tree
	return tree, json.Unmarshal(data.Bytes(), &tree)
}

// HasTree reports whether the store holds a tree and all its files.
func (s Store) HasTree(hash string) bool {
	tree, err := s.Tree(hash)
	return err == nil && s.Has(tree.Hashes()...)
}

// HasTrees is HasTree for all those of a run. Opening very many would hold up its
// resuming, so their files are taken on trust until one has been found wanting.
func (s Store) HasTrees(hashes []string) bool {
	const many = 1000
	if len(hashes) < many || s.Has(faultMark) {
		return !slices.ContainsFunc(hashes, func(hash string) bool { return !s.HasTree(hash) })
	}
	dir, err := os.Open(s.dir)
	if err != nil {
		return false
	}
	defer closeRead(dir)
	names, _ := dir.Readdirnames(0) // what it cannot list is lacking
	present := make(map[string]bool, len(names))
	for _, name := range names {
		present[name] = true
	}
	return !slices.ContainsFunc(hashes, func(hash string) bool { return !present[hash] })
}
