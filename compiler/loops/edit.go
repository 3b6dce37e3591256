package loops

import (
	"fmt"
	"slices"
	"strings"

	"hone/compiler/csource"
	"hone/compiler/loops/fortran"
)

// An insertion is text for an offset. Whole lines go at the start of one.
type insertion struct {
	offset int
	text   string
}

func (f *File) with(insertions []insertion) string {
	slices.SortStableFunc(insertions, func(a, b insertion) int { return a.offset - b.offset })
	var text strings.Builder
	from := 0
	for _, in := range insertions {
		text.WriteString(f.Text[from:in.offset] + in.text)
		from = in.offset
	}
	return text.String() + f.Text[from:]
}

// forBuild returns the text with the insertions, and with the lines numbered and
// named as in the file itself.
func (f *File) forBuild(prologue string, insertions []insertion) string {
	marker := func(line int) string { return fmt.Sprintf("# %d %s\n", line, csource.Quote(f.Name)) }
	if !fortran.IsSource(f.Name) {
		marker = func(line int) string { return csource.LineDirective(line, f.Name) }
	}
	for i, in := range insertions {
		if strings.HasSuffix(in.text, "\n") {
			insertions[i].text += marker(f.lineAt(in.offset))
		}
	}
	return prologue + marker(1) + strings.TrimPrefix(f.with(insertions), byteOrderMark)
}

func (f *File) directives(factors map[*Site]int) []insertion {
	var insertions []insertion
	for _, site := range f.Sites {
		if factors[site] == 0 || site.NoDirective != "" {
			continue
		}
		start, end := f.start(site.Line), "\n"
		if strings.HasSuffix(f.Text[start:f.start(site.Line+1)], "\r\n") {
			end = "\r\n"
		}
		switch indent := f.Text[start:site.head]; {
		case fortran.IsSource(f.Name):
			insertions = append(insertions, insertion{start, fmt.Sprintf("!GCC$ unroll %d%s", factors[site], end)})
		case strings.TrimSpace(indent) == "" && !strings.HasSuffix(f.Text[:start], `\`+end):
			insertions = append(insertions, insertion{start, fmt.Sprintf("%s#pragma GCC unroll %d%s", indent, factors[site], end)})
		default:
			insertions = append(insertions, insertion{site.head, fmt.Sprintf(`_Pragma("GCC unroll %d") `, factors[site])})
		}
	}
	return insertions
}

// Unrolled returns the text to compile in the file's place, with a directive for each factor.
func (f *File) Unrolled(factors map[*Site]int) string { return f.forBuild("", f.directives(factors)) }

// Counted returns the text to compile in the file's place, so that each given
// loop calls hone_count with 3n as it starts, or 3n+1 if threads share it, and with
// 3n+2 in each iteration.
func (f *File) Counted(numbers map[*Site]int) string {
	var insertions []insertion
	for _, site := range f.Sites {
		n, wanted := numbers[site]
		if !wanted || site.lead < 0 || site.body < 0 {
			continue
		}
		entry := 3 * n
		if site.shared {
			entry++
		}
		before := f.countCall(entry)
		if site.lead != site.head && !fortran.IsSource(f.Name) {
			before += "\n"
		}
		insertions = append(insertions, insertion{site.lead, before}, insertion{site.body, f.countCall(3*n + 2)})
	}
	if fortran.IsSource(f.Name) {
		return f.forBuild("", insertions)
	}
	return f.forBuild("void hone_count(int);\n", insertions)
}

func (f *File) countCall(counter int) string {
	if !fortran.IsSource(f.Name) {
		return fmt.Sprintf(" if (hone_count(%d), 0) ; else ", counter)
	}
	// These lines suit both forms, and pure procedures. A BLOCK that came first in a
	// parallel region would be taken for all of it.
	lines := fmt.Sprintf("continue;block;interface;pure subroutine hone_count(n) bind(c);integer(4), value :: n;end subroutine;end interface;call hone_count(%d_4);end block", counter)
	return "      " + strings.ReplaceAll(lines, ";", "\n      ") + "\n"
}
