package oracle

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

var jsonStart = regexp.MustCompile(`^\s*(\{|\[\s*[{\["\]])`)

// A document is the top level of a JSON oracle. Values stay undecoded, with
// their offsets, so that an error in one can give its position.
type document struct {
	text    []byte
	fields  map[string]span
	cache   []span // Kernel Tuner's entries
	results []span // T4's
}

type span struct{ start, end int }

func readJSON(text []byte, columns Columns) (*Table, error) {
	blankNonFinite(text)
	d := &document{text: text, fields: map[string]span{}}
	if err := d.split(); errors.Is(err, errTooManyRows) {
		return nil, err
	} else if err != nil {
		return nil, d.explain(err)
	}
	if _, ok := d.fields["cache"]; ok {
		return readKernelTuner(d, columns)
	}
	if _, ok := d.fields["results"]; ok {
		return readT4(d, columns)
	}
	return nil, d.explain(errors.New(`it has no "cache" and no "results"`))
}

// blankNonFinite overwrites the NaN and Infinity that Python writes, and JSON
// forbids, with empty strings. Offsets do not move.
func blankNonFinite(text []byte) {
	if !bytes.Contains(text, []byte("NaN")) && !bytes.Contains(text, []byte("Infinity")) {
		return
	}
	quoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case !quoted && (c == 'N' || c == 'I' || c == '-'):
			for _, name := range []string{"NaN", "Infinity", "-Infinity"} {
				if bytes.HasPrefix(text[i:], []byte(name)) {
					i += copy(text[i:i+len(name)], `""       `) - 1
					break
				}
			}
		}
	}
}

const jsonSpace = " \t\r\n"

func (d *document) split() error {
	// Kernel Tuner appends each entry with a comma, and closes the file only at the end of a run.
	unclosedEnd := len(bytes.TrimRight(bytes.TrimSuffix(bytes.TrimRight(d.text, jsonSpace), []byte(",")), jsonSpace))
	w := newWalker(d.text)
	err := w.object(func(key string) (err error) {
		start := w.offset()
		switch key {
		case "cache":
			err = w.object(func(string) error { return w.collect(&d.cache) })
			if err != nil && w.complete == unclosedEnd {
				err = errUnclosed
			}
		case "results":
			err = w.array(func() error { return w.collect(&d.results) })
		default:
			d.fields[key], err = w.value()
			return err
		}
		d.fields[key] = span{start, w.offset()}
		return err
	})
	switch {
	case errors.Is(err, errUnclosed):
		return nil
	case err == nil && len(bytes.Trim(d.text[w.offset():], jsonSpace)) > 0:
		return errors.New("more follows its end")
	}
	return err
}

var errUnclosed = errors.New("the cache is not closed")

// explain says why the document could not be split. It scans the text again
// because a streaming decoder's errors have no reliable offset.
func (d *document) explain(cause error) error {
	syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(d.text, new(valueLength)))
	switch {
	case !ok:
		return fmt.Errorf("line 1: this JSON is neither a Kernel Tuner cache nor a T4 file: %w", cause)
	case int(syntax.Offset) >= len(d.text):
		return fmt.Errorf("%s: the file is truncated or ends badly: %w", position(d.text, len(d.text)), syntax)
	}
	return fmt.Errorf("%s: corrupt JSON: %w", position(d.text, max(0, int(syntax.Offset)-1)), syntax)
}

func (d *document) errorAt(s span, err error) error {
	return fmt.Errorf("%s: %w", position(d.text, s.start), err)
}

// decode names a value of the wrong type in the file's terms, not in Go's.
func (d *document) decode(s span, into any) error {
	err := json.Unmarshal(d.text[s.start:s.end], into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field != "" {
			return fmt.Errorf("unexpected %s in %q", wrong.Value, strings.ToLower(wrong.Field))
		}
		return fmt.Errorf("unexpected %s", wrong.Value)
	}
	return err
}

// field decodes a top-level field, if the document has it.
func (d *document) field(name string, into any) error {
	s, ok := d.fields[name]
	if !ok {
		return nil
	}
	if err := d.decode(s, into); err != nil {
		return d.errorAt(s, fmt.Errorf("%s: %w", name, err))
	}
	return nil
}
