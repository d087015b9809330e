package tui

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/demo"
)

// shelf is a Reader with one long story, which counts what it is asked.
type shelf struct {
	control.Reader
	length                     int
	stories, previews, ledgers int
	spending                   board.Spending
	err                        error
}

func (s *shelf) Story(_ context.Context, _ board.StoryRef, query board.StoryQuery) (page board.Story, err error) {
	s.stories++
	from, _ := strconv.Atoi(string(query.After))
	to := s.length
	if query.Before != "" {
		to, _ = strconv.Atoi(string(query.Before))
	}
	if to-from > query.Limit {
		from = to - query.Limit
		page.Older, page.Fresh = board.Cursor(strconv.Itoa(from)), query.After != ""
	}
	for i := from; i < to; i++ {
		page.Entries = append(page.Entries, board.Entry{Kind: board.EntryReply, Text: fmt.Sprintf("<%d>", i)})
	}
	page.Newer = board.Cursor(strconv.Itoa(to))
	return page, s.err
}

func (s *shelf) Preview(ctx context.Context, pane board.TerminalPane) (board.Preview, error) {
	s.previews++
	return s.Reader.Preview(ctx, pane)
}

func (s *shelf) Spending(context.Context) (*board.Spending, error) {
	s.ledgers++
	return new(s.spending), nil
}

func startOn(t *testing.T, s *shelf, b *board.Board) *driver {
	t.Helper()
	ui := start(t, nil)
	s.Reader, ui.Reader, s.spending.At = ui.Reader, s, noon()
	ui.send(b)
	return ui
}

// entriesShown returns the first and the last on screen, and fails if any between is missing.
func (d *driver) entriesShown() (first, last int) {
	d.t.Helper()
	for i, match := range regexp.MustCompile(`<(\d+)>`).FindAllStringSubmatch(d.screen(), -1) {
		if last, _ = strconv.Atoi(match[1]); i == 0 {
			first = last
		} else if last != first+i {
			d.t.Fatalf("entries are out of order:\n%s", d.screen())
		}
	}
	return first, last
}

func TestALongStoryIsReadBackAndForthInBoundedMemory(t *testing.T) {
	books := &shelf{length: 2050}
	ui := startOn(t, books, boardOf(session("a", 1)))
	ui.press("c", "tab")
	if _, last := ui.entriesShown(); last != 2049 || books.stories != 2 {
		t.Fatalf("%d reads, for two tabs, show up to %d", books.stories, last)
	}
	for _, key := range []string{"ctrl+b", "ctrl+f"} {
		for moved := true; moved; {
			first, last := ui.entriesShown()
			ui.press(key)
			newFirst, newLast := ui.entriesShown()
			if held := len(ui.model.pager.story.Entries); newLast < first || newFirst > last || held > heldEntries {
				t.Fatalf("%s went from %d-%d to %d-%d, and holds %d entries", key, first, last, newFirst, newLast, held)
			}
			moved = newFirst != first
		}
		ui.shows(map[string]string{"ctrl+b": "<0>", "ctrl+f": "<2049>"}[key])
	}
	ui.press("g")
	ui.shows("<0>", "↓ more")
	ui.press("G")
	ui.shows("<2049>", "● live")
}

func TestAStoryIsFollowedOnlyAtItsEndAndOnScreen(t *testing.T) {
	books := &shelf{length: 150}
	ui := startOn(t, books, boardOf(session("a", 1)))
	ui.pass(time.Minute)
	if books.stories != 0 {
		t.Fatal("the overview read a story")
	}
	ui.press("tab")
	for range 30 {
		books.length += 60
		ui.pass(2 * time.Second)
		ui.shows(fmt.Sprintf("<%d>", books.length-1))
	}
	if held := len(ui.model.pager.story.Entries); held > 2*heldEntries+pageEntries {
		t.Errorf("it holds %d entries", held)
	}

	ui.send(tea.MouseWheelMsg{X: 9, Y: ui.pointAt("<1949>").Y, Button: tea.MouseWheelUp})
	before := ui.screen()
	books.length++
	ui.pass(3 * time.Second)
	if ui.screen() != before {
		t.Fatalf("the story moved under the reader:\n%s", ui.screen())
	}
	ui.press("J")
	ui.shows("<1950>")

	books.err = errors.New("the disk is gone")
	ui.pass(2 * time.Second)
	ui.shows("<1950>", "the disk is gone")

	ui.press("left")
	reads := books.stories
	if ui.pass(time.Minute); books.stories != reads {
		t.Error("a story was read after it left the screen")
	}
}

func TestAReadThatIsNoLongerShownIsCancelledAndIgnored(t *testing.T) {
	ui := startOn(t, &shelf{length: 5}, boardOf(session("a", 1)))
	ui.model.ctx = t.Context()
	_, slow := ui.model.Update(keyPress("tab"))
	ui.shows("Reading…")
	pager, cancelled := ui.model.pager, false
	ui.model.readings.all[pageKey{pager: pager}].cancel = func() { cancelled = true }
	ui.press("left")
	if ui.run(slow); !cancelled || len(pager.story.Entries) > 0 {
		t.Errorf("cancelled: %v; it took %d entries", cancelled, len(pager.story.Entries))
	}
}

