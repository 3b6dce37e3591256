package archive

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"hone/events"
)

// A Writer copies a log into an archive.
type Writer struct {
	file *os.File
	at   position
}

// Continue opens an unsealed archive, or creates it. It drops whatever follows
// the last sound event, since the log can give that again.
func Continue(path string) (*Writer, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return nil, err
	}
	w := &Writer{file: file}
	w.at, err = scan(file, Mark{}, func(uint64, []byte) {}, func() error { return nil })
	if err == nil || errors.Is(err, ErrUnsealed) || errors.Is(err, ErrDamaged) {
		err = file.Truncate(w.at.Bytes)
	}
	if err == nil && w.at.Bytes == 0 {
		err = w.write(header())
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return w, nil
}

// Count returns the number of events in the file.
func (w *Writer) Count() uint64 { return w.at.Events }

// Add appends e unless the file has it already. Only the first event is synced
// at once: that makes the run findable, and the log holds the rest durably.
func (w *Writer) Add(e events.Event) error {
	if e.Seq <= w.at.Events {
		return nil
	}
	if e.Seq != w.at.Events+1 {
		return fmt.Errorf("archive event %d: event %d is missing", e.Seq, w.at.Events+1)
	}
	data, err := events.Encode(e)
	if err != nil {
		return err
	}
	frame := binary.BigEndian.AppendUint32(make([]byte, 0, frameHead+len(data)), uint32(len(data)))
	if err := w.write(append(binary.BigEndian.AppendUint32(frame, checksum(e.Seq, data)), data...)); err != nil {
		return err
	}
	if w.at.Events++; e.Seq == 1 {
		return errors.Join(w.file.Sync(), syncDir(w.file.Name()))
	}
	return nil
}

func (w *Writer) write(data []byte) error {
	_, err := w.file.Write(data)
	w.at.advance(data)
	return err
}

// Seal completes the archive and moves it to path, durably.
func (w *Writer) Seal(path string) error {
	if _, err := w.file.Write(w.at.seal()); err != nil {
		return err
	}
	if err := w.file.Sync(); err != nil {
		return err
	}
	if err := os.Rename(w.file.Name(), path); err != nil {
		return err
	}
	return syncDir(path)
}

// Sync makes the events so far durable.
func (w *Writer) Sync() error { return w.file.Sync() }

// Close releases the file, sealed or not.
func (w *Writer) Close() error { return w.file.Close() }

func syncDir(path string) error {
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
