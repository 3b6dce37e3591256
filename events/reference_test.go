package events

import (
	"cmp"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write the schema's reference again, and add new members to its promise")

const (
	referencePath = "../docs/schema.md"
	regenerate    = "go test ./events -run Schema -update"
)

// A schema describes the stored types, from reflection and from their source.
type schema struct {
	page strings.Builder
	// members has a line for each kind, field and named value.
	members []string
	types   []reflect.Type
	// comments is keyed by a type, or a type and a field. Values is keyed by a type.
	comments map[string]string
	values   map[string][]namedValue
}

type namedValue struct{ name, value, comment string }

func describeSchema(t *testing.T) *schema {
	s := &schema{comments: map[string]string{}, values: map[string][]namedValue{}}
	for _, dir := range []string{".", "space", "../modeler/heuristic", "../modeler/quality", "../modeler/tree"} {
		paths, _ := filepath.Glob(dir + "/*.go")
		for _, path := range paths {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
			if err != nil {
				t.Fatal(err)
			}
			s.readComments(file)
		}
	}
	s.printf("# Event schema, format %d\n\nThis page is made from the types by `%s`. [Events](events.md) says how to read it, and what may change.\n\n## The message\n", Format, regenerate)
	s.describeFields(reflect.TypeFor[envelope](), "message")
	s.printf("\n## Bodies\n")
	for _, body := range prototypes {
		stage := string(Event{Body: body}.Stage())
		if stage == "" {
			stage = "{compiler,runner}"
		}
		subject := fmt.Sprintf("hone.RUN.%s.%s.KEY", stage, body.Kind())
		s.members = append(s.members, subject)
		s.describeType(reflect.TypeOf(body).Elem(), string(body.Kind()), "Subject: `"+subject+"`")
	}
	s.printf("\n## Types\n")
	for i := 0; i < len(s.types); i++ {
		s.describeType(s.types[i], s.nameOf(s.types[i]), "")
	}
	return s
}

func (s *schema) printf(format string, args ...any) { fmt.Fprintf(&s.page, format, args...) }

func (s *schema) readComments(file *ast.File) {
	prefix := file.Name.Name + "."
	for _, declaration := range file.Decls {
		general, isGeneral := declaration.(*ast.GenDecl)
		if !isGeneral {
			continue
		}
		for _, spec := range general.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				s.comments[prefix+spec.Name.Name] = general.Doc.Text()
				if structure, isStruct := spec.Type.(*ast.StructType); isStruct {
					for _, field := range structure.Fields.List {
						for _, name := range field.Names {
							s.comments[prefix+spec.Name.Name+"."+name.Name] = field.Doc.Text() + field.Comment.Text()
						}
					}
				}
			case *ast.ValueSpec:
				if named, isNamed := spec.Type.(*ast.Ident); isNamed && general.Tok == token.CONST && len(spec.Values) == 1 {
					if literal, isLiteral := spec.Values[0].(*ast.BasicLit); isLiteral {
						value := namedValue{spec.Names[0].Name, strings.Trim(literal.Value, `"`), spec.Doc.Text() + spec.Comment.Text()}
						s.values[prefix+named.Name] = append(s.values[prefix+named.Name], value)
					}
				}
			}
		}
	}
}

func (s *schema) nameOf(t reflect.Type) string {
	if body, isBody := reflect.New(t).Interface().(Body); isBody {
		return string(body.Kind())
	}
	return strings.TrimPrefix(t.String(), "events.")
}

func (s *schema) describeType(t reflect.Type, name, subject string) {
	s.printf("\n### %s\n", name)
	for _, paragraph := range []string{prose(s.comments[t.String()], storedNames(t)), subject} {
		if paragraph != "" {
			s.printf("\n%s\n", paragraph)
		}
	}
	if t.Kind() == reflect.Struct {
		s.describeFields(t, name)
		return
	}
	spelled := map[string]string{}
	for _, v := range s.values[t.String()] {
		spelled[v.name] = v.value
	}
	s.printf("\n| Text | Notes |\n|---|---|\n")
	for _, v := range s.values[t.String()] {
		s.members = append(s.members, name+" = "+v.value)
		s.printf("| `%s` | %s |\n", v.value, prose(v.comment, spelled))
	}
}

