package output

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
)

// Rules say what counts as the same answer.
type Rules struct {
	// Metric, if any, matches a part of a line to leave out, and each of
	// Ignore matches whole lines to leave out.
	Metric *regexp.Regexp
	Ignore []*regexp.Regexp
	// Numbers with a fraction or exponent may differ by this much.
	Relative, Absolute float64
}

// maxVaryingLines bounds what a Reference remembers.
const maxVaryingLines = 10_000

// metricMark stands in a line for the metric.
var metricMark = []byte("<metric>")

// A Reference is one output of the baseline, such as its standard output.
type Reference struct {
	Name  string
	path  string
	rules *Rules
	// varying holds, by line number, the tokens that differ between the
	// baseline's own runs. An empty list stands for the whole line.
	varying map[int][]int
	// wordy holds those of the lines in which more than numbers differ, as in a date.
	wordy map[int]bool
}

// NewReference takes the file at path as the right answer.
func NewReference(name, path string, rules *Rules) *Reference {
	return &Reference{name, path, rules, map[int][]int{}, map[int]bool{}}
}

// A Mismatch is the first difference from the right answer.
type Mismatch string

func (m Mismatch) Error() string { return string(m) }

// Learn leaves out of later checks whatever differs in path, another run of
// the baseline. It returns a Mismatch if the two are too unlike for that.
func (r *Reference) Learn(path string) error {
	return r.pairLines(path, func(number int, want, got []byte) error {
		if bytes.Equal(want, got) {
			return nil
		}
		wanted, found := tokenize(nil, want), tokenize(nil, got)
		varying, known := r.varying[number]
		if len(wanted) != len(found) || known && len(varying) == 0 {
			r.varying[number], r.wordy[number] = nil, true
		} else {
			for i := range wanted {
				if r.compareTokens(wanted[i], found[i]) == withinTolerance {
					continue
				}
				if !slices.Contains(varying, i) {
					varying = append(varying, i)
				}
				r.varying[number], r.wordy[number] = varying, r.wordy[number] || !wanted[i].number || !found[i].number
			}
		}
		if len(r.varying) > maxVaryingLines {
			return Mismatch(fmt.Sprintf("over %d lines of %s differ", maxVaryingLines, r.Name))
		}
		return nil
	})
}

// Check returns a Mismatch unless path holds the same answer.
func (r *Reference) Check(path string) error {
	var wanted, found []token
	flips := map[kind]*flipped{}
	err := r.pairLines(path, func(number int, want, got []byte) error {
		if bytes.Equal(want, got) {
			return nil
		}
		varying, known := r.varying[number]
		if known && len(varying) == 0 {
			return nil
		}
		wanted, found = tokenize(wanted[:0], want), tokenize(found[:0], got)
		label := ""
		for i := range max(len(wanted), len(found)) {
			if i == min(len(wanted), len(found)) {
				return r.mismatch(number, want, got)
			}
			label = labelAfter(wanted[i], label)
			if slices.Contains(varying, i) && (wanted[i].number == found[i].number || r.wordy[number]) {
				continue
			}
			switch r.compareTokens(wanted[i], found[i]) {
			case apart:
				return r.mismatch(number, want, got)
			case roundedApart:
				k := kind{label, decimalsOf(wanted[i].text)}
				if flips[k] == nil {
					flips[k] = &flipped{line: number, first: r.mismatch(number, want, got)}
				}
				if flips[k].lacking += numbersPerFlip; len(flips) > maxVaryingLines {
					return flips[k].first
				}
			case withinTolerance:
			}
		}
		return nil
	})
	if err != nil || len(flips) == 0 {
		return err
	}
	return r.excuse(flips)
}

func (r *Reference) compareTokens(want, got token) closeness {
	switch {
	case bytes.Equal(want.text, got.text):
		return withinTolerance
	case want.number && got.number:
		return r.rules.compareNumbers(want.text, got.text)
	}
	return apart
}

func (r *Reference) mismatch(number int, want, got []byte) Mismatch {
	// In a long line, show the place where they part.
	from := max(0, sharedPrefix(want, got)-60)
	return Mismatch(fmt.Sprintf("%s, line %d: expected %q, got %q", r.Name, number, clip(string(want[from:])), clip(string(got[from:]))))
}

