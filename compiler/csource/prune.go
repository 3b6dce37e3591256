package csource

import (
	"slices"
	"strings"
)

// pruned blanks the functions of system headers that the user's code does not
// name, and the bodies of the others. They are most of the text, and the part
// that is fullest of one compiler's extensions.
func (f *File) pruned() string {
	tokens := Lex(f.Text)
	named := map[string]bool{}
	for _, t := range tokens {
		if o := f.origin(t.From); t.IsWord() && (!o.system || o.File == f.Name) {
			named[t.Text] = true
		}
	}
	text := []byte(f.Text)
	blank := func(from, to int) {
		for i := tokens[from].From; i < tokens[to].To; i++ {
			if text[i] != '\n' {
				text[i] = ' '
			}
		}
	}
	start, function, isType := 0, "", false
	for i := 0; i < len(tokens); i++ {
		last := i
		switch word := tokens[i].Text; word {
		case "typedef":
			isType = true
			continue
		case "(", "[", "{":
			if last = Closing(tokens, i); last == len(tokens) {
				return string(text)
			}
			if word == "(" && function == "" && i > 0 && tokens[i+1].Text != "*" && tokens[i+1].Text != "(" && tokens[i-1].IsWord() {
				function = tokens[i-1].Text
			}
			if word != "{" || function == "" || tokens[i-1].Text != ")" {
				i = last
				continue
			}
		case ";":
		default:
			continue
		}
		switch o := f.origin(tokens[start].From); {
		case !o.system || o.File == f.Name:
		case isType:
			if troublesome(tokens[start:last]) {
				blank(start, last)
			}
		case named[function]:
			blank(i, last)
			text[tokens[i].From] = ';'
		case function != "":
			blank(start, last)
		}
		i, start, function, isType = last, last+1, "", false
	}
	return string(text)
}

// troublesome reports whether a typedef uses a half-precision type, which the
// parser lacks, or defines one such as _Float32, which it has built in.
func troublesome(typedef []Token) bool {
	return strings.HasPrefix(typedef[len(typedef)-1].Text, "_Float") ||
		slices.ContainsFunc(typedef, func(t Token) bool { return t.Text == "_Float16" || t.Text == "__bf16" })
}
