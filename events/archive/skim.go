package archive

import (
	"io"
	"slices"

	"hone/events"
)

// Skim is Read that spares the work of decoding some kinds. Such an event is
// checked like any other, and delivered with nothing but its position.
func Skim(r io.Reader, skipped []events.Kind, deliver func(events.Event) error) error {
	_, err := scan(r, func(seq uint64, data []byte) error {
		if slices.ContainsFunc(skipped, func(kind events.Kind) bool { return events.IsKind(data, kind) }) {
			return deliver(events.Event{Seq: seq})
		}
		e, err := events.Decode(seq, data)
		if err != nil {
			return err
		}
		return deliver(e)
	})
	return err
}
