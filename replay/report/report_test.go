package report

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"golang.org/x/net/html"

	"hone/events"
	"hone/events/space"
	"hone/replay"
	"hone/replay/report/chart"
	"hone/replay/wording"
	"hone/stages"
)

// hostile would be markup in a page, in an attribute and in a chart, and would reverse a line.
const hostile = `"'></text><script>x</script>&lt;` + "\u202e\x1b"

// A world runs fastest at a tile of 8 with the second mode, and on one host is
// slower and noisier. Large tiles fail to build, and the third mode crashes.
type world struct{ rng *rand.Rand }

func (world) Build(trial *events.Trial) *events.Built {
	if tile := trial.Config[0]; tile > 16 {
		return &events.Built{Trial: trial.ID, Status: events.BuildFailed, Seconds: 1, Detail: fmt.Sprintf("exit status 1\nIn main:\n/src/%[1]v/a.c:%[1]v: error: too large", tile)}
	}
	return &events.Built{Trial: trial.ID, Status: events.OK, Seconds: 1}
}

func (w world) Sample(trial *events.Trial, sample *events.Sample) {
	tile, mode := trial.Config[0], trial.Config[1]
	if mode == 2 {
		sample.Status, sample.Detail = events.Crashed, "exit status 3\n"+hostile
		return
	}
	value := (1 + math.Abs(tile-8)/20) * (2 - mode) * math.Exp(0.01*w.rng.NormFloat64())
	if sample.Host == hostile {
		value *= 1.2 * math.Exp(0.04*w.rng.NormFloat64())
	}
	sample.Status, sample.Value, sample.Wall, sample.Others = events.OK, value, value, []float64{100 * tile}
}

func simulate(job events.Job, others ...events.Goal) (log []events.Event) {
	started := &events.Started{Run: "1-abcdef", Logic: stages.Logic, Settings: events.Settings{Job: job, Strategy: events.StrategyRandom, Seed: 1}}
	if job == events.JobRecord {
		started.Settings.FixedSamples = 6
	}
	started.Experiment = events.Experiment{
		Build: events.BuildStep{Command: "make"}, Run: events.RunStep{Command: "./run", Objective: events.WallTime, Others: others},
		Space: space.Spec{Params: []space.Param{
			{Name: "tile", Kind: space.Int, Min: 1, Max: 20, Step: 1, Default: 4, ToBuild: true},
			{Name: "mode", Kind: space.Text, Labels: []string{"plain", hostile, "broken"}, Values: space.Indexes(3), ToRun: true},
			{Name: "idle", Kind: space.Bool, Values: space.Indexes(2), ToRun: true},
		}},
	}
	session := &events.Session{Limits: events.Limits{Evaluations: 80}, Capacity: events.Capacity{Runners: 2, Builders: 2, Hosts: []string{"steady", hostile}}}
	err := new(replay.Simulation).Run(started, session, world{rand.New(rand.NewPCG(1, 2))}, func(e events.Event) bool {
		log = append(log, e)
		return true
	})
	if err != nil {
		panic(err)
	}
	return log
}

var tuning = sync.OnceValue(func() []events.Event { return simulate(events.JobTune) })

