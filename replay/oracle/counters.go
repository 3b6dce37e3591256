package oracle

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Counters is a table with a row for each program of a suite.
type Counters struct {
	// Key is the name of the first column, which holds the Programs.
	Key      string
	Programs []string
	// Names are those of the other columns. Counts are by program, and NaN where missing.
	Names  []string
	Counts [][]float64
}

// ReadCounters reads a CSV table whose first column is named like one of keys.
func ReadCounters(r io.Reader, keys []string) (*Counters, error) {
	text, err := readText(r, maxBytes)
	if err != nil {
		return nil, err
	}
	s, err := openSheet(text, headerRule{
		fewest: 3,
		matches: func(names []string) bool {
			return slices.ContainsFunc(keys, func(key string) bool { return strings.EqualFold(key, names[0]) })
		},
		missing: "the first column does not name the programs", advice: "name it as in the table of times",
	})
	if err != nil {
		return nil, err
	}
	table := &Counters{Key: s.names[0], Names: s.names[1:]}
	err = s.eachRow(func(r row) error {
		if slices.Contains(table.Programs, unguard(r.cells[0])) {
			return fmt.Errorf("%v has a row already; remove one", s.cell(r, 0))
		}
		counts := make([]float64, len(table.Names))
		for i := range counts {
			var err error
			if counts[i], err = s.measurement(r, i+1); err != nil {
				return err
			}
		}
		table.Programs, table.Counts = append(table.Programs, unguard(r.cells[0])), append(table.Counts, counts)
		return nil
	})
	if err == nil && len(table.Programs) == 0 {
		err = errors.New("the table has no rows")
	}
	if err != nil {
		return nil, err
	}
	return table, s.marks.check(s.delimiter)
}
