package oracle

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// parseNumber reads a finite decimal number, without the hexadecimal forms and
// words that strconv also takes.
func parseNumber(text string) (float64, bool) {
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil && isFinite(x) && !strings.ContainsAny(text, "xX_")
}

// parseTypedNumber also takes a decimal comma and a typographic minus.
func parseTypedNumber(text string) (float64, bool) {
	return parseNumber(strings.Replace(strings.Replace(text, ",", ".", 1), "−", "-", 1))
}

// isMissing reports whether text is one of the usual ways to write "no value".
func isMissing(text string) bool {
	switch strings.ToLower(text) {
	case "", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null", "inf", "+inf", "-inf", "infinity", "-infinity":
		return true
	}
	return false
}

// A cell is a value of a CSV file and where to find it.
type cell struct {
	line         int
	column, text string
}

func (c cell) String() string {
	return fmt.Sprintf("line %d: %.60q in column %.60q", c.line, c.text, c.column)
}

// formattedNumber matches a number dressed by a spreadsheet: 1,024.5, 1 024, 50%, $5, (5), '5 or ="5".
var formattedNumber = regexp.MustCompile(`^[-+−]?(\d{1,3}([,.'’_\pZ]\d{3})+([.,]\d+)?|[\d.,]+\pZ?[%\p{Sc}]|['\p{Sc}]\pZ?[\d.,]+|\([\d.]+\)|="[-\d.,]+")$`)

func errFormatted(c cell) error {
	return fmt.Errorf("%v is a formatted number; write it without symbols or thousands separators", c)
}

// decimalMarks watches how a file uses points and commas. Each is read as a
// decimal mark, and check says at the end whether that was safe.
type decimalMarks struct {
	point, comma markUse
}

type markUse struct {
	first   *cell
	decimal bool // it was seen where it cannot separate thousands
}

var couldBeThousands = regexp.MustCompile(`^[-+−]?[1-9]\d{0,2}[.,]\d{3}$`)

// note takes a cell that was read as a number.
func (m *decimalMarks) note(c cell) {
	at := strings.IndexAny(c.text, ".,")
	if at < 0 {
		return
	}
	use := &m.point
	if c.text[at] == ',' {
		use = &m.comma
	}
	if use.first == nil {
		use.first = new(c)
	}
	use.decimal = use.decimal || !couldBeThousands.MatchString(c.text)
}

// measurement reads a sample or a cost. A missing one is NaN.
func (m *decimalMarks) measurement(c cell) (float64, error) {
	if x, ok := parseTypedNumber(c.text); ok {
		m.note(c)
		return x, nil
	}
	if isMissing(c.text) {
		return math.NaN(), nil
	}
	return 0, fmt.Errorf("%v is not a number; write it without a unit or thousands separators, or leave it empty if there is none", c)
}

func (m *decimalMarks) check(delimiter rune) error {
	const ambiguous = "%v could be a decimal or a number of thousands; remove thousands separators, or write a fourth decimal"
	switch point, comma := m.point, m.comma; {
	case point.first != nil && comma.first != nil:
		return fmt.Errorf("%v has a comma, but %v has a point; use one decimal mark and no thousands separators",
			comma.first, point.first)
	case comma.first != nil && !comma.decimal:
		return fmt.Errorf(ambiguous, comma.first)
	case point.first != nil && !point.decimal && delimiter == ';':
		// Semicolons come from the countries where a point separates thousands.
		return fmt.Errorf(ambiguous, point.first)
	}
	return nil
}
