package archive

import (
	"slices"
	"sync"

	"hone/events"
)

// pieceLength is how many events one goroutine decodes.
const pieceLength = 128

// A decoder turns frames into events, and delivers them in order. Decoding is
// most of the work of reading, so it goes ahead on the other cores.
type decoder struct {
	skipped []events.Kind
	deliver func(events.Event) error
	// open is the piece that is being filled, and begun holds the earlier ones.
	open  *piece
	begun []*piece
}

// A piece is some frames in a row. Once done, it has their events up to the
// first that cannot be decoded.
type piece struct {
	first  uint64
	frames [][]byte
	done   sync.WaitGroup
	events []events.Event
	err    error
}

func (d *decoder) add(seq uint64, frame []byte) {
	if d.open == nil {
		d.open = &piece{first: seq, frames: make([][]byte, 0, pieceLength)}
	}
	if d.open.frames = append(d.open.frames, frame); len(d.open.frames) == pieceLength {
		d.begin()
	}
}

func (d *decoder) begin() {
	if p := d.open; p != nil {
		d.open, d.begun = nil, append(d.begun, p)
		p.done.Go(func() { p.decode(d.skipped) })
	}
}

// flush waits for all pieces, also after an error, as their frames are only lent.
func (d *decoder) flush() (err error) {
	d.begin()
	for _, p := range d.begun {
		p.done.Wait()
		for i := 0; i < len(p.events) && err == nil; i++ {
			err = d.deliver(p.events[i])
		}
		if err == nil {
			err = p.err
		}
	}
	d.begun = nil
	return err
}

func (p *piece) decode(skipped []events.Kind) {
	p.events = make([]events.Event, 0, len(p.frames))
	for i, frame := range p.frames {
		e, data := events.Event{Seq: p.first + uint64(i)}, frame[frameHead:]
		if !slices.ContainsFunc(skipped, func(kind events.Kind) bool { return events.IsKind(data, kind) }) {
			if e, p.err = events.Decode(e.Seq, data); p.err != nil {
				return
			}
		}
		p.events = append(p.events, e)
	}
}
