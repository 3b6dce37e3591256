package honefile

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
)

// A table is one TOML table of a document.
type table struct {
	*document
	path   []string
	values map[string]any
}

func (t table) place(keys ...string) place { return t.find(slices.Concat(t.path, keys)) }

// fail records a fault at the line of key.
func (t table) fail(key, format string, args ...any) { t.failAt(t.place(key), format, args...) }

// keys returns the table's keys in the order of the file.
func (t table) keys() []string {
	return slices.SortedFunc(maps.Keys(t.values), func(a, b string) int {
		return cmp.Compare(t.place(a), t.place(b))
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
