package flags

import "strings"

// The values of a flag that is a switch, as gcc lists them.
const (
	on  = "[enabled]"
	off = "[disabled]"
)

// A setting is what one flag does: -fno-gcse sets -fgcse to off, and
// "--param max-unroll-times=4" sets --param=max-unroll-times to 4.
type setting struct{ key, value string }

func (s setting) isSwitch() bool { return s.value == on || s.value == off }

// Prefixes of the keys of gcc's parameters and of LLVM's options.
const (
	paramPrefix = "--param="
	llvmPrefix  = "-mllvm "
)

// settingsOf reads the flags of a text.
func settingsOf(text string) []setting {
	var settings []setting
	prefix := ""
	for word := range strings.FieldsSeq(text) {
		if rest, isParam := strings.CutPrefix(word, paramPrefix); isParam {
			prefix, word = paramPrefix, rest
		}
		name, value, hasValue := strings.Cut(word, "=")
		switch {
		case word == "--param":
			prefix = paramPrefix
			continue
		case word == "-mllvm":
			prefix = llvmPrefix
			continue
		case hasValue:
		case strings.HasPrefix(name, "-fno-"), strings.HasPrefix(name, "-mno-"):
			name, value = name[:2]+name[len("-fno-"):], off
		default:
			value = on
		}
		settings, prefix = append(settings, setting{prefix + name, value}), ""
	}
	return settings
}
