package scaffold

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"hone/runner/shell"
)

// A Draft is an experiment that has been tried once.
type Draft struct {
	// Missing says what the user has to fill in, if anything.
	Missing string
	// Brief says that the program ended too soon to have done much work.
	Brief bool
	// Others lists the executables that the build makes besides the chosen one.
	Others []string

	compiler string
	build    string
	// outputs starts with the program.
	outputs []string
}

// Program is the executable that the experiment runs.
func (d *Draft) Program() string { return d.outputs[0] }

func (d *Draft) run() string { return shell.Quote("./" + d.Program()) }

const layout = `budget = "5m"  # wall time, confirmation included

[build]
command = %s
outputs = [%s]

[build.params]
# The baseline is -O3. portable = true leaves out flags that tie the program to
# this CPU, and unsafe = true lets in those that change results, like -ffast-math.
flags = { preset = %s }

[run]
%scommand = %s  # its output must match the baseline's
# metric = 'time: (\S+)'    # a number that it prints, in place of wall time
# ignore = ['^started at']  # lines to leave out of the comparison
`

// TOML returns the text of hone.toml.
func (d *Draft) TOML() string {
	var outputs []string
	for _, output := range d.outputs {
		outputs = append(outputs, tomlString(output))
	}
	comment := ""
	if d.Missing != "" {
		comment = "# To fill in: " + d.Missing + "\n"
	}
	return fmt.Sprintf(layout, tomlString(d.build), strings.Join(outputs, ", "), tomlString(d.compiler), comment, tomlString(d.run()))
}

// tomlString quotes text that is not unwritable, apart from its line breaks.
func tomlString(text string) string {
	if strings.Contains(text, "\n") && !strings.Contains(text, "'''") {
		return "'''\n" + text + "\n'''"
	}
	return strconv.Quote(text) // the escapes that remain mean the same in TOML
}

func unwritable(text string) bool {
	return !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl)
}

// pathWord returns a relative path as a shell word that no program takes for an option.
func pathWord(path string) string {
	if strings.HasPrefix(path, "-") || strings.HasPrefix(path, "@") {
		path = "./" + path
	}
	return shell.Quote(path)
}
