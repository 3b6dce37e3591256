package oracle

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"hone/events/space"
)

var errNoMeasurements = errors.New("the file holds no measurements")

// An observation is one row or entry of a file. Without samples it is a failure,
// unless another observation of its configuration has some.
type observation struct {
	buildSeconds float64
	samples      []float64
	seconds      []float64 // nil when each sample is its own cost
	value        float64
	disqualifies bool // the configuration failed, whatever its other observations say
}

// A pool gathers observations. They can be merged only at the end, when the
// kinds of the parameters say which spellings are the same value.
type pool struct {
	domains      []*domain
	codes        []uint32 // for each observation, a code in each domain
	observations []observation
}

func newPool(names []string) (*pool, error) {
	if len(names) == 0 {
		return nil, errors.New("there are no parameters")
	}
	if len(names) > maxColumns {
		return nil, fmt.Errorf("%d parameters are more than the limit of %d", len(names), maxColumns)
	}
	p := &pool{}
	seen := map[string]bool{}
	for _, name := range names {
		if seen[name] {
			return nil, fmt.Errorf("two parameters are named %q", name)
		}
		seen[name] = true
		p.domains = append(p.domains, &domain{name: name, codes: map[string]uint32{}})
	}
	return p, nil
}

// add records o for the configuration spelt by config. Without a line, entries are counted.
func (p *pool) add(config []string, line int, o observation) error {
	if len(p.observations) == maxRows {
		return errTooManyRows
	}
	for i, text := range config {
		p.codes = append(p.codes, p.domains[i].code(text, cmp.Or(line, len(p.observations)+1)))
	}
	p.observations = append(p.observations, o)
	return nil
}

// table merges the observations, reading the parameters' values with interpret.
func (p *pool) table(maximize bool, interpret func(*domain) (Param, []float64, error)) (*Table, error) {
	if len(p.observations) == 0 {
		return nil, errNoMeasurements
	}
	t := &Table{Maximize: maximize, Params: make([]Param, len(p.domains))}
	values := make([][]float64, len(p.domains))
	for i, d := range p.domains {
		var err error
		if t.Params[i], values[i], err = interpret(d); err != nil {
			return nil, err
		}
	}
	t.Points = p.merge(values)
	if !slices.ContainsFunc(t.Points, func(point Point) bool { return !point.Failed }) {
		return nil, fmt.Errorf("no configuration succeeded: none of the %d recorded has a usable sample", len(t.Points))
	}
	return t, nil
}

// merge makes one point of each configuration. values[i][code] is what a code of domain i stands for.
func (p *pool) merge(values [][]float64) []Point {
	var (
		points = make([]Point, 0, len(p.observations))
		builds = make([]int, len(p.observations))
		index  = space.NewTable(nil)
		config = make([]float64, len(values))
	)
	for row, o := range p.observations {
		for i, code := range p.codes[row*len(values):][:len(values)] {
			config[i] = values[i][code]
		}
		at, isNew := index.Add(config)
		if isNew {
			points, config = append(points, Point{Config: config}), make([]float64, len(values))
		}
		points[at].absorb(o)
		// A repeat often reuses the build and records none, which must not dilute the mean.
		if isTime(o.buildSeconds) {
			builds[at]++
			points[at].BuildSeconds += (o.buildSeconds - points[at].BuildSeconds) / float64(builds[at])
		}
	}
	for i := range points {
		points[i].settle()
	}
	return points
}

func (p *Point) absorb(o observation) {
	p.Failed = p.Failed || o.disqualifies
	if len(o.samples) == 0 {
		return
	}
	p.Samples = append(p.Samples, o.samples...)
	p.Seconds = append(p.Seconds, o.seconds...)
	share := float64(len(o.samples)) / float64(len(p.Samples))
	p.Value += o.value*share - p.Value*share
}

func (p *Point) settle() {
	switch {
	case p.Failed || len(p.Samples) == 0:
		*p = Point{Config: p.Config, BuildSeconds: p.BuildSeconds, Failed: true}
	case p.Seconds == nil || slices.Equal(p.Seconds, p.Samples):
		p.Seconds = p.Samples
	}
}

func mean(samples []float64) float64 {
	var m float64
	for i, x := range samples {
		n := float64(i + 1)
		m += x/n - m/n // unlike a sum, this cannot overflow
	}
	return m
}
