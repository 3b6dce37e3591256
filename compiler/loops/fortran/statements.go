package fortran

import (
	"regexp"
	"strconv"
	"strings"
)

// A Line is a line of source, without its break, and where the user has it.
type Line struct {
	Text   string
	File   string
	Number int
}

// A statement is one statement or directive, its continuations joined. Its text
// is in lower case, without blanks, comments or the content of strings.
type statement struct {
	text  string
	label int
	// first and last index its lines. If a semicolon ends it, that is at column
	// cut of the last, and otherwise cut is -1.
	first, last, cut int
	// shares says that another statement comes before it on its line.
	shares bool
}

// A splitter cuts lines into statements.
type splitter struct {
	fixed      bool
	columns    int
	statements []statement
	open       *statement
	text       strings.Builder
	quote      byte
	continues  bool
}

var directiveLine = regexp.MustCompile(`(?i)^(?:\s*!|[c*])(\$omp|\$acc|gcc\$)(.*)`)

func split(lines []Line, fixed bool, columns int) []statement {
	s := splitter{fixed: fixed, columns: columns}
	for i, line := range lines {
		if match := directiveLine.FindStringSubmatch(line.Text); match != nil && (fixed || strings.TrimSpace(line.Text)[0] == '!') {
			s.directive(i, strings.ToLower(match[1]), match[2])
		} else {
			s.code(i, line.Text)
		}
	}
	s.close(-1)
	return s.statements
}

func (s *splitter) directive(index int, sentinel, rest string) {
	continued := s.continues || s.fixed && rest != "" && !strings.ContainsAny(rest[:1], " \t0")
	if s.fixed && continued && rest != "" {
		rest = rest[1:]
	}
	if !continued || s.open == nil {
		s.close(-1)
		s.open = &statement{first: index}
		s.text.WriteString("!" + sentinel)
	}
	s.scan(index, rest, 0)
}

func (s *splitter) code(index int, text string) {
	trimmed := strings.TrimLeft(text, " \t\f")
	indent := len(text) - len(trimmed)
	if trimmed == "" || text[0] == '#' || trimmed[0] == '!' && (!s.fixed || indent != 5) || s.fixed && strings.ContainsAny(text[:1], "cCdD*") {
		return
	}
	from, continued := 0, s.continues
	if s.fixed {
		var width int
		if tab := strings.IndexByte(text[:min(6, len(text))], '\t'); tab >= 0 {
			continued, width = tab+1 < len(text) && '1' <= text[tab+1] && text[tab+1] <= '9', s.columns-6+tab+1
			from = tab + 2
		} else {
			continued, from, width = len(text) > 5 && text[5] != ' ' && text[5] != '0', 6, s.columns
			if len(text) > 5 && !continued {
				text = text[:5] + " " + text[6:]
			}
		}
		text = text[:min(len(text), width)]
	} else if trimmed[0] == '&' {
		from = indent + 1
	}
	if !continued {
		s.close(-1)
		from = 0
	}
	s.scan(index, text, from)
}

func (s *splitter) scan(index int, text string, from int) {
	s.continues = false
	shares := false
	for column := from; column < len(text); column++ {
		c := text[column]
		switch {
		case c == '&' && !s.fixed && (s.quote == 0 || strings.TrimSpace(text[column+1:]) == ""):
			s.continues = strings.TrimSpace(text[column+1:]) == "" || strings.TrimSpace(text[column+1:])[0] == '!'
		case s.quote != 0:
			if c == s.quote {
				s.quote = 0
			}
		case c == '!':
			column = len(text)
		case c == ';':
			if s.open != nil {
				s.open.last = index
			}
			s.close(column)
			shares = true
		case c > ' ':
			if s.open == nil {
				s.open = &statement{first: index, shares: shares}
			}
			if c == '\'' || c == '"' {
				s.quote = c
			}
			s.text.WriteByte(c)
		}
	}
	if s.open != nil {
		s.open.last = index
	}
}

func (s *splitter) close(cut int) {
	if s.open != nil {
		text := strings.ToLower(s.text.String())
		s.open.text, s.open.cut = strings.TrimLeft(text, "0123456789"), cut
		s.open.label, _ = strconv.Atoi(text[:len(text)-len(s.open.text)]) // most have none
		s.statements = append(s.statements, *s.open)
	}
	s.open, s.quote = nil, 0
	s.text.Reset()
}
