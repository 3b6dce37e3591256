package output

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A MetricError says why output holds no usable metric.
type MetricError string

func (e MetricError) Error() string { return string(e) }

// ReadMetric returns the number that the first group of pattern captures in
// its last match, in the first of the files that has one.
func ReadMetric(pattern *regexp.Regexp, paths ...string) (float64, error) {
	for _, path := range paths {
		line, err := lastMatchingLine(pattern, path)
		if err != nil {
			return 0, err
		}
		if matches := pattern.FindAllStringSubmatchIndex(line, -1); line != "" {
			return parseMetric(line, matches[len(matches)-1])
		}
	}
	return 0, MetricError(fmt.Sprintf("no line of the output matches the metric '%s'; make the pattern fit what the program prints", pattern))
}

// endBytes is how much of a file's end is searched first, as a metric is mostly there.
const endBytes = 64 << 10

func lastMatchingLine(pattern *regexp.Regexp, path string) (string, error) {
	lines, err := openLines(path)
	if err != nil {
		return "", err
	}
	defer lines.close()
	if lines.reader.Size() <= endBytes {
		return lastMatch(pattern, nil, lines), lines.err
	}
	literal := requiredText(pattern)
	if _, err := lines.file.Seek(-endBytes, io.SeekEnd); err != nil {
		return "", err
	}
	if lines.pass(lines.ahead()[:bytes.IndexByte(lines.ahead(), '\n')+1]) {
		if last := lastMatch(pattern, literal, lines); last != "" || lines.err != nil {
			return last, lines.err
		}
	}
	if _, err := lines.file.Seek(0, io.SeekStart); err != nil {
		return "", err
	}
	lines.reader.Reset(lines.file)
	return lastMatch(pattern, literal, lines), lines.err
}

// lastMatch looks only at the lines that hold literal.
func lastMatch(pattern *regexp.Regexp, literal []byte, lines *lineReader) string {
	var last []byte
	for {
		block := lines.ahead()
		if at := bytes.Index(block, literal); at >= 0 {
			block = block[:at]
		}
		if lines.pass(block) {
			continue
		}
		if !lines.next() {
			return string(last)
		}
		if bytes.Contains(lines.line, literal) && pattern.Match(lines.line) {
			last = append(last[:0], lines.line...)
		}
	}
}

// requiredText returns the longest text that is plainly part of every match.
func requiredText(pattern *regexp.Regexp) []byte {
	var longest []byte
	if parsed, err := syntax.Parse(pattern.String(), syntax.Perl); err == nil && parsed.Op == syntax.OpConcat {
		for _, part := range parsed.Sub {
			// The replacement character also matches bytes that are not UTF-8.
			if text := string(part.Rune); part.Op == syntax.OpLiteral && part.Flags&syntax.FoldCase == 0 && len(text) > len(longest) && !strings.ContainsRune(text, utf8.RuneError) {
				longest = []byte(text)
			}
		}
	}
	return longest
}

var (
	numberGoesOn  = regexp.MustCompile(`^([.,]?\d|[eE][-+]?\d)`)
	numberBegan   = regexp.MustCompile(`(\d[.,]?|\d[eE][-+]?|(^|[\s=:])-)$`)
	decimalComma  = regexp.MustCompile(`^[-+]?\d+,\d+([eE][-+]?\d+)?$`)
	thousandsLike = regexp.MustCompile(`^[-+]?[1-9]\d{0,2},\d{3}$`)
)

func parseMetric(line string, match []int) (float64, error) {
	start, end := match[2], match[3]
	if start < 0 {
		return 0, MetricError(fmt.Sprintf("the metric's group captures nothing in %q", clip(line)))
	}
	text := strings.TrimSpace(line[start:end])
	// A pattern such as ([0-9.]+) would take 1 out of 1,5 and 2.5 out of 2.5e-3.
	if end == match[1] && numberGoesOn.MatchString(line[end:]) || start == match[0] && numberBegan.MatchString(line[:start]) {
		return 0, MetricError(fmt.Sprintf(`the metric captures %q, which may be only a part of the number in %q; capture all of it, as (\S+) does, or put the separator in the pattern`, text, clip(line)))
	}
	if thousandsLike.MatchString(text) {
		return 0, MetricError(fmt.Sprintf("the comma in the metric %q could mark decimals or thousands; run the program with LC_ALL=C", text))
	}
	number := text
	if decimalComma.MatchString(text) {
		number = strings.Replace(text, ",", ".", 1)
	}
	value, err := strconv.ParseFloat(number, 64)
	switch {
	case err != nil && !errors.Is(err, strconv.ErrRange) && !strings.EqualFold(text, "-nan"):
		return 0, MetricError(fmt.Sprintf("the metric %q is not a number; leave units and punctuation out of the pattern's group", clip(text)))
	case err != nil || math.IsNaN(value) || math.IsInf(value, 0):
		return 0, MetricError(fmt.Sprintf("the metric is %s, not a finite number", text))
	case value == 0:
		return 0, MetricError("the metric is zero, too small to measure; use a larger input or print more digits")
	case value < 0:
		return 0, MetricError(fmt.Sprintf("the metric is %s, and ratios need a positive number", text))
	}
	return value, nil
}

func clip(text string) string {
	const limit = 160
	if len(text) > limit {
		return text[:limit] + "..."
	}
	return text
}
