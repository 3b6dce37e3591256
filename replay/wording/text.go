// Package wording puts results into words, once for the terminal and for the
// report. It says what a text holds, and leaves its layout to them.
package wording

import "fmt"

// An Account is a result in words.
type Account struct {
	// Answer opens with its headline.
	Answer Text
	// Digest stands in, on a terminal, for the sections of a report.
	Digest Text
	// Closing says what the result took.
	Closing Text
}

// A Text is a sequence of blocks. They may hold any bytes of a user's, which
// whoever shows them must escape.
type Text []Block

// A Block is a sentence, a table or some code.
type Block struct {
	Sentence string
	// Code keeps its lines and spaces.
	Code string
	// Head may be nil, and Rows may differ in length.
	Head []string
	Rows [][]string
	// Apart begins a new paragraph.
	Apart bool
	// Within is the text that the sentence heads. A page folds it if it is Optional.
	Within   Text
	Optional bool
}

// Say adds a sentence to the paragraph.
func (t *Text) Say(format string, args ...any) {
	*t = append(*t, Block{Sentence: fmt.Sprintf(format, args...)})
}

// Begin starts a paragraph with a sentence.
func (t *Text) Begin(format string, args ...any) {
	*t = append(*t, Block{Sentence: fmt.Sprintf(format, args...), Apart: true})
}

// Quote adds code or a program's output, unless it is empty.
func (t *Text) Quote(code string) {
	if code != "" {
		*t = append(*t, Block{Code: code})
	}
}

// Tabulate adds a table, unless it has no rows.
func (t *Text) Tabulate(head []string, rows [][]string) {
	if len(rows) > 0 {
		*t = append(*t, Block{Head: head, Rows: rows})
	}
}

func only(applies bool, text string) string {
	if applies {
		return text
	}
	return ""
}
