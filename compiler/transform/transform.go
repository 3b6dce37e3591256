// Package transform rewrites the C loop nests that "#pragma hone" lines mark:
// it tiles, interchanges, unrolls and jams them, and keeps array elements in
// scalars.
//
// A rewritten nest computes what the original does, bit for bit. What cannot
// be shown beforehand, such as that two pointers do not overlap, is tested on
// entry, and the original nest runs if the test fails. Anything else that
// cannot be shown is refused with a csource.Error.
package transform

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"hone/compiler/csource"
	"hone/compiler/nest"
)

// Options says where names get their meanings.
type Options struct {
	Compiler []string                         // the C compiler's command, with its -I and -D options
	Lookup   func(name string) (string, bool) // finds the variables that pragmas name
}

const byteOrderMark = "\xef\xbb\xbf"

// Source returns the text of the named file with its pragmas carried out, and
// how many it found.
func Source(ctx context.Context, name, text string, options Options) (string, int, error) {
	text, hasMark := strings.CutPrefix(text, byteOrderMark)
	if strings.ContainsRune(text, 0) {
		return "", 0, &csource.Error{File: name, Reason: "it holds NUL bytes; save it as UTF-8"}
	}
	jobs, err := findJobs(ctx, name, text, options.Compiler)
	if err != nil {
		return "", 0, err
	}
	var edits []edit
	if len(jobs) > 0 {
		edits = append(edits, edit{0, 0, csource.LineDirective(1, name)})
	}
	for _, j := range jobs {
		e, err := j.run(options.Lookup)
		if err != nil {
			return "", 0, err
		}
		edits = append(edits, e)
	}
	if text = apply(text, edits); hasMark {
		text = byteOrderMark + text
	}
	return text, len(jobs), nil
}

// findJobs parses a file, if it has pragmas of ours, and returns a job for each.
func findJobs(ctx context.Context, name, text string, compiler []string) ([]*job, error) {
	sites := findSites(text)
	if len(sites) == 0 {
		return nil, nil
	}
	var marks []edit
	for i, s := range sites {
		if i > 0 && len(sites[i-1].loop) > 0 && s.pragma.From < sites[i-1].loop[len(sites[i-1].loop)-1].To {
			return nil, &csource.Error{File: name, Line: s.pragma.Line,
				Reason: "this loop is inside another that has a pragma; name the loops of both in the outer one"}
		}
		marks = append(marks, s.marks(i, name)...)
	}
	file, err := csource.Parse(ctx, name, apply(text, marks), compiler)
	if err != nil {
		return nil, err
	}
	for _, p := range file.Pragmas {
		if _, isOurs := ours(p.Text); isOurs {
			return nil, &csource.Error{Position: p.Position, Reason: "a pragma in a header or a macro cannot be carried out"}
		}
	}
	var jobs []*job
	for i, s := range sites {
		jobs = append(jobs, &job{site: s, number: i, file: file, text: text})
	}
	return jobs, nil
}

// A job carries out the pragma of one site.
type job struct {
	*site
	number int
	file   *csource.File
	text   string // the user's

	function   *csource.Function
	root       *csource.Node
	expansions []string         // of the uses, as string literals
	directives []csource.Pragma // the others on the loop that the preprocessor reached
}

func (j *job) errorf(line int, format string, args ...any) error {
	return &csource.Error{File: j.file.Name, Line: line, Reason: fmt.Sprintf(format, args...)}
}

