package lang

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// source is what the program's source says of its messages.
type source struct {
	t          *testing.T
	positions  *token.FileSet
	keys       map[string]bool
	vocabulary []string            // the names of its types
	constants  map[string][]string // of package board, by type
}

func keysInSource(t *testing.T) []string {
	t.Helper()
	s := source{t: t, positions: token.NewFileSet(), keys: map[string]bool{}, constants: map[string][]string{}}
	err := filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(path, ".js") {
			return s.script(path)
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(s.positions, path, nil, parser.SkipObjectResolution)
		if err == nil {
			ast.Inspect(file, func(node ast.Node) bool { return s.visit(file.Name.Name, node) })
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range s.vocabulary {
		if len(s.constants[name]) == 0 {
			t.Errorf("found no constant of board.%s", name)
		}
		for _, term := range s.constants[name] {
			s.keys[term] = true
		}
	}
	for day := range 7 {
		s.keys[time.Weekday(day).String()[:3]+" [weekday]"] = true
	}
	return slices.Sorted(maps.Keys(s.keys))
}

func (s *source) visit(inPackage string, node ast.Node) bool {
	switch node := node.(type) {
	case *ast.SelectorExpr:
		if owner, _ := node.X.(*ast.Ident); inPackage == "lang" && owner != nil && owner.Name == "board" {
			s.vocabulary = append(s.vocabulary, node.Sel.Name)
		}
	case *ast.ValueSpec:
		if kind, _ := node.Type.(*ast.Ident); inPackage == "board" && kind != nil && len(node.Values) == 1 {
			if value, ok := stringIn(node.Values[0]); ok {
				s.constants[kind.Name] = append(s.constants[kind.Name], value)
			}
		}
	case *ast.CallExpr:
		if function, _ := node.Fun.(*ast.SelectorExpr); function != nil {
			if owner, _ := function.X.(*ast.Ident); owner != nil && (owner.Name == "lang" || owner.Name == "voice") {
				s.call(function.Sel.Name, node.Args)
			}
		}
	}
	return true
}

func (s *source) call(function string, args []ast.Expr) {
	text := func(i int) string {
		value, ok := stringIn(args[i])
		if !ok {
			s.t.Errorf("%s: a message must be one literal", s.positions.Position(args[i].Pos()))
		}
		return value
	}
	add := func(key string, arguments int) { s.add(s.positions.Position(args[0].Pos()).String(), key, arguments) }
	switch function {
	case "T":
		add(text(0), len(args)-1)
	case "N":
		add(text(2), len(args)-2)
	case "As":
		add(text(1)+" ["+text(0)+"]", 0)
	case "Date":
		add(text(0), 0)
	}
}

func (s *source) add(where, key string, arguments int) {
	s.keys[key] = true
	if got := placeholders(key); len(got) != arguments || arguments > 0 && got[arguments-1] != "{"+strconv.Itoa(arguments-1)+"}" {
		s.t.Errorf("%s: %q is given %d arguments", where, key, arguments)
	}
}

func stringIn(e ast.Expr) (string, bool) {
	if l, ok := e.(*ast.BasicLit); ok && l.Kind == token.STRING {
		value, err := strconv.Unquote(l.Value)
		return value, err == nil
	}
	return "", false
}

func placeholders(message string) []string {
	return slices.Sorted(slices.Values(regexp.MustCompile(`\{\d\}`).FindAllString(message, -1)))
}

func TestTheCatalogsMatchTheSource(t *testing.T) {
	keys := keysInSource(t)
	for _, l := range All()[1:] {
		messages := l.Messages()
		if entries := strings.Count(l.catalog(), "\n  "); entries != len(messages) {
			t.Errorf("catalogs/%s.txt has %d translations for %d keys", l, entries, len(messages))
		}
		for _, key := range keys {
			switch message := messages[key]; {
			case message == "":
				t.Errorf("catalogs/%s.txt lacks: %s", l, key)
			case !slices.Equal(placeholders(key), placeholders(message)):
				t.Errorf("catalogs/%s.txt: %q does not have the placeholders of %q", l, message, key)
			}
			delete(messages, key)
		}
		for key := range messages {
			t.Errorf("catalogs/%s.txt has a message that the source does not: %s", l, key)
		}
	}
}
