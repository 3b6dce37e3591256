package transform

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const maxFactor = 1 << 30

// factors is what a pragma asks of the loops over one variable. Each is at least 1.
type factors struct {
	tile2, tile, regtile, jam, unroll int64
	tiled                             bool // a tile clause names it, if only with 1
}

// width is how many iterations are jammed together.
func (f factors) width() int64 { return f.regtile * f.jam }

// A request is a pragma with its variables looked up.
type request struct {
	names   []string // the loop variables that it mentions
	factors map[string]factors
	order   []string
	safe    bool
	noalias bool
}

func (r *request) of(name string) factors {
	if f, named := r.factors[name]; named {
		return f
	}
	return factors{1, 1, 1, 1, 1, false}
}

// reorders reports whether the loops over a variable are to be tiled or jammed.
func (r *request) reorders(name string) bool {
	f := r.of(name)
	return f.tile2 > 1 || f.tile > 1 || f.width() > 1
}

var (
	clausePattern = regexp.MustCompile(`^[\s,]*(\w+)\s*\(([^()]*)\)\s*`)
	namePattern   = regexp.MustCompile(`^[A-Za-z_]\w*$`)
)

// parseRequest reads the clauses that follow "#pragma hone".
func parseRequest(text string, lookup func(string) (string, bool)) (*request, error) {
	r := &request{factors: map[string]factors{}}
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("the pragma asks for nothing; write a clause such as unroll(i: 4)")
	}
	given := map[string]bool{}
	for text != "" {
		match := clausePattern.FindStringSubmatch(text)
		if match == nil {
			return nil, fmt.Errorf("cannot read %q; a clause looks like tile(i: 32, j: T_J)", strings.TrimSpace(text))
		}
		clause, items := match[1], list(match[2])
		text = text[len(match[0]):]
		var err error
		switch clause {
		case "assume":
			err = r.assume(items)
		case "order":
			err = r.setOrder(items, lookup)
		case "tile", "tile2", "regtile", "jam", "unroll":
			err = r.setFactors(clause, items, lookup, given)
		default:
			err = errors.New("no such clause; use tile, tile2, regtile, jam, unroll, order or assume")
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", clause, err)
		}
	}
	return r, nil
}

func list(text string) []string {
	items := strings.Split(text, ",")
	for i := range items {
		items[i] = strings.TrimSpace(items[i])
	}
	return items
}

func (r *request) assume(items []string) error {
	for _, item := range items {
		if item != "safe" && item != "noalias" {
			return fmt.Errorf("%q is neither safe nor noalias", item)
		}
		r.safe, r.noalias = r.safe || item == "safe", true
	}
	return nil
}

func (r *request) setOrder(items []string, lookup func(string) (string, bool)) error {
	if r.order != nil {
		return errors.New("it is given twice")
	}
	if len(items) == 1 {
		value, set := lookup(items[0])
		if !set {
			return fmt.Errorf("the environment variable %s is not set", items[0])
		}
		items = list(value)
	}
	for i, name := range items {
		if !namePattern.MatchString(name) || slices.Contains(items[:i], name) {
			return fmt.Errorf("%q is not a list of distinct loop variables, such as k,i,j", strings.Join(items, ","))
		}
	}
	r.order, r.names = items, append(r.names, items...)
	return nil
}

func (r *request) setFactors(clause string, items []string, lookup func(string) (string, bool), given map[string]bool) error {
	for _, item := range items {
		name, value, _ := strings.Cut(item, ":")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		if !namePattern.MatchString(name) || value == "" {
			return fmt.Errorf("%q is not of the form loop: factor", item)
		} else if given[clause+" "+name] {
			return fmt.Errorf("%s is given twice", name)
		}
		given[clause+" "+name] = true
		source := "the factor of " + name
		if namePattern.MatchString(value) {
			var set bool
			source = value
			if value, set = lookup(source); !set {
				return fmt.Errorf("the environment variable %s is not set", source)
			}
		}
		factor, err := strconv.ParseInt(value, 10, 64)
		if err != nil || factor < 1 || factor > maxFactor {
			return fmt.Errorf("%s is %q, not a whole number from 1 to %d", source, value, maxFactor)
		}
		f := r.of(name)
		*map[string]*int64{"tile": &f.tile, "tile2": &f.tile2, "regtile": &f.regtile, "jam": &f.jam, "unroll": &f.unroll}[clause] = factor
		f.tiled = f.tiled || strings.HasPrefix(clause, "tile")
		r.factors[name], r.names = f, append(r.names, name)
	}
	return nil
}