func (j *job) run(lookup func(string) (string, bool)) (edit, error) {
	start := slices.IndexFunc(j.file.Pragmas, func(p csource.Pragma) bool { return p.Text == fmt.Sprint("hone_start ", j.number) })
	if start < 0 {
		return j.replacement(`#error "hone transform skipped this pragma: give it the compiler's -D options"`), nil
	}
	pragma, _ := pragmaText(j.pragma)
	clauses, _ := ours(pragma)
	r, err := parseRequest(clauses, lookup)
	if err != nil {
		return edit{}, j.errorf(j.pragma.Line, "%v", err)
	}
	if err := j.locate(start); err != nil {
		return edit{}, err
	}
	changing, err := j.changing(r)
	if err != nil || len(changing) == 0 {
		return j.replacement(""), err
	}
	if err := j.checkText(); err != nil {
		return edit{}, err
	}
	n, err := nest.Build(j.file, j.function, j.root, func(name string) bool { return changing[name] })
	if err != nil {
		return edit{}, err
	}
	shared, err := j.sharing(r, n)
	if err != nil {
		return edit{}, err
	}
	p, err := newPlan(n, r, shared)
	if err != nil {
		return edit{}, err
	}
	return j.rewrite(p)
}

// locate finds the loop in the parser's tree, by the marks from start on.
func (j *job) locate(start int) error {
	if len(j.loop) == 0 {
		return j.errorf(j.pragma.Line, "a for loop must follow the pragma")
	}
	from, to := j.file.Pragmas[start].Offset, -1
	for _, p := range j.file.Pragmas {
		switch expansion, isUse := strings.CutPrefix(p.Text, "hone_use "); {
		case p.Text == fmt.Sprint("hone_end ", j.number):
			to = p.Offset
		case p.Offset == from && isUse:
			j.expansions = append(j.expansions, expansion)
		case p.Offset == from && !strings.HasPrefix(p.Text, "hone_"):
			j.directives = append(j.directives, p)
		}
	}
	for _, f := range j.file.Functions {
		for n := range f.Body.All() {
			if n.Kind == csource.For && from <= n.From && n.To <= to && strings.TrimSpace(j.file.Text[from:n.From]+j.file.Text[n.To:to]) == "" {
				j.function, j.root = f, n
				return nil
			}
		}
	}
	return j.errorf(j.loop[0].Line, "a macro or a directive hides where this loop ends; put its body in braces")
}

// changing returns the variables of the loops that a request changes.
func (j *job) changing(r *request) (map[string]bool, error) {
	var present []string
	changing := map[string]bool{}
	for outer := range j.root.All() {
		v := nest.Counter(outer)
		if v == nil {
			continue
		}
		present = append(present, v.Name)
		if r.reorders(v.Name) || r.of(v.Name).unroll > 1 {
			changing[v.Name] = true
		}
		for inner := range outer.Kids[3].All() {
			if w := nest.Counter(inner); w != nil && slices.Contains(r.order, w.Name) && slices.Index(r.order, w.Name) < slices.Index(r.order, v.Name) {
				changing[v.Name], changing[w.Name] = true, true
			}
		}
	}
	for _, name := range r.names {
		if !slices.Contains(present, name) {
			slices.Sort(present)
			return nil, j.errorf(j.pragma.Line, "the nest has no loop over %s, only over: %s", name, strings.Join(slices.Compact(present), ", "))
		}
	}
	return changing, nil
}

// checkText refuses a loop whose preprocessed text cannot stand in for the user's.
func (j *job) checkText() error {
	const advice = "a directive inside the nest cannot be kept; move it out, or move the pragma to a loop below it"
	if i := slices.IndexFunc(j.loop, csource.Token.IsDirective); i >= 0 {
		return j.errorf(j.loop[i].Line, advice)
	}
	for _, p := range j.file.Pragmas {
		if j.root.From < p.Offset && p.Offset < j.root.To {
			return j.errorf(p.Line, advice)
		}
	}
	tokens := csource.Lex(j.file.Source(j.root))
	for i, t := range tokens {
		if t.IsWord() && j.file.Expands(t.Text, j.root.From, i+1 < len(tokens) && tokens[i+1].Text == "(") {
			return j.errorf(j.loop[0].Line, "the nest cannot be copied, because %s would be expanded a second time", t.Text)
		}
	}
	return nil
}
