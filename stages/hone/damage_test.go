package main

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"hone/events"
)

// only returns the one file of the project's state that a pattern matches.
func (f *fixture) only(pattern string) string {
	f.Helper()
	paths, err := filepath.Glob(filepath.Join(f.dir, ".hone", pattern))
	if err != nil || len(paths) != 1 {
		f.Fatalf("%s matches %q, %v", pattern, paths, err)
	}
	return paths[0]
}

// flip changes a bit of a file of the project's state, where find sees text.
func (f *fixture) flip(pattern string, find func(data, text []byte) int, text string) {
	f.Helper()
	data, err := os.ReadFile(f.only(pattern))
	f.must(err)
	data[find(data, []byte(text))] ^= 1
	f.must(os.WriteFile(f.only(pattern), data, 0o644))
}

func TestDamageToAnUnfinishedRunIsReportedAndMended(t *testing.T) {
	t.Parallel()
	const archive, store = "runs/*", "streams/*/*/*/streams/*/msgs/1.blk"
	// Every sample has the first, and every event the second.
	const sample, event = "wall_s", "body"
	for name, c := range map[string]struct {
		harm func(*fixture)
		want string
		// samples is how many of the four survive.
		samples int
	}{
		"archive":         {func(f *fixture) { f.flip(archive, bytes.Index, sample) }, "the archive is damaged", 4},
		"archive's start": {func(f *fixture) { f.flip(archive, bytes.Index, "hone-run") }, "first bytes are wrong", 4},
		"store":           {func(f *fixture) { f.flip(store, bytes.Index, sample) }, "the event store is damaged", 4},
		"store's end":     {func(f *fixture) { f.flip(store, bytes.LastIndex, event) }, "the event store is damaged", 4},
		"no store":        {func(f *fixture) { f.must(os.RemoveAll(f.only("streams"))) }, "the event store is damaged", 4},
		"both": {func(f *fixture) {
			f.flip(archive, bytes.Index, sample)
			f.flip(store, bytes.LastIndex, sample)
		}, "the archive is damaged", 3},
	} {
		t.Run(name, func(t *testing.T) {
			if testing.Short() && name != "both" && name != "store" {
				t.Skip("two cases take all paths")
			}
			t.Parallel()
			f := newFixture(t, "hone.toml", stalling)
			// Unlike a kill, this leaves the server an index that hides damage.
			first := f.startStalled()
			f.must(first.Process.Signal(os.Interrupt))
			first.status()
			f.unstall()
			before := bodies[*events.Sample](f.log())
			c.harm(f)
			resumed := f.expect(exitDone, "tune", "--json")
			f.wantText(&resumed.stderr, c.want, "resuming run 1-", "after "+strconv.Itoa(c.samples)+" samples", filepath.Dir(f.only("damaged/*/*")))
			f.wantBest(f.result(resumed), events.Better, "map[x:4]")
			if after := bodies[*events.Sample](f.log()); !reflect.DeepEqual(after[:c.samples], before[:c.samples]) {
				t.Error("the samples before the damage have changed")
			}
			f.expect(exitDone, "replay")
		})
	}
}

func TestWhatPrecedesDamageToAFinishedRunCanBeKept(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "hone.toml", printing("echo ok; echo time $((10 - x))", "params.x = [1, 2]"))
	samples := f.tune().Samples
	f.wantText(&f.expect(exitDone, "runs").stdout, "finished")
	f.flip("runs/*", bytes.LastIndex, "wall_s")
	f.wantText(&f.expect(exitDone, "runs").stdout, "damaged")
	var advice string
	for _, command := range []string{"events", "export", "replay"} {
		c := f.expect(exitBadInput, command)
		f.wantText(&c.stderr, "the archive is damaged")
		advice = regexp.MustCompile(`head -c .*`).FindString(c.stderr.String())
	}
	if c := f.startProgram("sh", "-c", strings.Replace(advice, "FILE", `"$0"`, 1), f.only("runs/*")); c.status() != 0 {
		t.Fatal(&c.stderr)
	}
	if rows := strings.Count(f.expect(exitDone, "export", "NAME.partial").stdout.String(), "\n") - 1; rows != samples-1 {
		t.Errorf("%d of %d samples are left", rows, samples)
	}
}
