package tui

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/demo"
)

func readText(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

func matchFile(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(readText(t, path), got); diff != "" {
		t.Errorf("%s is stale (-update rewrites it):\n%s", path, diff)
	}
}

func emptyBoard() *board.Board {
	return &board.Board{
		Problems: []board.Problem{{Source: "tmux", Message: "list-panes timed out"}},
		Places: []board.Place{
			{Source: "processes", Found: true, Detail: "412 processes"},
			{Source: "codex", Path: "/home/user/.codex", Detail: "no such folder"},
		},
	}
}

func TestScreens(t *testing.T) {
	sample := demo.Board(noon())
	for name, c := range map[string]struct {
		board         *board.Board
		width, height int
		keys          string
	}{
		"board-80":      {sample, 80, 24, ""},
		"board-200":     {sample, 200, 34, "j j j j j"},
		"subagents":     {sample, 80, 24, "j j j j j T j"},
		"subagent":      {sample, 80, 12, "j j j j j T j enter tab"},
		"conversation":  {sample, 80, 24, "j j j j j c"},
		"timeline":      {sample, 80, 24, "j j j j j c tab"},
		"commands":      {sample, 80, 24, "j j j j j c tab tab"},
		"work":          {sample, 80, 24, "j j c tab tab tab"},
		"terminals-80":  {sample, 80, 24, "t"},
		"terminals-200": {sample, 200, 24, "t k"},
		"usage-80":      {sample, 80, 24, "u"},
		"usage-200":     {sample, 200, 30, "u"},
		"question":      {sample, 80, 24, "j"},
		"message":       {sample, 80, 24, "j j m H i ctrl+j 設 left"},
		"leftovers":     {sample, 80, 24, "L x"},
		"processes":     {sample, 80, 24, "j j j j j left left J J X"},
		"questions":     {boardOf(asksTwoQuestions()), 80, 24, ""},
		"empty":         {emptyBoard(), 80, 16, ""},
		"help":          {sample, 160, 45, "?"},
		"tall":          {sample, 120, 36, "j"},
	} {
		ui := start(t, c.board)
		ui.resize(c.width, c.height)
		ui.press(strings.Fields(c.keys)...)
		matchFile(t, "testdata/"+name+".txt", ui.screen()+"\n")
	}
}

func TestNoSizeOverflowsOrBreaksABox(t *testing.T) {
	awkward := demo.Board(noon())
	awkward.Problems = []board.Problem{{Source: "設定", Message: "two\nlines"}}
	awkward.Sessions[0].Title = strings.Repeat("設定👩\u200d💻⚠\ufe0f", 20)
	awkward.Sessions[0].Prompt.Text = strings.Repeat("한국어\t🚀\n", 5)
	sizes := []int{100, 103, 104, 119, 120, 127, 149, 200, 400}
	for width := range 84 {
		sizes = append(sizes, width)
	}
	for _, c := range []struct {
		board *board.Board
		keys  string
	}{
		{awkward, ""}, {awkward, "tab enter"}, {awkward, "o left left"}, {awkward, "left / a"},
		{awkward, "L j j x"}, {emptyBoard(), "L"}, {nil, "L x A H"}, {boardOf(asksTwoQuestions()), "1"},
		{awkward, "j 1"}, {awkward, "m 設 ctrl+j x"}, {awkward, "n"}, {awkward, "?"}, {awkward, "p"}, {awkward, "/ 無"}, {emptyBoard(), ""}, {nil, ""},
	} {
		ui := startWith(t, Options{Label: "demo: sample data"}, true, c.board)
		ui.arrival.Message = strings.Repeat("a long message ", 20)
		ui.press(strings.Fields(c.keys)...)
		for _, width := range sizes {
			for _, height := range []int{0, 1, 2, 3, 4, 5, 6, 7, 16, 17, 24} {
				ui.resize(width, height)
				if fault := faultIn(ui.screen(), width, height); fault != "" {
					t.Fatalf("%dx%d after %q: %s\n%s", width, height, c.keys, fault, ui.screen())
				}
			}
		}
	}
}

func TestNoSizeBreaksTheDeeperViews(t *testing.T) {
	for _, keys := range []string{"c k", "c tab tab", "T enter tab", "T", "T left", "t", "t o K", "u"} {
		ui := start(t, demo.Board(noon()))
		ui.press(strings.Fields(keys)...)
		for _, width := range []int{0, 1, 4, 5, 9, 14, 15, 27, 40, 63, 80, 134, 155, 156, 400} {
			for _, height := range []int{0, 1, 3, 5, 6, 12, 24, 60} {
				ui.resize(width, height)
				if fault := faultIn(ui.screen(), width, height); fault != "" {
					t.Fatalf("%dx%d after %q: %s\n%s", width, height, keys, fault, ui.screen())
				}
			}
		}
	}
}

func faultIn(screen string, width, height int) string {
	lines := strings.Split(screen, "\n")
	if screen != "" && len(lines) != height {
		return "wrong height"
	}
	for _, line := range lines {
		cells := max(ansi.StringWidth(line), ansi.StringWidthWc(line))
		boxed := slices.ContainsFunc([]string{"╭", "│", "╰"}, func(edge string) bool { return strings.HasPrefix(line, edge) })
		switch {
		case cells > width, strings.Contains(line, "\t"):
			return "overflow in " + line
		case boxed && width > 4 && (cells < width || strings.HasSuffix(line, "…")):
			return "broken box in " + line
		}
	}
	return ""
}

func TestAnUnchangedBoardGivesTheSameView(t *testing.T) {
	ui := start(t, demo.Board(noon()))
	before := ui.model.View().Content
	later := demo.Board(noon())
	*later.Sessions[0].CPUPercent += 0.01
	ui.send(later)
	if after := ui.model.View().Content; after != before {
		t.Error(cmp.Diff(before, after))
	}
}

func TestTheManualListsTheKeys(t *testing.T) {
	const path, opening, closing = "../../docs/board.md", "<!-- keys: written by \"go test ./internal/tui -update\" -->\n", "<!-- end of keys -->"
	before, rest, _ := strings.Cut(readText(t, path), opening)
	_, after, found := strings.Cut(rest, closing)
	if !found {
		t.Fatalf("%s has no table of keys", path)
	}
	var tables string
	for _, group := range keyGroups() {
		tables += "| " + group.title + " | |\n|---|---|\n"
		for _, line := range group.lines() {
			keys := "`" + strings.Join(line.main, "` `") + "`"
			if len(line.others) > 0 {
				keys += ", also `" + strings.Join(line.others, "` `") + "`"
			}
			tables += "| " + keys + " | " + line.help + " |\n"
		}
		tables += "\n"
	}
	matchFile(t, path, before+opening+tables+closing+after)
}

func TestNoKeyHasTwoMeaningsOnOneScreen(t *testing.T) {
	taken := map[string]screen{}
	for _, b := range bindings() {
		for _, key := range b.keys {
			if taken[key]&b.screens != 0 {
				t.Errorf("%q is bound twice", key)
			}
			taken[key] |= b.screens
		}
	}
}
