package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A Copy is a private folder that commands may change at will, because Reset
// undoes whatever they did.
type Copy struct {
	Dir   string
	store Store
	laid  map[string]laidFile
	// sourceTime is the modification time of every source file.
	sourceTime time.Time
	// unused is set from a Reset until the next Use.
	unused bool
}

// A laidFile is a file as Reset left it.
type laidFile struct {
	hash       string
	executable bool
	info       fs.FileInfo
}

// NewCopy returns a copy that Reset will lay out in dir.
func NewCopy(store Store, dir string) *Copy {
	return &Copy{Dir: dir, store: store, laid: map[string]laidFile{}, sourceTime: time.Now().Add(-time.Minute)}
}

// Use readies the folder for a command. It is for a caller that has one tree and
// resets after each command, and spares it a second look at every file.
func (c *Copy) Use(tree Tree) (err error) {
	if !c.unused {
		err = c.Reset(tree)
	}
	c.unused = false
	return err
}

// Reset makes the folder hold exactly the given trees; where they share a
// path, the later one wins. It rewrites only what has changed.
func (c *Copy) Reset(trees ...Tree) (err error) {
	defer func() { c.unused = err == nil }()
	wanted := map[string]*Entry{}
	var order []string
	for _, tree := range trees {
		for i := range tree {
			path := string(tree[i].Path)
			if !filepath.IsLocal(path) {
				return fmt.Errorf("the file list has the path %q, which leads out of its folder", path)
			}
			for parent := filepath.Dir(path); parent != "." && wanted[parent] == nil; parent = filepath.Dir(parent) {
				wanted[parent], order = &Entry{Path: Name(parent)}, append(order, parent)
			}
			if wanted[path] == nil {
				order = append(order, path)
			}
			wanted[path] = &tree[i]
		}
	}
	if err := os.MkdirAll(c.Dir, 0o755); err != nil {
		return err
	}
	if err := c.prune(wanted); err != nil || len(wanted) == 0 {
		return err
	}
	// Through a Root, no path or link of a tree can lead a write out of the folder.
	root, err := os.OpenRoot(c.Dir)
	if err != nil {
		return err
	}
	for _, path := range order {
		if entry := wanted[path]; entry != nil && err == nil {
			err = c.lay(root, path, entry)
		}
	}
	return errors.Join(err, root.Close())
}

// prune removes what should not be there, and strikes off wanted what is right.
func (c *Copy) prune(wanted map[string]*Entry) error {
	return filepath.WalkDir(c.Dir, func(full string, found fs.DirEntry, err error) error {
		if err != nil || full == c.Dir {
			return err
		}
		path := full[len(c.Dir)+1:]
		if entry := wanted[path]; entry != nil && c.intact(full, entry, found) {
			delete(wanted, path)
			return nil
		}
		if err := RemoveAll(full); err != nil || !found.IsDir() {
			return err
		}
		return filepath.SkipDir
	})
}

func (c *Copy) intact(full string, entry *Entry, found fs.DirEntry) bool {
	if len(entry.Link) > 0 {
		link, err := os.Readlink(full)
		return err == nil && link == string(entry.Link)
	}
	info, err := found.Info()
	if err != nil || entry.IsDir() {
		return err == nil && info.IsDir() && info.Mode().Perm()&0o700 == 0o700
	}
	laid := c.laid[string(entry.Path)]
	return laid.hash == entry.Hash && laid.executable == entry.Executable && os.SameFile(laid.info, info) &&
		laid.info.ModTime().Equal(info.ModTime()) && laid.info.Size() == info.Size() && laid.info.Mode() == info.Mode()
}

func (c *Copy) lay(root *os.Root, path string, entry *Entry) error {
	if entry.IsDir() {
		return root.MkdirAll(path, 0o755)
	}
	if err := root.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if len(entry.Link) > 0 {
		return root.Symlink(string(entry.Link), path)
	}
	// A leftover product of an earlier build is dated before the sources, so
	// make rebuilds it if it can, and a vendored library stays usable.
	modified := c.sourceTime
	if looksBuilt(entry) {
		modified = modified.Add(-24 * time.Hour)
	}
	if err := errors.Join(c.write(root, path, entry), root.Chtimes(path, modified, modified)); err != nil {
		return err
	}
	info, err := root.Lstat(path)
	if err == nil {
		c.laid[path] = laidFile{entry.Hash, entry.Executable, info}
	}
	return err
}

func (c *Copy) write(root *os.Root, path string, entry *Entry) error {
	mode := fs.FileMode(0o644)
	if entry.Executable {
		mode = 0o755
		// A fork now would inherit the open file, and running it would fail as busy.
		syscall.ForkLock.RLock()
		defer syscall.ForkLock.RUnlock()
	}
	file, err := root.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if err = errors.Join(c.store.copyOut(file, entry.Hash), file.Close()); err != nil {
		c.store.noteFault(entry.Hash)
	}
	return err
}

var builtExtensions = []string{".o", ".obj", ".lo", ".a", ".la", ".so", ".dylib", ".gch", ".pch", ".bc", ".ptx", ".cubin", ".class", ".rlib"}

func looksBuilt(entry *Entry) bool {
	name := filepath.Base(string(entry.Path))
	extension := filepath.Ext(name)
	return slices.Contains(builtExtensions, extension) || strings.Contains(name, ".so.") ||
		entry.Executable && extension == "" && name != "configure"
}

// RemoveAll removes path even if a command left read-only folders in it.
func RemoveAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(full string, found fs.DirEntry, _ error) error {
		if found != nil && found.IsDir() {
			_ = os.Chmod(full, 0o700)
		}
		return nil
	})
	return os.RemoveAll(path) // reports whatever the walk could not mend
}
