package oracle

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"hone/replay/table"
)

// Counters is a table with a row for each program of a suite.
type Counters struct {
	// Key is the name of the first column, which holds the programs.
	Key string
	// Names are those of the counters, of which the first counts instructions.
	Names []string
	// Counts are by program, and NaN where missing.
	Counts map[string][]float64
}

var instructionCount = regexp.MustCompile(`(?i)^(instructions(:u)?|ir)$`)

// ReadCounters reads a CSV table whose first column is named like one of keys.
func ReadCounters(r io.Reader, keys []string, columns Columns) (*Counters, error) {
	text, err := readText(r, maxBytes)
	if err != nil {
		return nil, err
	}
	s, err := openSheet(text, headerRule{
		fewest: 3,
		matches: func(names []string) bool {
			return slices.ContainsFunc(keys, func(key string) bool { return strings.EqualFold(key, names[firstNamed(names)]) })
		},
		missing: "the first column does not name the programs", advice: "name it as in the table of times",
	})
	if err != nil {
		return nil, err
	}
	key := firstNamed(s.names)
	counters := &Counters{Key: s.names[key], Counts: map[string][]float64{}}
	kept, err := counters.nameCounters(s.names, key, columns)
	if err != nil {
		return nil, fmt.Errorf("line %d: %w", s.line, err)
	}
	err = s.eachRow(func(r row) error {
		program := strings.Clone(table.Unguard(r.cells[key]))
		if program == "" {
			return fmt.Errorf("line %d: the row names no program; name it, or remove the row", r.line)
		} else if counters.Counts[program] != nil {
			return fmt.Errorf("%v has a row already; remove one", s.cell(r, key))
		}
		counts := make([]float64, len(kept))
		for i, column := range kept {
			var err error
			if counts[i], err = s.measurement(r, column); err != nil {
				return err
			}
		}
		counters.Counts[program] = counts
		return nil
	})
	if err == nil && len(counters.Counts) == 0 {
		err = errors.New("the table has no rows")
	}
	if err != nil {
		return nil, err
	}
	return counters, s.marks.check(s.delimiter)
}

// firstNamed passes over a margin. A header has at least one name.
func firstNamed(names []string) int {
	return slices.IndexFunc(names, func(name string) bool { return name != "" })
}

// nameCounters sets the names, and returns their columns.
func (c *Counters) nameCounters(names []string, key int, columns Columns) ([]int, error) {
	var kept []int
	for column := key + 1; column < len(names); column++ {
		switch name := names[column]; {
		case columns.leavesOut(name):
		case name == "":
			return nil, fmt.Errorf("column %d has no name; name it, or leave it out with --ignore-column ''", column+1)
		case slices.Contains(c.Names, name):
			return nil, errNamedTwice(name)
		default:
			kept, c.Names = append(kept, column), append(c.Names, name)
		}
	}
	if len(kept) < 2 {
		return nil, errors.New("the table needs an instruction count and at least one more counter")
	}
	if at := slices.IndexFunc(c.Names, instructionCount.MatchString); at > 0 {
		return nil, fmt.Errorf("all counters are divided by the one after the programs, which is %q; move %q there", c.Names[0], c.Names[at])
	}
	return kept, nil
}
