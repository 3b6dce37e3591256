package output

import (
	"bytes"
	"math"
	"slices"
	"strconv"
)

// A token is a number, or the text between numbers up to a blank.
type token struct {
	text   []byte
	number bool
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' || b == '_' }

// tokenize appends the tokens of line. A blank at the start of a number is its
// padding, which changes with the number's width, and is dropped.
func tokenize(tokens []token, line []byte) []token {
	for start := 0; start < len(line); {
		end := start
		for end < len(line) && (line[end] == ' ' || line[end] == '\t') {
			end++
		}
		if length := numberLength(line[end:]); length > 0 {
			tokens, start = append(tokens, token{line[end : end+length], true}), end+length
			continue
		}
		// Digits inside a word, as in a hash, stay text.
		for inWord := false; end < len(line) && line[end] != ' ' && line[end] != '\t'; end++ {
			if !inWord && numberLength(line[end:]) > 0 {
				break
			}
			inWord = isLetter(line[end]) || inWord && isDigit(line[end])
		}
		tokens, start = append(tokens, token{line[start:end], false}), end
	}
	return tokens
}

// numberLength returns the length of the decimal number that text starts with.
func numberLength(text []byte) int {
	digitsFrom := func(i int) int {
		for i < len(text) && isDigit(text[i]) {
			i++
		}
		return i
	}
	signedFrom := func(i int) int {
		if i < len(text) && (text[i] == '-' || text[i] == '+') {
			i++
		}
		return i
	}
	start := signedFrom(0)
	end := digitsFrom(start)
	if end+1 < len(text) && text[end] == '.' && isDigit(text[end+1]) {
		end = digitsFrom(end + 1)
	}
	if end == start {
		return 0
	}
	if end < len(text) && (text[end]|0x20 == 'e' || text[end] == 'D') {
		// A longer exponent, or one with letters after it, is a piece of a hash.
		digits := signedFrom(end + 1)
		if stop := digitsFrom(digits); stop > digits && stop <= digits+3 && (stop == len(text) || !isLetter(text[stop]) || digits > end+1) {
			return stop
		}
	}
	return end
}

// A closeness says how two numbers compare.
type closeness int

const (
	apart closeness = iota
	// roundedApart numbers differ by one in the last printed place, which any
	// tiny change causes now and then.
	roundedApart
	withinTolerance
)

func (r *Rules) compareNumbers(want, got []byte) closeness {
	if isInteger(want) && isInteger(got) {
		return apart // integers are counts and checksums
	}
	a, wantUnit := parseNumber(want)
	b, gotUnit := parseNumber(got)
	switch gap := math.Abs(a - b); {
	case math.IsInf(gap, 0):
		return apart
	case gap <= r.Absolute+r.Relative*max(math.Abs(a), math.Abs(b)):
		return withinTolerance
	case gap <= 1.001*min(wantUnit, gotUnit) && r.Relative > 0:
		return roundedApart
	}
	return apart
}

func isInteger(number []byte) bool {
	return !slices.ContainsFunc(number, func(b byte) bool { return b == '.' || isLetter(b) })
}

// parseNumber returns a number token's value and the worth of its last digit.
func parseNumber(text []byte) (value, unit float64) {
	mantissa, exponent := text, 0
	if i := slices.IndexFunc(text, isLetter); i >= 0 {
		mantissa = text[:i]
		exponent, _ = strconv.Atoi(string(text[i+1:])) // a token's exponent has up to three digits
	}
	if len(mantissa) < len(text) && text[len(mantissa)] == 'D' {
		text = bytes.Replace(text, []byte("D"), []byte("e"), 1)
	}
	value, _ = strconv.ParseFloat(string(text), 64) // out of range gives an infinity
	if point := bytes.IndexByte(mantissa, '.'); point >= 0 {
		exponent -= len(mantissa) - point - 1
	}
	return value, math.Pow10(exponent)
}
