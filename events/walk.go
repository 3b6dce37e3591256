package events

import (
	"errors"
	"fmt"
	"io"

	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// walk returns what follows the first msgpack value of data, and so proves its
// lengths. The library's Skip has no limit on depth, and is as slow as decoding.
func walk(data []byte, depth int) (rest []byte, err error) {
	if depth == 0 {
		return nil, errors.New("nested too deeply")
	}
	if len(data) == 0 {
		return nil, io.ErrUnexpectedEOF
	}
	// A value is a code, a length of width bytes, and then so many bytes, or so
	// many members of perMember values each.
	var width, length, perMember int
	switch code := data[0]; {
	case msgpcode.IsFixedString(code):
		length = int(code & msgpcode.FixedStrMask)
	case msgpcode.IsFixedNum(code) || code == msgpcode.Nil || code == msgpcode.False || code == msgpcode.True:
	case code >= msgpcode.Uint8 && code <= msgpcode.Int64:
		length = 1 << ((code - msgpcode.Uint8) % 4)
	case code == msgpcode.Float || code == msgpcode.Double:
		length = 4 << (code - msgpcode.Float)
	case msgpcode.IsFixedMap(code):
		length, perMember = int(code&msgpcode.FixedMapMask), 2
	case msgpcode.IsFixedArray(code):
		length, perMember = int(code&msgpcode.FixedArrayMask), 1
	case code >= msgpcode.Str8 && code <= msgpcode.Str32:
		width = 1 << (code - msgpcode.Str8)
	case msgpcode.IsBin(code):
		width = 1 << (code - msgpcode.Bin8)
	case code == msgpcode.Array16 || code == msgpcode.Array32:
		width, perMember = 2<<(code-msgpcode.Array16), 1
	case code == msgpcode.Map16 || code == msgpcode.Map32:
		width, perMember = 2<<(code-msgpcode.Map16), 2
	default:
		return nil, fmt.Errorf("no event has the code %#x", code)
	}
	if len(data) <= width {
		return nil, io.ErrUnexpectedEOF
	}
	for _, digit := range data[1 : 1+width] {
		length = length<<8 | int(digit)
	}
	if rest = data[1+width:]; uint(length) > uint(len(rest)) {
		return nil, io.ErrUnexpectedEOF
	}
	if perMember == 0 {
		return rest[length:], nil
	}
	for values := length * perMember; values > 0 && err == nil; values-- {
		rest, err = walk(rest, depth-1)
	}
	return rest, err
}
