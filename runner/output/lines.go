// Package output reads what a program printed: its metric, and whether its
// answer is the baseline's.
package output

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
)

// Longer lines are read in pieces, which bounds memory.
const (
	maxLineBytes = 1 << 20
	wordsPerLine = 10_000
	// blockBytes is too short to hold a line that is read in pieces.
	blockBytes = 2*wordsPerLine - 1
)

// A lineReader streams a file by lines, without their endings.
type lineReader struct {
	file   *os.File
	reader *bufio.Reader
	// line is valid until the reader is used again, and number counts from 1.
	line   []byte
	number int
	err    error
}

func openLines(path string) (*lineReader, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &lineReader{file: file, reader: bufio.NewReaderSize(file, int(min(info.Size()+1, maxLineBytes)))}, nil
}

// peek returns so many bytes, or all that are left.
func (r *lineReader) peek(count int) []byte {
	data, err := r.reader.Peek(min(count, r.reader.Size()))
	if err != nil && !errors.Is(err, io.EOF) {
		r.err = err
		return nil
	}
	return data
}

func (r *lineReader) next() bool {
	r.number++
	length, line := firstLine(r.peek(max(r.reader.Buffered(), 1)), false)
	if length == 0 {
		length, line = firstLine(r.peek(maxLineBytes), true)
	}
	r.line = line
	_, _ = r.reader.Discard(length) // it is buffered
	return length > 0
}

// ahead returns what follows, for a caller that may pass over it. Most of a
// large output needs no closer look than that.
func (r *lineReader) ahead() []byte { return r.peek(blockBytes) }

// pass skips the whole lines among the first bytes of what is ahead, and
// reports whether there were any.
func (r *lineReader) pass(block []byte) bool {
	block = block[:bytes.LastIndexByte(block, '\n')+1]
	r.number += bytes.Count(block, []byte{'\n'})
	_, _ = r.reader.Discard(len(block)) // it is buffered
	return len(block) > 0
}

// passShared skips the lines that two readers have alike next.
func passShared(a, b *lineReader) {
	for {
		first, second := a.ahead(), b.ahead()
		shared := sharedPrefix(first, second)
		if !a.pass(first[:shared]) || !b.pass(second[:shared]) || shared < blockBytes {
			return
		}
	}
}

func sharedPrefix(a, b []byte) int {
	if bytes.Equal(a, b) {
		return len(a)
	}
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	return shared
}

// passBefore skips lines, but not the one with that number.
func (r *lineReader) passBefore(number int) {
	for passed := true; passed && number-r.number > blockBytes; {
		passed = r.pass(r.ahead())
	}
}

func (r *lineReader) close() { _ = r.file.Close() }

// firstLine returns the bytes that it takes and its text, or 0 if data may be
// too short to tell. An overlong line breaks after a count of words, so that
// numbers of other widths still break in the same places. One that has no
// words, such as binary data, breaks at a count of bytes.
func firstLine(data []byte, complete bool) (int, []byte) {
	window := data
	end := bytes.IndexByte(data, '\n')
	if end >= 0 {
		window = data[:end]
	}
	if len(window) > wordsPerLine {
		words := 0
		for i := 1; i < len(window); i++ {
			if isSeparator(window[i]) && !isSeparator(window[i-1]) {
				if words++; words == wordsPerLine {
					return i, window[:i]
				}
			}
		}
	}
	switch {
	case end >= 0:
		return end + 1, bytes.TrimSuffix(window, []byte{'\r'})
	case len(window) == maxLineBytes:
		return len(window), window
	case complete:
		return len(window), bytes.TrimSuffix(window, []byte{'\r'})
	}
	return 0, nil
}

func isSeparator(b byte) bool { return b == ' ' || b == '\t' || b == ',' }
