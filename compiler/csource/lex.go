package csource

import "strings"

// A Token is a word, number, literal or punctuation mark of C, or a whole
// directive without its line break.
type Token struct {
	Text     string
	From, To int // byte offsets
	Line     int
}

// IsWord reports whether the token is an identifier or a keyword.
func (t Token) IsWord() bool { return isLetter(t.Text[0]) }

// IsDirective reports whether the token is a line for the preprocessor.
func (t Token) IsDirective() bool { return t.Text[0] == '#' }

func isLetter(c byte) bool {
	return c == '_' || c == '$' || c >= 0x80 || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// Lex splits C text as it stands, with macros unexpanded, and drops comments.
// An operator of several characters comes as several tokens.
func Lex(text string) []Token {
	var tokens []Token
	line := 1
	for at := 0; at < len(text); {
		end, blank := scan(text, at)
		if text[at] == '#' {
			for end < len(text) && text[end] != '\n' && !strings.HasPrefix(text[end:], "\r\n") {
				end, _ = scan(text, end)
			}
		}
		if !blank {
			tokens = append(tokens, Token{text[at:end], at, end, line})
		}
		line += strings.Count(text[at:end], "\n")
		at = end
	}
	return tokens
}

// scan finds the end of the token, comment or space that starts at an offset.
func scan(text string, at int) (end int, blank bool) {
	c, rest := text[at], text[at:]
	switch {
	case c <= ' ':
		return at + 1, true
	case splice(rest) > 0:
		return at + splice(rest), true
	case strings.HasPrefix(rest, "/*"):
		if n := strings.Index(rest[2:], "*/"); n >= 0 {
			return at + n + 4, true
		}
		return len(text), true
	case strings.HasPrefix(rest, "//"):
		for at < len(text) && text[at] != '\n' && !strings.HasPrefix(text[at:], "\r\n") {
			at += max(1, splice(text[at:]))
		}
		return at, true
	case c == '"' || c == '\'':
		for end = at + 1; end < len(text) && text[end] != '\n'; end++ {
			switch text[end] {
			case c:
				return end + 1, false
			case '\\':
				end += max(1, splice(text[end:])-1)
			}
		}
		return min(end, len(text)), false
	case isLetter(c) || isDigit(c):
		for end = at + 1; end < len(text) && (isLetter(text[end]) || isDigit(text[end]) || isDigit(c) && text[end] == '.'); {
			end++
		}
		return end, false
	}
	return at + 1, false
}

// splice returns the length of the backslash and line break that text starts with, or 0.
func splice(text string) int {
	switch {
	case strings.HasPrefix(text, "\\\n"):
		return 2
	case strings.HasPrefix(text, "\\\r\n"):
		return 3
	}
	return 0
}

// Closing returns the index of the bracket that closes tokens[open], or len(tokens).
func Closing(tokens []Token, open int) int {
	depth := 0
	for i := open; i < len(tokens); i++ {
		switch tokens[i].Text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return len(tokens)
}
