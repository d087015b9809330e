package tui

import (
	"context"
	"reflect"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
)

const (
	// calmInterval is the least time between boards that bring no news, only new figures and text. A frame costs about
	// 4 ms, and busy agents change those many times a second. It is under the 2 s of a poll, so each poll's board passes.
	calmInterval = 1700 * time.Millisecond
	// meterInterval is the same for the meters alone, which never rest on a busy machine.
	meterInterval = 9700 * time.Millisecond
	// pastNextPoll is how long a board that came too soon waits for a fresher one.
	// With less, frames would fall between the polls for good, and always show old figures.
	pastNextPoll = 2200 * time.Millisecond
)

// feed passes boards on to the screen: news at once, and the rest at a calm pace.
// One call of next runs at a time.
type feed struct {
	ctx     context.Context
	boards  <-chan *board.Board
	shown   *board.Board
	shownAt time.Time
}

type stoppedMsg struct{}

func (f *feed) next() tea.Msg {
	var (
		held   *board.Board
		heldAt time.Time // when the first of those came that it stands for
		due    <-chan time.Time
	)
	for {
		select {
		case b, open := <-f.boards:
			if !open {
				return stoppedMsg{}
			}
			if f.shown == nil || isNews(f.shown, b) {
				return f.show(b)
			}
			interval := calmInterval
			if onlyTheLoad(f.shown, b) {
				if display.ReadMeters(f.shown.Load) == display.ReadMeters(b.Load) {
					held, due = nil, nil
					continue
				}
				if display.ReadMeters(f.shown.Load).CPU != display.NoReading {
					interval = meterInterval
				}
			}
			wait := interval - time.Since(f.shownAt)
			if wait <= 0 {
				return f.show(b)
			}
			if held == nil {
				heldAt = time.Now()
			}
			held, due = b, time.After(max(wait, pastNextPoll-time.Since(heldAt)))
		case <-due:
			return f.show(held)
		case <-f.ctx.Done():
			return nil
		}
	}
}

func (f *feed) show(b *board.Board) tea.Msg {
	f.shown, f.shownAt = b, time.Now()
	return b
}

// onlyTheLoad reports whether nothing but the machine's load can have changed.
func onlyTheLoad(shown, b *board.Board) bool {
	return b.Load != nil && board.SameSessions(shown.Sessions, b.Sessions) && reflect.DeepEqual(shown.Leftovers, b.Leftovers) &&
		slices.Equal(shown.Limits, b.Limits)
}

func sameLeftover(a, b board.Leftover) bool {
	return identity(a.Root()) == identity(b.Root()) && a.Kept == b.Kept && a.Doubt == b.Doubt && a.Stale == b.Stale
}

// isNews reports whether a board changes what needs the user, or what a key would act on.
func isNews(shown, b *board.Board) bool {
	if len(shown.Sessions) != len(b.Sessions) || !slices.Equal(shown.Problems, b.Problems) || !slices.Equal(shown.Hosts, b.Hosts) ||
		!slices.EqualFunc(shown.Leftovers, b.Leftovers, sameLeftover) {
		return true
	}
	for i := range b.Sessions {
		if standingOf(&shown.Sessions[i]) != standingOf(&b.Sessions[i]) {
			return true
		}
	}
	return false
}

// standing is the part of a session that must never be shown stale.
type standing struct {
	id, host                           string
	pid                                int
	link                               board.Link
	terminal                           board.Terminal
	state                              board.State
	status                             display.Status
	name                               string
	hidden                             bool
	promptID, promptText, promptDetail string
	answerable                         bool
}

func standingOf(s *board.Session) standing {
	st := standing{id: s.ID, host: s.Host, pid: s.PID, link: s.Link, state: s.State, status: display.StatusOf(s), name: s.Name, hidden: s.Hidden}
	if s.Terminal != nil {
		st.terminal = *s.Terminal
	}
	if s.Prompt != nil {
		st.promptID, st.promptText, st.promptDetail, st.answerable = s.Prompt.ID, s.Prompt.Text, s.Prompt.Detail, s.Prompt.Answerable
	}
	return st
}
