package flags

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"hone/runner/process"
)

// A Language is named as the compilers' -x option does.
type Language string

// The languages that have presets.
const (
	C       Language = "c"
	CXX     Language = "c++"
	Fortran Language = "f95"
)

// A Compiler is an installed gcc or clang.
type Compiler struct {
	Language Language
	Clang    bool
	x86      bool
	// command is the program, after any wrapper such as ccache.
	command []string
}

var (
	cxxName      = regexp.MustCompile(`\+\+|cxx|CC$`)
	fortranName  = regexp.MustCompile(`fort|f77|f9[05]`)
	x86Target    = regexp.MustCompile(`(?m)^Target: (x86_64|amd64|i.86)-`)
	gccVersion   = regexp.MustCompile(`(?m)^gcc version `)
	clangVersion = regexp.MustCompile(`(?m)^.*clang version `)
)

// Identify asks a compiler what it is. The name may be a path, absolute or
// relative to dir, or several words such as "ccache gcc".
func Identify(ctx context.Context, dir, name string) (*Compiler, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	c := &Compiler{Language: C}
	for _, words := range [][]string{{name}, strings.Fields(name)} {
		if len(words) == 0 || c.command != nil {
			continue
		}
		if program, err := process.LookPath(dir, os.Environ(), words[0]); err == nil {
			c.command = append([]string{program}, words[1:]...)
		}
	}
	if c.command == nil {
		return nil, fmt.Errorf("no such compiler is installed; name one that is, such as gcc, g++, gfortran or clang, or use %q", ogilvieName)
	}
	for _, word := range c.command {
		if program := filepath.Base(word); strings.HasPrefix(word, "-") {
			break
		} else if cxxName.MatchString(program) {
			c.Language = CXX
		} else if fortranName.MatchString(program) {
			c.Language = Fortran
		}
	}
	about, _, err := c.run(ctx, "-v")
	if err != nil {
		return nil, err
	}
	c.Clang, c.x86 = clangVersion.MatchString(about), x86Target.MatchString(about)
	if !c.Clang && !gccVersion.MatchString(about) {
		return nil, errors.New("it is neither gcc nor clang; list its flags with { flags = [...] }")
	}
	return c, nil
}

// run returns what the compiler prints, and whether it succeeds. An error
// means that it gave no verdict.
func (c *Compiler) run(ctx context.Context, args ...string) (output string, succeeded bool, err error) {
	answer, err := process.Ask(ctx, "", slices.Concat(c.command, args)...)
	return answer.Stdout + answer.Stderr, answer.OK, err
}
