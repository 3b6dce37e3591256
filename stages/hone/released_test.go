package main

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The files in testdata were written by the first release, and must never be made anew.
func TestARunOfTheFirstReleaseOpensWhole(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	archive, err := filepath.Abs("testdata/format1.hone")
	f.must(err)
	if lines := strings.Count(f.expect(exitDone, "events", archive).stdout.String(), "\n"); lines != 95 {
		t.Errorf("it has %d events", lines)
	}
	saved, err := os.ReadFile("testdata/format1.csv")
	f.must(err)
	then, err := csv.NewReader(strings.NewReader(string(saved))).ReadAll()
	f.must(err)
	now, err := csv.NewReader(strings.NewReader(f.expect(exitDone, "export", archive).stdout.String())).ReadAll()
	if err != nil || len(now) != len(then) {
		t.Fatalf("%d rows, once %d: %v", len(now), len(then), err)
	}
	for column, name := range then[0] {
		at := slices.Index(now[0], name)
		for row := range then {
			if at < 0 || now[row][at] != then[row][column] {
				t.Fatalf("column %s has changed in row %d", name, row)
			}
		}
	}
	f.expect(exitDone, "compare", archive, "--seeds", "1")
	if c := f.start("replay", archive); c.status() != exitDone {
		f.wantText(&c.stderr, "version 1 of the deciding stages")
	}
}
