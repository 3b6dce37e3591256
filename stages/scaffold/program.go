package scaffold

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hone/compiler/flags"
	"hone/runner/shell"
)

// maxDepth is how many folders down sources and headers are looked for.
const maxDepth = 2

var headerExtensions = []string{".h", ".hh", ".hpp", ".hxx", ".inc"}

// A program is sources that one call of a compiler builds.
type program struct {
	Project
	// sources holds the sources and headers nearby, and paths their sorted keys.
	sources map[string]*source
	paths   []string
}

// findProgram takes the named files, or else the folder's only main program.
func findProgram(project Project) (*program, error) {
	p := &program{Project: project, sources: map[string]*source{}}
	_ = fs.WalkDir(os.DirFS(p.Dir), ".", func(path string, entry fs.DirEntry, err error) error {
		extension := filepath.Ext(path)
		switch {
		case err != nil || path == ".": // what cannot be read cannot be built
		case entry.IsDir() && (entry.Name()[0] == '.' || entry.Name() == "CMakeFiles" || strings.Count(path, "/") >= maxDepth):
			return fs.SkipDir
		case !entry.IsDir() && (languages[extension] != "" || slices.Contains(headerExtensions, extension)):
			p.sources[path] = readSource(filepath.Join(p.Dir, path))
		}
		return nil
	})
	for _, path := range p.files {
		p.sources[path] = readSource(filepath.Join(p.Dir, path))
	}
	if p.paths = slices.Sorted(maps.Keys(p.sources)); len(p.files) > 0 {
		return p, nil
	}
	p.files = p.where(func(path string, s *source) bool {
		return s.main && slices.Contains([]string{".", "src"}, filepath.Dir(path))
	})
	if len(p.files) == 0 {
		return nil, ErrNoProgram
	} else if len(p.files) > 1 {
		return nil, fmt.Errorf("there are several programs (%s); name one, as in: hone init %s", strings.Join(p.files, ", "), pathWord(filepath.Join(p.Dir, p.files[0])))
	}
	return p, nil
}

func (p *program) where(wanted func(path string, s *source) bool) []string {
	return slices.DeleteFunc(slices.Clone(p.paths), func(path string) bool { return !wanted(path, p.sources[path]) })
}

// draft takes the first that builds of: the files with the companions of their
// headers, the files alone, and the files with all that lie beside them.
func (p *program) draft(ctx context.Context, t *trial) (*Draft, error) {
	neighbours := p.where(func(path string, s *source) bool {
		return s.language != "" && !s.main && filepath.Dir(path) == filepath.Dir(p.files[0])
	})
	var tried []string
	var failure error
	for _, parts := range []*closure{p.close(p.files, true), p.close(p.files, false), p.close(slices.Concat(p.files, neighbours), true)} {
		if draft := parts.draft(); !slices.Contains(tried, draft.build) {
			err := t.build(ctx, draft.build)
			if !isBuildFailure(err) {
				return draft, err
			}
			tried, failure = append(tried, draft.build), cmp.Or(failure, fmt.Errorf("%s: %w", draft.build, err))
		}
	}
	return nil, failure
}

// A closure is some files with all that they need.
type closure struct {
	*program
	// reached has each Fortran module before its users.
	reached, included, includeDirs []string
}

// close follows includes and Fortran modules. With companions, x.h also brings in x.c.
func (p *program) close(files []string, companions bool) *closure {
	c := &closure{program: p}
	seen := map[string]bool{}
	var visit func(string)
	visit = func(path string) {
		if seen[path] {
			return
		}
		seen[path] = true
		for _, name := range p.sources[path].includes {
			if header := c.resolve(path, name); header != "" {
				c.included = append(c.included, header)
				visit(header)
			}
		}
		for _, other := range p.where(func(other string, s *source) bool {
			needed := slices.ContainsFunc(s.defines, func(module string) bool { return slices.Contains(p.sources[path].uses, module) })
			return !s.main && (needed || companions && p.sources[path].language == "" && s.language != "" && stem(other) == stem(path))
		}) {
			visit(other)
		}
		c.reached = append(c.reached, path)
	}
	for _, path := range files {
		visit(path)
	}
	return c
}

// resolve returns the project's file that an include names, or "", and notes its folder.
func (c *closure) resolve(from, name string) string {
	found := c.where(func(path string, _ *source) bool { return path == name || strings.HasSuffix(path, "/"+name) })
	if beside := filepath.Join(filepath.Dir(from), name); c.sources[beside] != nil {
		if text, _ := os.ReadFile(filepath.Join(c.Dir, from)); !strings.Contains(string(text), "<"+name+">") {
			return beside
		}
		found = []string{beside}
	}
	if len(found) == 0 {
		return ""
	}
	if dir := filepath.Clean(strings.TrimSuffix(found[0], name)); !slices.Contains(c.includeDirs, dir) {
		c.includeDirs = append(c.includeDirs, dir)
	}
	return found[0]
}

func (c *closure) any(has func(*source) bool) bool {
	return slices.ContainsFunc(c.reached, func(path string) bool { return has(c.sources[path]) })
}

func (c *closure) draft() *Draft {
	cxx := c.any(func(s *source) bool { return s.language == flags.CXX })
	fortran := c.any(func(s *source) bool { return s.language == flags.Fortran })
	compiler, libraries := cmp.Or(os.Getenv("CC"), "cc"), " -lm"
	switch {
	case fortran && cxx:
		compiler, libraries = cmp.Or(os.Getenv("FC"), "gfortran"), " -lstdc++"
	case fortran:
		compiler, libraries = cmp.Or(os.Getenv("FC"), "gfortran"), ""
	case cxx:
		compiler, libraries = cmp.Or(os.Getenv("CXX"), "c++"), ""
	}
	var words []string
	for word := range strings.FieldsSeq(compiler) {
		words = append(words, shell.Quote(word))
	}
	words = append(words, "$flags")
	if c.any(func(s *source) bool { return s.openMP }) {
		words = append(words, "-fopenmp")
	}
	if c.any(func(s *source) bool { return s.threads }) {
		words = append(words, "-pthread")
	}
	for _, dir := range c.includeDirs {
		words = append(words, "-I"+pathWord(dir))
	}
	for _, path := range c.reached {
		switch language := c.sources[path].language; {
		case language == "" || slices.Contains(c.included, path):
		case language == flags.C && cxx && !fortran: // c++ would read it as C++
			words = append(words, "-x c", pathWord(path), "-x none")
		default:
			words = append(words, pathWord(path))
		}
	}
	output := "program"
	for c.has(output) {
		output += "_"
	}
	return &Draft{compiler: compiler, build: strings.Join(words, " ") + " -o " + output + libraries, outputs: []string{output}}
}
