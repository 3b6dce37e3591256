package flags

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// cpuFlag matches the flags of gcc, clang, Intel's compilers and rustc that
	// let a binary use instructions that not every CPU of its family has.
	cpuFlag = regexp.MustCompile(`^(-m(arch|cpu)=.+|-xHost|(-C)?target-(cpu=.+|feature=.*\+.+)|` +
		`-m(avx|avx2|avx10.*|avx512.+|avxvnni.*|avxifma|amx-.+|apxf|fma4?|f16c|bmi2?|lzcnt|popcnt|abm|adx|movbe|cx16|crc32|` +
		`s?sse3|sse4(\.[12]|a)?|aes|vaes|pclmul|vpclmulqdq|sha|gfni|xop|tbm|rdrnd|rdseed))$`)
	everyCPU = regexp.MustCompile(`=(x86-64|armv8-a|generic)$`)
)

// DependsOnCPU returns the words of a variable's text that tie a binary to a
// kind of CPU, so that it may not run on another.
func DependsOnCPU(text string) []string {
	return slices.DeleteFunc(strings.Fields(text), func(word string) bool {
		return !cpuFlag.MatchString(word) || everyCPU.MatchString(word)
	})
}
