package events

import (
	"bytes"
	"errors"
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
	Format int                `msgpack:"v"`
	Kind   Kind               `msgpack:"kind"`
	Time   int64              `msgpack:"time"`
	Step   int                `msgpack:"step,omitempty"`
	Seen   uint64             `msgpack:"seen,omitempty"`
	Body   msgpack.RawMessage `msgpack:"body"`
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
	body, err := Marshal(e.Body)
	if err != nil {
		return nil, fmt.Errorf("encode %s event: %w", e.Body.Kind(), err)
	}
	data, err := Marshal(envelope{Format, e.Body.Kind(), e.Time, e.Step, e.Seen, body})
	if len(data) > MaxEncodedBytes {
		return nil, fmt.Errorf("a %s event of %d bytes is over the limit of %d; use fewer parameters or values",
			e.Body.Kind(), len(data), MaxEncodedBytes)
	}
	return data, err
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

func decode(data []byte) (Event, error) {
	// The decoder allocates whatever a length prefix asks for, so a few bad
	// bytes could take all memory. Walking the input first proves the lengths.
	reader := bytes.NewReader(data)
	if err := walk(msgpack.NewDecoder(reader), maxNesting); err != nil {
		return Event{}, fmt.Errorf("not valid msgpack: %w", err)
	}
	if reader.Len() > 0 {
		return Event{}, fmt.Errorf("%d bytes follow its end", reader.Len())
	}
	var stored envelope
	if err := msgpack.Unmarshal(data, &stored); err != nil {
		return Event{}, err
	}
	if stored.Format != Format {
		return Event{}, fmt.Errorf("its format is %d and this hone reads format %d; use a newer hone", stored.Format, Format)
	}
	for _, prototype := range prototypes {
		if prototype.Kind() == stored.Kind {
			body := reflect.New(reflect.TypeOf(prototype).Elem()).Interface().(Body)
			return Event{Time: stored.Time, Step: stored.Step, Seen: stored.Seen, Body: body}, msgpack.Unmarshal(stored.Body, body)
		}
	}
	return Event{}, fmt.Errorf("unknown kind %q", stored.Kind)
}

func walk(decoder *msgpack.Decoder, depth int) error {
	if depth == 0 {
		return errors.New("nested too deeply")
	}
	code, err := decoder.PeekCode()
	if err != nil {
		return err
	}
	var members int
	switch {
	case msgpcode.IsFixedMap(code) || code == msgpcode.Map16 || code == msgpcode.Map32:
		members, err = decoder.DecodeMapLen()
		members *= 2
	case msgpcode.IsFixedArray(code) || code == msgpcode.Array16 || code == msgpcode.Array32:
		members, err = decoder.DecodeArrayLen()
	default:
		return decoder.Skip()
	}
	for ; members > 0 && err == nil; members-- {
		err = walk(decoder, depth-1)
	}
	return err
}
