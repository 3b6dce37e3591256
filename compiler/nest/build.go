package nest

import (
	"fmt"
	"slices"
	"strings"

	"hone/compiler/affine"
	"hone/compiler/csource"
)

type builder struct {
	*Nest
	function *csource.Function
	root     *csource.Node
	wanted   func(variable string) bool

	path     []*Loop                     // the loops round the node in hand
	changes  map[*csource.Var]int        // how often the nest declares, assigns or takes the address
	known    map[*csource.Var]affine.Sum // variables in scope whose values are sums
	outside  map[string]int              // how often each word occurs in the rest of the function
	fields   map[string]int64
	checking map[*csource.Function]bool // for purity; true once shown
}

// Build models the for loop root of a function. The root, and the loops whose
// variables are wanted, must have a model. Any other loop that has none is
// taken as one statement.
func Build(file *csource.File, function *csource.Function, root *csource.Node, wanted func(variable string) bool) (*Nest, error) {
	n := &Nest{File: file, Values: map[*csource.Node]affine.Sum{}, prefix: "hone_", names: map[string]bool{}}
	for i := 0; strings.Contains(file.Text, n.prefix); i++ {
		n.prefix = fmt.Sprintf("hone%d_", i)
	}
	b := &builder{Nest: n, function: function, root: root, wanted: wanted, changes: changes(root),
		known: map[*csource.Var]affine.Sum{}, outside: map[string]int{}, fields: map[string]int64{}, checking: map[*csource.Function]bool{}}
	for _, t := range csource.Lex(file.Text[function.Body.From:root.From] + " " + file.Text[root.To:function.Body.To]) {
		b.outside[t.Text]++
	}
	if err := b.add(root); err != nil {
		return nil, err
	}
	b.privatise()
	b.separateStrides()
	return n, b.check()
}

// Fresh returns a name that neither the file nor an earlier call has used.
// None ends in an underscore and digits, so callers may append those.
func (n *Nest) Fresh(stem string) string {
	stem = strings.ReplaceAll(stem, "_", "")
	if stem == "" || stem[0] <= '9' && stem[0] >= '0' {
		stem = "v" + stem
	}
	name := n.prefix + stem
	for i := 2; n.names[name]; i++ {
		name = fmt.Sprint(n.prefix, stem, i)
	}
	n.names[name] = true
	return name
}

// changes counts the places that may give each variable a value.
func changes(root *csource.Node) map[*csource.Var]int {
	counts := map[*csource.Var]int{}
	for n := range root.All() {
		if n.Kind == csource.Define {
			counts[n.Var]++
		} else if (n.Kind == csource.Assign || n.Kind == csource.Unary && n.Op == "&") && n.Kids[0].Kind == csource.Name {
			counts[n.Kids[0].Var]++
		}
	}
	return counts
}

func (b *builder) add(n *csource.Node) error {
	switch {
	case n.Kind == csource.For:
		loop, err := b.header(n)
		if err == nil {
			return b.addLoop(loop)
		} else if n == b.root || b.wantedIn(n) != nil {
			return err
		}
	case n.Kind == csource.Block && !slices.ContainsFunc(n.Kids, declaresMoreThanNumbers):
		for _, kid := range n.Kids {
			if err := b.add(kid); err != nil {
				return err
			}
		}
		return nil
	case n.Kind == csource.Declaration:
		return b.addLocals(n)
	case n.Kind == csource.Simple && n.Kids[0] == nil:
		return nil
	}
	return b.addStatement(n, false)
}

func (b *builder) addLoop(loop *Loop) error {
	b.Loops, b.path, b.known[loop.Var] = append(b.Loops, loop), loop.Path, loop.Value
	b.control = append(b.control, &Access{Var: loop.Var, Node: loop.Node.Kids[0], Write: true})
	defer func() {
		b.path = loop.Path[:len(loop.Path)-1]
		delete(b.known, loop.Var)
	}()
	body := loop.Node.Kids[3]
	if jump := ownJump(body, "break"); jump != nil {
		b.hazard(Escapes, jump, "break may end loop %s early", loop.Var.Name)
	}
	if ownJump(body, "continue") != nil {
		return b.addStatement(body, true)
	}
	return b.add(body)
}

// ownJump finds a break or continue that belongs to the loop with this body.
func ownJump(n *csource.Node, keyword string) *csource.Node {
	switch {
	case n == nil || n.Kind == csource.For || n.Kind == csource.While || n.Kind == csource.Switch && keyword == "break":
		return nil
	case n.Kind == csource.Jump && n.Op == keyword:
		return n
	}
	for _, kid := range n.Kids {
		if jump := ownJump(kid, keyword); jump != nil {
			return jump
		}
	}
	return nil
}

// wantedIn finds a wanted loop in a statement.
func (b *builder) wantedIn(statement *csource.Node) *csource.Node {
	for n := range statement.All() {
		if v := Counter(n); v != nil && b.wanted(v.Name) {
			return n
		}
	}
	return nil
}

func (b *builder) addStatement(n *csource.Node, continues bool) error {
	if loop := b.wantedIn(n); loop != nil {
		return b.File.Errorf(loop, "loop %s is under an if, switch, while or continue, or beside a declaration of more than numbers; give it a pragma of its own", Counter(loop).Name)
	}
	s := &scanner{builder: b, statement: n}
	s.scan(n, continues)
	b.Statements = append(b.Statements, &Statement{Node: n, Path: b.path, Accesses: s.accesses, Continues: continues})
	return s.err
}

func (b *builder) hazard(risk Risk, n *csource.Node, format string, args ...any) {
	b.Hazards = append(b.Hazards, Hazard{risk, n, fmt.Sprintf(format, args...)})
}

// check refuses what no copy of the statements could get right.
func (b *builder) check() error {
	renamed := map[string]bool{}
	for _, l := range b.Locals {
		renamed[l.Var.Name] = true
	}
	for _, l := range b.Loops {
		renamed[l.Var.Name] = true
	}
	for _, s := range b.Statements {
		for _, a := range s.Accesses {
			for _, c := range b.control {
				switch {
				case c.Write && a.Var == c.Var:
					return b.File.Errorf(a.Node, "%s is used outside its loop, or counts a loop whose bounds are not affine", a.Var.Name)
				case a.Write && a.Var == c.Var:
					return b.File.Errorf(a.Node, "the loop may change %s, which is in a bound", b.File.Source(c.Node))
				}
			}
		}
		// The tree leaves out what is inside types, as in double row[i].
		mentions := map[string]int{}
		for n := range s.Node.All() {
			if n.Var != nil {
				mentions[n.Var.Name]++
			}
		}
		tokens := csource.Lex(b.File.Source(s.Node))
		for i, t := range tokens {
			isMember := i > 0 && tokens[i-1].Text == "." || i > 1 && tokens[i-2].Text+tokens[i-1].Text == "->"
			if renamed[t.Text] && !isMember {
				if mentions[t.Text]--; mentions[t.Text] < 0 {
					return b.File.Errorf(s.Node, "%s is used inside a type or a designator", t.Text)
				}
			}
		}
	}
	return nil
}
