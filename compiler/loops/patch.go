package loops

import (
	"path/filepath"

	"github.com/rogpeppe/go-internal/diff"

	"hone/compiler/csource"
	"hone/compiler/loops/fortran"
)

// Patch returns a unified diff that gives the innermost loop on each line of a
// project's file its factor. It applies with -p1 in the project's folder.
func Patch(dir, name string, factors map[int]int) ([]byte, error) {
	f, err := load(filepath.Join(dir, name))
	if err != nil {
		return nil, err
	}
	var tokens []csource.Token
	if !fortran.IsSource(name) {
		tokens = csource.Lex(f.Text)
	}
	keywords, chosen := loopKeywords(tokens), map[*Site]int{}
	for line, factor := range factors {
		site := &Site{head: f.start(line)}
		if site.Line = line; len(keywords[line]) > 0 {
			site.head = tokens[keywords[line][len(keywords[line])-1]].From
		} else if tokens != nil || f.start(line+1) < 0 {
			return nil, &csource.Error{File: name, Line: line, Reason: "there is no loop here any more; run the command again"}
		}
		f.Sites, chosen[site] = append(f.Sites, site), factor
	}
	// A tab ends a name, which may hold spaces.
	return diff.Diff("a/"+name+"\t", []byte(f.Text), "b/"+name+"\t", []byte(f.with(f.directives(chosen)))), nil
}
