// Package affine reasons about sums of integer unknowns, and about the sets
// of points where several such sums are at least zero.
package affine

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A Sum maps terms to their coefficients, none of which is zero. A term is a
// name, a product of names such as "m*n", which inequalities treat as one
// unknown, or "" for the constant. Operations never change a Sum.
type Sum map[string]int64

// Constant returns c as a Sum.
func Constant(c int64) Sum { return Sum{}.Shift(c) }

// Of returns a name as a Sum.
func Of(name string) Sum { return Sum{name: 1} }

// Add returns s + k·t.
func (s Sum) Add(k int64, t Sum) Sum {
	sum := make(Sum, len(s)+len(t))
	maps.Copy(sum, s)
	for term, c := range t {
		if sum[term] += k * c; sum[term] == 0 {
			delete(sum, term)
		}
	}
	return sum
}

// Minus returns s - t.
func (s Sum) Minus(t Sum) Sum { return s.Add(-1, t) }

// Shift returns s + c.
func (s Sum) Shift(c int64) Sum { return s.Add(c, Sum{"": 1}) }

// Scale returns k·s.
func (s Sum) Scale(k int64) Sum { return Sum{}.Add(k, s) }

// Times returns s·t.
func (s Sum) Times(t Sum) Sum {
	product := Sum{}
	for a, c := range s {
		for b, d := range t {
			product = product.Add(c*d, Of(Term(append(Factors(a), Factors(b)...))))
		}
	}
	return product
}

// Factors returns the names that a term multiplies.
func Factors(term string) []string {
	return strings.FieldsFunc(term, func(r rune) bool { return r == '*' })
}

// Term returns the product of names.
func Term(factors []string) string {
	return strings.Join(slices.Sorted(slices.Values(factors)), "*")
}

// Without returns s less one term.
func (s Sum) Without(term string) Sum { return s.Add(-s[term], Of(term)) }

// IsConstant reports whether s has no unknown.
func (s Sum) IsConstant() bool { return len(s) == 0 || len(s) == 1 && s[""] != 0 }

// Substitute replaces names by their values, all at once.
func (s Sum) Substitute(values map[string]Sum) Sum {
	result := Sum{}
	for term, c := range s {
		value, known := values[term]
		if !known {
			value = Of(term)
			if strings.Contains(term, "*") {
				value = Constant(1)
				for _, name := range Factors(term) {
					value = value.Times(Of(name).Substitute(values))
				}
			}
		}
		for t, d := range value {
			if result[t] += c * d; result[t] == 0 {
				delete(result, t)
			}
		}
	}
	return result
}

// String writes s as an expression of C. Equal sums give equal text.
func (s Sum) String() string {
	terms := slices.Sorted(maps.Keys(s))
	if s[""] != 0 {
		terms = append(terms[1:], "")
	}
	text := ""
	for i, term := range terms {
		c := s[term]
		switch {
		case c < 0 && i == 0:
			text, c = "-", -c
		case c < 0:
			text, c = text+" - ", -c
		case i > 0:
			text += " + "
		}
		switch {
		case term == "":
			text += strconv.FormatInt(c, 10)
		case c == 1:
			text += term
		default:
			text += strconv.FormatInt(c, 10) + "*" + term
		}
	}
	if text == "" {
		return "0"
	}
	return text
}
