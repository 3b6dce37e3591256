package events

import (
	"bytes"
	"fmt"
	"reflect"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

const (
	// MaxEncodedBytes bounds one event. It leaves room for headers within the
	// default message limit of a NATS server.
	MaxEncodedBytes = 1<<20 - 4096
	maxNesting      = 16
)

// envelope is the stored form of an event. The log itself gives the position.
type envelope struct {
	// Format is the version of the schema.
	Format int `msgpack:"v"`
	// Kind names the type of Body.
	Kind Kind `msgpack:"kind"`
	// Time is when the event was stored, in Unix nanoseconds by its writer's clock.
	Time int64 `msgpack:"time"`
	// Step counts the earlier events of the same stage. Workers' events have none.
	Step int `msgpack:"step,omitempty"`
	// Seen is, in a decision, the last position that its stage knew.
	Seen uint64 `msgpack:"seen,omitempty"`
	// Body always comes last.
	Body Body `msgpack:"body"`
}

// read decodes the body in place, as its type has been named by then.
func (s *envelope) read(decoder *msgpack.Decoder) error {
	fields, err := decoder.DecodeMapLen()
	for ; fields > 0 && err == nil; fields-- {
		var key string
		if key, err = decoder.DecodeString(); err == nil {
			err = s.readField(decoder, key)
		}
	}
	return err
}

func (s *envelope) readField(decoder *msgpack.Decoder, key string) error {
	switch key {
	case "v":
		return decoder.Decode(&s.Format)
	case "kind":
		return decoder.Decode((*string)(&s.Kind))
	case "time":
		return decoder.Decode(&s.Time)
	case "step":
		return decoder.Decode(&s.Step)
	case "seen":
		return decoder.Decode(&s.Seen)
	case "body":
		if code, _ := decoder.PeekCode(); code != msgpcode.Nil && s.Format == Format {
			if s.Body = newBody(s.Kind); s.Body != nil {
				return decoder.Decode(s.Body)
			}
		}
	}
	return decoder.Skip()
}

// Kinds lists the kinds of event.
func Kinds() (kinds []Kind) {
	for _, prototype := range prototypes {
		kinds = append(kinds, prototype.Kind())
	}
	return kinds
}

var bodyTypes = func() map[Kind]reflect.Type {
	types := map[Kind]reflect.Type{}
	for _, prototype := range prototypes {
		types[prototype.Kind()] = reflect.TypeOf(prototype).Elem()
	}
	return types
}()

// newBody returns an empty body of a kind, or nil if there is no such kind.
func newBody(kind Kind) Body {
	if t := bodyTypes[kind]; t != nil {
		return reflect.New(t).Interface().(Body)
	}
	return nil
}

// Marshal encodes a value compactly. Equal values give equal bytes, because no
// type of this package holds a map.
func Marshal(value any) ([]byte, error) {
	var buffer bytes.Buffer
	encoder := msgpack.GetEncoder()
	defer msgpack.PutEncoder(encoder)
	encoder.Reset(&buffer)
	encoder.UseCompactInts(true)
	encoder.UseCompactFloats(true)
	err := encoder.Encode(value)
	return buffer.Bytes(), err
}

// Encode returns an event as msgpack.
func Encode(e Event) ([]byte, error) {
	data, err := Marshal(&envelope{Format, e.Body.Kind(), e.Time, e.Step, e.Seen, e.Body})
	if err != nil {
		return nil, fmt.Errorf("encode %s event: %w", e.Body.Kind(), err)
	}
	if len(data) > MaxEncodedBytes {
		return nil, fmt.Errorf("a %s event of %d bytes is over the limit of %d; use fewer parameters or values",
			e.Body.Kind(), len(data), MaxEncodedBytes)
	}
	return data, nil
}

// Decode reads the event stored at position seq.
func Decode(seq uint64, data []byte) (Event, error) {
	e, err := decode(data)
	if err != nil {
		return Event{}, fmt.Errorf("event %d: %w", seq, err)
	}
	e.Seq = seq
	return e, nil
}

// IsKind tells from its first bytes whether Encode made data of such an event.
func IsKind(data []byte, kind Kind) bool {
	// After the map's size come "v", the format, "kind" and the length of the kind.
	const opening = "\xa1v" + string(rune(Format)) + "\xa4kind"
	const start = 2 + len(opening)
	return len(data) > start+len(kind) && string(data[1:start-1]) == opening &&
		data[start-1] == msgpcode.FixedStrLow+byte(len(kind)) && string(data[start:start+len(kind)]) == string(kind)
}

func decode(data []byte) (Event, error) {
	// The decoder allocates whatever a length prefix asks for, so a few bad
	// bytes could take all memory. Walking the input first proves the lengths.
	if rest, err := walk(data, maxNesting); err != nil {
		return Event{}, fmt.Errorf("not valid msgpack: %w", err)
	} else if len(rest) > 0 {
		return Event{}, fmt.Errorf("%d bytes follow its end", len(rest))
	}
	var stored envelope
	decoder := msgpack.GetDecoder()
	defer msgpack.PutDecoder(decoder)
	decoder.Reset(bytes.NewReader(data))
	switch err := stored.read(decoder); {
	case err != nil:
		return Event{}, err
	case stored.Format != Format:
		return Event{}, fmt.Errorf("its format is %d and this hone reads format %d; use a newer hone", stored.Format, Format)
	case stored.Body == nil:
		return Event{}, fmt.Errorf("it has no body, or is of the unknown kind %q; use a newer hone", stored.Kind)
	}
	return Event{Time: stored.Time, Step: stored.Step, Seen: stored.Seen, Body: stored.Body}, nil
}
