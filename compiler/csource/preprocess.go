package csource

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"hone/runner/process"
)

// LineDirective returns the line that makes a compiler count the next one as the given line of a file.
func LineDirective(line int, file string) string {
	return fmt.Sprintf("#line %d %s\n", line, Quote(file))
}

// Quote writes text as a string literal of C.
func Quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "??", `?\?`).Replace(text) + `"`
}

// preprocess runs the compiler's preprocessor on text, as if it were the named file.
func preprocess(ctx context.Context, name, text string, compiler []string) (string, error) {
	// A folder of its own keeps #include "..." from finding strangers.
	dir, err := os.MkdirTemp("", "hone-source-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "hone-input.c")
	if err := os.WriteFile(path, []byte(LineDirective(1, name)+text+"\n"), 0o600); err != nil {
		return "", err
	}
	answer, err := process.Ask(ctx, "", slices.Concat(compiler, []string{"-E", "-dD", "-w", "-iquote", filepath.Dir(name), path})...)
	if err != nil {
		return "", fmt.Errorf("%w; set CC to a C compiler", err)
	} else if !answer.OK {
		return "", &Error{Position{File: name}, "the preprocessor failed; give hone the compiler's -I and -D options\n" + strings.TrimSpace(answer.Stderr)}
	}
	return answer.Stdout, nil
}

// An origin tells where a line of the preprocessed text comes from.
type origin struct {
	Position
	offset int
	system bool // it is a system header's line, or its macro's
}

// A definition is a #define or #undef.
type definition struct {
	offset int
	body   string // all that follows the name
	undone bool
}

// absorb takes the directives out of the preprocessor's output, and keeps what they say.
func (f *File) absorb(output string) {
	var text strings.Builder
	var at origin
	for line := range strings.Lines(output) {
		at.offset = text.Len()
		directive, isDirective := strings.CutPrefix(strings.TrimSpace(line), "#")
		word, rest, _ := strings.Cut(strings.TrimSpace(directive), " ")
		switch {
		case !isDirective && directive != "":
			f.origins = append(f.origins, at)
			text.WriteString(line)
		case word == "pragma":
			f.Pragmas = append(f.Pragmas, Pragma{at.Position, at.offset, strings.TrimSpace(rest)})
		case word == "define" || word == "undef":
			end := strings.IndexAny(rest+" ", " (")
			f.macros[rest[:end]] = append(f.macros[rest[:end]], definition{at.offset, rest[end:], word == "undef"})
		case word != "" && isDigit(word[0]):
			at.Line, _ = strconv.Atoi(word)
			end := strings.LastIndexByte(rest, '"') + 1
			if at.File, _ = strconv.Unquote(rest[:end]); at.File == "" {
				at.File = rest[:end]
			}
			at.system = strings.Contains(rest[end:], "3")
			continue
		}
		at.Line++
	}
	f.Text = text.String()
}

// Expands reports whether the preprocessor would replace a name at an offset,
// were it to see the text again, as with a macro that mentions itself. That
// includes the built-ins that take types, which the parser reads as macros.
func (f *File) Expands(name string, offset int, called bool) bool {
	if strings.Contains(builtins, "#define "+name+"(") {
		return true
	}
	for _, d := range slices.Backward(f.macros[name]) {
		if d.offset <= offset {
			return !d.undone && strings.TrimSpace(d.body) != name && (called || !strings.HasPrefix(d.body, "("))
		}
	}
	return false
}
