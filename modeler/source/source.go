// Package source prints a heuristic as a function in C, Go or Python that needs
// nothing beyond the language's own library.
package source

import (
	"fmt"
	"go/format"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"hone/events/space"
	"hone/modeler/heuristic"
)

// A Function is a heuristic with the names of what it takes and gives.
type Function struct {
	Arguments []space.Param
	// Tree picks among the values of Chosen. Without one, Formula gives what
	// Predicts names, such as "seconds".
	Tree     *heuristic.Tree
	Chosen   space.Param
	Formula  *heuristic.Formula
	Predicts string
	// Notes are lines for the comment above the function.
	Notes []string
}

// Languages lists those that Write knows.
var Languages = []string{"c", "go", "python"}

// A printer gathers the text of one function.
type printer struct {
	*Function
	*dialect
	text  strings.Builder
	depth int
	// names is by argument, and taken holds every identifier in use.
	names []string
	taken map[string]bool
}

// Write returns a source file in one of Languages.
func Write(f *Function, language string) (string, error) {
	p := &printer{Function: f, dialect: dialects[language], taken: map[string]bool{}}
	for i := range f.Arguments {
		p.names = append(p.names, p.identifier(f.Arguments[i].Name))
	}
	p.depth = 1
	name, result := "predict_"+f.Predicts, space.Real
	if f.Tree != nil {
		name, result = "choose_"+letters(f.Chosen.Name), f.Chosen.Kind
		p.branch(0)
	} else {
		p.formula()
	}
	var arguments []argument
	for i := range f.Arguments {
		if f.Arguments[i].Size() > 1 {
			arguments = append(arguments, argument{p.names[i], f.Arguments[i].Kind == space.Text})
		}
	}
	file := p.file(p.comment(), name, arguments, result, p.text.String())
	if language != "go" {
		return file, nil
	}
	formatted, err := format.Source([]byte(file))
	return string(formatted), err
}

func (p *printer) linef(format string, args ...any) {
	p.text.WriteString(strings.Repeat(p.indent, p.depth) + fmt.Sprintf(format, args...) + "\n")
}

// block prints a conditional statement around what body prints.
func (p *printer) block(condition string, body func()) {
	p.linef(p.open, condition)
	p.depth++
	body()
	if p.depth--; p.close != "" {
		p.linef("%s", p.close)
	}
}

// comment gives the notes, and the values that each argument was learned on.
func (p *printer) comment() []string {
	lines := slices.Clone(p.Notes)
	for i := range p.Arguments {
		a := &p.Arguments[i]
		domain := a.Format(a.Min) + " to " + a.Format(a.Max)
		if a.Kind == space.Text {
			domain = strings.Join(mapped(a.Labels, strconv.Quote), ", ")
		} else if len(a.Values) > 0 {
			domain = a.Format(a.Values[0]) + " to " + a.Format(a.Values[len(a.Values)-1])
		}
		if a.Size() > 1 {
			lines = append(lines, p.names[i]+": "+domain)
		} else {
			lines = append(lines, a.Name+" was always "+strconv.Quote(a.Format(a.Default)))
		}
	}
	// A line break would end a comment, and in C a final backslash would extend it.
	return mapped(lines, func(line string) string {
		return strings.TrimRight(strings.Map(func(r rune) rune {
			if r == '?' || !unicode.IsPrint(r) {
				return ' '
			}
			return r
		}, line), `\ `)
	})
}

func mapped[T any](values []T, f func(T) string) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = f(value)
	}
	return texts
}

// letters keeps what every language allows in a name.
func letters(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}), "_")
}

// identifier returns an unused name like the given one. It is in lower case,
// because programs often define their parameters as macros.
func (p *printer) identifier(name string) string {
	if name = strings.ToLower(letters(name)); name == "" || unicode.IsDigit(rune(name[0])) {
		name = "x" + name
	}
	for p.taken[name] || slices.Contains(strings.Fields(p.reserved+" "+ownNames), name) {
		name += "_"
	}
	p.taken[name] = true
	return name
}

// number spells a constant so that it reads back exactly.
func number(x float64) string {
	if text := strconv.FormatFloat(x, 'f', -1, 64); len(text) <= 9 {
		return text
	}
	return strconv.FormatFloat(x, 'e', -1, 64)
}

// oneOf returns the test of whether a text argument has a label that holds accepts.
// Text that is no label counts as -1, as it does in a table of points.
func (p *printer) oneOf(argument int, holds func(label float64) bool) string {
	if holds(-1) {
		return p.not + "(" + p.oneOf(argument, func(label float64) bool { return !holds(label) }) + ")"
	}
	var tests []string
	for i, label := range p.Arguments[argument].Labels {
		if holds(float64(i)) {
			tests = append(tests, fmt.Sprintf(p.equalText, p.names[argument], p.quote(label)))
		}
	}
	switch len(tests) {
	case 0:
		return p.never
	case 1:
		return tests[0]
	}
	return "(" + strings.Join(tests, p.or) + ")"
}

// operand returns an argument's name, or its value if it has only one.
func (p *printer) operand(argument int) string {
	if a := &p.Arguments[argument]; a.Size() == 1 {
		return "(" + strconv.FormatFloat(a.Default, 'e', -1, 64) + ")"
	}
	return p.names[argument]
}
