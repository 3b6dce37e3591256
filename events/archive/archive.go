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

	"hone/events"
)

// Magic is how every archive starts.
const Magic = "hone-run"

const sealMark = 0xFFFFFFFF

// ErrUnsealed says that a file ends before its seal: it is cut short, or its
// run is unfinished. Every event before that place was delivered.
var ErrUnsealed = errors.New("the archive is cut short")

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func checksum(seq uint64, data []byte) uint32 {
	return crc32.Update(crc32.Checksum(binary.BigEndian.AppendUint64(nil, seq), castagnoli), castagnoli, data)
}

func header() []byte { return binary.BigEndian.AppendUint32([]byte(Magic), events.Format) }

// A position is the end of the sound part of a file.
type position struct {
	count  uint64
	offset int64
	digest hash.Hash
}

func (p *position) advance(data []byte) {
	p.digest.Write(data)
	p.offset += int64(len(data))
}

func (p *position) seal() []byte {
	return p.digest.Sum(binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint32(nil, sealMark), p.count))
}

// Read passes each event to deliver, and checks the seal.
func Read(r io.Reader, deliver func(events.Event) error) error {
	_, err := scan(r, func(seq uint64, data []byte) error {
		e, err := events.Decode(seq, data)
		if err != nil {
			return err
		}
		return deliver(e)
	})
	return err
}

func scan(r io.Reader, deliver func(seq uint64, data []byte) error) (position, error) {
	reader, at := bufio.NewReaderSize(r, events.MaxEncodedBytes+8), position{digest: sha256.New()}
	fault := func(err error) (position, error) {
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			err = ErrUnsealed
		}
		return at, fmt.Errorf("after event %d, at byte %d: %w", at.count, at.offset, err)
	}
	start, err := reader.Peek(len(header()))
	switch {
	case !bytes.HasPrefix([]byte(Magic), start[:min(len(start), len(Magic))]):
		return at, errors.New("not a hone archive: its first bytes are wrong")
	case err != nil:
		return fault(err)
	case !bytes.Equal(start, header()):
		return at, fmt.Errorf("the archive has format %d and this hone reads format %d; use a newer hone", binary.BigEndian.Uint32(start[len(Magic):]), events.Format)
	}
	for frame := start; ; {
		at.advance(frame)
		_, _ = reader.Discard(len(frame)) // Peek has buffered it
		if frame, err = reader.Peek(8); err != nil {
			return fault(err)
		}
		length, sum := binary.BigEndian.Uint32(frame), binary.BigEndian.Uint32(frame[4:])
		if length == sealMark {
			if err := checkSeal(reader, at.seal()); err != nil {
				return fault(err)
			}
			return at, nil
		}
		if length > events.MaxEncodedBytes {
			return fault(errors.New("the archive is damaged: the next event's length is impossible"))
		}
		if frame, err = reader.Peek(8 + int(length)); err != nil {
			return fault(err)
		}
		if checksum(at.count+1, frame[8:]) != sum {
			return fault(errors.New("the archive is damaged: the next event fails its checksum"))
		}
		at.count++
		if err := deliver(at.count, frame[8:]); err != nil {
			return at, err
		}
	}
}

func checkSeal(reader *bufio.Reader, expected []byte) error {
	found, err := reader.Peek(len(expected) + 1)
	switch {
	case err == nil:
		return errors.New("the archive is damaged: bytes follow its seal")
	case len(found) < len(expected) || !errors.Is(err, io.EOF):
		return err
	case !bytes.Equal(found, expected):
		return errors.New("the archive is damaged: its seal does not match its events")
	}
	return nil
}