// nextCompared returns the next line that is not ignored, less its metric.
func (r *Reference) nextCompared(lines *lineReader) ([]byte, bool) {
	for lines.next() {
		line := lines.line
		if slices.ContainsFunc(r.rules.Ignore, func(ignore *regexp.Regexp) bool { return ignore.Match(line) }) {
			continue
		}
		if r.rules.Metric != nil && r.rules.Metric.Match(line) {
			line = markMetric(r.rules.Metric, line)
		}
		return line, true
	}
	return nil, false
}

// markMetric replaces only the captured number, since the rest of a match may
// be part of the answer.
func markMetric(metric *regexp.Regexp, line []byte) []byte {
	var marked []byte
	copied := 0
	for _, match := range metric.FindAllSubmatchIndex(line, -1) {
		if match[2] >= 0 {
			marked = append(append(marked, bytes.TrimRight(line[copied:match[2]], " \t")...), metricMark...)
			copied = match[3]
		}
	}
	return append(marked, line[copied:]...)
}

// pairLines visits the compared lines of the reference and of path side by side.
// It may pass over those that are the same.
func (r *Reference) pairLines(path string, visit func(number int, want, got []byte) error) error {
	wantLines, err := openLines(r.path)
	if err != nil {
		return err
	}
	defer wantLines.close()
	gotLines, err := openLines(path)
	if err != nil {
		return err
	}
	defer gotLines.close()
	for {
		passShared(wantLines, gotLines)
		want, moreWanted := r.nextCompared(wantLines)
		got, moreFound := r.nextCompared(gotLines)
		switch err := errors.Join(wantLines.err, gotLines.err); {
		case err != nil || !moreWanted && !moreFound:
			return err
		case !moreFound:
			return Mismatch(fmt.Sprintf("%s ends before line %d: expected %q", r.Name, wantLines.number, clip(string(want))))
		case !moreWanted:
			return Mismatch(fmt.Sprintf("%s has an extra line %d: %q", r.Name, gotLines.number, clip(string(got))))
		}
		if err := visit(wantLines.number, want, got); err != nil {
			return err
		}
	}
}

// eachLine visits the reference's compared lines until visit returns false.
func (r *Reference) eachLine(visit func(number int, line []byte) bool) error {
	lines, err := openLines(r.path)
	if err != nil {
		return err
	}
	defer lines.close()
	for line, more := r.nextCompared(lines); more && visit(lines.number, line); {
		line, more = r.nextCompared(lines)
	}
	return lines.err
}

// HasAnswer reports whether anything is left to compare. The words around a
// timing are only its label, so such a line counts only for its other numbers.
func (r *Reference) HasAnswer() (bool, error) {
	found := false
	err := r.eachLine(func(number int, line []byte) bool {
		varying, known := r.varying[number]
		if known && len(varying) == 0 {
			return true
		}
		labelled := known || bytes.Contains(line, metricMark)
		for i, t := range tokenize(nil, line) {
			found = found || !slices.Contains(varying, i) && (t.number || !labelled && len(bytes.TrimSpace(t.text)) > 0)
		}
		return !found
	})
	return found, err
}

// LeftOut names the first few lines with parts that vary between the
// baseline's own runs.
func (r *Reference) LeftOut() ([]string, error) {
	const shown = 3
	var names []string
	if len(r.varying) == 0 {
		return nil, nil
	}
	lines, err := openLines(r.path)
	if err != nil {
		return nil, err
	}
	defer lines.close()
	for _, number := range slices.Sorted(maps.Keys(r.varying))[:min(shown, len(r.varying))] {
		var line []byte
		for more := true; more && lines.number < number; {
			lines.passBefore(number)
			line, more = r.nextCompared(lines)
		}
		part, varying, tokens := "all", r.varying[number], tokenize(nil, line)
		// What was inherited from another input may name more tokens than there are.
		if len(varying) > 0 && varying[0] < len(tokens) {
			part = fmt.Sprintf("%q", clip(string(bytes.TrimSpace(tokens[varying[0]].text))))
		}
		if len(varying) > 1 {
			part += fmt.Sprintf(" and %d more", len(varying)-1)
		}
		names = append(names, fmt.Sprintf("%s, line %d: %s of %q", r.Name, number, part, clip(string(line))))
	}
	if more := len(r.varying) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("%s: parts of %d more lines", r.Name, more))
	}
	return names, lines.err
}
