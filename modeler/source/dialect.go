package source

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hone/events/space"
)

// A dialect is how one language spells what a heuristic needs.
type dialect struct {
	indent, end string
	// open takes a condition, and inline a condition and a statement.
	open, close, inline string
	// declare takes a name and a number, and equalText a name and quoted text.
	declare, equalText  string
	and, or, not, never string
	exp, log, isRound   string
	truths              [2]string
	// reserved lists the names that an argument cannot have.
	reserved string
	quote    func(string) string
	file     func(comment []string, name string, arguments []argument, result space.Kind, body string) string
}

type argument struct {
	name string
	text bool
}

var dialects = map[string]*dialect{
	"c": {
		indent: "    ", end: ";", open: "if (%s) {", close: "}", inline: "if (%s) %s",
		declare: "double %s = %s;", equalText: "strcmp(%s, %s) == 0", and: " && ", or: " || ", not: "!", never: "0",
		exp: "exp", log: "log", isRound: "is_power_of_two", truths: [2]string{"0", "1"}, quote: quoteC, file: fileC,
		// The words of C++ are here too, as the file may be included in it.
		reserved: `alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl concept const consteval constexpr constinit
			continue decltype default delete do double else enum errno explicit export extern false float for friend goto if inline int linux long
			mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register requires restrict return short signed
			sizeof static struct switch template this throw true try typedef typeid typename typeof union unix unsigned using virtual void volatile
			while xor xor_eq exp log frexp strcmp is_power_of_two`,
	},
	"go": {
		indent: "\t", open: "if %s {", close: "}", inline: "if %s { %s }",
		declare: "%s := %s", equalText: "%s == %s", and: " && ", or: " || ", not: "!", never: "false",
		exp: "math.Exp", log: "math.Log", isRound: "isPowerOfTwo", truths: [2]string{"false", "true"}, quote: strconv.Quote, file: fileGo,
		reserved: `break case chan const continue default defer else fallthrough false for func go goto if import interface map math package
			range return select struct switch true type var`,
	},
	"python": {
		indent: "    ", open: "if %s:", inline: "if %s: %s",
		declare: "%s = %s", equalText: "%s == %s", and: " and ", or: " or ", not: "not ", never: "False",
		exp: "math.exp", log: "math.log", isRound: "is_power_of_two", truths: [2]string{"False", "True"}, quote: strconv.Quote, file: filePython,
		reserved: `and as assert async await break class continue def del elif else except finally for from global if import in is lambda math
			nonlocal not or pass raise return try while with yield is_power_of_two`,
	},
}

// quoteC uses octal escapes, as a hexadecimal one swallows the digits after it,
// and escapes question marks, which can begin trigraphs.
func quoteC(text string) string {
	quoted := []byte{'"'}
	for _, b := range []byte(text) {
		switch {
		case b == '"' || b == '\\' || b == '?':
			quoted = append(quoted, '\\', b)
		case b < ' ' || b > '~':
			quoted = fmt.Appendf(quoted, `\%03o`, b)
		default:
			quoted = append(quoted, b)
		}
	}
	return string(quoted) + `"`
}

var (
	quotedText = regexp.MustCompile(`"(\\.|[^"\\])*"`)
	word       = regexp.MustCompile(`\w+`)
)

// uses returns a test of whether code, outside its quoted text, has a name.
func uses(code string) func(name string) bool {
	words := word.FindAllString(quotedText.ReplaceAllString(code, ""), -1)
	return func(name string) bool { return slices.Contains(words, name) }
}

func commented(mark string, lines []string) string {
	return strings.Join(mapped(lines, func(line string) string { return mark + " " + line + "\n" }), "")
}

func only(needed bool, text string) string {
	if needed {
		return text
	}
	return ""
}

func fileC(comment []string, name string, arguments []argument, result space.Kind, body string) string {
	has, unused := uses(body), ""
	list := strings.Join(mapped(arguments, func(a argument) string {
		unused += only(!has(a.name), "    (void)"+a.name+";\n")
		return map[bool]string{true: "const char *", false: "double "}[a.text] + a.name
	}), ", ")
	includes := only(has("exp"), "#include <math.h>\n") + only(has("strcmp"), "#include <string.h>\n")
	helper := only(has("is_power_of_two"), "static int is_power_of_two(double x)\n{\n    int exponent;\n    return frexp(x, &exponent) == 0.5;\n}\n\n")
	returned := map[space.Kind]string{space.Text: "const char *", space.Int: "long long ", space.Bool: "int ", space.Real: "double "}[result]
	return includes + only(includes != "", "\n") + helper + commented("//", comment) +
		returned + name + "(" + list + only(list == "", "void") + ")\n{\n" + unused + body + "}\n"
}

func fileGo(comment []string, name string, arguments []argument, result space.Kind, body string) string {
	has := uses(body)
	name = strings.Join(mapped(strings.Split(name, "_"), func(part string) string {
		return strings.ToUpper(part[:min(len(part), 1)]) + strings.ToLower(part[min(len(part), 1):])
	}), "")
	list := strings.Join(mapped(arguments, func(a argument) string {
		return a.name + map[bool]string{true: " string", false: " float64"}[a.text]
	}), ", ")
	helper := only(has("isPowerOfTwo"), "\nfunc isPowerOfTwo(x float64) bool {\nfraction, _ := math.Frexp(x)\nreturn fraction == 0.5\n}\n")
	returned := map[space.Kind]string{space.Text: "string", space.Int: "int64", space.Bool: "bool", space.Real: "float64"}[result]
	return "package heuristic\n\n" + only(has("math"), "import \"math\"\n\n") + commented("//", comment) +
		"func " + name + "(" + list + ") " + returned + " {\n" + body + "}\n" + helper
}

func filePython(comment []string, name string, arguments []argument, result space.Kind, body string) string {
	has := uses(body)
	list := strings.Join(mapped(arguments, func(a argument) string {
		return a.name + map[bool]string{true: ": str", false: ": float"}[a.text]
	}), ", ")
	helper := only(has("is_power_of_two"), "def is_power_of_two(x: float) -> bool:\n    return math.frexp(x)[0] == 0.5\n\n\n")
	returned := map[space.Kind]string{space.Text: "str", space.Int: "int", space.Bool: "bool", space.Real: "float"}[result]
	return only(has("math"), "import math\n\n\n") + helper + commented("#", comment) + "def " + name + "(" + list + ") -> " + returned + ":\n" + body
}
