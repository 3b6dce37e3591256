// Package shell turns the commands of an experiment into programs to start.
//
// Parameters reach a command as environment variables, so a value never
// becomes shell syntax.
package shell

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"
)

// A Script is a parsed command in the language of /bin/sh.
type Script struct {
	source string
	file   *syntax.File
	// words is set when the script is one call that needs no shell.
	words []*syntax.Word
}

// Parse checks a command's syntax.
func Parse(source string) (*Script, error) {
	file, err := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(strings.NewReader(source), "")
	if err != nil {
		return nil, err
	}
	return &Script{source, file, simpleCall(file)}, nil
}

// simpleCall returns the words of a script that only calls a program with text
// and plain variables for arguments.
func simpleCall(file *syntax.File) []*syntax.Word {
	if len(file.Stmts) != 1 {
		return nil
	}
	statement := file.Stmts[0]
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	if !isCall || len(call.Assigns) > 0 || len(statement.Redirs) > 0 || statement.Background || statement.Negated {
		return nil
	}
	for node := range syntax.Preorder(call) {
		switch n := node.(type) {
		case *syntax.CallExpr, *syntax.Word, *syntax.SglQuoted, *syntax.DblQuoted:
		case *syntax.Lit:
			if strings.ContainsAny(n.Value, "~{") {
				return nil
			}
		case *syntax.ParamExp:
			if n.Exp != nil || n.Length || !syntax.ValidName(n.Param.Value) {
				return nil
			}
		default:
			return nil
		}
	}
	return call.Args
}

// Args returns the program and arguments that carry out the script in env. A
// simple command is started directly, so a shell's start-up is not timed.
func (s *Script) Args(env []string) []string {
	if args := s.direct(env); args != nil {
		return args
	}
	// With -e, a failing line of a longer script fails the whole.
	return []string{"/bin/sh", "-ec", s.source}
}

// direct returns nil if the script needs a shell after all, as it does for a
// variable that env lacks.
func (s *Script) direct(env []string) []string {
	args, err := expand.Fields(&expand.Config{Env: expand.ListEnviron(env...), NoUnset: true}, s.words...)
	globs := slices.ContainsFunc(args, func(arg string) bool { return strings.ContainsAny(arg, "*?[") })
	if err != nil || len(args) == 0 || globs || interp.IsBuiltin(args[0]) {
		return nil
	}
	return args
}

// Programs lists the programs that the script calls by name or by a variable of env.
func (s *Script) Programs(env []string) []string {
	var programs []string
	for node := range syntax.Preorder(s.file) {
		if call, isCall := node.(*syntax.CallExpr); isCall && len(call.Args) > 0 {
			fields, err := expand.Fields(&expand.Config{Env: expand.ListEnviron(env...)}, call.Args[0])
			if err == nil && len(fields) > 0 {
				programs = append(programs, fields[0])
			}
		}
	}
	return programs
}

// Variables lists the variables that the script reads and that neither it nor
// the shell sets. Those in needed have no fallback either.
func (s *Script) Variables() (read, needed []string) {
	set := []string{"PWD", "OLDPWD", "PPID", "IFS", "LINENO", "OPTARG", "OPTIND"}
	sourcesFile := false
	for node := range syntax.Preorder(s.file) {
		switch n := node.(type) {
		case *syntax.ParamExp:
			if name := n.Param.Value; syntax.ValidName(name) {
				read = append(read, name)
				if n.Exp == nil {
					needed = append(needed, name)
				} else if n.Exp.Op == syntax.AssignUnset || n.Exp.Op == syntax.AssignUnsetOrNull {
					set = append(set, name)
				}
			}
		case *syntax.Assign:
			if !reads(n, n.Name.Value) { // CFLAGS="$CFLAGS" passes one on
				set = append(set, n.Name.Value)
			}
		case *syntax.WordIter:
			set = append(set, n.Name.Value)
		case *syntax.CallExpr:
			set = append(set, setByBuiltin(n.Args)...)
			sourcesFile = sourcesFile || len(n.Args) > 0 && (n.Args[0].Lit() == "." || n.Args[0].Lit() == "eval")
		}
	}
	isSet := func(name string) bool { return slices.Contains(set, name) }
	if sourcesFile {
		needed = nil
	}
	return slices.DeleteFunc(read, isSet), slices.DeleteFunc(needed, isSet)
}

func reads(root syntax.Node, name string) bool {
	found := false
	for node := range syntax.Preorder(root) {
		expansion, isExpansion := node.(*syntax.ParamExp)
		found = found || isExpansion && expansion.Param.Value == name
	}
	return found
}

func setByBuiltin(args []*syntax.Word) []string {
	if len(args) == 0 || !slices.Contains([]string{"read", "export", "local", "readonly", "getopts"}, args[0].Lit()) {
		return nil
	}
	var names []string
	for _, arg := range args[1:] {
		if literal, isLiteral := arg.Parts[0].(*syntax.Lit); isLiteral {
			name, _, _ := strings.Cut(literal.Value, "=")
			names = append(names, name)
		}
	}
	return names
}

// Environment returns base with assignments (NAME=value) in place of any
// earlier values, for a command that runs in dir.
func Environment(base []string, dir string, assignments []string) []string {
	assignments = append(slices.Clip(assignments), "PWD="+dir)
	replaced := make(map[string]bool, len(assignments))
	for _, assignment := range assignments {
		name, _, _ := strings.Cut(assignment, "=")
		replaced[name] = true
	}
	kept := slices.DeleteFunc(slices.Clone(base), func(assignment string) bool {
		name, _, _ := strings.Cut(assignment, "=")
		return replaced[name]
	})
	return append(kept, assignments...)
}

// Pasteable returns one line that runs command with the assignments in any
// POSIX shell, and leaves that shell's own variables alone. A simple command
// is shown with its arguments filled in.
func Pasteable(assignments []string, command string) string {
	command = strings.TrimSpace(command)
	if len(assignments) == 0 {
		return command
	}
	words := make([]string, 0, len(assignments))
	for _, assignment := range assignments {
		name, value, _ := strings.Cut(assignment, "=")
		words = append(words, name+"="+Quote(value))
	}
	args := []string{"sh", "-ec", command}
	if script, err := Parse(command); err == nil {
		if direct := script.direct(assignments); direct != nil {
			args = direct
		}
	}
	for _, arg := range args {
		words = append(words, Quote(arg))
	}
	return strings.Join(words, " ")
}

var plainOption = regexp.MustCompile(`^-[\w.,:/+=-]*$`)

// Quote returns text as one word of a POSIX shell.
func Quote(text string) string {
	if plainOption.MatchString(text) {
		return text // the library quotes any word with an equals sign
	}
	if quoted, err := syntax.Quote(text, syntax.LangPOSIX); err == nil {
		return quoted
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" // the library refuses line breaks
}
