package fortran

import "regexp"

var (
	moduleStatement = regexp.MustCompile(`^(?:module|submodule\(\w+(?::\w+)?\))(\w+)$`)
	useStatement    = regexp.MustCompile(`^(?:use(?:,\w+)?(?:::)?|submodule\()(\w+)(?:$|[,)]|:\w+\))`)
)

// Modules returns the modules that a file seems to define, and those that it uses.
func Modules(name, text string, options []string) (defined, used []string) {
	f := formOf(name, options)
	for _, s := range split(f.lines(name, text, 0), f.fixed, f.columns) {
		if match := moduleStatement.FindStringSubmatch(s.text); match != nil {
			defined = append(defined, match[1])
		}
		if match := useStatement.FindStringSubmatch(s.text); match != nil {
			used = append(used, match[1])
		}
	}
	return defined, used
}
