// Package archive keeps a run's events in one file that needs no server.
//
// The file grows beside the log while the run goes on, and is sealed when the
// run finishes. All integers are big-endian:
//
//	header   "hone-run", uint32 format
//	event    uint32 length, uint32 CRC-32C, msgpack
//	seal     uint32 0xFFFFFFFF, uint64 count, SHA-256 of all before the seal
//
// An event's CRC covers its position as a uint64 and then its bytes, so a lost
// or moved event is caught like a damaged one.
package archive

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash"
	"hash/crc32"
	"io"
	"math/bits"
	"sync"

	"hone/events"
)

// Magic is how every archive starts.
const Magic = "hone-run"

const (
	sealMark  = 0xFFFFFFFF
	frameHead = 8
)

// ErrUnsealed says that a file ends before its seal: it is cut short, or its
// run is unfinished. Every event before that place was delivered.
var ErrUnsealed = errors.New("the archive is cut short")

// ErrDamaged says that bytes have changed or gone. Every event before that place
// was delivered.
var ErrDamaged = errors.New("the archive is damaged")

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func checksum(seq uint64, data []byte) uint32 {
	return crc32.Update(crc32.Checksum(binary.BigEndian.AppendUint64(nil, seq), castagnoli), castagnoli, data)
}

func header() []byte { return binary.BigEndian.AppendUint32([]byte(Magic), events.Format) }

// A Mark is a place between two events of a file.
type Mark struct {
	Events uint64
	Bytes  int64
}

// A Fault ends a reading. The file up to its mark is a sound, unfinished archive.
type Fault struct {
	Mark
	Err error
}

func (f Fault) Error() string {
	return fmt.Sprintf("after event %d, at byte %d: %v", f.Events, f.Bytes, f.Err)
}

func (f Fault) Unwrap() error { return f.Err }

// A position is the end of the sound part of a file.
type position struct {
	Mark
	digest hash.Hash
}

func (p *position) advance(data []byte) {
	p.digest.Write(data)
	p.Bytes += int64(len(data))
}

func (p *position) seal() []byte {
	return p.digest.Sum(binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint32(nil, sealMark), p.Events))
}

// Read passes each event to deliver, and checks the seal.
func Read(r io.Reader, deliver func(events.Event) error) error {
	_, err := ReadFrom(r, Mark{}, nil, deliver)
	return err
}

// ReadFrom is Read for a file that r gives from a mark on. It returns the mark
// after the last event whose checksum was found to hold. A seal checks out only
// from the file's start. An event of a skipped kind is checked, and delivered
// with only its position.
func ReadFrom(r io.Reader, from Mark, skipped []events.Kind, deliver func(events.Event) error) (Mark, error) {
	d := &decoder{skipped: skipped, deliver: deliver}
	at, err := scan(r, from, d.add, d.flush)
	return at.Mark, err
}

// readers spares a listing of many runs a large buffer for each.
var readers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, frameHead+events.MaxEncodedBytes) }}

// scan lends each sound frame to add until the next flush. It flushes before it
// waits for more of r, and before it returns.
func scan(r io.Reader, from Mark, add func(seq uint64, frame []byte), flush func() error) (position, error) {
	reader, at := readers.Get().(*bufio.Reader), position{from, sha256.New()}
	defer readers.Put(reader)
	reader.Reset(r)
	fault := func(err error) (position, error) {
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			err = ErrUnsealed
		}
		return at, Fault{at.Mark, err}
	}
	var frame []byte
	var err error
	if from.Bytes == 0 {
		frame, err = reader.Peek(len(header()))
		switch {
		case !bytes.HasPrefix([]byte(Magic), frame[:min(len(frame), len(Magic))]):
			return at, errors.New("not a hone archive: its first bytes are wrong")
		case err != nil:
			return fault(err)
		case !bytes.Equal(frame, header()):
			return at, fmt.Errorf("the archive has format %d and this hone reads format %d; it is damaged, or needs a newer hone", binary.BigEndian.Uint32(frame[len(Magic):]), events.Format)
		}
	}
	for {
		at.advance(frame)
		_, _ = reader.Discard(len(frame)) // Peek has buffered it
		// The first flushes come soon, as some readers want only the first event.
		if bits.OnesCount64(at.Events) == 1 || !isBuffered(reader) {
			if err := flush(); err != nil {
				return at, err
			}
		}
		if frame, err = nextFrame(reader, &at); err != nil {
			if err := flush(); err != nil {
				return at, err
			}
			return fault(err)
		} else if frame == nil {
			return at, nil
		}
		at.Events++
		add(at.Events, frame)
	}
}

// isBuffered reports whether the next frame is an event that needs no reading,
// which could wait and would overwrite the earlier frames.
func isBuffered(reader *bufio.Reader) bool {
	head, _ := reader.Peek(min(frameHead, reader.Buffered()))
	return len(head) == frameHead && int64(binary.BigEndian.Uint32(head)) <= int64(reader.Buffered()-frameHead)
}

// nextFrame returns the next event with its length and checksum, or nil at a sound seal.
func nextFrame(reader *bufio.Reader, at *position) ([]byte, error) {
	frame, err := reader.Peek(frameHead)
	if err != nil {
		return nil, err
	}
	length, sum := binary.BigEndian.Uint32(frame), binary.BigEndian.Uint32(frame[4:])
	if length == sealMark {
		return nil, checkSeal(reader, at.seal())
	}
	if length > events.MaxEncodedBytes {
		return nil, fmt.Errorf("%w: the next event's length is impossible", ErrDamaged)
	}
	frame, err = reader.Peek(frameHead + int(length))
	switch {
	case errors.Is(err, io.EOF) && holdsEvent(at.Events+1, frame[frameHead:], sum):
		return nil, fmt.Errorf("%w: the next event's length is wrong", ErrDamaged)
	case err == nil && checksum(at.Events+1, frame[frameHead:]) != sum:
		return nil, fmt.Errorf("%w: the next event fails its checksum", ErrDamaged)
	}
	return frame, err
}

// holdsEvent reports whether data starts with the whole event that has that
// checksum. This tells a damaged length from a write that a crash cut short.
func holdsEvent(seq uint64, data []byte, sum uint32) bool {
	running := checksum(seq, nil)
	for i := range data {
		if running = crc32.Update(running, castagnoli, data[i:i+1]); running == sum {
			return true
		}
	}
	return false
}

func checkSeal(reader *bufio.Reader, expected []byte) error {
	found, err := reader.Peek(len(expected) + 1)
	switch {
	case err == nil:
		return fmt.Errorf("%w: bytes follow its seal", ErrDamaged)
	case len(found) < len(expected) || !errors.Is(err, io.EOF):
		return err
	case !bytes.Equal(found, expected):
		return fmt.Errorf("%w: its seal does not match its events", ErrDamaged)
	}
	return nil
}
