// Package scaffold drafts an experiment that tunes the compiler flags of a C,
// C++ or Fortran program.
//
// It guesses a build, and tries the guess in a temporary copy of the project.
// It writes nothing in the project itself.
package scaffold

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ErrNoProgram says that a folder has no Makefile, CMakeLists.txt or main program.
var ErrNoProgram = errors.New("there is nothing to build")

// A Project is what to draft an experiment for.
type Project struct {
	// Dir is where the experiment belongs.
	Dir string
	// files are the ones that were named, relative to Dir.
	files []string
}

const cmakeLists = "CMakeLists.txt"

var makefiles = []string{"GNUmakefile", "makefile", "Makefile"}

// Locate takes one folder, which need not exist, one Makefile or
// CMakeLists.txt, or source files.
func Locate(paths []string) (Project, error) {
	var files []string
	for _, path := range paths {
		info, err := os.Stat(path)
		_, isSource := languages[filepath.Ext(path)]
		switch name := filepath.Base(path); {
		case len(paths) == 1 && (err == nil && info.IsDir() || err != nil && !isSource && !isBuildFile(name)):
			return Project{Dir: path}, nil
		case err != nil:
			return Project{}, err
		case len(paths) == 1 && isBuildFile(name):
			return Project{filepath.Dir(path), []string{name}}, nil
		case !isSource || info.IsDir():
			return Project{}, fmt.Errorf("%s is not a C, C++ or Fortran source; name sources, or one folder", path)
		}
		absolute, err := filepath.Abs(path)
		if err != nil {
			return Project{}, err
		}
		files = append(files, absolute)
	}
	return inCommonFolder(filepath.Dir(paths[0]), files)
}

// inCommonFolder climbs from dir to the first folder that holds all the files.
func inCommonFolder(dir string, files []string) (Project, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return Project{}, err
	}
	project := Project{Dir: dir}
	for _, file := range files {
		relative, err := filepath.Rel(absolute, file)
		if err != nil {
			return Project{}, err
		} else if !filepath.IsLocal(relative) {
			return inCommonFolder(filepath.Join(dir, ".."), files)
		}
		project.files = append(project.files, relative)
	}
	return project, nil
}

func isBuildFile(name string) bool { return name == cmakeLists || slices.Contains(makefiles, name) }

func (p Project) has(name string) bool {
	_, err := os.Lstat(filepath.Join(p.Dir, name))
	return err == nil
}

// buildTool returns the tool that builds the project, or nil if it is only sources.
func (p Project) buildTool() *tool {
	switch {
	case slices.Contains(p.files, cmakeLists):
		return &cmakeTool
	case len(p.files) > 0 && isBuildFile(p.files[0]):
		return &makeTool
	case len(p.files) > 0:
		return nil
	case slices.ContainsFunc(makefiles, p.has):
		return &makeTool
	case p.has(cmakeLists):
		return &cmakeTool
	}
	return nil
}

// Draft builds and runs the program once, and returns its experiment. It calls
// starting before the first build.
func (p Project) Draft(ctx context.Context, starting func()) (*Draft, error) {
	var plan func(context.Context, *trial) (*Draft, error)
	if tool := p.buildTool(); tool != nil {
		plan = tool.draft
	} else {
		program, err := findProgram(p)
		if err != nil {
			return nil, err
		}
		plan = program.draft
	}
	starting()
	t, err := newTrial(p.Dir)
	if err != nil {
		return nil, err
	}
	defer t.close()
	draft, err := plan(ctx, t)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(append(strings.Split(draft.build, "\n"), draft.outputs...), unwritable) {
		return nil, errors.New("a file's name has control characters or is not UTF-8, so hone.toml cannot hold it; rename it")
	}
	return draft, t.tryProgram(ctx, draft)
}
