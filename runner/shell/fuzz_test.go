package shell

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzScript(f *testing.F) {
	for _, seed := range []string{"cc $opt -o 'a b' \"$x\"", "for i in 1; do read a b; done; : ${y:=1} ${#z} $((x / 0))", "X=$X . ./env && $(f) ${}", "export a=1 $b\n", "a <<E\n$x\nE"} {
		f.Add(seed, "it's $x")
	}
	f.Fuzz(func(t *testing.T, source, value string) {
		assignments := []string{"x=" + value, "opt=-O2 -g"}
		if script, err := Parse(source); err == nil {
			if len(script.Args(assignments)) == 0 {
				t.Error("there is no program to start")
			}
			script.Programs(assignments)
			if read, needed := script.Variables(); slices.ContainsFunc(needed, func(name string) bool { return !slices.Contains(read, name) }) {
				t.Errorf("it reads %q but needs %q", read, needed)
			}
			Pasteable(assignments, source)
		}
		// The parser drops a carriage return before a line break, and a shell does not.
		if !utf8.ValidString(value) || strings.ContainsAny(value, "\x00\r*?[") {
			return
		}
		quoted, err := Parse("program " + Quote(value))
		if err != nil {
			t.Fatal(err)
		}
		if args := quoted.direct(nil); args != nil && !slices.Equal(args, []string{"program", value}) {
			t.Errorf("%q comes back as %q", value, args)
		}
	})
}
