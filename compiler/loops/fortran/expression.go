package fortran

import (
	"regexp"
	"strconv"
	"strings"

	"hone/compiler/loops/body"
)

// A parser reads the dump's expressions, such as (+ s:a(s:i , 2) f[[((s:x))]]).
// What it does not know, it takes for a constant. Each call consumes some text.
type parser struct {
	*dump
	text string
}

var (
	operator = regexp.MustCompile(`^\((U[+-]|\*\*|//|[-+*/]|[<>=/]=|[<>]|AND|OR|N?EQV|NOT|parens|complex) `)
	variable = regexp.MustCompile(`^[A-Za-z_][\w$@.]*:[A-Za-z_@][\w$@]*`)
	function = regexp.MustCompile(`^([\w$@.]+)\[\[?\(`)
	literal  = regexp.MustCompile(`^(?:'(?:[^']|'')*'|-?\d[\w.]*(?:[-+]\d\w*)?|[\w.]+|.)`)
	member   = regexp.MustCompile(`^ % (\w+)`)
	// These give an integer or a logical, whatever their arguments.
	wholeResult = regexp.MustCompile(`^_*(gfortran_)?(convert_\w+_[il]\d+|i?d?nint|i?d?int_|ifix|floor|ceiling|size|[lu]bound|(max|min)loc|count|is_?nan)`)
	conversion  = regexp.MustCompile(`^_*(convert|dble|d?float|real|d?cmplx|int)_`)
)

func (p *parser) take(prefix string) bool {
	rest, found := strings.CutPrefix(p.text, prefix)
	p.text = rest
	return found
}

func (p *parser) match(pattern *regexp.Regexp) []string {
	match := pattern.FindStringSubmatch(p.text)
	if match != nil {
		p.text = p.text[len(match[0]):]
	}
	return match
}

// items reads expressions up to a closing parenthesis, which it consumes.
func (p *parser) items() []*body.Expr {
	var items []*body.Expr
	for p.text = strings.TrimLeft(p.text, " "); p.text != "" && !p.take(")"); p.text = strings.TrimLeft(p.text, " ") {
		items = append(items, p.expr())
	}
	return items
}

func (p *parser) expr() *body.Expr {
	p.text = strings.TrimLeft(p.text, " ")
	if p.take("(") {
		return p.group()
	} else if match := p.match(variable); match != nil {
		return p.reference(match[0])
	} else if match := p.match(function); match != nil {
		return p.call(match[1])
	}
	match := p.match(literal)
	if match == nil {
		return &body.Expr{}
	}
	digits, _, _ := strings.Cut(match[0], "_")
	if value, err := strconv.ParseInt(digits, 10, 64); err == nil {
		return body.Int(value)
	}
	_, err := strconv.ParseFloat(digits, 64)
	return &body.Expr{Name: match[0], Float: err == nil}
}

// group reads what follows an opening parenthesis: an operation, or an argument.
func (p *parser) group() *body.Expr {
	p.text = "(" + p.text
	match := p.match(operator)
	if match == nil {
		p.text = p.text[1:]
	}
	switch items := p.items(); {
	case len(items) == 0:
		return &body.Expr{}
	case match == nil || match[1] == "parens" || match[1] == "U+":
		return items[len(items)-1] // an argument may have its keyword first
	case match[1] == "complex":
		return &body.Expr{Name: "complex", Float: true}
	default:
		e := body.Op(match[1], items...)
		e.Float = e.Float && strings.ContainsAny(match[1], "+-*/") && match[1] != "/="
		return e
	}
}

func (p *parser) call(name string) *body.Expr {
	e := &body.Expr{Kind: body.Call, Name: name, Kids: p.items(), Float: p.find(p.routine + ":" + name).float}
	p.text = strings.TrimLeft(p.text, "]")
	if !strings.HasPrefix(name, "_") {
		return e
	}
	e.Kind, e.Float = body.Math, (e.Float || body.Op("", e.Kids...).Float || conversion.MatchString(name)) && !wholeResult.MatchString(name)
	if conversion.MatchString(name) && len(e.Kids) > 0 {
		if !e.Float && !e.Kids[0].Float {
			return e.Kids[0]
		}
		e.Kind, e.Kids = body.Operation, []*body.Expr{body.Op("", e.Kids...)} // which counts as none
	}
	return e
}

func (p *parser) reference(name string) *body.Expr {
	e, s := &body.Expr{Kind: body.Scalar, Name: name}, p.find(name)
	for {
		if e.Float, e.Bytes = s.float, s.bytes; p.take("(") {
			p.subscripts(e, s)
		}
		match := p.match(member)
		if match == nil {
			return e
		}
		e.Name, s = e.Name+"%"+match[1], p.find("%"+match[1])
	}
}

func (p *parser) subscripts(e *body.Expr, s *symbol) {
	e.Kind = body.Element
	stride, dimension, starts := s.bytes, 0, true
	for _, item := range p.items() {
		switch {
		case item.Kind == body.Constant && item.Name == ",":
			if starts = true; dimension < len(s.extents) {
				stride *= s.extents[dimension]
			}
			dimension++
		case starts: // of a section, only the lower bound
			e.Kids, e.Strides, starts = append(e.Kids, item), append(e.Strides, stride), false
		}
	}
}
