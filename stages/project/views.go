package project

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hone/runner/workspace"
)

// viewsName lists the files of the project in which hone has written about a
// run, such as reports. Were a new one a change of the sources, a look at a run
// would keep it from resuming.
const viewsName = "views"

func (p Project) views() []string {
	recorded, _ := os.ReadFile(p.State(viewsName)) // most projects have none
	return strings.FieldsFunc(string(recorded), func(r rune) bool { return r == 0 })
}

// NoteView records a file as a view in the project that holds it, if one does.
func NoteView(path string) error {
	path, err := filepath.Abs(path)
	if info, _ := os.Stat(path); err != nil || info != nil && !info.Mode().IsRegular() {
		return err
	}
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		p := Project{dir}
		if name, _ := filepath.Rel(dir, path); has(dir, stateName) && !slices.Contains(p.views(), name) {
			return replaceFile(p.State(viewsName), []byte(strings.Join(append(p.views(), name), "\x00")))
		}
	}
	return nil
}

// ChangedSource names a file in which two snapshots differ, other than a view, or returns "".
func (p Project) ChangedSource(before, now workspace.Tree) string {
	views := p.views()
	isView := func(e workspace.Entry) bool { return slices.Contains(views, string(e.Path)) }
	return slices.DeleteFunc(slices.Clone(before), isView).FirstDifference(slices.DeleteFunc(slices.Clone(now), isView))
}
