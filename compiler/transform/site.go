package transform

import (
	"fmt"
	"slices"
	"strings"

	"hone/compiler/csource"
)

// A site is a pragma of ours and the loop after it, in the user's own text.
type site struct {
	pragma csource.Token
	before []csource.Token // the other pragmas just before ours
	after  []csource.Token // and those between it and the loop
	loop   []csource.Token // empty if no for loop follows
	uses   []use
}

// A use is a word of the loop, with any arguments, which may be a macro.
type use struct {
	text string
	line int
}

// pragmaText returns what follows "#pragma" in a directive, on one line and without comments.
func pragmaText(t csource.Token) (string, bool) {
	if !t.IsDirective() {
		return "", false
	}
	text, end := "", 0
	for _, part := range csource.Lex(t.Text[1:]) {
		if part.From > end && text != "" {
			text += " "
		}
		text, end = text+part.Text, part.To
	}
	return strings.CutPrefix(text, "pragma ")
}

// ours returns the clauses of a pragma that is addressed to hone.
func ours(pragma string) (clauses string, isOurs bool) {
	word, clauses, _ := strings.Cut(pragma, " ")
	return clauses, word == "hone"
}

func findSites(text string) []*site {
	tokens := csource.Lex(text)
	isOther := func(i int) bool {
		pragma, isPragma := pragmaText(tokens[i])
		_, isOurs := ours(pragma)
		return isPragma && !isOurs
	}
	var sites []*site
	for i, t := range tokens {
		if _, isPragma := pragmaText(t); !isPragma || isOther(i) {
			continue
		}
		first, loop := i, i+1
		for first > 0 && isOther(first-1) {
			first--
		}
		for loop < len(tokens) && isOther(loop) {
			loop++
		}
		s := &site{pragma: t, before: tokens[first:i], after: tokens[i+1 : loop]}
		if loop < len(tokens) && tokens[loop].Text == "for" {
			s.loop = tokens[loop:min(statementEnd(tokens, loop), len(tokens))]
			s.findUses(text)
		}
		sites = append(sites, s)
	}
	return sites
}

// statementEnd returns the index after the statement that starts at i. Macros
// can mislead it, so its answer is checked against the parser's.
func statementEnd(tokens []csource.Token, i int) int {
	is := func(i int, text string) bool { return i < len(tokens) && tokens[i].Text == text }
	switch {
	case i >= len(tokens):
		return i
	case tokens[i].IsDirective():
		return statementEnd(tokens, i+1)
	case is(i, "{"):
		return csource.Closing(tokens, i) + 1
	case is(i, "for"), is(i, "while"), is(i, "switch"), is(i, "if"):
		end := statementEnd(tokens, csource.Closing(tokens, i+1)+1)
		if is(i, "if") && is(end, "else") {
			return statementEnd(tokens, end+1)
		}
		return end
	case is(i, "do"):
		i = statementEnd(tokens, i+1)
	}
	for ; i < len(tokens) && !is(i, ";") && !is(i, "}"); i++ {
		if is(i, "(") || is(i, "{") {
			i = csource.Closing(tokens, i)
		}
	}
	return i + 1
}

func (s *site) findUses(text string) {
	if slices.ContainsFunc(s.loop, csource.Token.IsDirective) {
		return // the loop will be refused
	}
	seen := map[string]bool{"for": true, "if": true, "while": true, "switch": true}
	for i, t := range s.loop {
		if !t.IsWord() || seen[t.Text] {
			continue
		}
		end := t.To
		if i+1 < len(s.loop) && s.loop[i+1].Text == "(" {
			end = s.loop[min(csource.Closing(s.loop, i+1), len(s.loop)-1)].To
		}
		if u := text[t.From:end]; !seen[u] {
			seen[u], s.uses = true, append(s.uses, use{u, t.Line})
		}
	}
}

// An edit replaces a range of the user's text.
type edit struct {
	from, to int
	text     string
}

func apply(text string, edits []edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return a.from - b.from })
	var result strings.Builder
	at := 0
	for _, e := range edits {
		result.WriteString(text[at:e.from] + e.text)
		at = e.to
	}
	return result.String() + text[at:]
}

// replacement puts one line in the place of the pragma, and keeps the count of lines.
func (s *site) replacement(line string) edit {
	return edit{s.pragma.From, s.pragma.To, line + strings.Repeat("\n", strings.Count(s.pragma.Text, "\n"))}
}

// quoting defines HONE_TEXT, which gives the expansion of its argument as a string.
const quoting = "#define HONE_QUOTE(...) #__VA_ARGS__\n#define HONE_TEXT(...) HONE_QUOTE(__VA_ARGS__)\n"

// marks returns the edits that make the preprocessor report where the site
// with this number starts and ends, and what each of its uses expands to.
func (s *site) marks(number int, file string) []edit {
	text := fmt.Sprintf("#pragma hone_start %d\n", number) + quoting
	for _, u := range s.uses {
		text += csource.LineDirective(u.line, file) + fmt.Sprintf("_Pragma(HONE_TEXT(hone_use HONE_TEXT(%s)))\n", u.text)
	}
	text += strings.TrimSuffix(csource.LineDirective(s.pragma.Line+1+strings.Count(s.pragma.Text, "\n"), file), "\n")
	edits := []edit{{s.pragma.From, s.pragma.To, text}}
	if len(s.loop) > 0 {
		end := s.loop[len(s.loop)-1].To
		edits = append(edits, edit{end, end, fmt.Sprintf(` _Pragma("hone_end %d")`, number)})
	}
	return edits
}
