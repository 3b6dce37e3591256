package fortran

import (
	"regexp"
	"strconv"
	"strings"

	"hone/compiler/loops/body"
)

// A Do is a DO loop.
type Do struct {
	// Lead is the first line of the directives that stand before it, or of those
	// that collapse it with outer loops. Head and HeadEnd are the lines of its DO
	// statement, and End is its last.
	Lead, Head, HeadEnd, End Line
	Depth                    int
	// Outer is the loop that contains it, or nil.
	Outer *Do
	// Shared says that it is an OpenMP or OpenACC loop, and Parallel that it is in one,
	// or in a parallel region.
	Shared, Parallel bool
	// Directed says that it has an unroll directive, and Crowded that its DO
	// statement has other statements on its lines. Counted is DO I = FIRST, LAST.
	Directed, Crowded, Counted bool

	// These come from gfortran. Body is nil if it did not see the loop.
	Routine string
	Trips   float64
	Body    *body.Body

	head statement
	// terminal is the label that ends it, and collapses the number of loops inside
	// that are shared with it.
	terminal, collapses int
	holdsLoop           bool
}

var (
	doStatement    = regexp.MustCompile(`^(?:\w+:)?do(\d*),?(|while\(.*\)|concurrent\(.*\)|[a-z][\w$]*=.*)$`)
	countedControl = regexp.MustCompile(`^[\w$]+=`)
	endDo          = regexp.MustCompile(`^enddo\w*$`)
	loopSharing    = regexp.MustCompile(`^!\$(omp(target)?(teams)?(distribute)?(parallel)?(master|masked)?(do|simd|loop|taskloop|distribute)|acc(parallel|kernels|serial)?loop)`)
	regionStart    = regexp.MustCompile(`^!\$omp(end)?(parallel|teams|task(?:$|[^wgyl]))`)
	collapse       = regexp.MustCompile(`collapse\((\d+)\)`)
)

// outline returns the innermost loops, in order.
func outline(lines []Line, statements []statement) []*Do {
	var innermost, open []*Do
	next, regions := &Do{}, 0
	for _, s := range statements {
		if strings.HasPrefix(s.text, "!") {
			regions = max(regions+next.direct(s.text, lines[s.first]), 0)
			continue
		}
		if match := doStatement.FindStringSubmatch(s.text); match != nil && isControl(match[2]) {
			next.terminal, _ = strconv.Atoi(match[1]) // a block has no label
			next.head, next.Head, next.HeadEnd, next.Depth = s, lines[s.first], lines[s.last], len(open)+1
			next.Crowded, next.Counted = s.shares || s.cut >= 0, countedControl.MatchString(match[2])
			if next.Parallel = regions > 0 || next.Shared; next.Lead.Number == 0 {
				next.Lead = next.Head
			}
			if len(open) > 0 {
				next.enter(open[len(open)-1])
			}
			open = append(open, next)
		} else {
			for closes := endDo.MatchString(s.text); len(open) > 0; closes = false {
				last := open[len(open)-1]
				if !closes && (s.label == 0 || last.terminal != s.label) {
					break
				}
				if last.End, open = lines[s.last], open[:len(open)-1]; !last.holdsLoop {
					innermost = append(innermost, last)
				}
			}
		}
		next = &Do{}
	}
	return innermost
}

// direct applies a directive to the loop that may follow it, and returns the
// change in the depth of parallel regions.
func (d *Do) direct(text string, line Line) int {
	shares := loopSharing.MatchString(text)
	if shares || strings.HasPrefix(text, "!gcc$") {
		if d.Lead.Number == 0 {
			d.Lead = line
		}
		d.Shared, d.Directed = d.Shared || shares, d.Directed || strings.HasPrefix(text, "!gcc$unroll")
		if match := collapse.FindStringSubmatch(text); match != nil {
			d.collapses, _ = strconv.Atoi(match[1]) // too many digits mean none
			d.collapses--
		}
		return 0
	}
	switch match := regionStart.FindStringSubmatch(text); {
	case match == nil || loopSharing.MatchString(strings.Replace(text, "end", "", 1)):
		return 0
	case match[1] == "end":
		return -1
	}
	return 1
}

func (d *Do) enter(outer *Do) {
	outer.holdsLoop, d.Outer, d.Parallel = true, outer, d.Parallel || outer.Parallel
	if outer.collapses > 0 {
		d.Shared, d.Lead, d.collapses = true, outer.Lead, outer.collapses-1
	}
}

// isControl tells the control of a loop from an assignment, such as DO 10 I = 1.5
// or DOWHILE(1) = F(2), by what stands outside parentheses.
func isControl(text string) bool {
	depth, assigns, lists := 0, false, false
	for _, c := range text {
		switch c {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		case '=':
			assigns = assigns || depth == 0
		case ',':
			lists = lists || depth == 0
		}
	}
	return assigns == lists
}
