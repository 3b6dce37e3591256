package oracle

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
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
		var err error
		switch {
		case !ok:
			err = fmt.Errorf("the entry lacks the parameter %q", name)
		case raw[0] == '"':
			err = json.Unmarshal(raw, &config[i])
		default:
			var compact bytes.Buffer
			err = json.Compact(&compact, raw)
			config[i] = compact.String()
		}
		if err != nil {
			return nil, err
		}
	}
	return config, nil
}

func interpretJSON(d *domain) (Param, []float64, error) {
	param, values := d.asWritten(parseNumber)
	return param, values, nil
}
