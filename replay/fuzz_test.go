package replay

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"hone/events"
	"hone/events/archive"
	"hone/stages"
)

// FuzzFolds puts any event in the place of one of a released run, as a writer
// with sound checksums might. What the folds accept must not crash them later.
func FuzzFolds(f *testing.F) {
	var logs [][]events.Event
	for which, name := range []string{"format1.hone", "format1-learn.hone"} {
		data, err := os.ReadFile("../stages/hone/testdata/" + name)
		if err != nil {
			f.Fatal(err)
		}
		var log []events.Event
		seeded := map[events.Kind]bool{}
		if err := archive.Read(bytes.NewReader(data), func(e events.Event) error { log = append(log, e); return nil }); err != nil {
			f.Fatal(err)
		}
		for at, e := range slices.Backward(log) {
			if encoded, _ := events.Encode(e); !seeded[e.Body.Kind()] {
				seeded[e.Body.Kind()] = true
				f.Add(uint8(which), uint16(at), encoded)
			}
		}
		logs = append(logs, log)
	}
	f.Fuzz(func(_ *testing.T, which uint8, at uint16, data []byte) {
		log := slices.Clone(logs[int(which)%len(logs)])
		place := &log[int(at)%len(log)]
		var err error
		if *place, err = events.Decode(place.Seq, data); err != nil {
			return
		}
		var summary Summary
		drivers := stages.Drivers()
		for _, e := range log {
			if summary.Fold(e) != nil {
				return
			}
			for _, driver := range drivers {
				if driver.Fold(e) != nil {
					return
				}
			}
		}
		summary.Result()
	})
}
