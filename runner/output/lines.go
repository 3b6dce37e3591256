// Package output reads what a program printed: its metric, and whether its
// answer is the baseline's.
package output

import (
	"bufio"
	"bytes"
	"os"
)

// Longer lines are read in pieces, which bounds memory.
const (
	maxLineBytes = 1 << 20
	wordsPerLine = 10_000
)

// A lineReader streams a file by lines, without their endings.
type lineReader struct {
	*bufio.Scanner
	file   *os.File
	number int
}

func openLines(path string) (*lineReader, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	scanner := bufio.NewScanner(file)
	scanner.Buffer(make([]byte, 16<<10), 2*maxLineBytes)
	scanner.Split(splitLines)
	return &lineReader{Scanner: scanner, file: file}, nil
}

func (r *lineReader) next() bool {
	r.number++
	return r.Scan()
}

func (r *lineReader) close() { _ = r.file.Close() }

// splitLines breaks an overlong line after a count of words, so that numbers
// of other widths still break in the same places. One that has no words, such
// as binary data, breaks at a count of bytes.
func splitLines(data []byte, atEOF bool) (int, []byte, error) {
	window := data[:min(len(data), maxLineBytes)]
	if end := bytes.IndexByte(window, '\n'); end >= 0 {
		window = window[:end]
	}
	if len(window) > wordsPerLine {
		words := 0
		for i := 1; i < len(window); i++ {
			if isSeparator(window[i]) && !isSeparator(window[i-1]) {
				if words++; words == wordsPerLine {
					return i, window[:i], nil
				}
			}
		}
	}
	if len(window) == maxLineBytes {
		return len(window), window, nil
	}
	return bufio.ScanLines(data, atEOF)
}

func isSeparator(b byte) bool { return b == ' ' || b == '\t' || b == ',' }
