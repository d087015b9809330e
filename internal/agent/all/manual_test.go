package all

import (
	"flag"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"text/template"

	"github.com/google/go-cmp/cmp"

	"github.com/flocktop/flocktop/internal/agent"
)

var update = flag.Bool("update", false, "rewrite docs/agents.md and the recordings' timelines")

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.FromSlash(path))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func cardOf(t *testing.T, a agent.Agent) agent.Card {
	t.Helper()
	carded, ok := a.(agent.Carded)
	if !ok {
		t.Fatalf("%s has no Card", a.Name())
	}
	return carded.Card()
}

func TestTheManualIsCurrent(t *testing.T) {
	type entry struct {
		agent.Card
		Name string
	}
	var manual struct {
		Agents   []entry
		Sections []string
	}
	levels := []agent.Level{agent.Full, agent.StoreRead, agent.ByProcess, agent.LocalModel}
	for _, a := range slices.SortedStableFunc(slices.Values(Agents()), func(a, b agent.Agent) int {
		return slices.Index(levels, cardOf(t, a).Level) - slices.Index(levels, cardOf(t, b).Level)
	}) {
		manual.Agents = append(manual.Agents, entry{cardOf(t, a), a.Name()})
		folder := path.Base(reflect.Indirect(reflect.ValueOf(a)).Type().PkgPath())
		if section := read(t, "../"+folder+"/doc.md"); !slices.Contains(manual.Sections, section) {
			manual.Sections = append(manual.Sections, section)
		}
	}
	var made strings.Builder
	if err := template.Must(template.New("").Parse(read(t, "manual.md"))).Execute(&made, manual); err != nil {
		t.Fatal(err)
	}
	const page = "../../../docs/agents.md"
	if *update {
		if err := os.WriteFile(page, []byte(made.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(read(t, page), made.String()); diff != "" {
		t.Errorf("docs/agents.md is stale (-update rewrites it):\n%s", diff)
	}
}

func TestFullAgentsNameTheVersionThatIsTested(t *testing.T) {
	installed := read(t, "../../../e2e/rig/agents.json")
	for _, a := range Agents() {
		if card := cardOf(t, a); card.Level == agent.Full && !strings.Contains(installed, `: "`+card.RanAgainst+`"`) {
			t.Errorf("%s says that it ran against %q, which the end-to-end tests do not install", a.Name(), card.RanAgainst)
		}
	}
}
