package oracle

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// A walker steps through JSON in order, which decoding into a map would lose.
type walker struct {
	decoder *json.Decoder
	// complete is the offset just past the last whole value or opening bracket.
	complete int
}

func newWalker(text []byte) *walker {
	return &walker{decoder: json.NewDecoder(bytes.NewReader(text))}
}

func (w *walker) offset() int { return int(w.decoder.InputOffset()) }

// object calls member, which must consume the value, for each key of the next value.
func (w *walker) object(member func(key string) error) error {
	return w.each('{', func() error {
		token, err := w.decoder.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string) // the decoder allows no other key
		return member(key)
	})
}

// array calls element, which must consume it, for each element of the next value.
func (w *walker) array(element func() error) error { return w.each('[', element) }

func (w *walker) each(opening json.Delim, item func() error) error {
	token, err := w.decoder.Token()
	if err != nil {
		return err
	}
	if token != opening {
		return fmt.Errorf("expected %q before byte %d", opening, w.offset())
	}
	w.complete = w.offset()
	for w.decoder.More() {
		if err := item(); err != nil {
			return err
		}
	}
	_, err = w.decoder.Token()
	return err
}

// value skips the next value and returns where it was.
func (w *walker) value() (span, error) {
	var length valueLength
	if err := w.decoder.Decode(&length); err != nil {
		return span{}, err
	}
	w.complete = w.offset()
	return span{w.complete - int(length), w.complete}, nil
}

func (w *walker) collect(spans *[]span) error {
	if len(*spans) == maxRows {
		return errTooManyRows
	}
	s, err := w.value()
	if err == nil {
		*spans = append(*spans, s)
	}
	return err
}

// A valueLength measures a JSON value without copying it.
type valueLength int

func (n *valueLength) UnmarshalJSON(raw []byte) error {
	*n = valueLength(len(raw))
	return nil
}
