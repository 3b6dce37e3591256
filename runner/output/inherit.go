package output

import (
	"bytes"
	"slices"
	"unicode"
)

// Inherit leaves out what is known to vary in other, the same output on another
// input. Lines match by their text around the numbers, as inputs may give more
// or fewer lines; where that text is absent, varies or is shared with steady
// lines, they match by their place.
func (r *Reference) Inherit(other *Reference) error {
	if len(other.varying) == 0 {
		return nil
	}
	type pattern struct {
		text string
		line int
	}
	patternOf := func(number int, line []byte) pattern {
		var text []byte
		for _, t := range tokenize(nil, line) {
			if t.number {
				text = append(text, 0)
			} else {
				text = append(text, bytes.TrimSpace(t.text)...)
			}
		}
		if bytes.ContainsFunc(text, unicode.IsLetter) {
			number = 0
		}
		return pattern{string(text), number}
	}
	// A pattern that also has a steady line says nothing of which lines vary.
	varying, steady := map[pattern][]int{}, map[pattern]bool{}
	err := other.eachLine(func(number int, line []byte) bool {
		if tokens, varies := other.varying[number]; varies {
			varying[patternOf(number, line)] = tokens
		}
		return true
	})
	if err == nil {
		err = other.eachLine(func(number int, line []byte) bool {
			if _, varies := other.varying[number]; !varies {
				if p := patternOf(number, line); varying[p] != nil {
					steady[p] = true
				}
			}
			return true
		})
	}
	if err != nil {
		return err
	}
	return r.eachLine(func(number int, line []byte) bool {
		p := patternOf(number, line)
		tokens, matches := varying[p]
		if samePlace, known := other.varying[number]; !matches && other.wordy[number] || steady[p] {
			tokens, matches = samePlace, known
		}
		if matches {
			r.varying[number] = slices.Clone(tokens)
		}
		return len(r.varying) <= maxVaryingLines
	})
}
