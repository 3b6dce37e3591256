package replay

import (
	"strconv"
	"strings"

	"hone/events/space"
)

func paramCells(params []space.Param, config space.Config) []string {
	cells := make([]string, len(params))
	for i := range params {
		switch p := &params[i]; p.Kind {
		case space.Text:
			cells[i] = textCell(p.Format(config[i]))
		case space.Bool:
			cells[i] = strconv.FormatBool(config[i] != 0)
		default:
			cells[i] = p.Format(config[i])
		}
	}
	return cells
}

// textCell keeps a spreadsheet from taking text, such as -O3, for a formula.
func textCell(text string) string {
	if text != "" && strings.ContainsRune("=+-@'\t\r", rune(text[0])) {
		return "'" + text
	}
	return text
}