func storedNames(t reflect.Type) map[string]string {
	names := map[string]string{}
	if t.Kind() == reflect.Struct {
		for field := range t.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("msgpack"), ","); field.IsExported() && name != "-" {
				names[field.Name] = cmp.Or(name, field.Name)
			}
		}
	}
	return names
}

var (
	link       = regexp.MustCompile(`\[(.*?)\]\(.*?\)`)
	identifier = regexp.MustCompile(`\b[A-Z]\w*`)
)

func (s *schema) describeFields(t reflect.Type, owner string) {
	names := storedNames(t)
	s.printf("\n| Field | Type | Notes |\n|---|---|---|\n")
	var lastNote, noted string
	for field := range t.Fields() {
		if name := names[field.Name]; name != "" {
			note := prose(s.comments[t.String()+"."+field.Name], names)
			if note != "" {
				lastNote, noted = note, name
			} else if strings.Contains(lastNote, "`"+name+"`") {
				note = "See `" + noted + "`."
			}
			kind := s.spell(field.Type)
			if strings.HasSuffix(field.Tag.Get("msgpack"), ",omitempty") {
				kind += ", optional"
			}
			s.members = append(s.members, fmt.Sprintf("%s.%s: %s", owner, name, link.ReplaceAllString(kind, "$1")))
			s.printf("| `%s` | %s | %s |\n", name, kind, note)
		}
	}
}

// spell names a type, and notes that a named one needs a section.
func (s *schema) spell(t reflect.Type) string {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[Body]():
		return "[a body](#bodies)"
	case kind == reflect.Pointer:
		return s.spell(t.Elem())
	case kind == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return "bytes"
	case kind == reflect.Slice || kind == reflect.Array:
		return "list of " + s.spell(t.Elem())
	case kind == reflect.Struct || s.values[t.String()] != nil:
		if _, isBody := reflect.New(t).Interface().(Body); !isBody && !slices.Contains(s.types, t) {
			s.types = append(s.types, t)
		}
		return fmt.Sprintf("[%s](#%s)", s.nameOf(t), strings.ToLower(strings.ReplaceAll(s.nameOf(t), ".", "")))
	case kind == reflect.String:
		return "text"
	case kind == reflect.Bool:
		return "boolean"
	case kind == reflect.Float64 || kind == reflect.Float32:
		return "number"
	case kind >= reflect.Int && kind <= reflect.Uint64:
		return "integer"
	}
	panic("an event cannot hold a " + t.String())
}

// prose makes a comment one line, with stored names in place of Go's.
func prose(comment string, names map[string]string) string {
	text := strings.NewReplacer("|", `\|`, "*", `\*`).Replace(strings.Join(strings.Fields(comment), " "))
	return identifier.ReplaceAllStringFunc(text, func(word string) string {
		if name, isStored := names[word]; isStored {
			return "`" + name + "`"
		}
		return word
	})
}

func TestTheSchemaReferenceIsFresh(t *testing.T) {
	page := describeSchema(t).page.String()
	if *update {
		if err := os.WriteFile(referencePath, []byte(page), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if saved, err := os.ReadFile(referencePath); err != nil || string(saved) != page {
		t.Errorf("%s is stale; run %s", referencePath, regenerate)
	}
}

// The promise only grows, so an update cannot hide a break.
func TestTheSchemaKeepsWhatItsFormatPromised(t *testing.T) {
	path, members := fmt.Sprintf("testdata/format%d.txt", Format), describeSchema(t).members
	saved, _ := os.ReadFile(path) // a new format has none
	promised := strings.FieldsFunc(string(saved), func(r rune) bool { return r == '\n' })
	for _, member := range promised {
		if !slices.Contains(members, member) {
			t.Errorf("%q is gone or changed, which needs a new Format", member)
		}
	}
	if all := slices.Compact(slices.Sorted(slices.Values(append(members, promised...)))); *update {
		if err := os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if len(all) > len(promised) {
		t.Errorf("%s lacks new members; run %s", path, regenerate)
	}
}

func TestNoBodyHidesAMemberOfItsJSONLine(t *testing.T) {
	for _, body := range prototypes {
		for _, name := range storedNames(reflect.TypeOf(body).Elem()) {
			if slices.Contains([]string{"seq", "kind", "stage", "time", "step", "seen", "params"}, name) {
				t.Errorf("%s has a field named %s", body.Kind(), name)
			}
		}
	}
}
