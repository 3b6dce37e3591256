package honefile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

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
	path    string
	places  map[string]unstable.Position
	fault   *Error
	options Options
}

// A table is one TOML table of a document.
type table struct {
	*document
	path   []string
	values map[string]any
}

func parseDocument(path string, text []byte) (table, error) {
	root := table{document: &document{path: path, places: map[string]unstable.Position{}}}
	if err := toml.Unmarshal(text, &root.values); err != nil {
		fault := &Error{Path: path, Message: strings.TrimPrefix(err.Error(), "toml: ")}
		if syntax := (*toml.DecodeError)(nil); errors.As(err, &syntax) {
			fault.Line, _ = syntax.Position()
		}
		return root, fault
	}
	// Decoding gives values but neither their order nor their lines.
	var parser unstable.Parser
	parser.Reset(text)
	var section []string
	for parser.NextExpression() {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			root.placeValue(&parser, section, node)
		} else {
			section = root.placeKey(&parser, nil, node)
		}
	}
	return root, nil
}

func placeName(path []string) string { return strings.Join(path, "\x00") }

func (d *document) placeKey(parser *unstable.Parser, path []string, node *unstable.Node) []string {
	for parts := node.Key(); parts.Next(); {
		path = append(slices.Clip(path), string(parts.Node().Data))
		if _, known := d.places[placeName(path)]; !known {
			d.places[placeName(path)] = parser.Shape(parts.Node().Raw).Start
		}
	}
	return path
}

func (d *document) placeValue(parser *unstable.Parser, path []string, node *unstable.Node) {
	path = d.placeKey(parser, path, node)
	index := 0
	for children := node.Value().Children(); children.Next(); index++ {
		switch child := children.Node(); child.Kind {
		case unstable.KeyValue:
			d.placeValue(parser, path, child)
		case unstable.String:
			d.places[placeName(append(slices.Clip(path), fmt.Sprint(index)))] = parser.Shape(child.Raw).Start
		default:
		}
	}
}

func (t table) place(keys ...string) unstable.Position {
	for path := slices.Concat(t.path, keys); len(path) > 0; path = path[:len(path)-1] {
		if position, known := t.places[placeName(path)]; known {
			return position
		}
	}
	return unstable.Position{}
}

// fail records a fault at the line of key.
func (t table) fail(key, format string, args ...any) { t.failAt(t.place(key).Line, format, args...) }

func (d *document) failAt(line int, format string, args ...any) {
	if d.fault == nil {
		d.fault = &Error{d.path, line, fmt.Sprintf(format, args...)}
	}
}

// keys returns the table's keys in the order of the file.
func (t table) keys() []string {
	return slices.SortedFunc(maps.Keys(t.values), func(a, b string) int {
		return cmp.Compare(t.place(a).Offset, t.place(b).Offset)
	})
}

func (t table) has(key string) bool { return t.values[key] != nil }

// allow refuses any key but the given ones.
func (t table) allow(keys ...string) {
	for _, key := range t.keys() {
		if slices.Contains(keys, key) {
			continue
		}
		where, advice := "at the top level", "the keys here are "+strings.Join(keys, ", ")
		if len(t.path) > 0 {
			where = "in " + strings.Join(t.path, ".")
		}
		if home := homeOf(key); home != "" {
			advice = "it belongs " + home
		}
		t.fail(key, "unknown key %q %s; %s", key, where, advice)
	}
}

func (t table) table(key string) table {
	return table{t.document, append(slices.Clip(t.path), key), typed[map[string]any](t, key, "a table")}
}

func typed[T any](t table, key, expected string) T {
	value, isExpected := t.values[key].(T)
	if t.has(key) && !isExpected {
		t.fail(key, "%s must be %s", key, expected)
	}
	return value
}

func (t table) text(key string) string { return typed[string](t, key, "text in quotes") }

// texts reads a list of texts, or a single one.
func (t table) texts(key string) []string {
	if single, isText := t.values[key].(string); isText {
		return []string{single}
	}
	var texts []string
	for _, member := range typed[[]any](t, key, "a list of texts in quotes") {
		text, isText := member.(string)
		if !isText {
			t.fail(key, "%s must be a list of texts in quotes", key)
		}
		texts = append(texts, text)
	}
	return texts
}

// maxExact is the largest integer below which a float64 holds them all.
const maxExact = 1 << 53

// number returns a TOML integer or finite float.
func number(value any) (float64, bool) {
	switch v := value.(type) {
	case int64:
		return float64(v), -maxExact <= v && v <= maxExact
	case float64:
		return v, !math.IsNaN(v) && !math.IsInf(v, 0)
	}
	return 0, false
}

func (t table) number(key string, fallback float64) float64 {
	if !t.has(key) {
		return fallback
	}
	value, isNumber := number(t.values[key])
	if !isNumber {
		t.fail(key, "%s must be a finite number, and if whole, within 2^53", key)
	}
	return value
}

func (t table) count(key string, most int64) int {
	value := typed[int64](t, key, "a whole number")
	if value < 0 || value > most {
		t.fail(key, "%s must be from 0 to %d", key, most)
	}
	return int(value)
}

func (t table) seconds(key string) float64 {
	if !t.has(key) {
		return 0
	}
	text, _ := t.values[key].(string)
	duration, err := time.ParseDuration(text)
	if err != nil || duration <= 0 {
		t.fail(key, `%s must be a positive time with its unit, such as "30s", "5m" or "1h30m"`, key)
	}
	return duration.Seconds()
}
