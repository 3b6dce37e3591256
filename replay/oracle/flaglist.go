package oracle

import (
	"fmt"
	"slices"
	"strings"

	"hone/events/space"
	"hone/replay/table"
)

// A flagColumn is one whose cells list flags of a group, in any order.
type flagColumn struct {
	column int
	// absent holds each member's value where a cell has none of its flags.
	absent map[int]float64
	// starting holds the members' labels by their first word. One label may begin
	// another, so the longest comes first.
	starting map[string][]flagLabel
}

type flagLabel struct {
	param, value int
	words        []string
}

func (f *flagColumn) add(param int, p *space.Param) {
	f.absent[param] = float64(slices.Index(p.Labels, "")) // or Unknown
	for value, label := range p.Labels {
		if words := strings.Fields(label); len(words) > 0 {
			f.starting[words[0]] = append(f.starting[words[0]], flagLabel{param, value, words})
			slices.SortStableFunc(f.starting[words[0]], func(a, b flagLabel) int { return len(b.words) - len(a.words) })
		}
	}
}

// read sets the members' values in config.
func (f *flagColumn) read(c cell, config space.Config) error {
	for param, value := range f.absent {
		config[param] = value
	}
	for words := strings.Fields(table.Unguard(c.text)); len(words) > 0; {
		labels := f.starting[words[0]]
		at := slices.IndexFunc(labels, func(l flagLabel) bool {
			return config[l.param] == f.absent[l.param] && slices.Equal(l.words, words[:min(len(l.words), len(words))])
		})
		switch {
		case labels == nil:
			return fmt.Errorf("%v holds %.60q, which is not among the flags that were learned; remove it", c, words[0])
		case at < 0:
			return fmt.Errorf("%v holds %.60q twice, beside an alternative to it, or without the rest of its choice; remove it", c, words[0])
		}
		config[labels[at].param], words = float64(labels[at].value), words[len(labels[at].words):]
	}
	return nil
}
