package tui

import (
	"context"
	"fmt"
	"image"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
)

// terminalPanes sets the preview beside the tree if both have room, and else below it.
func (m *model) terminalPanes(whole pane) []display.Line {
	const treeWidth, sideBySide, edges, smallestSplit = 72, 156, 2, 10
	t := &m.terminals
	servers, complete, err := m.listServers()
	lines, places := display.TerminalTree(servers, m.received)
	t.arrange(places, complete, m.clock.Now)

	switch {
	case len(lines) == 0:
		return m.noTerminals(whole, complete, err)
	case len(places) > 0 && t.zoomed:
		return m.previewPane(whole)
	case len(places) == 0 || whole.height < smallestSplit:
		return m.treePane(whole, lines, complete)
	case whole.width < sideBySide:
		upper, lower := whole.split(whole.height - min(len(lines)+edges, whole.height/2))
		return slices.Concat(m.treePane(upper, lines, complete), m.previewPane(lower))
	}
	left, right := whole, whole
	left.width, right.width = treeWidth, whole.width-treeWidth
	tree, first := m.treePane(left, lines, complete), len(m.targets)
	for y, line := range m.previewPane(right) {
		tree[y] = tree[y].Join(line)
	}
	for i := first; i < len(m.targets); i++ {
		m.targets[i].area = m.targets[i].area.Add(image.Pt(treeWidth, 0))
	}
	return tree
}

func (m *model) noTerminals(p pane, complete bool, err error) []display.Line {
	p.border, p.title = display.Rule, display.Text(display.Strong, lang.T("Terminals"))
	lines := display.Wrap(display.Faint, lang.T("Looking for tmux servers…"), p.innerWidth())
	if err != nil {
		lines = unreadable(err, p.innerWidth())
	} else if complete {
		lines = slices.Concat(display.Wrap(display.Accent, lang.T("No tmux server is running"), p.innerWidth()),
			display.Wrap(display.Muted, lang.T("Start one, and its panes appear here by themselves."), p.innerWidth()))
	}
	return p.draw(centred(lines, p.innerWidth(), p.inner().Dy()), noCursor)
}

func (m *model) treePane(p pane, lines []display.Line, complete bool) []display.Line {
	const headings = 3 // of a server, a session and a window, above a pane
	t, cursor := &m.terminals, noCursor
	p.border, p.title = display.Rule, display.Text(display.Strong, lang.T("Terminals")).Space(1).Add(display.Faint, lang.N(len(t.places), "{0} pane", "{0} panes"))
	if !complete {
		p.corner = display.Text(display.Faint, lang.T("asking more servers…"))
	}
	m.listHeight, t.tree.height = p.inner().Dy(), p.inner().Dy()
	if len(t.places) > 0 {
		cursor = t.places[t.cursor].Line
		top, end := max(cursor-min(headings, t.tree.height/2), 0), cursor+1+t.tree.height/4
		if t.cursor == len(t.places)-1 { // with the servers below that do not answer
			end = len(lines)
		}
		t.tree.reveal(top, end)
	}
	m.targets = append(m.targets, target{area: p.inner(), wheel: t.moveBy, click: m.clickPane})
	content := m.scrolled(&p, &t.tree, lines)
	return p.draw(content, cursor-t.tree.top)
}

// clickPane selects the pane on a line, or the first below a heading. A double click goes there.
func (m *model) clickPane(at image.Point) tea.Cmd {
	t := &m.terminals
	row := slices.IndexFunc(t.places, func(p display.PlacedPane) bool { return p.Line >= t.tree.top+at.Y })
	first := m.lastClick
	switch m.lastClick = (click{y: at.Y, at: m.clock.Now}); {
	case row < 0:
	case first.y != at.Y || m.clock.Now.Sub(first.at) > doubleClickTime:
		t.moveBy(row - t.cursor)
	default: // to the pane that the first click selected, even if the tree has scrolled
		m.lastClick = click{}
		return m.jumpToPane()
	}
	return nil
}

// previewPane shows the bottom of the screen, where programs put what is new.
func (m *model) previewPane(p pane) []display.Line {
	t := &m.terminals
	place := t.places[t.cursor]
	p.border, p.title = display.Rule, display.Text(display.Place, place.Location).Space(2)
	p.corner = display.Text(display.Faint, fmt.Sprintf("%s · %d×%d", place.Pane, place.Width, place.Height))
	if s := place.Session; s != nil {
		p.title = p.title.Join(display.StatusOf(s).Line()).Space(2).Add(display.Strong, display.Heading(s))
	} else {
		p.title = p.title.Add(display.Strong, place.Command)
	}
	if place.Own {
		return p.draw(centred(display.Wrap(display.Faint, lang.T("This is the pane that you are looking at."), p.innerWidth()), p.innerWidth(), p.inner().Dy()), noCursor)
	}
	screen := read(m, need{key: previewKey{place.Host, place.Address, place.Pane}, every: previewEvery, urgent: true},
		func(ctx context.Context) (board.Preview, error) { return m.backend.Preview(ctx, *place.TerminalPane) })
	if screen.err != nil {
		return p.draw(unreadable(screen.err, p.innerWidth()), noCursor)
	}
	rows := screen.value.Rows
	hidden := max(len(rows)-p.inner().Dy(), 0)
	t.raised = max(min(t.raised, hidden), 0)
	p.status = overflow(hidden-t.raised, t.raised)
	m.targets = append(m.targets, target{area: p.inner(), wheel: func(direction int) { t.raised -= direction * wheelLines }})
	var content []display.Line
	for _, row := range rows[hidden-t.raised : len(rows)-t.raised] {
		content = append(content, display.PreviewRow(row))
	}
	return p.draw(content, noCursor)
}
