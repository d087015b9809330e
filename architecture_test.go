package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/all"
)

// layers is docs/architecture.md as a list. A package imports only from the rows above its own and from its own folder.
var layers = []string{
	"lean",
	"board files later proc sandbox skim text when",
	"lang sqlite store tail terminal usage",
	"config display story wire",
	"agent",
	"hook journal ledger leftover plan runs search glance",
	"monitor notify",
	"control",
	"demo fleet",
	"tui web",
	"cli",
}

// onlyImports holds the front ends, which have no rules, to the vocabulary, its renderings and control.
var onlyImports = map[string]string{
	"tui": "board control display fleet lang text when",
	"web": "board control display fleet lang text when wire",
}

// testHelpers may import anything, and the product must not import them.
var testHelpers = []string{"agent/agenttest", "fleet/bus/bustest", "proc/proctest", "sandbox"}

// eachFile visits the product's source, for every system. A package is named from internal/.
func eachFile(t *testing.T, visit func(pkg, name string, file *ast.File)) {
	t.Helper()
	err := fs.WalkDir(os.DirFS("internal"), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || slices.Contains(testHelpers, path.Dir(name)) {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), "internal/"+name, nil, parser.SkipObjectResolution)
		if err == nil {
			visit(path.Dir(name), name, file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func topOf(pkg string) string {
	top, _, _ := strings.Cut(pkg, "/")
	return top
}

func listed(list, pkg string) bool { return slices.Contains(strings.Fields(list), topOf(pkg)) }

func layerOf(pkg string) int {
	return slices.IndexFunc(layers, func(layer string) bool { return listed(layer, pkg) })
}

func TestImportsGoOneWay(t *testing.T) {
	eachFile(t, func(pkg, name string, file *ast.File) {
		if layerOf(pkg) < 0 {
			t.Errorf("%s is in no layer: give its package a place here and in docs/architecture.md", name)
			return
		}
		for _, spec := range file.Imports {
			imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "github.com/flocktop/flocktop/internal/")
			allowed, restricted := onlyImports[topOf(pkg)]
			switch {
			case !ours:
			case slices.Contains(testHelpers, imported):
				t.Errorf("%s imports %s, which is for tests", name, imported)
			case topOf(imported) == topOf(pkg):
			case layerOf(imported) >= layerOf(pkg):
				t.Errorf("%s imports %s, which is not in an earlier layer", name, imported)
			case restricted && !listed(allowed, imported):
				t.Errorf("%s imports %s, and a front end goes through control", name, imported)
			case strings.HasPrefix(imported, "agent/") && imported != "agent/all" && imported != "agent/process":
				t.Errorf("%s imports %s, and should ask agent/all for an ability", name, imported)
			}
		}
	})
}

// namesakes are words that an agent shares with something else.
var namesakes = map[string][]string{
	"terminal/vscode.go":   {"cursor"},           // the editor
	"leftover/programs.go": {"cursor", "ollama"}, // the editor; the server, not its chat
}

// TestOnlyAgentKnowsAnAgentsName looks for a text that is a name, or the start of an id. Help may give one in an example, and demo is sample data.
func TestOnlyAgentKnowsAnAgentsName(t *testing.T) {
	names := all.Names()
	for _, a := range all.Agents() {
		if reader, ok := a.(agent.HookReader); ok {
			names = append(names, reader.HookAliases()...)
		}
	}
	eachFile(t, func(pkg, name string, file *ast.File) {
		if topOf(pkg) == "agent" || pkg == "demo" {
			return
		}
		for node := range ast.Preorder(file) {
			if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
				word, _ := strconv.Unquote(literal.Value)
				if word = strings.Trim(word, ".:/"); slices.Contains(names, word) && !slices.Contains(namesakes[name], word) {
					t.Errorf("%s has %s: give the agent an ability or a fact of its own instead", name, literal.Value)
				}
			}
		}
	})
}
