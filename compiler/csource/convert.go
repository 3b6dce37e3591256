package csource

import (
	"math"
	"slices"
	"strings"

	"modernc.org/cc/v4"
)

// A converter turns the parser's tree, which has a type for each rule of the grammar, into Nodes.
type converter struct {
	file *File
	vars map[any]*Var // by declarator, or by name for those that may be declared twice
}

// node makes a node that spans its kids and the given tokens.
func node(kind Kind, op string, kids []*Node, tokens ...cc.Token) *Node {
	n := &Node{Kind: kind, Op: op, Kids: kids, From: math.MaxInt}
	for _, kid := range kids {
		if kid != nil {
			n.From, n.To = min(n.From, kid.From), max(n.To, kid.To)
		}
	}
	return n.cover(tokens...)
}

func (n *Node) cover(tokens ...cc.Token) *Node {
	for _, t := range tokens {
		if at := t.Position(); at.Filename == unitName {
			n.From, n.To = min(n.From, at.Offset), max(n.To, at.Offset+len(t.Src()))
		}
	}
	return n
}

func kids(nodes ...*Node) []*Node { return nodes }

func unknown(n cc.Node) *Node { return node(Unknown, "", nil, cc.NodeTokens(n)...) }

func (c *converter) variable(d *cc.Declarator) *Var {
	var key any = d
	if d.Linkage() != cc.None {
		key = d.Name()
	}
	if v := c.vars[key]; v != nil {
		return v
	}
	at, t := d.Position(), typeOf(d.Type())
	v := &Var{Name: d.Name(), Type: t, Offset: at.Offset,
		Static:   d.StorageDuration() != cc.Automatic || d.IsExtern(),
		Volatile: d.IsVolatile() || d.IsAtomic() || t.Volatile,
		Given:    d.IsParam() && d.WriteCount() == 0 && !d.AddressTaken(),
		Library:  at.Filename != unitName || c.file.origin(at.Offset).system || strings.HasPrefix(d.Name(), "__builtin_"),
	}
	if d.IsParam() && t.Class == Array {
		v.Type.Class = Pointer
	} else if !d.IsParam() && t.Class == Pointer {
		v.Type = typeOf(d.Type().Undecay())
	}
	v.Exposed = v.Static || d.AddressTaken() || !d.IsRegister() && !v.Type.IsNumber() && v.Type.Class != Pointer
	if d.IsConst() && v.Type.IsNumber() {
		v.Exposed = false
	}
	v.Restrict = v.Type.Class == Pointer && slices.ContainsFunc(cc.NodeTokens(d), func(t cc.Token) bool { return t.Ch == rune(cc.RESTRICT) })
	c.vars[key] = v
	return v
}

func (c *converter) block(b *cc.CompoundStatement) *Node {
	var items []*Node
	for list := b.BlockItemList; list != nil; list = list.BlockItemList {
		switch item := list.BlockItem; item.Case {
		case cc.BlockItemStmt:
			items = append(items, c.statement(item.Statement))
		case cc.BlockItemDecl:
			// The parser declares __func__ in each function, with tokens that are not in the text.
			if n := c.declaration(item.Declaration); len(n.Kids) == 0 || n.Kids[0].Var.Name != "__func__" {
				items = append(items, n)
			}
		default:
			items = append(items, unknown(item))
		}
	}
	return node(Block, "", nil, b.Token, b.Token2).with(items)
}

func (n *Node) with(kids []*Node) *Node {
	n.Kids = kids
	return n
}

func (c *converter) declaration(d *cc.Declaration) *Node {
	if d.Case != cc.DeclarationDecl {
		return unknown(d)
	}
	var defines []*Node
	for list := d.InitDeclaratorList; list != nil; list = list.InitDeclaratorList {
		declarator := list.InitDeclarator.Declarator
		define := node(Define, "", kids(c.initialiser(list.InitDeclarator.Initializer)), declarator.NameTok())
		define.Var = c.variable(declarator)
		if !declarator.IsTypename() {
			define.Type = define.Var.Type
		}
		defines = append(defines, define)
	}
	return node(Declaration, "", defines, cc.NodeTokens(d)...)
}

func (c *converter) initialiser(i *cc.Initializer) *Node {
	if i == nil {
		return nil
	} else if i.Case == cc.InitializerExpr {
		return c.expression(i.AssignmentExpression)
	}
	var parts []*Node
	for list := i.InitializerList; list != nil; list = list.InitializerList {
		parts = append(parts, c.initialiser(list.Initializer))
	}
	return node(List, "{", parts, i.Token, i.Token2, i.Token3)
}

func (c *converter) statement(s *cc.Statement) *Node {
	if s == nil {
		return nil
	}
	switch s.Case {
	case cc.StatementCompound:
		return c.block(s.CompoundStatement)
	case cc.StatementExpr:
		return node(Simple, "", kids(c.expression(s.ExpressionStatement.ExpressionList)), s.ExpressionStatement.Token)
	case cc.StatementLabeled:
		x := s.LabeledStatement
		return node(Label, x.Token.SrcStr(), kids(c.statement(x.Statement)), x.Token, x.Token2)
	case cc.StatementJump:
		x := s.JumpStatement
		return node(Jump, x.Token.SrcStr(), kids(c.expression(x.ExpressionList)), x.Token, x.Token2, x.Token3)
	case cc.StatementSelection:
		x := s.SelectionStatement
		if x.Case == cc.SelectionStatementSwitch {
			return node(Switch, "", kids(c.expression(x.ExpressionList), c.statement(x.Statement)), x.Token)
		}
		return node(If, "", kids(c.expression(x.ExpressionList), c.statement(x.Statement), c.statement(x.Statement2)), x.Token)
	case cc.StatementIteration:
		x := s.IterationStatement
		first, second, body := c.expression(x.ExpressionList), c.expression(x.ExpressionList2), c.statement(x.Statement)
		switch x.Case {
		case cc.IterationStatementFor:
			return node(For, "", kids(first, second, c.expression(x.ExpressionList3), body), x.Token)
		case cc.IterationStatementForDecl:
			return node(For, "", kids(c.declaration(x.Declaration), first, second, body), x.Token)
		}
		return node(While, x.Token.SrcStr(), kids(first, body), x.Token, x.Token5)
	}
	return unknown(s)
}
