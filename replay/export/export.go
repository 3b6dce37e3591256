// Package export writes runs for other tools: as tidy tables, as T4 results and
// as Go benchmark lines.
//
// A run is read twice. The first reading learns what is settled only after a
// sample, such as whether it is an outlier, and the second streams the rows.
package export

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"hone/events"
	"hone/replay/table"
)

// A definition says what a table's rows and columns are, in every format.
type definition struct {
	name string
	// rows passes on the rows that an event gives, if any.
	rows func(r *row, emit func() error) error
	// columns is given the experiments of all runs.
	columns func(experiments []*events.Experiment) []column
}

// A column takes its cell from a row.
type column struct {
	name string
	kind table.Type
	cell func(r *row) table.Cell
}

var definitions = []definition{
	{"samples", sampleRows, sampleColumns},
	{"builds", buildRows, buildColumns},
	{"models", modelRows, modelColumns},
	{"readings", readingRows, readingColumns},
	{"runs", runRows, runColumns},
}

// Tables lists the names of the tables, the usual one first.
func Tables() (names []string) {
	for _, d := range definitions {
		names = append(names, d.name)
	}
	return names
}

// WriteTable writes one of Tables, with the rows of each run in turn.
func WriteTable(w io.Writer, name string, format table.Format, sources []Source) error {
	d := definitions[slices.Index(Tables(), name)]
	experiments, err := experimentsOf(sources)
	if err != nil {
		return err
	}
	columns := d.columns(experiments)
	header, cells := make([]table.Column, len(columns)), make([]table.Cell, len(columns))
	for i, c := range columns {
		// DuckDB would take one run's whole values for integers, and round the next run's.
		if c.kind == table.Amount && len(sources) > 1 {
			c.kind = table.Real
		}
		header[i] = table.Column{Name: c.name, Type: c.kind}
	}
	out := format(w, header)
	err = eachEvent(sources, func(r *row) error {
		return d.rows(r, func() error {
			for i, c := range columns {
				cells[i] = c.cell(r)
			}
			return out.Write(cells)
		})
	})
	if err != nil {
		return err
	}
	return out.Close()
}

// A Refusal says that the runs cannot be exported in the way asked for.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// experimentsOf leaves out the runs that have no event yet.
func experimentsOf(sources []Source) ([]*events.Experiment, error) {
	var experiments []*events.Experiment
	named := map[string]bool{}
	for _, source := range sources {
		var started *events.Started
		err := source(nil, func(e events.Event) error {
			started, _ = e.Body.(*events.Started)
			return errEnough
		})
		switch {
		case err != nil && !errors.Is(err, errEnough):
			return nil, err
		case started == nil:
		case named[started.Run]:
			return nil, Refusal(fmt.Sprintf("run %s is named twice, so its rows would count twice", started.Run))
		default:
			experiments, named[started.Run] = append(experiments, &started.Experiment), true
		}
	}
	return experiments, nil
}
