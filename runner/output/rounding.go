package output

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
)

// numbersPerFlip is how many numbers of its kind there must be for each that is
// rounded apart. So a matrix may have a few, but a long log does not excuse the
// lone result after it.
const numbersPerFlip = 50

// A kind is what numbers share that one statement of a program has printed: the
// letters of the last word before them in their line, and their decimals.
type kind struct {
	label    string
	decimals int
}

// labelAfter returns the label of the numbers that follow a token.
func labelAfter(t token, label string) string {
	if t.number {
		return label
	}
	return cmp.Or(string(bytes.Map(func(r rune) rune {
		if r < 0x80 && !isLetter(byte(r)) {
			return -1
		}
		return r
	}, t.text)), label)
}

// decimalsOf returns -1 for an integer.
func decimalsOf(number []byte) int {
	if isInteger(number) {
		return -1
	}
	_, fraction, _ := bytes.Cut(number, []byte("."))
	if end := slices.IndexFunc(fraction, isLetter); end >= 0 {
		return end
	}
	return len(fraction)
}

// flipped describes the numbers of one kind that are rounded apart.
type flipped struct {
	// first is the difference in the first line that has one.
	first Mismatch
	line  int
	// lacking is how many more numbers of the kind would excuse them.
	lacking int
}

// excuse returns a Mismatch unless the reference has enough numbers of each kind.
func (r *Reference) excuse(flips map[kind]*flipped) error {
	var tokens []token
	err := r.eachLine(func(_ int, line []byte) bool {
		label := ""
		tokens = tokenize(tokens[:0], line)
		for _, t := range tokens {
			label = labelAfter(t, label)
			if k := (kind{label, decimalsOf(t.text)}); t.number && flips[k] != nil {
				if flips[k].lacking--; flips[k].lacking == 0 {
					delete(flips, k)
				}
			}
		}
		return len(flips) > 0
	})
	if err != nil || len(flips) == 0 {
		return err
	}
	return slices.MinFunc(slices.Collect(maps.Values(flips)), func(a, b *flipped) int { return a.line - b.line }).first
}
