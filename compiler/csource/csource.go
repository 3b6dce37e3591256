// Package csource parses C files into small typed trees.
//
// The user's own compiler does the preprocessing, so headers and macros mean
// what they will mean in the build. modernc.org/cc parses the result and finds
// its types. Every node knows its place in the preprocessed text, and through
// that the user's line.
package csource

import (
	"context"
	"fmt"
	"regexp"
	"runtime"
	"sort"
	"strconv"
	"strings"

	"modernc.org/cc/v4"
)

// A Position is a line of a file that the user knows.
type Position struct {
	File string
	Line int
}

// An Error is a fault of the source, or the reason why it cannot be handled.
type Error struct {
	Position
	Reason string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Reason
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Reason)
}

// A Pragma is a #pragma line or a _Pragma operator that the preprocessor reached.
type Pragma struct {
	Position
	Offset int    // of the text that follows it
	Text   string // without "#pragma"
}

// A File is a parsed translation unit.
type File struct {
	Name      string
	Text      string // preprocessed, without directives
	Pragmas   []Pragma
	Functions []*Function // those defined outside system headers

	origins []origin
	macros  map[string][]definition
}

// A Function is the definition of one.
type Function struct {
	Name string
	Body *Node
}

// builtins declares what compilers know without a header.
const builtins = `int __predefined_declarator;
extern const char __FUNCTION__[], __PRETTY_FUNCTION__[];
typedef void *__builtin_va_list;
typedef unsigned long __predefined_size_t;
typedef int __predefined_wchar_t;
typedef long __predefined_ptrdiff_t;
#define __extension__
#define __builtin_va_arg(list, type) (*(type *)(list))
#define __builtin_offsetof(type, member) ((__predefined_size_t)&(((type *)0)->member))
#define __builtin_types_compatible_p(a, b) __builtin_types_compatible_p_impl()
`

const unitName = "<preprocessed>"

var complaint = regexp.MustCompile(unitName + `:(\d+):\d+: (.*?)(?: \([\w.]+\.go:.*)?(?:\n|$)`)

// Parse reads text as the named file. compiler is the C compiler's command,
// with the options that bear on preprocessing.
func Parse(ctx context.Context, name, text string, compiler []string) (*File, error) {
	output, err := preprocess(ctx, name, text, compiler)
	if err != nil {
		return nil, err
	}
	f := &File{Name: name, macros: map[string][]definition{}}
	f.absorb(output)
	abi, err := cc.NewABI(runtime.GOOS, runtime.GOARCH)
	if err != nil {
		return nil, err
	}
	tree, err := cc.Translate(&cc.Config{ABI: abi, IgnoreStaticAssert: true},
		[]cc.Source{{Name: "<builtin>", Value: builtins}, {Name: unitName, Value: f.pruned() + "\n"}})
	if err != nil {
		if match := complaint.FindStringSubmatch(err.Error()); match != nil {
			line, _ := strconv.Atoi(match[1])
			return nil, &Error{f.origins[min(line, len(f.origins))-1].Position, "cannot parse this C: " + match[2]}
		}
		first, _, _ := strings.Cut(err.Error(), "\n")
		return nil, &Error{Position{File: name}, "cannot parse this C: " + first}
	}
	c := converter{file: f, vars: map[any]*Var{}}
	for unit := tree.TranslationUnit; unit != nil; unit = unit.TranslationUnit {
		if d := unit.ExternalDeclaration.FunctionDefinition; d != nil {
			f.Functions = append(f.Functions, &Function{d.Declarator.Name(), c.block(d.CompoundStatement)})
		}
	}
	return f, nil
}

func (f *File) origin(offset int) origin {
	return f.origins[max(0, sort.Search(len(f.origins), func(i int) bool { return f.origins[i].offset > offset })-1)]
}

// Position returns the line that an offset of Text comes from.
func (f *File) Position(offset int) Position { return f.origin(offset).Position }

// Source returns a node's preprocessed text on one line.
func (f *File) Source(n *Node) string {
	lines := strings.Split(f.Text[n.From:n.To], "\n")
	for i := range lines {
		lines[i] = strings.TrimSpace(lines[i])
	}
	return strings.Join(lines, " ")
}

// Errorf returns an Error at a node's line.
func (f *File) Errorf(n *Node, format string, args ...any) error {
	return &Error{f.Position(n.From), fmt.Sprintf(format, args...)}
}
