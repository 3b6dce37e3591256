// Package oracle reads recorded measurements of a search space: Kernel Tuner
// cache files, T4 files, CSV tables and hone's own sample export, each plain or
// gzipped and recognised by its content.
//
// Every format is reduced to observations, and observations of one
// configuration are pooled into one [Point]. What could be read in two ways is
// refused with its position and cause, because a misread oracle would still
// give plausible results.
package oracle

import (
	"fmt"
	"io"

	"hone/events/space"
)

// A Param is one dimension of the recorded space.
type Param struct {
	Name   string
	Kind   space.Kind // a column of zeros and ones is an Int
	Labels []string   // Text only, sorted
}

// A Point is all that was recorded of one configuration.
type Point struct {
	// Config holds, for each Param, the number, 0 or 1, or the index into Labels.
	Config       []float64
	BuildSeconds float64
	// Samples are those of the objective, in recorded order. Times are in
	// seconds and positive; any other objective is only known to be finite.
	Samples []float64
	// Seconds is what each sample cost: the same slice as Samples when that
	// cost is the objective.
	Seconds []float64
	// Value is the recorded truth: the figure that a Kernel Tuner or T4 file
	// gives for the objective, otherwise the mean of Samples.
	Value float64
	// Failed points have no Samples and a Value of 0.
	Failed bool
}

// A Table holds distinct configurations in the order of their first
// appearance. At least one of them did not fail.
type Table struct {
	Params   []Param
	Points   []Point
	Maximize bool
}

// Columns describes other people's tables. Names match in any letter case, and
// those that a file lacks are passed over, so one value can serve many files.
type Columns struct {
	// Samples holds names or [path.Match] globs of the sample columns. Naming
	// "time" also overrides the objective of a Kernel Tuner or T4 file.
	Samples []string
	// Build is the column of build times, in seconds unless its header says otherwise.
	Build string
	// Ignore holds names or globs of columns to leave out.
	Ignore []string
	// Unit is that of the samples: s, ms, us or ns. The default is what a header
	// such as "Run1 (ms)" says, or else s. It never applies to time_s columns.
	Unit string
}

// Read reads an oracle of any supported format. Errors give a line or byte
// where there is one; the caller adds the name of the file.
func Read(r io.Reader, columns Columns) (*Table, error) {
	if _, known := parseUnit(columns.Unit); columns.Unit != "" && !known {
		return nil, fmt.Errorf("unknown unit %q; give --unit as s, ms, us or ns", columns.Unit)
	}
	text, err := readText(r, maxBytes)
	if err != nil {
		return nil, err
	}
	if jsonStart.Match(text) {
		return readJSON(text, columns)
	}
	return readCSV(text, columns)
}
