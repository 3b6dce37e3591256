package space

import (
	"encoding/binary"
	"math"
	"strings"
)

// A Config is a point of a space: one value for each parameter.
type Config []float64

// Key returns a string that equal configurations share, for use in maps.
func (c Config) Key() string { return string(c.appendKey(make([]byte, 0, 128))) }

func (c Config) appendKey(key []byte) []byte {
	for _, value := range c {
		// Adding zero folds -0 into 0. Reversed, the bits of a short number
		// make a short varint.
		var bits [8]byte
		binary.BigEndian.PutUint64(bits[:], math.Float64bits(value+0))
		key = binary.AppendUvarint(key, binary.LittleEndian.Uint64(bits[:]))
	}
	return key
}

// Differences lists the parameters in which two configurations differ.
func (c Config) Differences(other Config) []int {
	var changed []int
	for i := range c {
		if c[i] != other[i] {
			changed = append(changed, i)
		}
	}
	return changed
}

// Defaults returns the configuration in which every parameter has its default.
func Defaults(params []Param) Config {
	config := make(Config, len(params))
	for i := range params {
		config[i] = params[i].Default
	}
	return config
}

// A Variable is a parameter, or a group of flags, as a command receives it.
type Variable struct {
	Name    string
	Text    string
	Value   any // Text as an int64, float64, bool or string
	ToBuild bool
	ToRun   bool
}

// Variables spells out a configuration, joining the flags of each group.
func Variables(params []Param, config Config) []Variable {
	var variables []Variable
	for i := 0; i < len(params); {
		p := &params[i]
		variable := Variable{p.Variable(), p.Format(config[i]), p.Typed(config[i]), p.ToBuild, p.ToRun}
		if p.Group == "" {
			i++
		} else {
			var flags []string
			for ; i < len(params) && params[i].Group == p.Group; i++ {
				if flag := params[i].Format(config[i]); flag != "" {
					flags = append(flags, flag)
				}
			}
			variable.Text = strings.Join(flags, " ")
			variable.Value = variable.Text
		}
		variables = append(variables, variable)
	}
	return variables
}

// Named maps each variable of a configuration to its typed value.
func Named(params []Param, config Config) map[string]any {
	named := make(map[string]any, len(params))
	for _, variable := range Variables(params, config) {
		named[variable.Name] = variable.Value
	}
	return named
}

// Combinations lists every combination of the values of finite parameters.
// No parameters have one combination, the empty one.
func Combinations(params []Param) []Config {
	combinations := []Config{{}}
	for i := range params {
		var longer []Config
		for _, prefix := range combinations {
			for j := range int(params[i].Size()) {
				longer = append(longer, append(prefix[:i:i], params[i].At(j)))
			}
		}
		combinations = longer
	}
	return combinations
}
