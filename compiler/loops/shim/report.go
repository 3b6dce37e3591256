package shim

import (
	"regexp"
	"strconv"
	"strings"

	"hone/events"
)

var (
	reportLine = regexp.MustCompile(`^(.*?):(\d+):\d+: (?:optimized|remark): +(.*)`)
	// After a #line directive, clang gives a remark's true place in a note.
	displaced = regexp.MustCompile(`(?m)^.*?(: remark: .*)\n.*: note: could not determine the original source location for (.*)$`)
	// gcc counts the copies that it adds, and clang all of them.
	gccUnrolled   = regexp.MustCompile(`^loop unrolled (\d+) times`)
	clangUnrolled = regexp.MustCompile(`^unrolled loop by a factor of (\d+)`)
	complete      = regexp.MustCompile(`^(?:loop with (\d+) iterations completely unrolled|completely unrolled loop with (\d+) iterations)`)
	vectorised    = regexp.MustCompile(`^(?:loop vectorized|vectorized loop)`)
	replaced      = regexp.MustCompile(`and [1-9]\d* library calls|^(?:Transformed|Formed a call)`)
)

// shortLoop is the most iterations that a vectorised loop is taken to have if it
// is completely unrolled. Of a longer one, that report is about its remainder.
const shortLoop = 64

// readReports fills in the code of each loop from a compiler's messages, and
// returns those that are no reports.
func readReports(messages string, loops []events.Loop, relative func(string) string) string {
	var rest strings.Builder
	wholes, names := make([]int, len(loops)), map[string]string{}
	for line := range strings.Lines(displaced.ReplaceAllString(messages, "$2$1")) {
		match := reportLine.FindStringSubmatch(line)
		if match == nil {
			rest.WriteString(line)
			continue
		}
		if _, known := names[match[1]]; !known {
			names[match[1]] = relative(match[1])
		}
		number, _ := strconv.Atoi(match[2]) // the pattern has only digits
		for i := range loops {
			if loop := &loops[i]; loop.Line <= number && number <= loop.EndLine && loop.File == names[match[1]] {
				code, text := &loop.Code, match[3]
				if added := numberIn(gccUnrolled, text); added > 0 {
					code.Unrolled = max(code.Unrolled, added+1)
				}
				code.Unrolled, wholes[i] = max(code.Unrolled, numberIn(clangUnrolled, text)), max(wholes[i], numberIn(complete, text))
				code.Vectorised, code.Replaced = code.Vectorised || vectorised.MatchString(text), code.Replaced || replaced.MatchString(text)
			}
		}
	}
	for i := range loops {
		loop := &loops[i]
		if short := 0 < loop.Trips && loop.Trips <= shortLoop; wholes[i] > 0 && loop.Code.Unrolled == 0 && (short || !loop.Code.Vectorised) {
			loop.Code.Complete, loop.Code.Unrolled = true, wholes[i]
			if short {
				loop.Code.Unrolled = int(loop.Trips) // gcc's count may be one short
			}
		}
	}
	return rest.String()
}

func numberIn(pattern *regexp.Regexp, text string) int {
	match := pattern.FindStringSubmatch(text)
	if match == nil {
		return 0
	}
	number, _ := strconv.Atoi(strings.Join(match[1:], "")) // only one group has digits
	return number
}
