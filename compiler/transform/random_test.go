package transform

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// An author writes a random nest, with a random pragma.
type author struct {
	*rand.Rand
	used     []string // loop variables
	unsigned bool     // they are, and so bounds are never negative
	shared   bool     // the outer loop is OpenMP's, and writes only its own rows
	tame     bool     // writes mostly go where loops can be reordered
	locals   int
}

func (a *author) pick(choices ...string) string { return choices[a.IntN(len(choices))] }

// kernel returns a function with the given number.
func kernel(random *rand.Rand, number int) string {
	a := &author{Rand: random, unsigned: random.IntN(8) == 0, shared: random.IntN(8) == 0, tame: random.IntN(3) > 0}
	kind := a.pick("int", "int", "long", "short")
	if a.unsigned {
		kind = a.pick("unsigned", "unsigned long")
	}
	nest := a.loop(nil, nil, 1+(a.IntN(5)+1)/2, kind)
	pragmas := []string{"#pragma hone " + a.clauses() + "\n"}
	after := "out[0] = i; out[1] = j; out[2] = k;"
	if a.shared { // but by one thread when A and B overlap, or the original would race
		pragmas = slices.Insert(pragmas, a.IntN(2), "#pragma omp parallel for if (A + 1 != B) num_threads(2) default(none) private(j, k, t) shared(n, m, A, B, C, D, F, V)\n")
		after = ""
	}
	return fmt.Sprintf("KERNEL(%d) {\n%s i = 77, j = 78, k = 79; unsigned t;\n%s%s%s\n}\n", number, kind, strings.Join(pragmas, ""), nest, after)
}

func (a *author) loop(outer, locals []string, depth int, kind string) string {
	v := []string{"i", "j", "k"}[len(outer)]
	if !slices.Contains(a.used, v) {
		a.used = append(a.used, v)
	}
	low, high := a.pick("0", "0", "1", "m / 2"), a.pick("n", "m", "n + 2", "LAST", "7")
	if len(outer) > 0 && a.IntN(2) == 0 {
		o := a.pick(outer...)
		switch a.IntN(3) {
		case 0:
			low = a.pick(o, o+" + 1", "2 * "+o)
		case 1:
			high = a.pick(o, o+" + m", o+" + 1")
		default:
			low, high = o, o+" + 5"
		}
		if !a.unsigned && a.IntN(4) == 0 {
			low = a.pick("n - "+o, o+" - 3", "-2")
		}
	}
	declared := v
	if a.IntN(3) == 0 {
		declared = kind + " " + v
	}
	header := fmt.Sprintf("%s = %s; %s; %s", declared, low, a.pick(v+" < "+high, v+" <= "+high, high+" > "+v),
		a.pick(v+"++", v+"++", "++"+v, v+" += 1", v+" += 2", v+" = "+v+" + 3"))
	if a.IntN(5) == 0 && !a.unsigned {
		header = fmt.Sprintf("%s = %s; %s %s %s; %s", declared, high, v, a.pick(">", ">="), low, a.pick(v+"--", v+"--", v+" -= 2"))
	} else if a.IntN(5) == 0 && a.unsigned {
		header = fmt.Sprintf("%s = %s; %s > %s; %[3]s--", declared, high, v, low)
	}

	outer = append(slices.Clone(outer), v)
	body := ""
	if a.IntN(6) == 0 {
		a.locals++
		name, declaration := fmt.Sprint("s", a.locals), "unsigned "
		if a.locals == 1 && a.IntN(2) == 0 {
			name, declaration = "t", ""
		}
		body += fmt.Sprintf("%s%s = %s;\n", declaration, name, a.element(outer, false))
		locals = append(slices.Clone(locals), name)
	}
	statements := func(count int) {
		for range count {
			body += a.statement(outer, locals)
		}
	}
	if len(outer) == depth {
		statements(1 + a.IntN(4)/3)
	} else {
		for range 1 + a.IntN(5)/4 {
			statements(a.IntN(4) / 3)
			body += a.loop(outer, locals, depth, kind)
		}
		statements(a.IntN(4) / 3)
	}
	return fmt.Sprintf("for (%s) {\n%s}\n", header, body)
}

// statement returns an update that gives another result if it moves past one that it depends on.
func (a *author) statement(loops, locals []string) string {
	target, value := a.element(loops, true), a.element(loops, false)+" + "+a.pick(loops...)
	if len(locals) > 0 {
		if value += " + " + a.pick(locals...); a.IntN(3) == 0 {
			target = a.pick(locals...)
		}
	}
	text := fmt.Sprintf("%s = %[1]s * 3 + %s;\n", target, value)
	switch a.IntN(10) {
	case 0:
		return fmt.Sprintf("if (%s %% 3) %s", a.element(loops, false), text)
	case 1:
		return fmt.Sprintf("%s = %s;\n", target, value)
	case 2:
		cell := fmt.Sprintf("D[AT(i)][AT(%s)]", a.pick(loops...))
		return fmt.Sprintf("%s = %[1]s * 0.7 + 1.0 / (1 + %s %% 9);\n", cell, a.element(loops, false))
	}
	return text
}

func (a *author) element(loops []string, written bool) string {
	subscript := func() string {
		v := a.pick(loops...)
		return "AT(" + a.pick(v, v, v, v+" + 1", v+" - 1", v+" + 2", v+" - 4", "n - "+v, "3") + ")"
	}
	row, column, array := subscript(), subscript(), a.pick("A", "A", "B", "F", "V")
	switch {
	case !written && (a.shared || a.tame && a.IntN(3) > 0):
		array = "C"
	case a.shared:
		row, array = "AT(i)", a.pick("A", "B", "F")
	case a.tame && a.IntN(5) > 0:
		row, column = "AT(i)", "AT("+loops[min(1, len(loops)-1)]+")"
	}
	switch array {
	case "F":
		return fmt.Sprintf("F[%s * (m + PITCH) + %s]", row, column)
	case "V":
		return fmt.Sprintf("V[%s]", a.pick(column, column, column, column, column, "C["+row+"][0] % 8"))
	}
	return fmt.Sprintf("%s[%s][%s]", array, row, column)
}

func (a *author) clauses() string {
	var clauses []string
	for len(clauses) == 0 {
		for _, clause := range []struct {
			name    string
			oneIn   int
			factors []string
		}{
			{"tile", 3, []string{"1", "2", "3", "4", "7", "64"}},
			{"tile2", 8, []string{"1", "4", "5", "8"}},
			{"regtile", 3, []string{"1", "2", "2", "3"}},
			{"jam", 8, []string{"2", "3"}},
			{"unroll", 4, []string{"1", "2", "3"}},
		} {
			var items []string
			for _, v := range a.used {
				if a.IntN(3) > 0 && (len(items) == 0 || clause.name != "jam" && clause.name != "unroll") {
					items = append(items, v+": "+a.pick(clause.factors...))
				}
			}
			if len(items) > 0 && a.IntN(clause.oneIn) == 0 {
				clauses = append(clauses, clause.name+"("+strings.Join(items, ", ")+")")
			}
		}
		if order := slices.Clone(a.used); len(order) > 1 && a.IntN(3) == 0 {
			a.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
			clauses = append(clauses, "order("+strings.Join(order, ", ")+")")
		}
	}
	return strings.Join(clauses, " ")
}
