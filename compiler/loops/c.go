package loops

import (
	"context"
	"regexp"
	"sort"
	"strconv"
	"strings"

	"hone/compiler/csource"
)

// A cFinder walks the functions of a C file.
type cFinder struct {
	*File
	unit   *csource.File
	tokens []csource.Token
	// keywords holds, by line, the tokens of the file's own text that begin a loop,
	// and met counts the loops found on each line.
	keywords map[int][]int
	met      map[int]int
	routine  string
}

// A surrounding is what the statements around a loop say of it.
type surrounding struct {
	depth    int
	parallel bool
	outer    *Site
	// collapses counts the loops that are still to be shared by the directive on line lead.
	collapses, lead int
}

var (
	sharingPragma  = regexp.MustCompile(`^(omp|acc)\s([\w\s]*\s)?(for|simd|loop|taskloop|distribute)\b`)
	parallelPragma = regexp.MustCompile(`^omp\s([\w\s]*\s)?(parallel|teams|task)\b`)
	unrollPragma   = regexp.MustCompile(`^(GCC\s+|omp\s+|clang\s+loop\b.*)?(no)?unroll`)
	loopPragma     = regexp.MustCompile(`^(GCC\s+(ivdep|novector)|clang\s+loop)`)
	collapseClause = regexp.MustCompile(`collapse\s*\(\s*(\d+)`)
)

func (f *File) findInC(ctx context.Context, compiler []string) error {
	unit, err := csource.Parse(ctx, f.Name, f.Text[f.starts[0]:], compiler)
	if err != nil {
		return err
	}
	c := cFinder{File: f, unit: unit, tokens: csource.Lex(f.Text), met: map[int]int{}}
	c.keywords = loopKeywords(c.tokens)
	for _, function := range unit.Functions {
		c.routine = function.Name
		c.walk(function.Body, surrounding{})
	}
	return nil
}

// loopKeywords returns, by line, the positions of the tokens that begin a loop.
func loopKeywords(tokens []csource.Token) map[int][]int {
	keywords := map[int][]int{}
	for i, t := range tokens {
		begins := t.Text == "for" || t.Text == "do"
		if t.Text == "while" { // unless it ends a do-while, or its body is empty
			next := csource.Closing(tokens, i+1) + 1
			begins = next < len(tokens) && tokens[next].Text != ";"
		}
		if begins {
			keywords[t.Line] = append(keywords[t.Line], i)
		}
	}
	return keywords
}

// pragmas returns those that stand right before a statement.
func (c *cFinder) pragmas(n *csource.Node) []csource.Pragma {
	all := c.unit.Pragmas
	end := sort.Search(len(all), func(i int) bool { return all[i].Offset > n.From })
	first := end
	for first > 0 && strings.TrimSpace(c.unit.Text[all[first-1].Offset:n.From]) == "" {
		first--
	}
	return all[first:end]
}

// walk reports whether a statement holds a loop.
func (c *cFinder) walk(n *csource.Node, around surrounding) bool {
	if n == nil {
		return false
	}
	var site *Site
	switch n.Kind {
	case csource.For, csource.While:
		site = c.enter(n, &around)
	case csource.Block:
		for _, pragma := range c.pragmas(n) {
			around.parallel = around.parallel || parallelPragma.MatchString(pragma.Text)
		}
	}
	holds := false
	for _, kid := range n.Kids {
		holds = c.walk(kid, around) || holds
	}
	if site != nil && !holds {
		describeC(c.unit, n, &site.Loop)
		c.Sites = append(c.Sites, site)
	}
	return holds || site != nil
}

// enter returns the site of a loop, or nil for the do { } while (0) of a macro.
func (c *cFinder) enter(n *csource.Node, around *surrounding) *Site {
	at := c.unit.Position(n.From)
	site := &Site{head: -1, lead: -1, body: -1,
		File: at.File, Line: at.Line, EndLine: max(c.unit.Position(n.To-1).Line, at.Line), Routine: c.routine, NoDirective: isHidden}
	if at.File == c.Name {
		c.place(site, n)
	}
	if test := n.Kids[0]; n.Op == "do" && test.Integer != nil && *test.Integer == 0 {
		return nil
	}
	lead, directed := 0, false
	if around.collapses--; around.collapses > 0 {
		site.shared, lead = true, around.lead
	}
	for _, pragma := range c.pragmas(n) {
		shares, unrolls := sharingPragma.MatchString(pragma.Text), unrollPragma.MatchString(pragma.Text)
		if lead == 0 && (shares || unrolls || loopPragma.MatchString(pragma.Text)) {
			lead = pragma.Line
		}
		site.shared, directed = site.shared || shares, directed || unrolls
		around.parallel = around.parallel || shares || parallelPragma.MatchString(pragma.Text)
		if match := collapseClause.FindStringSubmatch(pragma.Text); match != nil {
			around.collapses, _ = strconv.Atoi(match[1]) // too many digits mean none
			around.lead = lead
		}
	}
	if outer := around.outer; outer != nil && outer.File == site.File {
		site.outer = []int{outer.Line, outer.EndLine}
	}
	around.depth, around.outer = around.depth+1, site
	if site.Depth, site.OpenMP = around.depth, around.parallel; lead > 0 && site.head >= 0 {
		site.lead = c.directiveStart(lead)
	}
	if site.shared {
		site.NoDirective = isShared
	} else if directed {
		site.NoDirective = isDirected
	}
	return site
}

// directiveStart returns the offset of the #pragma on a line, or -1 if a macro made it.
func (c *cFinder) directiveStart(line int) int {
	at := sort.Search(len(c.tokens), func(i int) bool { return c.tokens[i].To > c.start(line) })
	if at == len(c.tokens) || !c.tokens[at].IsDirective() {
		return -1
	}
	return c.start(c.tokens[at].Line)
}

// place finds a loop in the file's own text, unless a macro made it.
func (c *cFinder) place(site *Site, n *csource.Node) {
	keywords := c.keywords[site.Line]
	if c.met[site.Line] == len(keywords) {
		return
	}
	keyword := keywords[c.met[site.Line]]
	if !strings.HasPrefix(c.unit.Text[n.From:], c.tokens[keyword].Text) {
		return
	}
	c.met[site.Line]++
	last := keyword
	if n.Op != "do" {
		last = min(csource.Closing(c.tokens, keyword+1), len(c.tokens)-1)
	}
	site.head, site.lead, site.body, site.NoDirective = c.tokens[keyword].From, c.tokens[keyword].From, c.tokens[last].To, ""
	if c.met[site.Line] < len(keywords) {
		site.NoDirective = isCrowded // a line names only its last loop
	}
}
