package transform

import (
	"fmt"
	"strings"

	"hone/compiler/affine"
)

// The limits on the code for one nest. Compilers take minutes beyond them.
const (
	maxCopies = 10000
	maxBytes  = 8 << 20
)

// A writer collects lines of C.
type writer struct {
	strings.Builder
	depth int
}

// linef writes a line, indented by the braces so far.
func (w *writer) linef(format string, args ...any) {
	if strings.HasPrefix(format, "}") {
		w.depth--
	}
	w.WriteString(strings.Repeat("  ", w.depth))
	_, _ = fmt.Fprintf(w, format+"\n", args...) // a Builder never fails
	if strings.HasSuffix(format, "{") {
		w.depth++
	}
}

// extreme declares a variable as the least ("<") or greatest (">") of some values.
func (w *writer) extreme(name, comparison string, values []string) {
	w.linef("long long %s = %s;", name, values[0])
	for _, value := range values[1:] {
		w.linef("if (%s %s %s) %[3]s = %[1]s;", value, comparison, name)
	}
}

// floor writes sum / divisor rounded down, where C would round towards zero.
func floor(sum affine.Sum, divisor int64) string {
	if divisor == 1 {
		return sum.String()
	}
	return fmt.Sprintf("(%s < 0 ? (%s) / %d : (%[1]s) / %[3]d)", sum, sum.Shift(1-divisor), divisor)
}

// limits solves inequalities for x, and returns its lower and upper limits.
func limits(inequalities []affine.Sum, x string) (lower, upper []string) {
	for _, sum := range inequalities {
		if c, rest := sum[x], sum.Without(x); c > 0 {
			lower = append(lower, floor(rest.Scale(-1).Shift(c-1), c))
		} else if c < 0 {
			upper = append(upper, floor(rest, -c))
		}
	}
	return lower, upper
}

func texts(sums []affine.Sum, format string) []string {
	var all []string
	for _, sum := range sums {
		all = append(all, fmt.Sprintf(format, sum))
	}
	return all
}
