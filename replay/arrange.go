package replay

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hone/events"
	"hone/events/honefile"
	"hone/events/space"
	"hone/replay/oracle"
)

// The files in the folder of a recorded suite.
const (
	suiteTimes    = "times.csv"
	suiteCounters = "counters.csv"
)

const (
	// suiteRuns is how many runs a recorded suite charges for a time, and for each counter.
	suiteRuns = 5
	// suiteRegisters is how many counters a strategy may take one run to read.
	suiteRegisters = 4
)

// Subject returns what can be learned from the recording as it is arranged.
func (r *Recording) Subject() events.Subject {
	if r.Study == nil {
		return events.RunTime
	}
	return r.Study.Subject()
}

func (r *Recording) find(name string) (int, error) {
	at := slices.IndexFunc(r.Params, func(p space.Param) bool { return p.Name == name })
	if at < 0 {
		at = slices.IndexFunc(r.Params, func(p space.Param) bool { return strings.EqualFold(p.Name, name) })
	}
	if at < 0 {
		return 0, fmt.Errorf("%s has no parameter %q; it has %s", r.Name, name, strings.Join(r.paramNames(), ", "))
	}
	return at, nil
}

func (r *Recording) paramNames() []string {
	names := make([]string, len(r.Params))
	for i := range r.Params {
		names[i] = r.Params[i].Name
	}
	return names
}

// moved returns the recording with one parameter in another place, and with the
// first point's values as the defaults.
func (r *Recording) moved(from, to int) (*Recording, error) {
	points := slices.Clone(r.Points)
	for i := range points {
		points[i].Config = move(points[i].Config, from, to)
	}
	arranged, err := NewRecording(r.Name, move(r.Params, from, to), points, r.Maximize)
	if err != nil {
		return nil, err
	}
	for i := range arranged.Params {
		arranged.Params[i].Default = points[0].Config[i]
	}
	return arranged, nil
}

func move[T any](values []T, from, to int) []T {
	return slices.Insert(slices.Delete(slices.Clone(values), from, from+1), to, values[from])
}

// ForChoice arranges the recording for learning which value of a parameter is
// best, with all others as inputs. Ties go to prefer, or if that is empty to the
// first value recorded.
func (r *Recording) ForChoice(choose, prefer string) (*Recording, error) {
	at, err := r.find(choose)
	if err != nil {
		return nil, err
	}
	arranged, err := r.moved(at, 0)
	if err != nil {
		return nil, err
	}
	chosen := &arranged.Params[0]
	if len(chosen.Values) < 2 || len(chosen.Values) > honefile.MaxVariants {
		return nil, fmt.Errorf("a choice is between 2 to %d variants, and %s has %d in %s", honefile.MaxVariants, chosen.Name, len(chosen.Values), r.Name)
	}
	if prefer != "" {
		variant := slices.IndexFunc(chosen.Values, func(value float64) bool {
			return chosen.Format(value) == prefer || fmt.Sprint(chosen.Typed(value)) == prefer
		})
		if variant < 0 {
			return nil, fmt.Errorf("%s never has the value %q in %s, so that cannot be preferred", chosen.Name, prefer, r.Name)
		}
		chosen.Default = chosen.Values[variant]
	}
	arranged.Study = &events.Study{Inputs: len(r.Params) - 1, Choose: chosen.Name}
	return arranged, nil
}

// without returns the recording less the rows that leftOut accepts.
func (r *Recording) without(leftOut func(row int) bool) *Recording {
	kept := *r
	kept.Points = nil
	var configs [][]float64
	for row, point := range r.Points {
		if !leftOut(row) {
			kept.Points, configs = append(kept.Points, point), append(configs, point.Config)
		}
	}
	kept.table = space.NewTable(configs)
	return &kept
}

func isSuiteFolder(name string) bool {
	_, err := os.Stat(filepath.Join(name, suiteCounters))
	return err == nil
}

// openSuite reads a table of times, whose first row has the baseline's setting,
// and a table of each program's instruction count and other counters.
func openSuite(dir string, columns oracle.Columns) (*Recording, error) {
	columns.Ignore = append(slices.Clip(columns.Ignore), "size_bytes")
	if _, err := os.Stat(filepath.Join(dir, suiteTimes)); err != nil {
		return nil, fmt.Errorf("%s has a %s but no %s, and a suite needs both", dir, suiteCounters, suiteTimes)
	}
	times, err := OpenRecording(filepath.Join(dir, suiteTimes), columns)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, suiteCounters)
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	counters, err := oracle.ReadCounters(file, times.paramNames(), columns)
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	at, _ := times.find(counters.Key) // the header was found by it
	r, err := times.moved(at, len(times.Params)-1)
	if err != nil {
		return nil, err
	}
	for i := range r.Points {
		point := &r.Points[i]
		if point.Seconds = slices.Clone(point.Seconds); len(point.Seconds) == 1 {
			point.Seconds[0] *= suiteRuns
		}
	}
	r.Name, r.profiles = dir, map[string]*events.Reading{}
	r.Study = &events.Study{Inputs: 1, Suite: &events.Suite{Source: "oracle", Counters: counters.Names[1:], PerRun: suiteRegisters}}
	return r, r.addProfiles(counters, path)
}

func (r *Recording) addProfiles(counters *oracle.Counters, path string) error {
	programs, experiment := &r.Params[len(r.Params)-1], r.studyExperiment()
	for _, program := range programs.Values {
		name, workload := programs.Format(program), space.Config{program}
		counts := counters.Counts[name]
		if baseline, found := r.table.Row(experiment.BaselineOn(workload)); !found || r.Points[baseline].Failed {
			return fmt.Errorf("%s has no time for %s at the setting of its first row, which is the baseline", filepath.Join(r.Name, suiteTimes), name)
		} else if counts == nil {
			return fmt.Errorf("%s has no row for %s; name each program as %s does", path, name, suiteTimes)
		} else if !(counts[0] > 0) {
			return fmt.Errorf("%s has no instruction count for %s; it belongs in the second column", path, name)
		}
		reading := &events.Reading{Source: r.Study.Suite.Source, Divisor: events.Count{Name: counters.Names[0], Value: counts[0]}}
		for i, value := range counts[1:] {
			count := events.Count{Name: counters.Names[1+i], Missing: math.IsNaN(value)}
			if !count.Missing {
				count.Value = value
			}
			reading.Counts = append(reading.Counts, count)
		}
		r.profiles[workload.Key()] = reading
	}
	return nil
}
