package shim

import (
	"slices"
	"strings"

	"hone/compiler/loops"
)

// arguments is the meaning of a compiler's command line.
type arguments struct {
	// sources holds the positions of the C and Fortran files.
	sources []int
	// options are those that bear on how a source is read.
	options []string
	// builds is false for a call that only preprocesses or asks something.
	builds, links bool
}

// takesValue lists the options whose value may be the next argument.
var takesValue = strings.Fields(`-o -I -D -U -J -L -l -T -u -z -x -MF -MT -MQ -include -imacros -isystem -iquote -idirafter -isysroot
	--param -target -mllvm -Xlinker -Xassembler -Xpreprocessor -Xclang`)

// unreadPrefixes begin the options that write files, link, or would refuse hone's additions.
var unreadPrefixes = strings.Fields("-o -M -W -l -L -Xlinker -pedantic -std=f -save-temps -fopt-info -fdump -g")

func parseArguments(args []string) arguments {
	a := arguments{links: true}
	asks := false
	for i := 0; i < len(args); i++ {
		option := args[i : i+1]
		if slices.Contains(takesValue, args[i]) && i+1 < len(args) {
			option, i = args[i:i+2], i+1
		}
		switch name := option[0]; {
		case !strings.HasPrefix(name, "-"):
			if a.builds = true; loops.IsSource(name) {
				a.sources = append(a.sources, i)
			}
		case name == "-c" || name == "-S":
			a.links = false
		case name == "-E" || name == "-M" || name == "-MM" || name == "-fsyntax-only" || strings.HasPrefix(name, "-x"):
			asks = true
		case strings.HasPrefix(name, "-J"):
			a.options = append(a.options, "-I"+strings.Join(option, "")[2:])
		case !slices.ContainsFunc(unreadPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }):
			a.options = append(a.options, option...)
		}
	}
	a.builds = a.builds && !asks
	return a
}
