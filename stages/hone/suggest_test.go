package main

import (
	"encoding/json"
	"slices"
	"testing"

	"hone/events"
	"hone/replay"
)

// pager touches so many pages, and claims that -DFAST helps only if those are many.
// With few it computes instead, as perf may have only CPU time to divide the faults by.
const pager = `#include <stdio.h>
#include <stdlib.h>
int main(int count, char **arguments) {
	long pages = atol(arguments[1]);
	volatile char *memory = malloc(4096 * (pages + 1));
	for (long i = 0; i < pages; i++) memory[4096 * i] = 1;
	volatile double busy = 3;
	for (int i = 0; pages < 1000 && i < 1000000; i++) busy = 7 / busy;
	double time = 1;
#ifdef FAST
	time = pages > 1000 ? 0.5 : 2;
#endif
#ifdef SLOW
	time *= 1.1;
#endif
	printf("answer %ld\ntime %g\n", pages, time);
}
`

func pagerExperiment(pages, rest string) string {
	return "[build]\ncommand = 'cc $flags pager.c -o pager'\noutputs = ['pager']\nparams.flags = { flags = ['-DSLOW', '-DFAST'] }\n" +
		printing("./pager $pages", "[inputs]\npages = "+pages+"\n"+rest)
}

func TestASuiteAdvisesANewProgram(t *testing.T) {
	t.Parallel()
	for source, c := range map[string]struct{ tool, counters string }{
		"cachegrind": {"valgrind", `["D1mw"]`},
		"perf":       {"perf", `["page-faults"]`},
	} {
		t.Run(source, func(t *testing.T) {
			if source != "perf" {
				skipIfShort(t)
			}
			t.Parallel()
			needs(t, c.tool)
			f := newFixture(t, "pager.c", pager, "hone.toml", pagerExperiment("[1, 2, 3, 8000, 8100, 8200]", "[learn]\nsource = '"+source+"'\ncounters = "+c.counters))
			result := f.learn()
			readings := slices.DeleteFunc(bodies[*events.Sample](f.log()), func(s *events.Sample) bool { return s.Reading == nil })
			if len(readings) != 6 || readings[0].Reading.Source != source || readings[0].Wall <= 0 || len(result.Counters) != 1 {
				t.Fatalf("%d readings gave %+v", len(readings), result)
			}
			f.wantText(&f.expect(exitBadInput, "export", "--format", "c").stderr, "hone suggest")

			other := newFixture(t, "pager.c", pager, "hone.toml", pagerExperiment("[8050]", ""))
			var advice replay.Advice
			f.must(json.Unmarshal([]byte(other.expect(exitDone, "suggest", f.dir, "--json").stdout.String()), &advice))
			if first := advice.Suggestions[0]; first.Params["flags"] != "-DFAST" || first.Speedup < 1.2 || len(advice.Counters) != 1 {
				t.Errorf("got %+v", advice)
			}
			other.expect(exitDone, "replay")
			other.wantBest(other.tune("--from", f.dir), events.Better, "map[flags:-DFAST]")
			if first := bodies[*events.Request](other.log())[1]; !slices.Equal(first.Config, []float64{0, 1}) {
				t.Errorf("tuning began with %v", first.Config)
			}
		})
	}
}
