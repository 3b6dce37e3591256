package replay

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"hone/events"
	"hone/events/space"
	"hone/replay/table"
)

// An EventFilter picks events. The zero value picks all.
type EventFilter struct {
	// After is the position of the last event to leave out.
	After uint64
	Kinds []events.Kind
}

func (f EventFilter) picks(e events.Event) bool {
	return e.Seq > f.After && (len(f.Kinds) == 0 || slices.Contains(f.Kinds, e.Body.Kind()))
}

// WriteEvents writes each event as a line of JSON, in one call of Write: its
// place in the log, then its body's fields under their stored names. A request
// also gets its parameters by name.
func WriteEvents(w io.Writer, source Source, filter EventFilter) error {
	var params []space.Param
	return source(func(e events.Event) error {
		if started, isStarted := e.Body.(*events.Started); isStarted {
			params = started.Experiment.Space.Params
		}
		if !filter.picks(e) {
			return nil
		}
		line := object{{"seq", e.Seq}, {"kind", e.Body.Kind()}, {"stage", e.Stage()}, {"time", time.Unix(0, e.Time).UTC()}}
		if e.Seen > 0 {
			line = append(line, member{"step", e.Step}, member{"seen", e.Seen})
		}
		line = append(line, fields(reflect.ValueOf(e.Body).Elem(), true)...)
		if request, isRequest := e.Body.(*events.Request); isRequest && len(request.Config) == len(params) {
			line = append(line, member{"params", space.Named(params, request.Config)})
		}
		text, err := table.JSON(line)
		if err == nil {
			_, err = w.Write(append(text, '\n'))
		}
		return err
	})
}

// An object is a JSON object that keeps its order.
type object []member

type member struct {
	name  string
	value any
}

func (o object) MarshalJSON() ([]byte, error) {
	text := []byte{'{'}
	for _, m := range o {
		value, err := json.Marshal(m.value)
		if err != nil {
			return nil, err
		}
		text = append(append(append(text, `"`+m.name+`":`...), value...), ',')
	}
	return append(bytes.TrimSuffix(text, []byte{','}), '}'), nil
}

// fields mirrors a struct under its msgpack names, so that the stored schema is
// the only one. With zeros it gives the numbers and flags that storage omits.
func fields(v reflect.Value, zeros bool) object {
	members := object{}
	for field, content := range v.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("msgpack"), ",")
		scalar := content.CanInt() || content.CanFloat() || content.Kind() == reflect.Bool
		if name != "-" && (options == "" || zeros && scalar || !content.IsZero()) {
			members = append(members, member{name, plain(content.Interface())})
		}
	}
	return members
}

// plain returns a value in a form that JSON can hold.
func plain(value any) any {
	switch v := reflect.Indirect(reflect.ValueOf(value)); v.Kind() {
	case reflect.Struct:
		return fields(v, false)
	case reflect.Slice:
		members := make([]any, v.Len())
		for i := range members {
			members[i] = plain(v.Index(i).Interface())
		}
		return members
	case reflect.Float64:
		if math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0) {
			return nil
		}
	default:
	}
	return value
}
