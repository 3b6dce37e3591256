package transform

import (
	"slices"
	"strings"

	"hone/compiler/csource"
	"hone/compiler/nest"
)

// A sharing is an OpenMP directive that shares the outermost loop among threads.
type sharing struct {
	token    csource.Token
	text     string
	parallel bool // it also starts the threads
}

// These clauses mean the same on a loop over groups of iterations.
var keptClauses = strings.Fields("private firstprivate shared default reduction schedule num_threads if proc_bind copyin")

// sharing returns the OpenMP directive on the loop, or nil. It fails on any
// other pragma that would apply to the loop.
func (j *job) sharing(r *request, n *nest.Nest) (*sharing, error) {
	var found *sharing
	for _, p := range j.directives {
		tokens := csource.Lex(p.Text)
		words := []string{}
		for i := 0; i < len(tokens); i++ {
			if tokens[i].Text == "(" {
				i = csource.Closing(tokens, i)
			} else if tokens[i].IsWord() {
				words = append(words, tokens[i].Text)
			}
		}
		if !bindsToLoop(words) {
			if slices.ContainsFunc(j.after, func(t csource.Token) bool { return t.Line == p.Line }) || found != nil {
				return nil, j.errorf(p.Line, "move this pragma above hone's")
			}
			continue
		}
		s := &sharing{parallel: len(words) > 1 && words[1] == "parallel"}
		if s.parallel {
			words = slices.Delete(words, 1, 2)
		}
		if len(words) < 2 || words[0] != "omp" || words[1] != "for" || found != nil {
			return nil, j.errorf(p.Line, "of pragmas on the loop, only omp for and omp parallel for can be kept")
		}
		for _, clause := range words[2:] {
			// Without a barrier, a later loop may rely on which thread had which iteration.
			if !slices.Contains(keptClauses, clause) && (clause != "nowait" || !r.safe) {
				return nil, j.errorf(p.Line, "OpenMP's %s cannot be kept on a transformed loop; drop it, or move hone's pragma to an inner loop", clause)
			}
		}
		adjacent := slices.Concat(j.before[max(0, len(j.before)-1):], j.after)
		i := slices.IndexFunc(adjacent, func(t csource.Token) bool {
			return t.Line <= p.Line && p.Line <= t.Line+strings.Count(t.Text, "\n")
		})
		if i < 0 {
			return nil, j.errorf(p.Line, "write this as a #pragma line next to hone's")
		}
		s.token = adjacent[i]
		s.text, _ = pragmaText(s.token)
		found = s
		// The threads' copies of a loop variable have no final value to keep.
		for _, l := range n.Loops {
			l.Outlives = false
		}
	}
	return found, nil
}

// bindsToLoop reports whether a pragma with these words needs a loop after it.
func bindsToLoop(words []string) bool {
	loopWords := strings.Fields("for simd loop taskloop distribute tile unroll nounroll unroll_and_jam ivdep vector novector")
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(loopWords, word) })
}
