package tui

import (
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/demo"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
)

func speak(t *testing.T, l lang.Language) {
	t.Helper()
	lang.Use(l)
	t.Cleanup(func() { lang.Use(lang.English) })
}

// eachScreen draws every view, tab and editor, at 80x24 and wider.
func eachScreen(t *testing.T, o Options, check func(ui *driver, keys string, width, height int)) {
	t.Helper()
	visit := func(b *board.Board, keys string) {
		ui := startWith(t, o, true, b)
		ui.press(strings.Fields(keys)...)
		for _, size := range [][2]int{{80, 24}, {121, 30}, {200, 70}} {
			ui.resize(size[0], size[1])
			check(ui, keys, size[0], size[1])
		}
	}
	const busy = "j j j j j "
	for _, keys := range []string{
		"", "j", "j j", "j j j", "x", "j j m 設", "n", "/ a", "/ 無", "?", "? G", "p", "L", "L x", "L j j", "t", "t o", "u", "j j c tab tab tab",
		busy + "o", busy + "c", busy + "c tab", busy + "c tab tab", busy + "T", busy + "T enter", busy + "o left", busy + "left left J X",
	} {
		visit(demo.Board(noon()), keys)
	}
	visit(boardOf(asksTwoQuestions()), "")
	visit(emptyBoard(), "")
	visit(emptyBoard(), "L")
	visit(nil, "")
}

func TestEveryScreenFitsInEveryLanguage(t *testing.T) {
	for _, l := range lang.All() {
		speak(t, l)
		eachScreen(t, Options{Mouse: true}, func(ui *driver, keys string, width, height int) {
			screen := ui.screen()
			if fault := faultIn(screen, width, height); fault != "" || strings.Contains(screen, "{0}") || strings.Contains(screen, display.Slot) {
				t.Fatalf("%s, %dx%d after %q: %s\n%s", l, width, height, keys, fault, screen)
			}
			if l != lang.English && !strings.ContainsFunc(screen, func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hangul) }) {
				t.Fatalf("%s, after %q: nothing is translated\n%s", l, keys, screen)
			}
		})
	}
}

// cellsBefore is where a text starts in a line, or -1.
func cellsBefore(line, text string) int {
	if before, _, found := strings.Cut(line, text); found {
		return ansi.StringWidth(before)
	}
	return -1
}

func TestColumnsLineUpInEveryLanguage(t *testing.T) {
	for _, l := range lang.All() {
		speak(t, l)
		for _, width := range []int{80, 121, 200} {
			ui := start(t, demo.Board(noon()))
			ui.resize(width, 50)
			lines := strings.Split(ui.screen(), "\n")
			headings, clock := lines[2], display.Clock{Now: noon()}
			for i, s := range ui.model.list.rows {
				row, age := lines[3+i], clock.Age(s.Since)
				if cellsBefore(row, display.StatusOf(s).Line().String()) != cellsBefore(headings, lang.T("STATE")) ||
					age != "" && cellsBefore(row, age)+ansi.StringWidth(age) != cellsBefore(headings, lang.T("FOR"))+ansi.StringWidth(lang.T("FOR")) ||
					width > 80 && cellsBefore(row, s.Agent) != cellsBefore(headings, lang.T("AGENT")) {
					t.Errorf("%s at %d is cut or out of line:\n%s\n%s", l, width, headings, row)
				}
			}
		}
	}
}

func TestTheFilterTakesAStateInEitherLanguage(t *testing.T) {
	speak(t, lang.Korean)
	sessions := []board.Session{waits(session("a", 1)), session("b", 2)}
	for _, filter := range []string{"permission", "권한"} {
		if rows := matching(sessions, filter); len(rows) != 1 || rows[0].ID != "a" {
			t.Errorf("%q matches %d sessions", filter, len(rows))
		}
	}
}

func TestTheASCIIThemeWritesNothingElse(t *testing.T) {
	eachScreen(t, Options{Mouse: true, Theme: display.Theme{ASCII: true}}, func(ui *driver, keys string, width, _ int) {
		content := ui.model.View().Content
		if strings.ContainsFunc(content, func(r rune) bool { return r > unicode.MaxASCII }) {
			t.Fatalf("after %q:\n%s", keys, content)
		}
		for y, line := range strings.Split(ansi.Strip(content), "\n") {
			drawn := ui.model.canvas.lines[y]
			if len(line) != drawn.Width() {
				t.Fatalf("at %d after %q the width changed:\n%s\n%s", width, keys, drawn, line)
			}
			for _, r := range drawn.String() {
				if ours := r >= '\u2010' && r < '\u2800' && !unicode.Is(unicode.Sc, r); ours && ansi.StringWidth(string(r)) == 1 && display.ASCII(string(r)) == "?" {
					t.Fatalf("%c has no stand-in, in %s", r, drawn)
				}
			}
		}
	})
}
