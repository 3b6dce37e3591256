package fortran

import (
	"regexp"
	"strconv"
	"strings"

	"hone/compiler/loops/body"
)

// A symbol is what the dump says of a variable, a function or a component.
type symbol struct {
	float bool
	bytes int64
	// extents holds 0 for one that is not a constant.
	extents []int64
}

// A dump reads the output of -fdump-fortran-original, in which each scope's
// symbols come before its code.
type dump struct {
	// symbols is keyed by SCOPE:NAME, and by %NAME for components.
	symbols map[string]*symbol
	routine string
	latest  *symbol
}

var (
	symbolLine = regexp.MustCompile(`^symtree: '.*?'\s*\|\| symbol: '(.*?)'\s*$`)
	typeSpec   = regexp.MustCompile(`^\((\w+) ?(\d*)`)
	arraySpec  = regexp.MustCompile(`\(\d+ \[\d+\] AS_\w+ `)
	component  = regexp.MustCompile(`^(?:components:)? ?\((\w+) (\([A-Z]+ .*)`)
	// The dump gives some statements no line break.
	gluedEnd = regexp.MustCompile(`(\S) *(END (?:DO|FORALL|WHERE)) *\n`)
)

func readDump(text string, loops []*Do) {
	d := dump{symbols: map[string]*symbol{}, latest: &symbol{}}
	lines := strings.Split(gluedEnd.ReplaceAllString(text, "$1\n$2\n"), "\n")
	previous := ""
	for i, line := range lines {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if id, isMarker := strings.CutPrefix(line, strings.ToUpper(marker[:10])+marker[10:]); isMarker {
			if n, err := strconv.Atoi(strings.TrimSuffix(id, "'")); err == nil && n >= 0 && n < len(loops) {
				d.loop(loops[n], previous, lines[i+1:])
			}
		}
		d.declare(line)
		previous = line
	}
}

func (d *dump) declare(line string) {
	if name, found := strings.CutPrefix(line, "procedure name = "); found {
		d.routine = name
	} else if strings.HasPrefix(line, "symtree: ") {
		d.latest = &symbol{}
		if match := symbolLine.FindStringSubmatch(line); match != nil {
			d.symbols[d.routine+":"+match[1]], d.symbols[match[1]] = d.latest, d.latest
		}
	} else if spec, found := strings.CutPrefix(line, "type spec : "); found {
		d.latest.setType(spec)
	} else if spec, found := strings.CutPrefix(line, "Array spec:"); found {
		d.setShape(d.latest, spec)
	} else if match := component.FindStringSubmatch(line); match != nil {
		part := &symbol{}
		part.setType(match[2])
		d.setShape(part, match[2])
		d.symbols["%"+match[1]] = part
	}
}

func (s *symbol) setType(spec string) {
	if match := typeSpec.FindStringSubmatch(spec); match != nil {
		s.float = match[1] == "REAL" || match[1] == "COMPLEX"
		if s.bytes, _ = strconv.ParseInt(match[2], 10, 64); match[1] == "COMPLEX" { // a derived type has no kind
			s.bytes *= 2
		}
	}
}

func (d *dump) setShape(s *symbol, spec string) {
	at := arraySpec.FindStringIndex(spec)
	if at == nil {
		return
	}
	bounds := (&parser{dump: d, text: spec[at[1]:]}).items()
	for i := 0; i+1 < len(bounds); i += 2 {
		low, knownLow := bounds[i].Value()
		high, knownHigh := bounds[i+1].Value()
		if s.extents = append(s.extents, 0); knownLow && knownHigh {
			s.extents[i/2] = max(high-low+1, 0)
		}
	}
}

// find returns a symbol by SCOPE:NAME, or else the latest of that name.
func (d *dump) find(name string) *symbol {
	if s := d.symbols[name]; s != nil {
		return s
	} else if s := d.symbols[name[strings.IndexByte(name, ':')+1:]]; s != nil {
		return s
	}
	return &symbol{}
}

var countedHead = regexp.MustCompile(`^\d* *DO +(?:\d+ +)?(\S+?)=(.*)`)

// loop reads a loop from its DO statement and the lines after its marker.
func (d *dump) loop(do *Do, head string, lines []string) {
	do.Routine, do.Body = d.routine, &body.Body{}
	implied := 0
	for _, line := range lines {
		line = strings.TrimSpace(line)
		text := strings.TrimLeft(line, "0123456789")
		label, _ := strconv.Atoi(line[:len(line)-len(text)]) // most have none
		text = strings.TrimSpace(text)
		if strings.HasPrefix(text, "DO ") {
			implied++ // in an input or output list
		} else if text == "END DO" {
			if implied--; implied < 0 {
				break
			}
		}
		d.declare(text) // a BLOCK has symbols of its own
		d.statement(do.Body, text)
		if label != 0 && label == do.terminal {
			break
		}
	}
	d.control(do, head)
}

func (d *dump) control(do *Do, head string) {
	p := &parser{dump: d}
	var counter *body.Expr
	step := body.Int(1)
	if _, test, found := strings.Cut(head, "DO WHILE "); found {
		p.text = test
		do.Body.Effects = append([]body.Effect{{Value: p.expr(), Counting: true}}, do.Body.Effects...)
		return
	} else if _, ranges, found := strings.Cut(head, "DO CONCURRENT "); found {
		p.text = ranges
		counter = p.expr()
	} else if match := countedHead.FindStringSubmatch(head); match != nil {
		p.text = match[1] + " " + match[2]
		parts := p.items()
		if len(parts) != 4 {
			return
		}
		counter, step = parts[0], parts[3]
		first, knownFirst := parts[1].Value()
		last, knownLast := parts[2].Value()
		if by, known := step.Value(); known && knownFirst && knownLast {
			do.Trips = body.Trips(first, last, by)
		}
	} else {
		return
	}
	do.Body.Effects = append(do.Body.Effects, body.Effect{Target: counter, Value: body.Op("+", counter, step), Counting: true})
}

var statementWord = regexp.MustCompile(`^(?:ELSE IF|ELSE WHERE|SELECT CASE|ERROR STOP|POINTER ASSIGN|[A-Z_]+)`)

func (d *dump) statement(b *body.Body, text string) {
	word := statementWord.FindString(text)
	p := &parser{dump: d, text: text[len(word):]}
	switch word {
	case "ASSIGN":
		target := p.expr()
		b.Effects = append(b.Effects, body.Effect{Target: target, Value: p.expr()})
	case "CALL":
		name, arguments, _ := strings.Cut(strings.TrimSpace(p.text), " ")
		p.text = strings.TrimPrefix(arguments, "(")
		b.Effects = append(b.Effects, body.Effect{Value: &body.Expr{Kind: body.Call, Name: name, Kids: p.items()}})
	case "IF", "ELSE IF", "SELECT CASE", "WHERE":
		b.Branches++
		b.Effects = append(b.Effects, body.Effect{Value: p.expr()})
	case "READ", "WRITE", "OPEN", "CLOSE", "INQUIRE", "REWIND", "BACKSPACE", "FLUSH", "ALLOCATE", "DEALLOCATE":
		b.Effects = append(b.Effects, body.Effect{Value: &body.Expr{Kind: body.Call, Name: word}})
	case "TRANSFER":
		b.Effects = append(b.Effects, body.Effect{Value: p.expr()})
		return
	case "EXIT", "GOTO", "RETURN", "STOP", "ERROR STOP":
		b.Exits++
	case "CYCLE", "POINTER ASSIGN":
	default:
		return
	}
	b.Statements++
}
