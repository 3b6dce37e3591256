package body

import (
	"slices"

	"hone/events"
)

const (
	cacheLine = 64
	// farStride stands for any longer or unknown stride: each step is on another page.
	farStride = 4096
)

// An access is the use of one array element.
type access struct {
	// stream is the same for accesses that differ only in lead: how far ahead they
	// are along the subscripts that move.
	stream string
	lead   int64
	// stride is in bytes.
	stride, bytes            int64
	indirect, loaded, stored bool
}

func (a *access) moves() bool { return a.stride != 0 || a.indirect }

func (m motion) access(e *Expr) *access {
	a := &access{stream: e.Name, bytes: max(e.Bytes, 1)}
	for i, subscript := range e.Kids {
		c := m.of(subscript)
		if !c.moves() {
			a.stream += "[" + c.text() + "]"
			continue
		}
		a.stream, a.indirect = a.stream+"["+c.base+"]", a.indirect || c.irregular
		if c.step < 0 {
			c.step, c.offset = -c.step, -c.offset
		}
		if a.lead += c.offset; c.symbolic || e.Strides[i] == 0 {
			a.stride = farStride
		} else {
			a.stride = min(a.stride+min(c.step, farStride)*min(e.Strides[i], farStride), farStride)
		}
	}
	return a
}

func describeAccesses(loop *events.Loop, accesses []*access) {
	streams := map[string]bool{}
	for _, a := range accesses {
		stride := a.stride
		switch {
		case a.indirect:
			loop.Indirect, stride = loop.Indirect+1, cacheLine
		case stride == 0:
			loop.Invariant++
			continue
		case stride == a.bytes:
			loop.Unit++
		default:
			loop.Strided++
		}
		if !a.indirect {
			loop.MaxStride = max(loop.MaxStride, int(stride))
		}
		if !streams[a.stream] {
			streams[a.stream] = true
			loop.NewBytes += int(min(stride, a.bytes))
		}
		if a.loaded {
			loop.Loads++
		}
		if a.stored {
			loop.Stores++
			if slices.ContainsFunc(accesses, func(b *access) bool { return b.loaded && b.stream == a.stream && b.lead < a.lead }) {
				loop.Recurrences++
			}
		}
	}
}
