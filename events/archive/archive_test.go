package archive

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"hone/events"
)

// write continues the archive at path with the first count events of a log.
func write(t testing.TB, path string, count int) *Writer {
	t.Helper()
	w, err := Continue(path)
	for seq := 1; seq <= count && err == nil; seq++ {
		err = w.Add(events.Event{Seq: uint64(seq), Body: &events.Clock{Active: float64(seq)}})
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	return w
}

func seal(t testing.TB, path string) []byte {
	t.Helper()
	if err := write(t, path, 3).Seal(path + ".hone"); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(path + ".hone")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func read(t *testing.T, data []byte) (count int, err error) {
	err = Read(bytes.NewReader(data), func(e events.Event) error {
		if count++; e.Body.(*events.Clock).Active != float64(count) {
			t.Errorf("event %d is %+v", count, e.Body)
		}
		return nil
	})
	return count, err
}

func TestAnyDamageIsReported(t *testing.T) {
	data := seal(t, filepath.Join(t.TempDir(), "run"))
	if count, err := read(t, data); count != 3 || err != nil {
		t.Fatalf("read %d events, %v", count, err)
	}
	for i := range data {
		flipped := bytes.Clone(data)
		flipped[i] ^= 1 << (i % 8)
		if _, err := read(t, flipped); err == nil {
			t.Errorf("a flipped bit in byte %d went unnoticed", i)
		}
		if _, err := read(t, data[:i]); !errors.Is(err, ErrUnsealed) {
			t.Errorf("cut at byte %d: %v", i, err)
		}
	}
	if _, err := read(t, append(data, 0)); err == nil {
		t.Error("a byte after the seal went unnoticed")
	}
}

func TestContinueMendsAFileCutAnywhere(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run")
	whole := seal(t, path)
	for i := range len(whole) + 1 {
		if err := os.WriteFile(path, whole[:i], 0o644); err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(seal(t, path), whole) {
			t.Fatalf("a file cut at byte %d was not mended", i)
		}
	}
}

func TestAGapIsRefused(t *testing.T) {
	if write(t, filepath.Join(t.TempDir(), "run"), 1).Add(events.Event{Seq: 3, Body: &events.Clock{}}) == nil {
		t.Error("event 3 was stored after event 1")
	}
}

func TestALongRunComesInOrderUpToItsDamage(t *testing.T) {
	const length = 50_000 // which fills the reader's buffer several times
	path := filepath.Join(t.TempDir(), "run")
	write(t, path, length)
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if count, err := read(t, data); count != length || !errors.Is(err, ErrUnsealed) {
		t.Errorf("read %d events, %v", count, err)
	}
	data[len(data)*2/3] ^= 1
	count, err := read(t, data)
	if fault, _ := errors.AsType[Fault](err); !errors.Is(err, ErrDamaged) || uint64(count) != fault.Events || count < length*6/10 {
		t.Errorf("read %d events, %v", count, err)
	}

	enough, last := errors.New("enough"), uint64(0)
	err = Read(bytes.NewReader(data), func(e events.Event) error {
		if last = e.Seq; last == 3000 {
			return enough
		}
		return nil
	})
	if last != 3000 || !errors.Is(err, enough) {
		t.Errorf("asked to stop at 3000, it went to %d: %v", last, err)
	}
}
