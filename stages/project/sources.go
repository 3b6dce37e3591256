package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"hone/events"
	"hone/events/honefile"
	"hone/runner/workspace"
)

const (
	ignoreName  = ".honeignore"
	privateMark = ".hone-private"
)

// Snapshot stores the files that builds and runs get to see. It leaves out
// what they write, so that a leftover can never pass for a fresh result.
//
// What git ignores is left out only if the files will travel. It may be secret,
// but it may also be a data file or local setting that the program needs.
func (p Project) Snapshot(store workspace.Store, experiment *events.Experiment, travels bool, joinFile string) (workspace.Tree, error) {
	ignored := ignoreRules{root: p.Dir, names: []string{ignoreName}}
	if travels {
		ignored.names = []string{".gitignore", ignoreName}
	}
	ignored.read(".")
	omitted := slices.Concat([]string{honefile.Name}, experiment.Build.Outputs, experiment.Run.Check.Files)
	join, _ := os.Stat(joinFile)
	own := p.ownOutput()

	tree, err := store.Capture(p.Dir, []string{"."}, func(path string, info fs.FileInfo) bool {
		if slices.Contains(omitted, path) || slices.Contains([]string{stateName, ignoreName, ".git", ".hg", ".svn"}, info.Name()) ||
			gitignore.NewMatcher(ignored.patterns).Match(strings.Split(path, "/"), info.IsDir()) {
			return true
		}
		if info.IsDir() {
			ignored.read(path)
			dir := filepath.Join(p.Dir, path)
			return has(dir, privateMark) || experiment.HasBuild() && isBuildFolder(dir)
		}
		return own.includes(path, info) || os.SameFile(info, join)
	})
	if err = errors.Join(err, ignored.err, own.save()); err != nil {
		return nil, fmt.Errorf("copy the project: %w; list what the experiment does not need in %s", err, ignoreName)
	}
	return tree, nil
}

// ignoreRules gathers the patterns of ignore files, the later overriding the earlier.
type ignoreRules struct {
	root     string
	names    []string
	patterns []gitignore.Pattern
	err      error
}

func (r *ignoreRules) read(dir string) {
	var domain []string
	if dir != "." {
		domain = strings.Split(dir, "/")
	}
	for _, name := range r.names {
		text, err := os.ReadFile(filepath.Join(r.root, dir, name))
		if err == nil {
			text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
		}
		if !errors.Is(err, fs.ErrNotExist) {
			r.err = errors.Join(r.err, err)
		}
		for line := range strings.FieldsFuncSeq(string(text), func(r rune) bool { return r == '\r' || r == '\n' }) {
			if strings.TrimSpace(line) != "" && line[0] != '#' {
				r.patterns = append(r.patterns, gitignore.ParsePattern(line, domain))
			}
		}
	}
}

// isBuildFolder recognises the folders that cargo and CMake fill.
func isBuildFolder(dir string) bool {
	return has(dir, "CACHEDIR.TAG") || has(dir, "CMakeCache.txt") && !has(dir, "CMakeLists.txt")
}

func has(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}

// MakePrivate creates the folder of a server or a worker, and marks it so that
// its keys and caches never pass for the sources of a project around it.
func MakePrivate(dir string) error {
	if has(dir, honefile.Name) {
		return fmt.Errorf("%s is a project; name a folder of its own with --dir", dir)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, privateMark), nil, 0o600)
}
