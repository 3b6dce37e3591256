package honefile

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// An Error is a fault in an experiment file.
type Error struct {
	Path string
	// Line is 0 when the fault is that something is missing.
	Line    int
	Message string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Path + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Message)
}

// A document is a parsed file. It keeps the first fault found, so that reading
// code can go on with zero values and check once.
type document struct {
	path     string
	source   []byte
	places   map[string]place
	keyCount int
	fault    *Error
	options  Options
}

// A place is an offset into a document.
type place int

const nowhere place = -1

func (d *document) line(at place) int {
	if at == nowhere {
		return 0
	}
	return 1 + bytes.Count(d.source[:at], []byte("\n"))
}

func (d *document) failAt(at place, format string, args ...any) {
	if d.fault == nil {
		d.fault = &Error{d.path, d.line(at), fmt.Sprintf(format, args...)}
	}
}

func parseDocument(path string, text []byte) (table, error) {
	root := table{document: &document{path: path, source: text, places: map[string]place{}}}
	// Decoding gives values but neither their order nor their lines. It comes
	// second, as it is slow beyond our limits.
	var parser unstable.Parser
	parser.Reset(text)
	var section []string
	for root.fault == nil && parser.NextExpression() {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			root.placeValue(root.placeKey(section, node), node.Value())
		} else {
			section = root.placeKey(nil, node)
		}
	}
	if root.fault != nil {
		return root, root.fault
	}
	if err := toml.Unmarshal(text, &root.values); err != nil {
		return root, explainSyntax(path, text, err)
	}
	return root, nil
}

// explainSyntax names a character that an editor or a web page put in place of
// a plain one, as the two look alike.
func explainSyntax(path string, text []byte, err error) *Error {
	fault := &Error{Path: path, Message: strings.TrimPrefix(err.Error(), "toml: ")}
	syntax, placed := errors.AsType[*toml.DecodeError](err)
	if !placed {
		return fault
	}
	var column int
	fault.Line, column = syntax.Position()
	line := bytes.SplitN(text, []byte("\n"), fault.Line+1)[fault.Line-1]
	switch r, size := utf8.DecodeRune(line[min(column-1, len(line)):]); {
	case r == utf8.RuneError && size == 1:
		fault.Message = "not UTF-8 text; save the file in UTF-8"
	case size > 1 && !unicode.IsLetter(r):
		fault.Message = fmt.Sprintf("unexpected %#U at column %d; retype it as a plain space, quote or minus", r, column)
	}
	return fault
}

func placeName(path []string) string { return strings.Join(path, "\x00") }

func (d *document) placeKey(path []string, node *unstable.Node) []string {
	for parts := node.Key(); d.fault == nil && parts.Next(); {
		path = append(slices.Clip(path), string(parts.Node().Data))
		if _, known := d.places[placeName(path)]; known {
			continue
		}
		at := place(parts.Node().Raw.Offset)
		d.places[placeName(path)] = at
		if d.keyCount++; d.keyCount > maxKeys {
			d.failAt(at, "the file has more than the limit of %d keys", maxKeys)
		}
		d.checkDepth(path)
	}
	return path
}

func (d *document) placeValue(path []string, value *unstable.Node) {
	d.checkDepth(path)
	index := 0
	for children := value.Children(); d.fault == nil && children.Next(); index++ {
		child := children.Node()
		if child.Kind == unstable.KeyValue {
			d.placeValue(d.placeKey(path, child), child.Value())
			continue
		}
		member := append(slices.Clip(path), strconv.Itoa(index))
		if child.Kind == unstable.String {
			d.places[placeName(member)] = place(child.Raw.Offset)
		}
		d.placeValue(member, child)
	}
}

func (d *document) checkDepth(path []string) {
	if len(path) > maxNesting {
		d.failAt(d.find(path), "tables and lists are nested beyond the limit of %d levels", maxNesting)
	}
}

// find returns the place of a key, or of the nearest table around it.
func (d *document) find(path []string) place {
	for ; len(path) > 0; path = path[:len(path)-1] {
		if at, known := d.places[placeName(path)]; known {
			return at
		}
	}
	return nowhere
}
