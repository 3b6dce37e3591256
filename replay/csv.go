package replay

import (
	"slices"
	"strconv"
	"strings"

	"hone/events/space"
)

// paramColumns prefixes a name that a fixed column has too.
func paramColumns(params []space.Param, reserved []string) []string {
	names := make([]string, len(params))
	for i := range params {
		if names[i] = params[i].Name; slices.Contains(reserved, strings.ToLower(names[i])) {
			names[i] = "param." + names[i]
		}
	}
	return names
}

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

// numberCell leaves what was not measured empty.
func numberCell(x float64) string {
	if x == 0 {
		return ""
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}
