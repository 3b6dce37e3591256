package source

import (
	"math"
	"strings"

	"hone/events/space"
	"hone/modeler/heuristic"
)

// ownNames are the local variables of a formula.
const ownNames = "score part parts"

// A logarithm is of an argument plus a shift.
type logarithm struct {
	argument int
	shift    float64
}

// formula prints the sums, each term on the line of its conditions.
func (p *printer) formula() {
	logs := map[logarithm]string{}
	for _, sum := range append([]heuristic.Sum{p.Formula.Terms}, p.Formula.Parts...) {
		for _, term := range sum {
			for _, factor := range term.Factors {
				p.declareLog(&factor, logs)
			}
		}
	}
	p.linef(p.declare, "score", "0.0")
	p.sum("score", p.Formula.Terms, logs)
	result := p.exp + "(score)"
	for i, part := range p.Formula.Parts {
		if i == 0 {
			p.linef(p.declare, "parts", "0.0")
			p.linef(p.declare, "part", "0.0")
			result += " * parts"
		} else {
			p.linef("part = 0.0%s", p.end)
		}
		p.sum("part", part, logs)
		p.linef("parts += %s(part)%s", p.exp, p.end)
	}
	p.linef("return %s%s", result, p.end)
}

func isSlope(f *heuristic.Factor) bool {
	return f.Shape == heuristic.Line || f.Shape == heuristic.Rise || f.Shape == heuristic.Fall
}

func (p *printer) declareLog(f *heuristic.Factor, logs map[logarithm]string) {
	key := logarithm{f.Input, f.Shift}
	if !f.Log || !isSlope(f) || logs[key] != "" || p.Arguments[f.Input].Kind == space.Text {
		return
	}
	logs[key] = p.identifier("log_" + p.names[f.Input])
	p.linef(p.declare, logs[key], p.log+"("+plus(p.operand(f.Input), f.Shift)+")")
}

func plus(operand string, constant float64) string {
	switch {
	case constant > 0:
		return operand + " + " + number(constant)
	case constant < 0:
		return operand + " - " + number(-constant)
	}
	return operand
}

func (p *printer) sum(variable string, sum heuristic.Sum, logs map[logarithm]string) {
	for _, term := range sum {
		var conditions []string
		product := []string{number(math.Abs(term.Weight))}
		for _, factor := range term.Factors {
			condition, multiplier := p.factor(&factor, logs)
			if condition != "" {
				conditions = append(conditions, condition)
			}
			if multiplier != "" {
				product = append(product, multiplier)
			}
		}
		if len(product) > 1 && product[0] == "1" {
			product = product[1:]
		} else if term.Weight == 0 && len(term.Factors) == 0 {
			continue
		}
		operator := " += "
		if term.Weight < 0 {
			operator = " -= "
		}
		statement := variable + operator + strings.Join(product, " * ") + p.end
		if len(conditions) == 0 {
			p.linef("%s", statement)
		} else {
			p.linef(p.inline, strings.Join(conditions, p.and), statement)
		}
	}
}

// factor returns where a factor is not zero, and its value there. Each is empty
// if it goes without saying.
func (p *printer) factor(f *heuristic.Factor, logs map[logarithm]string) (condition, multiplier string) {
	if p.Arguments[f.Input].Kind == space.Text {
		return p.oneOf(f.Input, func(label float64) bool { return f.Of(label) != 0 }), ""
	}
	x, knot := p.operand(f.Input), number(f.Knot)
	if f.Log && isSlope(f) {
		x = logs[logarithm{f.Input, f.Shift}]
	}
	switch f.Shape {
	case heuristic.Line:
		if f.Knot == 0 {
			return "", x
		}
		return "", "(" + plus(x, -f.Knot) + ")"
	case heuristic.Rise:
		return x + " > " + knot, "(" + plus(x, -f.Knot) + ")"
	case heuristic.Fall:
		return x + " < " + knot, "(" + knot + " - " + x + ")"
	case heuristic.Fade:
		return x + " >= " + knot, "(" + knot + " / " + x + ")"
	case heuristic.PowerOfTwo:
		return p.isRound + "(" + x + ")", ""
	default:
		return x + " " + string(f.Shape) + " " + knot, ""
	}
}
