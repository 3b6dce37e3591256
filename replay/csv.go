package replay

import (
	"strconv"

	"hone/events/space"
	"hone/replay/table"
)

func paramCells(params []space.Param, config space.Config) []string {
	cells := make([]string, len(params))
	for i := range params {
		switch p := &params[i]; p.Kind {
		case space.Text:
			cells[i] = table.Guard(p.Format(config[i]))
		case space.Bool:
			cells[i] = strconv.FormatBool(config[i] != 0)
		default:
			cells[i] = p.Format(config[i])
		}
	}
	return cells
}
