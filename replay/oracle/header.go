package oracle

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
)

// headerLines is how far down a header may be, below titles and notes.
const headerLines = 50

// A header is a line of a CSV file, split at one delimiter.
type header struct {
	line, offset int
	delimiter    rune
	names        []string
	filled       int // how many names are not empty
}

// A headerRule says how to know a header.
type headerRule struct {
	fewest  int // names
	matches func(names []string) bool
	// These word the error when no line matches.
	missing, advice string
}

// findHeader picks the fullest of the first lines that the rule matches.
// Looking for names that we know settles the delimiter too, with no guess from
// counts of commas, which decimal commas would mislead.
func findHeader(text []byte, rule headerRule) (header, error) {
	candidates := headerCandidates(text, rule.fewest)
	var found, fullest header
	for _, h := range candidates {
		if h.filled > fullest.filled {
			fullest = h
		}
		if h.filled > found.filled && rule.matches(h.names) {
			found = h
		}
	}
	switch {
	case fullest.names == nil:
		return header{}, errors.New("line 1: not a Kernel Tuner cache, a T4 file, or a table with columns separated by commas, semicolons or tabs")
	case found.names == nil:
		return header{}, fmt.Errorf("line %d: %s; the columns are %s; %s", fullest.line, rule.missing, listNames(fullest.names), rule.advice)
	case len(found.names) > maxColumns:
		return header{}, fmt.Errorf("line %d: %d columns are more than the limit of %d", found.line, len(found.names), maxColumns)
	}
	for _, h := range candidates {
		if h.line < found.line && h.delimiter == found.delimiter && h.filled == found.filled && mostlyNumbers(h.names) {
			return header{}, fmt.Errorf("line %d: data above the header on line %d; move the header to the top", h.line, found.line)
		}
	}
	return found, nil
}

// headerCandidates splits each line afresh, so that a stray quote in a title harms no other line.
func headerCandidates(text []byte, fewest int) []header {
	var candidates []header
	number, offset := 0, 0
	for line := range bytes.Lines(text) {
		if number++; number > headerLines {
			break
		}
		for _, delimiter := range ",;\t|" {
			cells, err := newCSVReader(text[offset:min(len(text), offset+maxLineBytes)], delimiter).Read()
			if err != nil || len(bytes.TrimSpace(line)) == 0 {
				continue
			}
			h := header{line: number, offset: offset, delimiter: delimiter, names: trimCells(cells)}
			for _, name := range h.names {
				if name != "" {
					h.filled++
				}
			}
			if h.filled >= fewest {
				candidates = append(candidates, h)
			}
		}
		offset += len(line)
	}
	return candidates
}

func mostlyNumbers(cells []string) bool {
	numbers := 0
	for _, text := range cells {
		if _, ok := parseTypedNumber(text); ok {
			numbers++
		}
	}
	return 2*numbers > len(cells)
}

// listNames keeps the end of a long list, where the samples usually are.
func listNames(names []string) string {
	const atEachEnd = 30
	var quoted []string
	for i, name := range names {
		if i < atEachEnd || i >= len(names)-atEachEnd {
			quoted = append(quoted, fmt.Sprintf("%.60q", name))
		} else if i == atEachEnd {
			quoted = append(quoted, fmt.Sprintf("%d more", len(names)-2*atEachEnd))
		}
	}
	return strings.Join(quoted, ", ")
}
