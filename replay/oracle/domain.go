package oracle

import (
	"maps"
	"math"
	"slices"
	"strings"

	"hone/events/space"
)

// A domain holds the distinct spellings of one parameter's values.
type domain struct {
	name      string
	codes     map[string]uint32
	spellings []spelling // by code
	// declared says that the file vouches for the parameter, and for a mixture of values.
	declared bool
}

type spelling struct {
	text string
	line int // of its first appearance; in JSON, the number of the entry
	rows int
}

func (s spelling) isNumber() bool {
	_, ok := parseTypedNumber(s.text)
	return ok
}

func (d *domain) code(text string, line int) uint32 {
	code, seen := d.codes[text]
	if !seen {
		code = uint32(len(d.spellings))
		text = strings.Clone(text) // or the cell keeps its whole row alive
		d.codes[text] = code
		d.spellings = append(d.spellings, spelling{text: text, line: line})
	}
	d.spellings[code].rows++
	return code
}

// asWritten interprets values that a program wrote, so that a mixture of numbers
// and words is meant. It returns the parameter and what each code stands for.
func (d *domain) asWritten(parse func(string) (float64, bool)) (Param, []float64) {
	// A program spells a number in one way, so "3.1" beside "3.10" is text.
	if param, values, ok := d.asNumbers(parse); ok && len(slices.Compact(slices.Sorted(slices.Values(values)))) == len(values) {
		return param, values
	}
	return d.asWords()
}

func (d *domain) asNumbers(parse func(string) (float64, bool)) (Param, []float64, bool) {
	const largestExactInt = 1 << 53
	param := Param{Name: d.name, Kind: space.Int}
	values := make([]float64, len(d.spellings))
	for code, s := range d.spellings {
		x, ok := parse(s.text)
		if !ok {
			return Param{}, nil, false
		}
		if x != math.Trunc(x) || math.Abs(x) > largestExactInt {
			param.Kind = space.Real
		}
		if x != 0 { // -0 must pool with 0
			values[code] = x
		}
	}
	return param, values, true
}

func (d *domain) asWords() (Param, []float64) {
	if _, values, ok := d.asNumbers(parseTruth); ok {
		return Param{Name: d.name, Kind: space.Bool}, values
	}
	labels := slices.Sorted(maps.Keys(d.codes))
	values := make([]float64, len(labels))
	for i, label := range labels {
		values[d.codes[label]] = float64(i)
	}
	return Param{Name: d.name, Kind: space.Text, Labels: labels}, values
}

func parseTruth(text string) (float64, bool) {
	if strings.EqualFold(text, "true") {
		return 1, true
	}
	return 0, strings.EqualFold(text, "false")
}
