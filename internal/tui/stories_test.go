package tui

import (
	"image/color"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/demo"
	"github.com/flocktop/flocktop/internal/display"
)

func TestTheFilterNarrowsRowsAndTotalsButNotCounts(t *testing.T) {
	ui := start(t, demo.Board(noon()))
	ui.typeText("/CODEX work")
	ui.shows("3 of 10", "2 waiting", "cost $4.35", "Speed up indexing")
	ui.hides("Fix the login loop")
	ui.press("ctrl+w")
	ui.typeText("quest")
	ui.shows("1 of 10")
	ui.press("enter")
	ui.shows("/CODEX quest", "q quit")
	ui.press("esc")
	ui.shows("Sessions 10")
	ui.selects("Add checkout tests")
	if len(ui.requests)+len(ui.jumps) > 0 {
		t.Errorf("typing ran commands: %v %v", ui.requests, ui.jumps)
	}
}

func TestWhatTheFilterMatches(t *testing.T) {
	sessions := demo.Board(noon()).Sessions
	for filter, want := range map[string]int{
		"翻訳": 1, "detached": 1, "waiting": 2, "41872": 1, "4187": 0, "fb253828": 1, "src/api": 2, "user": 0, "sonnet": 1,
	} {
		if got := len(matching(sessions, filter)); got != want {
			t.Errorf("%q matches %d sessions, want %d", filter, got, want)
		}
	}
}

func TestPastedTextIsHarmless(t *testing.T) {
	ui := start(t, three())
	ui.send(tea.PasteMsg{Content: "ignored"})
	ui.press("/")
	ui.send(tea.PasteMsg{Content: "a\x1b[2J\nb設"})
	ui.press("backspace")
	ui.shows("/ a␛[2J b█", "No session matches")
	ui.send(tea.PasteMsg{Content: strings.Repeat("x", 1<<20)})
	if size := len(ui.model.list.filter); size > filterLimit+len("…") {
		t.Errorf("the filter has %d bytes", size)
	}
}

func TestEachSortKey(t *testing.T) {
	firstAndLast := map[string][2]string{
		"state": {"api", "scratch"}, "activity": {"infra", "deploy"}, "project": {"api", "web"}, "agent": {"api", "deploy"},
		"cost": {"api", "scratch"}, "context": {"mobile", "scratch"}, "cpu": {"api", "scratch"}, "memory": {"api", "search"},
	}
	for _, key := range SortKeys() {
		rows := startWith(t, Options{Sort: key}, true, demo.Board(noon())).model.list.rows
		if got := [2]string{rows[0].Project, rows[len(rows)-1].Project}; got != firstAndLast[key] {
			t.Errorf("by %s: %q, want %q", key, got, firstAndLast[key])
		}
	}
}

func TestSortingByKeysAndHeadings(t *testing.T) {
	ui := start(t, demo.Board(noon()))
	ui.hides("MEM")
	ui.press("S")
	ui.shows("by memory ▾", "MEM▾")
	ui.press("s", "s", "r")
	ui.shows("by activity ▴")
	ui.click("COST")
	ui.shows("by cost ▾")
	if ui.pointAt("$7.45").Y != 3 {
		t.Errorf("the dearest is not first:\n%s", ui.screen())
	}
	ui.click("COST")
	ui.click("TITLE")
	ui.shows("by cost ▴")
	ui.selects("Fix the login loop")
}

func TestTabsAndFooterAnswerClicks(t *testing.T) {
	ui := start(t, demo.Board(noon()))
	ui.click("Processes")
	ui.shows("gopls serve")
	ui.click("Evidence")
	ui.shows("decided the state")
	ui.click("e ended")
	if !ui.showEnded {
		t.Error("the backend was not asked for ended sessions")
	}
	ui.resize(50, 24)
	ui.click("‹")
	ui.shows("Processes")
	ui.hides("Evidence")
}

func TestProblemsAreShownAndCanAllBeRead(t *testing.T) {
	b := three()
	b.Problems = []board.Problem{{Source: "tmux", Message: "timed out"}, {Source: "codex", Message: "socket refused"}}
	ui := start(t, b)
	ui.shows("! tmux: timed out", "p all 2 problems")
	ui.press("p")
	ui.shows("! tmux: timed out", "! codex: socket refused")
	ui.press("q")
	ui.shows("ANT")
}

