// Package loops finds the innermost loops of C and Fortran files, describes
// them, and edits the source to unroll them or to count their iterations.
package loops

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hone/compiler/csource"
	"hone/compiler/loops/fortran"
	"hone/events"
)

// A Site is a loop, and where the text of its file may be changed. An offset is
// -1 if there is no such place.
type Site struct {
	events.Loop
	// Skipped is the reason why the loop has no features.
	Skipped string
	// head is where the loop's statement begins, lead where the directives before
	// it do, and body where its first statement may go.
	head, lead, body int
	// shared says that threads divide its iterations.
	shared bool
	// outer holds the first and last line of the loop that contains it, if its file does.
	outer []int
}

// A File is a source file with its innermost loops, those of included files too.
type File struct {
	Name, Text string
	Sites      []*Site
	// starts holds the offset of each line, and then the text's length.
	starts []int
}

// The reasons why a loop takes no directive.
const (
	isShared   = "it is itself an OpenMP loop"
	isDirected = "it has an unroll directive already"
	isIncluded = "it is in an included file"
	isHidden   = "a macro or a #line directive hides its place"
	isCrowded  = "it shares its line with another statement"
)

// IsSource reports whether a file's name is that of C or Fortran.
func IsSource(name string) bool { return filepath.Ext(name) == ".c" || fortran.IsSource(name) }

// maxSourceBytes bounds one file.
const maxSourceBytes = 16 << 20

func load(name string) (*File, error) {
	refuse := func(reason string) error {
		return &csource.Error{File: name, Reason: reason}
	}
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return nil, err
	case !IsSource(name) || info.IsDir():
		return nil, refuse("this is neither C (.c) nor Fortran (.f, .f90 and the like)")
	case info.Size() > maxSourceBytes:
		return nil, refuse(fmt.Sprintf("it is over the limit of %d MiB", maxSourceBytes>>20))
	}
	text, err := os.ReadFile(name)
	if slices.Contains(text, 0) {
		return nil, refuse("it has NUL bytes, as UTF-16 does, which compilers do not read; save it as UTF-8")
	}
	return newFile(name, string(text)), err
}

const byteOrderMark = "\uFEFF"

func newFile(name, text string) *File {
	f := &File{Name: name, Text: text, starts: []int{len(text) - len(strings.TrimPrefix(text, byteOrderMark))}}
	for line := range strings.Lines(text[f.starts[0]:]) {
		f.starts = append(f.starts, f.starts[len(f.starts)-1]+len(line))
	}
	return f
}

// Read finds a file's loops. compiler is the command that builds it, with its
// options, and modules a folder for Fortran's module files. A fault of the source
// is a *csource.Error.
func Read(ctx context.Context, name string, compiler []string, modules string) (*File, error) {
	f, err := load(name)
	if err != nil {
		return nil, err
	}
	return f, f.find(ctx, compiler, modules)
}

func (f *File) find(ctx context.Context, compiler []string, modules string) (err error) {
	if fortran.IsSource(f.Name) {
		err = f.findInFortran(ctx, compiler, modules)
	} else {
		err = f.findInC(ctx, compiler)
	}
	for _, site := range f.Sites {
		if site.File != f.Name {
			site.head, site.lead, site.body, site.NoDirective = -1, -1, -1, isIncluded
		}
		site.File = filepath.Clean(site.File)
	}
	return err
}

// start returns the offset of a line, or -1 if the file has no such line.
func (f *File) start(line int) int {
	if line < 1 || line > len(f.starts) {
		return -1
	}
	return f.starts[line-1]
}

func (f *File) lineAt(offset int) int {
	line, _ := slices.BinarySearch(f.starts, offset+1)
	return line
}

func (f *File) findInFortran(ctx context.Context, compiler []string, modules string) error {
	found, err := fortran.Loops(ctx, f.Name, f.Text, compiler, modules)
	for _, do := range found {
		site := &Site{head: f.start(do.Head.Number), lead: f.start(do.Lead.Number), body: f.start(do.HeadEnd.Number + 1), shared: do.Shared,
			File: do.Head.File, Line: do.Head.Number, EndLine: max(do.End.Number, do.Head.Number), Routine: do.Routine, OpenMP: do.Parallel, Depth: do.Depth, Trips: do.Trips}
		if outer := do.Outer; outer != nil && outer.Head.File == site.File {
			site.outer = []int{outer.Head.Number, outer.End.Number}
		}
		if f.Sites = append(f.Sites, site); do.Body == nil {
			site.Skipped = "gfortran's parse does not show it"
		} else {
			do.Body.Describe(&site.Loop)
		}
		switch {
		case site.head < 0 || !strings.Contains(strings.ToLower(f.Text[site.head:max(site.body, site.head)]), "do"):
			site.NoDirective, site.lead = isHidden, -1
		case do.Crowded:
			site.NoDirective, site.lead = isCrowded, -1
		case do.Shared:
			site.NoDirective = isShared
		case do.Directed:
			site.NoDirective = isDirected
		case !do.Counted:
			site.NoDirective = "gfortran takes none for DO WHILE or DO CONCURRENT"
		}
	}
	return err
}
