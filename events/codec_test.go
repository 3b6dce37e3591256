package events

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"github.com/vmihailenco/msgpack/v5"

	"hone/events/space"
)

var sampleEvent = Event{Seq: 7, Time: 1e18, Step: 3, Seen: 6, Body: &Shortlist{Configs: []space.Config{{0, 300, -2.5, 1 << 40}}, State: []float64{0.1}}}

func TestEveryKindSurvivesEncoding(t *testing.T) {
	cases := []Event{sampleEvent}
	for _, body := range prototypes {
		cases = append(cases, Event{Seq: 1, Body: body})
	}
	for _, want := range cases {
		data, err := Encode(want)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := Decode(want.Seq, data); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: decoded %+v, %v", want.Body.Kind(), got.Body, err)
		}
		for _, kind := range Kinds() {
			if IsKind(data, kind) != (kind == want.Body.Kind()) {
				t.Errorf("%s is confused with %s", want.Body.Kind(), kind)
			}
		}
	}
}

func TestBadBytesAreRefusedWithTheirPosition(t *testing.T) {
	good, _ := Encode(sampleEvent)
	for want, data := range map[string][]byte{
		"not valid msgpack": {0xdd, 0xff, 0xff, 0xff, 0xff},
		"nested too deeply": bytes.Repeat([]byte{0x91}, 100_000),
		"follow its end":    append(bytes.Clone(good), 0),
		"use a newer hone":  bytes.Replace(good, []byte("\xa1v\x01"), []byte("\xa1v\x09"), 1),
		"unknown kind":      bytes.Replace(good, []byte("shortlist"), []byte("shortfall"), 1),
	} {
		if _, err := Decode(41, data); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "event 41") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	good, _ := Encode(sampleEvent)
	f.Add(good)
	f.Fuzz(func(t *testing.T, data []byte) {
		if e, err := Decode(1, data); err == nil {
			if _, err := Encode(e); err != nil && len(data) < MaxEncodedBytes/16 {
				t.Errorf("what was decoded cannot be encoded: %v", err)
			}
		}
	})
}

func TestLedgerRefusesEventsOutOfPlace(t *testing.T) {
	for _, body := range []Body{&Started{}, &Request{Trial: 5}, &Built{}, &Round{Passes: []int{3}}, &Sample{}, &Estimate{}} {
		var ledger Ledger
		if err := ledger.Fold(Event{Seq: 1, Body: &Started{}}); err != nil {
			t.Fatal(err)
		}
		if ledger.Fold(Event{Seq: 2, Body: body}) == nil {
			t.Errorf("a stray %s was accepted", body.Kind())
		}
	}
}

func TestTheWalkAgreesWithTheLibraryOnEveryType(t *testing.T) {
	long := make([]int, 70_000)
	for _, value := range []any{
		nil, true, 5, -5, uint8(200), uint16(300), uint32(1 << 20), uint64(1 << 40), int8(-100), int16(-300), int32(-1 << 20), int64(-1 << 40),
		float32(0.5), 0.1, "", strings.Repeat("x", 40), strings.Repeat("x", 300), strings.Repeat("x", 70_000),
		[]byte{1}, make([]byte, 300), make([]byte, 70_000), long[:3], long[:20], long, Sample{}, space.Param{Values: []float64{1}},
	} {
		data, _ := msgpack.Marshal(value)
		if rest, err := walk(append(data, 7), maxNesting); err != nil || len(rest) != 1 {
			t.Errorf("a %T of %d bytes leaves %d: %v", value, len(data), len(rest), err)
		}
		if _, err := walk(data[:len(data)-1], maxNesting); err == nil {
			t.Errorf("a %T of %d bytes that is cut short passes", value, len(data))
		}
	}
}

func BenchmarkDecodeSample(b *testing.B) {
	data, _ := Encode(Event{Time: 1e18, Body: &Sample{Round: 3000, Slot: 5, Trial: 700, Status: OK, Value: 0.1, Wall: 0.1, CPU: 0.09}})
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Decode(1, data); err != nil {
			b.Fatal(err)
		}
	}
}

func TestANilBodyIsRefused(t *testing.T) {
	data, _ := Marshal(&envelope{Format: Format, Kind: new(Clock).Kind()})
	if e, err := Decode(1, data); err == nil {
		t.Errorf("got %+v", e.Body)
	}
}
