package tui

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/display"
)

// How often the view looks for servers, lists each, and reads the selected pane.
const findEvery, listEvery, previewEvery = 6 * time.Second, 2 * time.Second, time.Second / 2

// terminals is the state of their screen.
type terminals struct {
	places   []display.PlacedPane // as last drawn
	cursor   int
	wanted   *board.Terminal // the pane that the cursor is on, or is to be on once it is listed
	found    bool            // it has been listed
	jumpedAt time.Time       // when the cursor last came to another pane by itself
	tree     scroller
	raised   int  // the rows of the preview that are scrolled out below
	zoomed   bool // the preview has the whole screen
}

type (
	serversKey struct{}
	serverKey  struct{ host, address string }
	previewKey struct{ host, address, pane string }
)

func (m *model) toggleTerminals() tea.Cmd {
	m.togglePage(terminalsScreen)
	m.terminals = terminals{}
	if s := m.list.selected(); s != nil && !s.Remote { // one of ours may have the same number and tty
		m.terminals.wanted = s.Terminal
	}
	return nil
}

// listServers asks each server by itself, so that one that hangs holds up no other.
func (m *model) listServers() (servers []board.TerminalServer, complete bool, err error) {
	found := read(m, need{key: serversKey{}, every: findEvery}, m.backend.Servers)
	complete = found.done
	for _, server := range found.value {
		n := need{key: serverKey{server.Host, server.Address}, every: listEvery, urgent: true}
		if r := m.readings.all[n.key]; r != nil {
			if last, _ := r.value.(board.TerminalServer); len(last.Sessions) == 0 {
				n.every = findEvery
			}
		}
		listed := read(m, n, func(ctx context.Context) (board.TerminalServer, error) { return m.backend.ListServer(ctx, server), nil })
		if complete = complete && listed.done; len(listed.value.Sessions) > 0 || listed.value.Problem != "" {
			servers = append(servers, listed.value)
		}
	}
	return servers, complete, found.err
}

// arrange keeps the cursor on its pane.
func (t *terminals) arrange(places []display.PlacedPane, complete bool, now time.Time) {
	t.places = places
	at := -1
	if t.wanted != nil {
		same := func(p display.PlacedPane) bool { return p.Pane == t.wanted.Pane && p.TTY == t.wanted.TTY }
		// A window can be in several sessions.
		if at = slices.IndexFunc(places, func(p display.PlacedPane) bool { return same(p) && p.Location == t.wanted.Location }); at < 0 {
			at = slices.IndexFunc(places, same)
		}
	}
	switch {
	case at >= 0:
		t.cursor, t.found = at, true
	case t.found || complete:
		lost := t.found
		if t.moveBy(0); lost {
			t.jumpedAt = now
		}
	}
	t.cursor = max(min(t.cursor, len(places)-1), 0)
}

func (t *terminals) moveBy(rows int) {
	if len(t.places) > 0 {
		t.cursor = max(min(t.cursor+min(rows, len(t.places)), len(t.places)-1), 0)
		t.wanted, t.found, t.jumpedAt, t.raised = &t.places[t.cursor].Terminal, true, time.Time{}, 0
	}
}

func hasPanes(m *model) bool { return len(m.terminals.places) > 0 }

func (m *model) toggleZoom() tea.Cmd {
	m.terminals.zoomed = !m.terminals.zoomed
	return nil
}

func (m *model) leaveTerminals() tea.Cmd {
	if m.terminals.zoomed {
		return m.toggleZoom()
	}
	return m.toggleTerminals()
}

func (m *model) jumpToPane() tea.Cmd {
	t := &m.terminals
	if len(t.places) == 0 || !m.settled(t.jumpedAt) {
		return nil
	}
	place := t.places[t.cursor]
	return m.travel(func() (control.Arrival, error) {
		if place.Session != nil {
			return m.backend.Jump(m.ctx, *place.Session)
		}
		return m.backend.JumpToPane(m.ctx, *place.TerminalPane)
	})
}
