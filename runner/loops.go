package runner

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"hone/events"
	"hone/events/space"
	"hone/runner/process"
	"hone/runner/profile"
)

// mostLoops bounds those in a profile, which keeps the ones that take longest.
const mostLoops = 300

// CheckThreads refuses an input with more threads than this host has cores, as
// their loops would wait for each other.
func CheckThreads(experiment *events.Experiment, input space.Config) error {
	for _, v := range space.Variables(experiment.Space.Inputs, input) {
		if threads, _ := strconv.Atoi(v.Text); v.Name == events.ThreadsInput && threads > runtime.NumCPU() && !experiment.Unrolling.Oversubscribe {
			return fmt.Errorf("%d threads are more than this host's %d cores; use fewer, or add --oversubscribe", threads, runtime.NumCPU())
		}
	}
	return nil
}

// A loopWatch reads the loops of a run that is about them.
type loopWatch struct {
	// path is the file of the latest profile or tally.
	path string
	// artifacts holds what is known of each, by its hash.
	artifacts map[string]*loopIndex
}

// A loopIndex finds the loops of one artifact.
type loopIndex struct {
	loops []events.Loop
	find  profile.Finder
	maps  map[string]*profile.Map
}

// prepare makes a command leave a tally in the count phase, and else a profile.
func (w *loopWatch) prepare(round *events.Round, command *process.Command) error {
	if round.Phase == events.PhaseCount {
		command.Env = append(command.Env, profile.TallyVariable+"="+w.path)
		return profile.NewTally(w.path, len(round.Counters))
	}
	self, err := os.Executable()
	command.Args = slices.Concat([]string{self, "loops", "sample", "--", w.path}, command.Args)
	return err
}

// read gives the sample of a run in dir its reading.
func (w *loopWatch) read(round *events.Round, slot slot, dir string) error {
	if round.Phase == events.PhaseCount {
		return w.readTally(round.Counters, slot.sample)
	}
	index, err := w.index(slot.artifact, dir)
	if err != nil {
		return err
	}
	sampled, err := profile.Load(w.path)
	if err != nil {
		return err
	}
	seconds, err := index.attribute(sampled, dir)
	if err != nil {
		return err
	}
	reading := &events.Reading{Source: events.SourceProfile, Runs: 1, Divisor: events.Count{Name: "program", Value: float64(sampled.Total) * profile.Period.Seconds()}}
	names := round.Counters
	if round.Phase == events.PhaseBaseline {
		longest := slices.DeleteFunc(slices.Clone(index.loops), func(loop events.Loop) bool { return seconds[loop.Name()] == 0 })
		slices.SortStableFunc(longest, func(a, b events.Loop) int { return cmp.Compare(seconds[b.Name()], seconds[a.Name()]) })
		for _, loop := range longest[:min(len(longest), mostLoops)] {
			if names = append(names, loop.Name()); slot.closesBaseline {
				slot.sample.Loops = append(slot.sample.Loops, loop)
			}
		}
	}
	for _, name := range names {
		reading.Counts = append(reading.Counts, events.Count{Name: name, Value: seconds[name]})
	}
	slot.sample.Reading = reading
	return nil
}

func (w *loopWatch) readTally(names []string, sample *events.Sample) error {
	counts, err := profile.ReadTally(w.path, len(names))
	sample.Reading = &events.Reading{Source: events.SourceTally, Runs: 1, Counts: make([]events.Count, 2*len(names))}
	for i, count := range counts {
		sample.Reading.Counts[i] = events.Count{Name: names[i], Value: float64(count.Iterations)}
		sample.Reading.Counts[len(names)+i] = events.Count{Name: names[i] + events.EntriesSuffix, Value: float64(count.Entries)}
	}
	return err
}

func (w *loopWatch) index(artifact, dir string) (*loopIndex, error) {
	if index := w.artifacts[artifact]; index != nil {
		return index, nil
	}
	index := &loopIndex{maps: map[string]*profile.Map{}}
	data, err := os.ReadFile(filepath.Join(dir, events.LoopManifest))
	if err == nil {
		index.loops, index.find, err = events.ParseLoops(data)
	}
	w.artifacts[artifact] = index
	return index, err
}

// attribute returns the seconds of each loop, by its name.
func (x *loopIndex) attribute(sampled *profile.Profile, dir string) (map[string]float64, error) {
	dir, err := filepath.EvalSymlinks(dir) // as the kernel names it
	hits := make([]int, len(x.loops))
	for file, offsets := range sampled.Hits {
		if _, missing := os.Stat(file); err != nil || missing != nil || !strings.HasPrefix(file, dir+"/") {
			continue
		}
		if x.maps[file] == nil {
			if x.maps[file], err = profile.ReadMap(file, x.find); err != nil {
				return nil, fmt.Errorf("read the debugging information of %s: %w", file[len(dir)+1:], err)
			}
		}
		for offset, count := range offsets {
			if loop := x.maps[file].Loop(offset); loop >= 0 {
				hits[loop] += count
			}
		}
	}
	seconds := map[string]float64{}
	for i, count := range hits {
		seconds[x.loops[i].Name()] = float64(count) * profile.Period.Seconds()
	}
	return seconds, err
}
