package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	ignore "github.com/sabhiram/go-gitignore"

	"hone/events"
	"hone/events/honefile"
	"hone/runner/workspace"
)

const ignoreName = ".honeignore"

// Snapshot stores the files that builds and runs get to see. It leaves out
// what they write, so that a leftover can never pass for a fresh result.
func (p Project) Snapshot(store workspace.Store, experiment *events.Experiment) (workspace.Tree, error) {
	ignored, err := ignore.CompileIgnoreFile(filepath.Join(p.Dir, ignoreName))
	if errors.Is(err, fs.ErrNotExist) {
		ignored = ignore.CompileIgnoreLines()
	} else if err != nil {
		return nil, err
	}
	omitted := slices.Concat([]string{honefile.Name, ignoreName}, experiment.Build.Outputs, experiment.Run.Check.Files)
	// Our own output may be redirected into the project.
	stdout, _ := os.Stdout.Stat()
	stderr, _ := os.Stderr.Stat()

	tree, err := store.Capture(p.Dir, []string{"."}, func(path string, info fs.FileInfo) bool {
		if slices.Contains(omitted, path) || slices.Contains([]string{stateName, ".git", ".hg", ".svn"}, info.Name()) {
			return true
		}
		if info.IsDir() {
			return ignored.MatchesPath(path+"/") || experiment.HasBuild() && isBuildFolder(filepath.Join(p.Dir, path))
		}
		return ignored.MatchesPath(path) || os.SameFile(info, stdout) || os.SameFile(info, stderr)
	})
	if err != nil {
		return nil, fmt.Errorf("copy the project: %w; list what the experiment does not need in %s", err, ignoreName)
	}
	return tree, nil
}

// isBuildFolder recognises the folders that cargo and CMake fill.
func isBuildFolder(dir string) bool {
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	return has("CACHEDIR.TAG") || has("CMakeCache.txt") && !has("CMakeLists.txt")
}
