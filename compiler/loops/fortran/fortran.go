// Package fortran finds the innermost DO loops of a Fortran file.
//
// gfortran parses the file, so types, constants and modules mean what they mean
// in the build. Its dump of the parse has no line numbers, so a light scan finds
// the DO statements first, and a copy of the file gets a marker in each loop.
package fortran

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hone/compiler/csource"
	"hone/runner/process"
)

// IsSource reports whether gfortran takes a file of this name as Fortran.
func IsSource(name string) bool {
	return slices.Contains(strings.Fields(".f .for .ftn .fpp .f90 .f95 .f03 .f08"), strings.ToLower(filepath.Ext(name)))
}

// A form says how gfortran reads a file.
type form struct {
	fixed, preprocessed bool
	columns             int
	folders             []string
}

func formOf(name string, options []string) form {
	extension := filepath.Ext(name)
	f := form{
		fixed: !strings.ContainsAny(extension, "09"), preprocessed: strings.Contains(extension, "F") || extension == ".fpp",
		columns: 72, folders: []string{filepath.Dir(name)},
	}
	for i, option := range options {
		if width, given := strings.CutPrefix(option, "-ffixed-line-length-"); given {
			if f.columns, _ = strconv.Atoi(width); f.columns == 0 {
				f.columns = 1 << 30 // "none"
			}
		}
		switch {
		case option == "-ffixed-form" || option == "-ffree-form":
			f.fixed = option == "-ffixed-form"
		case option == "-cpp" || option == "-nocpp":
			f.preprocessed = option == "-cpp"
		case option == "-I" && i+1 < len(options):
			f.folders = append(f.folders, options[i+1])
		case strings.HasPrefix(option, "-I"):
			f.folders = append(f.folders, option[2:])
		}
	}
	return f
}

// marker is a statement that any loop may hold, even in a pure procedure.
const marker = "error stop 'hone "

// Loops returns the innermost loops of the named file, whose content is text.
// compiler is gfortran's command with its options, less -J and -std. The file's
// modules are written to the folder modules, and also looked for there.
func Loops(ctx context.Context, name, text string, compiler []string, modules string) ([]*Do, error) {
	f := formOf(name, compiler)
	if f.preprocessed {
		var err error
		if text, err = run(ctx, name, compiler, "-E", "-cpp", name); err != nil {
			return nil, err
		}
	}
	lines := f.lines(name, text, 0)
	loops := outline(lines, split(lines, f.fixed, f.columns))
	dir, err := os.MkdirTemp("", "hone-source-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "marked"+filepath.Ext(name))
	if err := os.WriteFile(path, marked(lines, loops), 0o600); err != nil {
		return nil, err
	}
	dump, err := run(ctx, name, compiler, "-I", filepath.Dir(name), "-J", modules, "-nocpp", "-fsyntax-only", "-fdump-fortran-original", path)
	if err == nil {
		readDump(dump, loops)
	}
	return loops, err
}

func run(ctx context.Context, name string, compiler []string, args ...string) (string, error) {
	answer, err := process.Ask(ctx, "", slices.Concat(compiler, []string{"-w"}, args)...)
	if err != nil {
		return "", fmt.Errorf("%w; install gfortran, or set FC to it", err)
	} else if !answer.OK {
		return "", &csource.Error{File: name,
			Reason: "gfortran cannot parse it; give hone the build's options and the sources of its modules\n" + strings.TrimSpace(answer.Stderr)}
	}
	return answer.Stdout, nil
}

var (
	lineMarker  = regexp.MustCompile(`^# *(\d+) +(".*")`)
	includeLine = regexp.MustCompile(`(?i)^\s*include\s*['"](.*?)['"]\s*(!.*)?$`)
)

// lines cuts text into lines, with those of included files in their place.
func (f form) lines(name, text string, depth int) []Line {
	var lines []Line
	at := Line{File: name}
	for raw := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		at.Text, at.Number = strings.TrimRight(raw, "\r\n"), at.Number+1
		if match := lineMarker.FindStringSubmatch(at.Text); match != nil {
			number, _ := strconv.Atoi(match[1]) // the preprocessor wrote it
			at.File, _ = strconv.Unquote(match[2])
			at.Number = number - 1
		} else if included, found := f.included(at.Text, depth); found {
			lines = append(lines, included...)
		} else {
			lines = append(lines, at)
		}
	}
	return lines
}

// included leaves to gfortran a file that is missing, or that includes itself.
func (f form) included(line string, depth int) ([]Line, bool) {
	match := includeLine.FindStringSubmatch(line)
	for _, folder := range f.folders {
		if match == nil || depth == 8 {
			break
		}
		path := filepath.Join(folder, match[1])
		if text, err := os.ReadFile(path); err == nil {
			return f.lines(path, string(text), depth+1), true
		}
	}
	return nil, false
}

// marked returns the source with a marker as the first statement of each loop.
func marked(lines []Line, loops []*Do) []byte {
	var text bytes.Buffer
	var expected Line
	next := 0
	for i, line := range lines {
		if line.File != expected.File || line.Number != expected.Number {
			fmt.Fprintf(&text, "# %d %s\n", line.Number, csource.Quote(line.File))
		}
		expected = Line{File: line.File, Number: line.Number + 1}
		from := 0
		for ; next < len(loops) && loops[next].head.last == i; next++ {
			cut := loops[next].head.cut
			if cut < 0 {
				cut = len(line.Text)
			}
			fmt.Fprintf(&text, "%s\n      %s%d'\n      ", line.Text[from:cut], marker, next)
			from, expected = min(cut+1, len(line.Text)), Line{}
		}
		text.WriteString(line.Text[from:] + "\n")
	}
	return text.Bytes()
}