func TestASubagentOpensLikeASessionAndCannotBeActedOn(t *testing.T) {
	ui := start(t, demo.Board(noon()))
	ui.click("Prorate plan")
	ui.click("Subagents 5")
	ui.press("J", " ")
	ui.shows("↳ ● Credit unused days", "parent", "The sandbox is down")
	ui.calmly("x", "x", "i", "m", "T")
	ui.did()
	ui.click("Run the tests against")
	ui.click("Run the tests against")
	ui.click("Commands")
	ui.shows("↳↳ ", "make test-sandbox  exit 2", "subagent · failed")
	ui.press("esc")
	ui.selects("Run the tests against")
	ui.press("esc")
	ui.shows("Sessions 10", "5 started")

	ui.press(" ")
	gone := demo.Board(noon())
	for i := range gone.Sessions {
		gone.Sessions[i].Subagents = nil
	}
	ui.send(gone)
	ui.shows("has left the board")
}

func TestOnlyAnEndedSessionIsResumed(t *testing.T) {
	over := session("b", 0)
	over.State, over.Resume = board.Ended, &board.Command{Args: []string{"claude"}}
	ui := start(t, boardOf(session("a", 1), over))
	ui.calmly("R", "j", "enter")
	ui.shows("R resumes it")
	ui.calmly("R")
	ui.press("R") // as from a held key
	ui.did("b resume")
	ui.jumpedTo()
}

func TestTheTerminalsArePolledOnlyWhileOpen(t *testing.T) {
	books, sample := &shelf{}, demo.Board(noon())
	ui := startOn(t, books, sample)
	ui.resize(200, 30)
	ui.click("t terminals")
	ui.selects("Fix the login loop")
	if ui.pass(previewEvery); books.previews != 2 {
		t.Errorf("%d previews", books.previews)
	}
	ui.press("enter", "G")
	ui.shows("localhost:4000")
	if !strings.Contains(ui.model.View().Content, "\x1b[0;34mhttp://localhost") {
		t.Error("the preview has lost its colours")
	}
	click := tea.MouseClickMsg(ui.pointAt("zsh"))
	ui.send(click)
	ui.send(click)
	ui.jumpedTo(sample.Sessions[0].ID, "%2")
	ui.press("o")
	ui.hides("tmux default")
	ui.press("esc", "esc")
	previews := books.previews
	if ui.pass(time.Minute); books.previews != previews || len(ui.model.readings.all) != 1 { // the header's
		t.Errorf("still reading %v", ui.model.readings.all)
	}
}

func TestEnterDoesNothingJustAfterThePaneHasClosed(t *testing.T) {
	ui := start(t, demo.Board(noon()))
	ui.press("t", "G")
	ui.Reader = withoutSecondServer{ui.Reader}
	ui.pass(listEvery)
	ui.shows("does not answer")
	ui.press("enter")
	ui.jumpedTo()
}

type withoutSecondServer struct{ control.Reader }

func (w withoutSecondServer) ListServer(ctx context.Context, server board.TerminalServer) board.TerminalServer {
	if server.Name == "default" {
		return w.Reader.ListServer(ctx, server)
	}
	server.Problem = "it does not answer"
	return server
}

func TestTheLedgerIsCountedBehindTheRowsAndThenLeftAlone(t *testing.T) {
	books := &shelf{spending: board.Spending{Unread: 3 << 30, Today: board.Usage{Input: 1, CostUSD: new(1.5)}}}
	ui := startOn(t, books, boardOf(session("a", 1)))
	ui.hides("$1.50")
	ui.click("today counting…")
	ui.shows("Still counting: 3.0G")
	ui.press("esc")
	books.spending.Unread = 0
	ui.pass(time.Second)
	ui.shows("today $1.50")

	reads, busy := books.ledgers, session("a", 1)
	ui.pass(time.Hour)
	for tokens := range int64(30) {
		busy.Usage = &board.Usage{Input: tokens}
		ui.send(boardOf(busy))
		ui.pass(time.Second)
	}
	if books.ledgers != reads+1 {
		t.Errorf("a quiet hour and a busy half minute took %d reads", books.ledgers-reads)
	}
}

func TestTheHeaderDropsItsFiguresInOrder(t *testing.T) {
	ui := start(t, demo.Board(noon()))
	kept := []string{"today $", "5h", "/h", "cpu ━", "machine", "agents cpu"}
	for width := 40; width <= 220; width++ {
		ui.resize(width, 24)
		header, _, _ := strings.Cut(ui.screen(), "\n")
		for i := 1; i < len(kept); i++ {
			if strings.Contains(header, kept[i]) && !strings.Contains(header, kept[i-1]) {
				t.Errorf("%q outlasts %q: %s", kept[i], kept[i-1], header)
			}
		}
	}
	ui.shows(kept...)
}