func TestQuitAndSuspend(t *testing.T) {
	for keys, want := range map[string][]tea.Msg{
		"q": {tea.QuitMsg{}}, "? q": nil, "/ q": nil, "/ ctrl+c": {tea.QuitMsg{}}, "? ctrl+z": {tea.SuspendMsg{}},
	} {
		ui := start(t, three())
		if ui.press(strings.Fields(keys)...); !slices.Equal(ui.requests, want) {
			t.Errorf("%s: %#v, want %#v", keys, ui.requests, want)
		}
	}
}

func TestSuspendIsRefusedWithoutJobControl(t *testing.T) {
	ui := start(t, three())
	ui.model.suspendable = false
	ui.press("ctrl+z")
	ui.shows("no shell here")
	if len(ui.requests) > 0 {
		t.Errorf("requests = %v", ui.requests)
	}
}

func TestTheBoardWakesOnlyWhenAnAgeChanges(t *testing.T) {
	s := session("ant", 1)
	s.Since = noon().Add(-59*time.Minute - 20*time.Second)
	ui := startOn(t, &shelf{}, boardOf(s))
	ui.send(boardOf(s))
	ui.press("j")
	if want := []wakeMsg{{noon().Add(40*time.Second + pastNextPoll)}}; !slices.Equal(ui.alarms, want) {
		t.Fatalf("alarms = %v, want %v", ui.alarms, want)
	}
	ui.pass(40*time.Second + pastNextPoll)
	ui.shows(" 1h ")
	if want := []wakeMsg{{ui.now.Add(time.Hour)}}; !slices.Equal(ui.alarms, want) {
		t.Fatalf("alarms = %v, want %v", ui.alarms, want)
	}

	// A frame that comes anyway brings the new age, and the timer is set for the one after it.
	ui.pass(time.Hour - time.Second)
	ui.send(boardOf(s))
	ui.shows(" 2h ")
	frames := 0
	ui.model.options.Quiet = func() (time.Time, bool) { frames++; return time.Time{}, false }
	ui.pass(time.Second)
	if want := []wakeMsg{{ui.now.Add(time.Hour)}}; !slices.Equal(ui.alarms, want) || frames > 0 {
		t.Fatalf("alarms = %v after %d frames, want %v after none", ui.alarms, frames, want)
	}

	// Timers do not follow the clock when that is set back.
	ui.now = ui.now.Add(-30 * time.Minute)
	ui.send(ui.alarms[0])
	ui.shows(" 1h ")
}

func TestThemes(t *testing.T) {
	const dark, light = "38;5;114", "38;5;28" // a working session
	white := tea.BackgroundColorMsg{Color: color.White}
	for _, c := range []struct {
		theme, colorFGBG string
		answer           tea.Msg
		want             string
	}{
		{"auto", "", nil, dark},
		{"auto", "", white, light},
		{"auto", "0;15", nil, light},
		{"auto", "0;15", tea.BackgroundColorMsg{Color: color.Black}, dark},
		{"dark", "0;15", white, dark},
		{"light", "", nil, light},
	} {
		ui := startWith(t, Options{Theme: display.Theme{Name: c.theme}}, true, nil)
		ui.model.guessBackground(c.colorFGBG)
		ui.send(three())
		ui.send(c.answer)
		if !strings.Contains(ui.model.View().Content, c.want) {
			t.Errorf("%+v: wrong colours", c)
		}
	}
}

func TestNoColor(t *testing.T) {
	if got := colorProfile([]string{"TERM=xterm-256color"}, "please"); got != colorprofile.ASCII {
		t.Errorf("profile = %v", got)
	}
	ui := startWith(t, Options{Theme: display.Theme{Name: "light"}, Label: "demo"}, false, demo.Board(noon()))
	colorless := regexp.MustCompile(`\x1b\[0(;[127])*m`)
	for _, key := range []string{"j", "tab", "tab", "tab", "?"} {
		ui.press(key)
		if rest := colorless.ReplaceAllString(ui.model.View().Content, ""); strings.Contains(rest, "\x1b") {
			t.Fatalf("colour codes in %q", rest)
		}
	}
}

func TestBadOptionsAreRefusedBeforeTheScreenOpens(t *testing.T) {
	for want, o := range map[string]Options{`sort key "size"`: {Sort: "size"}, `theme "pink"`: {Theme: display.Theme{Name: "pink"}}} {
		if err := Run(t.Context(), &recorder{}, o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("err = %v, want it to name the %s", err, want)
		}
	}
}
