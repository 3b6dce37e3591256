package oracle

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
)

// A figure is a measured number. It is NaN where the file has null, or the
// string that stands for a failure.
type figure float64

func (f *figure) UnmarshalJSON(raw []byte) error {
	x, ok := parseNumber(string(bytes.Trim(raw, `"`)))
	if !ok {
		if raw[0] == '[' || raw[0] == '{' {
			return fmt.Errorf("%.40q is not a number", raw)
		}
		x = math.NaN()
	}
	*f = figure(x)
	return nil
}

// figures is a list of numbers, for which a single one may stand.
type figures []figure

func (f *figures) UnmarshalJSON(raw []byte) error {
	if raw[0] == '[' {
		return json.Unmarshal(raw, (*[]figure)(f))
	}
	*f = make(figures, 1)
	return (*f)[0].UnmarshalJSON(raw)
}

// times returns the figures that are times, in seconds.
func (f figures) times(u unit) []float64 {
	times := make([]float64, 0, len(f))
	for _, x := range f {
		if seconds := u.seconds(float64(x)); isTime(seconds) {
			times = append(times, seconds)
		}
	}
	return times
}

// spellConfig spells each named parameter of a JSON object. A list becomes one label.
func spellConfig(names []string, object map[string]json.RawMessage) ([]string, error) {
	config := make([]string, len(names))
	for i, name := range names {
		raw, ok := object[name]
		if !ok {
			return nil, fmt.Errorf("the entry lacks the parameter %q", name)
		}
		config[i] = spell(raw)
	}
	return config, nil
}

// spell returns the text of a valid JSON value, with one spelling for each number.
func spell(raw json.RawMessage) (text string) {
	switch raw[0] {
	case '"':
		_ = json.Unmarshal(raw, &text)
		return text
	case '[', '{':
		var compact bytes.Buffer
		_ = json.Compact(&compact, raw)
		return compact.String()
	}
	if bytes.ContainsAny(raw, ".eE") {
		if x, isNumber := parseNumber(string(raw)); isNumber {
			return strconv.FormatFloat(x, 'f', -1, 64)
		}
	}
	return string(raw)
}

// interpretJSON refuses a gap among numbers, which would make labels of them all.
func interpretJSON(d *domain) (Param, []float64, error) {
	gap := slices.IndexFunc(d.spellings, func(s spelling) bool { return isMissing(s.text) })
	if gap >= 0 && !d.declared && slices.ContainsFunc(d.spellings, spelling.isNumber) {
		return Param{}, nil, fmt.Errorf(`entry %d: the parameter %.60q has no value, but is a number elsewhere; give it one, or a word such as "auto" if that is meant`,
			d.spellings[gap].line, d.name)
	}
	param, values := d.asWritten(parseNumber)
	return param, values, nil
}
