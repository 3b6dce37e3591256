package oracle

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on one file, so that a wrong or runaway one is refused before it
// exhausts memory.
const (
	maxBytes     = 256 << 20 // after decompression
	maxLineBytes = 1 << 20   // CSV only; a JSON file is often one line
	maxColumns   = 10_000
	maxRows      = 5_000_000
)

var errTooManyRows = fmt.Errorf("a file may hold at most %d rows or entries", maxRows)

// Decompress returns the content of r, which may or may not be gzipped.
func Decompress(r io.Reader) (*bufio.Reader, error) {
	const bufferSize = 64 << 10
	buffered := bufio.NewReaderSize(r, bufferSize)
	magic, err := buffered.Peek(2)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if string(magic) != "\x1f\x8b" {
		return buffered, nil
	}
	unzipped, err := gzip.NewReader(buffered)
	if err != nil {
		return nil, fmt.Errorf("byte 0: truncated or corrupt gzip header: %w", err)
	}
	return bufio.NewReaderSize(unzipped, bufferSize), nil
}

// readText returns the decompressed content of r as UTF-8.
func readText(r io.Reader, limit int) ([]byte, error) {
	plain, err := Decompress(r)
	if err != nil {
		return nil, err
	}
	decoded := transform.NewReader(plain, unicode.BOMOverride(encoding.UTF8Validator))
	text, err := io.ReadAll(io.LimitReader(decoded, int64(limit)+1))
	switch {
	case errors.Is(err, encoding.ErrInvalidUTF8):
		return nil, notText(text, len(text))
	case err != nil:
		return nil, fmt.Errorf("byte %d of the content: the file is truncated, corrupt or unreadable: %w", len(text), err)
	case len(text) > limit:
		return nil, fmt.Errorf("byte %d: a file may hold at most %d MiB after decompression", limit, limit>>20)
	case len(bytes.TrimSpace(text)) == 0:
		return nil, errors.New("line 1: the file is empty")
	}
	if at := bytes.IndexByte(text, 0); at >= 0 {
		return nil, notText(text, at)
	}
	return text, nil
}

func notText(text []byte, offset int) error {
	return fmt.Errorf("%s: not UTF-8 text; save a table as CSV in UTF-8",
		position(text, offset))
}

// position gives the byte as well as the line, as a file may be one long line.
func position(text []byte, offset int) string {
	return fmt.Sprintf("line %d (byte %d)", 1+bytes.Count(text[:offset], []byte("\n")), offset)
}