func fold(t *testing.T, log []events.Event) *Run {
	t.Helper()
	run, err := Read(func(deliver func(events.Event) error) error {
		for _, e := range log {
			if err := deliver(e); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return run
}

// shown returns a page's text as a browser reads it. The page must run nothing and load nothing.
func shown(t *testing.T, page *Page) string {
	t.Helper()
	var written bytes.Buffer
	if err := page.Write(&written); err != nil {
		t.Fatal(err)
	}
	document, err := html.Parse(&written)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	for node := range document.Descendants() {
		if node.Type == html.TextNode && node.Parent.Data != "style" {
			text.WriteString(node.Data)
		} else if node.Type == html.ElementNode && node.Data == "script" {
			t.Fatal("the page has a script")
		}
		for _, a := range node.Attr {
			if a.Key == "src" || strings.HasPrefix(a.Key, "on") || strings.Contains(a.Val, "ZgotmplZ") || a.Key == "href" && a.Val[0] != '#' && a.Val != "data:," {
				t.Fatalf("%s has %s=%q", node.Data, a.Key, a.Val)
			}
		}
	}
	for _, flaw := range []string{"\u202e", "\x1b", "NaN", "+Inf", "%!"} {
		if strings.Contains(text.String(), flaw) {
			t.Fatalf("the page shows %q:\n%s", flaw, &text)
		}
	}
	return text.String()
}

func section(t *testing.T, page *Page, title string) Section {
	t.Helper()
	at := slices.IndexFunc(page.Sections, func(s Section) bool { return s.Title == title })
	if at < 0 {
		t.Fatalf("there is no section %q in:\n%s", title, shown(t, page))
	}
	return page.Sections[at]
}

func points(c *chart.Chart, shape chart.Shape) (all []chart.Point) {
	for _, mark := range c.Marks {
		if mark.Shape == shape {
			all = append(all, mark.Points...)
		}
	}
	return all
}

func TestAPageOpensWithTheAnswerAndPlotsItsPairs(t *testing.T) {
	run := fold(t, tuning())
	page, verdict := run.Page(), run.ledger.Finished.Verdict
	text := shown(t, page)
	if opening := "hone tune 1-abcdef\n\nBetter than the baseline: " + wording.Speedup(verdict.Speedup); !strings.Contains(text, opening) || page.Tone != Good {
		t.Errorf("%q is missing from:\n%s", opening, text)
	}
	if !strings.Contains(text, "exit status 3\n"+wording.Printable(hostile)) {
		t.Errorf("a program's output is not shown as it is:\n%s", text)
	}
	pairs, product := points(section(t, page, "Baseline and winner").Charts[1], chart.Dots), 1.0
	for _, pair := range pairs {
		product *= pair.Y
	}
	if mean := math.Pow(product, 1/float64(len(pairs))); len(pairs) != verdict.Pairs || math.Abs(mean-verdict.Speedup.Estimate) > 1e-9 {
		t.Errorf("%d pairs with a mean of %v are drawn for %+v", len(pairs), mean, verdict)
	}
	if matter := section(t, page, "Which parameters matter").Charts[1].Y.Names; !slices.Equal(matter, []string{"mode", "tile"}) {
		t.Errorf("%q matter", matter)
	}
}

func TestAnUnfinishedRunConfirmsNothing(t *testing.T) {
	log := tuning()
	for _, length := range slices.Concat(indexes(12), thin(indexes(len(log)), 6)) {
		page := fold(t, log[:length]).Page()
		if text := shown(t, page); page.Tone != Open || strings.Contains(text, "95%") || strings.Contains(text, "Better") || strings.Contains(text, "winner") {
			t.Errorf("after %d events:\n%s", length, text)
		}
	}
}

func TestFailuresAreGroupedByCause(t *testing.T) {
	run := fold(t, tuning())
	var got []string
	for _, row := range section(t, run.Page(), "Failures").Text[0].Rows {
		common, _, _ := strings.Cut(row[4], " of ")
		got = append(got, row[1]+" "+row[2]+": "+common)
	}
	want := []string{
		fmt.Sprint(run.summary.Failures[events.Crashed], " crashed: mode=broken, against 0"),
		fmt.Sprint(run.summary.Failures[events.BuildFailed], " build failed: tile from 17 to 20, against 0"),
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEachHostHasItsOwnNoiseAndTimeAddsUp(t *testing.T) {
	run := fold(t, simulate(events.JobRecord))
	page := run.Page()
	rows := section(t, page, "Noise and drift by host").Text[0].Rows
	for name, truth := range map[string]float64{"steady": 1, hostile: math.Hypot(1, 4)} {
		row := rows[slices.IndexFunc(rows, func(row []string) bool { return row[0] == name })]
		if noise, _ := strconv.ParseFloat(strings.TrimSuffix(row[2], "%"), 64); math.Abs(noise/truth-1) > 0.3 {
			t.Errorf("a noise of %.1f%% is shown as %q", truth, row)
		}
	}
	var seconds float64
	for ends := range slices.Chunk(points(section(t, page, "Where the time went").Charts[0], chart.Boxes), 2) {
		seconds += ends[1].X - ends[0].X
	}
	if math.Abs(seconds-2*run.ledger.Active) > 1e-6 {
		t.Errorf("the bars have %v s of the %v s of two workers", seconds, 2*run.ledger.Active)
	}
}

func TestAFrontIsDrawnAsConfirmed(t *testing.T) {
	run := fold(t, simulate(events.JobTune, events.Goal{Objective: events.ArtifactSize}))
	page := run.Page()
	var want []chart.Point
	for _, member := range run.ledger.Finished.Front {
		want = append(want, chart.Point{X: member.Speedup.Estimate, Y: member.Others[0].Estimate})
	}
	if got := points(section(t, page, "Pareto front").Charts[0], chart.Dots); len(want) < 2 || !slices.Equal(got, want) || !strings.Contains(shown(t, page), "Member 2:") {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnEventOutOfPlaceIsRefused(t *testing.T) {
	_, err := Read(func(deliver func(events.Event) error) error {
		for {
			if err := deliver(tuning()[0]); err != nil {
				return err
			}
		}
	})
	if err == nil || !strings.Contains(err.Error(), "does not fit") {
		t.Errorf("got %v", err)
	}
}
