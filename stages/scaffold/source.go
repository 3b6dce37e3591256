package scaffold

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"hone/compiler/flags"
)

var languages = map[string]flags.Language{
	".c": flags.C, ".cc": flags.CXX, ".cpp": flags.CXX, ".cxx": flags.CXX, ".c++": flags.CXX, ".C": flags.CXX,
	".f": flags.Fortran, ".for": flags.Fortran, ".f90": flags.Fortran, ".f95": flags.Fortran, ".f03": flags.Fortran, ".f08": flags.Fortran,
	".F": flags.Fortran, ".F90": flags.Fortran, ".F95": flags.Fortran, ".F03": flags.Fortran, ".F08": flags.Fortran,
}

var (
	cComment      = regexp.MustCompile(`(?ms)^[ \t]*(/\*.*?\*/|//[^\n]*)`)
	cMain         = regexp.MustCompile(`(?m)(^|\b(int|void|auto)\s+)main\s*\(`)
	cInclude      = regexp.MustCompile(`(?m)^\s*#\s*include\s*["<]([^">\n]+)`)
	fortranMain   = regexp.MustCompile(`(?im)^\s*program\s+\w`)
	fortranModule = regexp.MustCompile(`(?im)^\s*module\s+(\w+)\s*(?:!.*)?$`)
	fortranUse    = regexp.MustCompile(`(?im)^\s*(?:use\b\s*(?:,\s*\w+\s*)?(?:::)?|submodule\s*\()\s*(\w+)`)
	openMP        = regexp.MustCompile(`(?im)^\s*(#\s*pragma\s+omp|[!c*]\$omp|#\s*include\s*<omp\.h|use\s+omp_lib)\b`)
	threads       = regexp.MustCompile(`#\s*include\s*<(pthread\.h|threads\.h|thread|future)>`)
)

// A source is what a file's text suggests about how to build it.
type source struct {
	// language is empty for a header.
	language              flags.Language
	main, openMP, threads bool
	includes              []string
	// defines and uses list Fortran modules, in lower case.
	defines, uses []string
}

// readSource returns no facts for a file that cannot be read, which the
// compiler will report if it matters.
func readSource(path string) *source {
	data, _ := os.ReadFile(path)
	text := string(data)
	s := &source{language: languages[filepath.Ext(path)]}
	if s.language == flags.Fortran {
		lower := strings.ToLower(text)
		s.main, s.defines, s.uses = fortranMain.MatchString(text), captures(fortranModule, lower), captures(fortranUse, lower)
	} else {
		text = cComment.ReplaceAllString(text, "")
		s.main = s.language != "" && cMain.MatchString(text)
	}
	s.includes, s.openMP, s.threads = captures(cInclude, text), openMP.MatchString(text), threads.MatchString(text)
	return s
}

func captures(pattern *regexp.Regexp, text string) []string {
	var found []string
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }
