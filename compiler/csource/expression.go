package csource

import (
	"math"

	"modernc.org/cc/v4"
)

func (c *converter) expression(e cc.ExpressionNode) *Node {
	if e == nil {
		return nil
	}
	n := c.untyped(e)
	if n.Type.of == nil {
		n.Type = typeOf(e.Type())
	}
	return n
}

func (c *converter) untyped(e cc.ExpressionNode) *Node {
	binary := func(left cc.ExpressionNode, op cc.Token, right cc.ExpressionNode) *Node {
		return node(Binary, op.SrcStr(), kids(c.expression(left), c.expression(right)))
	}
	switch x := e.(type) {
	case *cc.PrimaryExpression:
		return c.primary(x)
	case *cc.PostfixExpression:
		return c.postfix(x)
	case *cc.UnaryExpression:
		return c.unary(x)
	case *cc.CastExpression:
		return node(Cast, "", kids(c.expression(x.CastExpression)), x.Token)
	case *cc.MultiplicativeExpression:
		return binary(x.MultiplicativeExpression, x.Token, x.CastExpression)
	case *cc.AdditiveExpression:
		return binary(x.AdditiveExpression, x.Token, x.MultiplicativeExpression)
	case *cc.ShiftExpression:
		return binary(x.ShiftExpression, x.Token, x.AdditiveExpression)
	case *cc.RelationalExpression:
		return binary(x.RelationalExpression, x.Token, x.ShiftExpression)
	case *cc.EqualityExpression:
		return binary(x.EqualityExpression, x.Token, x.RelationalExpression)
	case *cc.AndExpression:
		return binary(x.AndExpression, x.Token, x.EqualityExpression)
	case *cc.ExclusiveOrExpression:
		return binary(x.ExclusiveOrExpression, x.Token, x.AndExpression)
	case *cc.InclusiveOrExpression:
		return binary(x.InclusiveOrExpression, x.Token, x.ExclusiveOrExpression)
	case *cc.LogicalAndExpression:
		return binary(x.LogicalAndExpression, x.Token, x.InclusiveOrExpression)
	case *cc.LogicalOrExpression:
		return binary(x.LogicalOrExpression, x.Token, x.LogicalAndExpression)
	case *cc.ConditionalExpression:
		return node(Choice, "", kids(c.expression(x.LogicalOrExpression), c.expression(x.ExpressionList), c.expression(x.ConditionalExpression)))
	case *cc.AssignmentExpression:
		return node(Assign, x.Token.SrcStr(), kids(c.expression(x.UnaryExpression), c.expression(x.AssignmentExpression)))
	case *cc.ConstantExpression:
		return c.expression(x.ConditionalExpression)
	case *cc.ExpressionList:
		var parts []*Node
		for ; x != nil; x = x.ExpressionList {
			parts = append(parts, c.expression(x.AssignmentExpression))
		}
		if len(parts) == 1 {
			return parts[0]
		}
		return node(List, ",", parts)
	}
	return unknown(e)
}

func (c *converter) primary(x *cc.PrimaryExpression) *Node {
	switch x.Case {
	case cc.PrimaryExpressionExpr:
		return c.expression(x.ExpressionList).cover(x.Token, x.Token2)
	case cc.PrimaryExpressionStmt:
		return c.block(x.CompoundStatement).cover(x.Token, x.Token2)
	case cc.PrimaryExpressionGeneric:
		return unknown(x)
	case cc.PrimaryExpressionIdent:
		n := node(Name, "", nil, x.Token)
		switch to := x.ResolvedTo().(type) {
		case *cc.Declarator:
			n.Var = c.variable(to)
			n.Type = n.Var.Type
			return n
		case *cc.Enumerator:
		default:
			return unknown(x)
		}
	}
	n := node(Literal, "", nil, x.Token)
	switch value := x.Value().(type) {
	case cc.Int64Value:
		n.Integer = new(int64(value))
	case cc.UInt64Value:
		if value <= math.MaxInt64 {
			n.Integer = new(int64(value))
		}
	}
	return n
}

func (c *converter) postfix(x *cc.PostfixExpression) *Node {
	if x.Case == cc.PostfixExpressionComplit {
		return unknown(x)
	}
	parts := kids(c.expression(x.PostfixExpression))
	switch x.Case {
	case cc.PostfixExpressionIndex:
		n := node(Index, "", append(parts, c.expression(x.ExpressionList)), x.Token2)
		n.Type = parts[0].Type.Elem() // the parser's type has decayed, and hides whether rows are pointers
		return n
	case cc.PostfixExpressionCall:
		for list := x.ArgumentExpressionList; list != nil; list = list.ArgumentExpressionList {
			parts = append(parts, c.expression(list.AssignmentExpression))
		}
		return node(Call, "", parts, x.Token2)
	case cc.PostfixExpressionSelect, cc.PostfixExpressionPSelect:
		field := x.Field()
		if field == nil {
			return unknown(x)
		}
		n := node(Member, x.Token.SrcStr(), parts, x.Token2)
		n.Field, n.Type = x.Token2.SrcStr(), typeOf(field.Type())
		if d := field.Declarator(); d != nil && (d.IsVolatile() || d.IsAtomic()) {
			n.Type.Volatile = true
		}
		if field.IsBitfield() || field.Parent() != nil || field.ParentField() != nil {
			n.Field = "" // it may share its bytes with another
		}
		return n
	}
	return node(Assign, x.Token.SrcStr(), parts, x.Token)
}

func (c *converter) unary(x *cc.UnaryExpression) *Node {
	switch x.Case {
	case cc.UnaryExpressionInc, cc.UnaryExpressionDec:
		return node(Assign, x.Token.SrcStr(), kids(c.expression(x.UnaryExpression)), x.Token)
	case cc.UnaryExpressionSizeofExpr, cc.UnaryExpressionAlignofExpr:
		return node(Sizeof, "", kids(c.expression(x.UnaryExpression)), x.Token)
	case cc.UnaryExpressionSizeofType, cc.UnaryExpressionAlignofType:
		return node(Sizeof, "", nil, x.Token, x.Token3)
	case cc.UnaryExpressionDeref:
		n := node(Unary, "*", kids(c.expression(x.CastExpression)), x.Token)
		n.Type = n.Kids[0].Type.Elem()
		return n
	case cc.UnaryExpressionAddrof, cc.UnaryExpressionPlus, cc.UnaryExpressionMinus, cc.UnaryExpressionCpl, cc.UnaryExpressionNot:
		return node(Unary, x.Token.SrcStr(), kids(c.expression(x.CastExpression)), x.Token)
	}
	return unknown(x)
}
