package archive

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"hone/events"
)

func FuzzRead(f *testing.F) {
	whole := seal(f, filepath.Join(f.TempDir(), "run"))
	f.Add(whole)
	f.Add(whole[:len(whole)/2])
	f.Add(append(header(), 0, 0, 0, 0, 0, 0, 0, 0))
	f.Fuzz(func(t *testing.T, data []byte) {
		ignore := func(events.Event) error { return nil }
		end, err := ReadFrom(bytes.NewReader(data), Mark{}, nil, ignore)
		if err == nil && !bytes.Equal(data, whole) && end.Events > 0 {
			t.Error("a changed archive reads as sound")
		}
		// What precedes a fault is an unfinished archive.
		if again, err := ReadFrom(bytes.NewReader(data[:end.Bytes]), Mark{}, nil, ignore); again != end || !errors.Is(err, ErrUnsealed) {
			t.Errorf("it is sound up to %v, but that part gives %v, %v", end, again, err)
		}
	})
}

func TestDamageNeverPassesForAnUnfinishedEnd(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run")
	write(t, path, 3)
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for bit := range 8 * len(data) {
		flipped := bytes.Clone(data)
		flipped[bit/8] ^= 1 << (bit % 8)
		if _, err := read(t, flipped); err == nil || errors.Is(err, ErrUnsealed) {
			t.Errorf("bit %d: %v", bit, err)
		}
	}
	size := (len(data) - len(header())) / 3
	if count, err := read(t, append(data[:len(header())+size], data[len(data)-size:]...)); count != 1 || !errors.Is(err, ErrDamaged) {
		t.Errorf("a gap gives %d events, %v", count, err)
	}
}
