package unrolling

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"hone/events"
)

// A Sample is a case with the workload that it was measured on.
type Sample struct {
	*Case
	Program  string
	Workload *Workload
	// Level is the place of the workload's size among its program's.
	Level int
}

// A Benchmark is all that was measured of one program.
type Benchmark struct {
	Name    string
	Samples []Sample
	sizes   []string
}

// A Corpus is the benchmarks that a learner may learn from.
type Corpus []*Benchmark

// Add takes a result. One that has the name of an earlier program and one of its
// loops is of that program, so that no program is tested on itself.
func (c *Corpus) Add(result *Result) {
	at := slices.IndexFunc(*c, func(b *Benchmark) bool { return b.holds(result) })
	if at < 0 {
		at, *c = len(*c), append(*c, &Benchmark{Name: result.Program})
	}
	b := (*c)[at]
	for i := range result.Workloads {
		w := &result.Workloads[i]
		if !slices.Contains(b.sizes, w.Size) {
			b.sizes = append(b.sizes, w.Size)
		}
		for j := range w.Cases {
			b.Samples = append(b.Samples, Sample{&w.Cases[j], b.Name, w, slices.Index(b.sizes, w.Size)})
		}
	}
}

func (b *Benchmark) holds(result *Result) bool {
	return b.Name == result.Program && slices.ContainsFunc(result.Workloads, func(w Workload) bool {
		return slices.ContainsFunc(b.Samples, func(s Sample) bool { return len(w.Cases) > 0 && s.Name() == w.Cases[0].Name() })
	})
}

// AddRun takes the gains of a run of `hone loops measure`.
func (c *Corpus) AddRun(read func(deliver func(events.Event) error) error) error {
	var survey Survey
	if err := read(survey.Fold); err != nil {
		return err
	} else if !survey.IsSurvey() {
		return errNoGains
	}
	return c.addMeasured(new(survey.Result()))
}

var errNoGains = errors.New("it has no unroll gains; `hone loops measure` finds them")

func (c *Corpus) addMeasured(result *Result) error {
	if result.Rounds < 2 {
		return errNoGains
	}
	c.Add(result)
	return nil
}

// AddJSON takes the results that `hone loops measure --json` printed, one after another.
func (c *Corpus) AddJSON(text io.Reader) error {
	decoder := json.NewDecoder(text)
	for count := 1; count == 1 || decoder.More(); count++ {
		var result Result
		if err := decoder.Decode(&result); err != nil {
			return fmt.Errorf("result %d is not the JSON of `hone loops measure`: %w", count, err)
		} else if err := c.addMeasured(&result); err != nil {
			return fmt.Errorf("result %d: %w", count, err)
		}
	}
	return nil
}

//go:embed gains.json.gz
var recorded []byte

// Recorded returns the gains that come with hone.
func Recorded() (Corpus, error) {
	var c Corpus
	text, err := gzip.NewReader(bytes.NewReader(recorded))
	if err == nil {
		err = c.AddJSON(text)
	}
	return c, err
}

// samples returns those of all benchmarks but one, which may be nil.
func (c Corpus) samples(without *Benchmark) []Sample {
	var all []Sample
	for _, b := range c {
		if b != without {
			all = append(all, b.Samples...)
		}
	}
	return all
}

// measured returns the samples whose gain by a factor is that of unrolling.
func measured(samples []Sample, factor int) []Sample {
	return slices.DeleteFunc(slices.Clone(samples), func(s Sample) bool { return s.Gain(factor) == nil || !s.Gain(factor).Verdict.Measured() })
}
