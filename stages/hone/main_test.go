package main

import (
	"regexp"
	"strings"
	"testing"
)

func TestVersion(t *testing.T) {
	t.Parallel()
	if got := newFixture(t).expect(exitDone, "--version").stdout.String(); !regexp.MustCompile(`^hone \S+ \(format 1, deciding stages \d+, go\S+ \w+/\w+\)\n$`).MatchString(got) {
		t.Errorf("got %q", got)
	}
}

func TestCompletion(t *testing.T) {
	t.Parallel()
	f := newFixture(t, ".hone/runs/1-abcdef.hone", "", "far/.hone/runs/2-abcdef.hone", "", "far/.hone/runs/3-abcdef.partial", "")
	for typed, want := range map[string]string{
		"replay ":          "1-abcdef\n:0\n",
		"export . far/3":   "far/3-abcdef\n:0\n",
		"tune --from far/": "far/2-abcdef\nfar/3-abcdef\n:0\n",
		"predict . ":       ":0\n",
		"tune --strategy ": "model\nrandom\nexhaustive\n:4\n",
	} {
		if got := f.expect(exitDone, strings.Split("__complete "+typed, " ")...).stdout.String(); got != want {
			t.Errorf("%q gives %q", typed, got)
		}
	}
	f.wantText(&f.expect(exitDone, "__complete", "init", "--example", "").stdout, "\nmatmul\n", "\nloops/lu\n")
	f.wantText(&f.expect(exitDone, "completion", "bash").stdout, "__start_hone")
}

func TestNoColorKeepsEscapeSequencesFromATerminal(t *testing.T) {
	needs(t, "script")
	t.Parallel()
	f := newFixture(t, "hone.toml", printing("echo ok; echo time $x", "params.x = [1, 2]"))
	for value, want := range map[string]bool{"": true, "1": false} {
		c := f.on("terminal", "TERM=xterm", "NO_COLOR="+value, "SHELL=/bin/sh", "SELF="+f.self()).startProgram("script", "-qec", `"$SELF" tune`, "/dev/null")
		if c.status() != exitDone || strings.Contains(c.stdout.String(), "\x1b") != want {
			t.Errorf("with NO_COLOR=%s: %q%s", value, &c.stdout, &c.stderr)
		}
	}
}
