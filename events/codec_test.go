package events

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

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
