package tui

import (
	"context"
	"errors"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
)

// progress is the part of a session that changes when its story grows.
type progress struct {
	state      board.State
	lastActive int64
	lastAction string
	stale      bool
}

func progressOf(s *board.Session) progress {
	return progress{s.State, s.LastActive.UnixNano(), s.LastAction, s.Stale}
}

// following is the need for something at the end of a story. Not all that is written there
// changes the board, so it is also looked at now and then.
func following(key any, s *board.Session) need {
	n := need{key: key, stamp: progressOf(s), gap: time.Second / 4, every: 10 * time.Second}
	switch s.State {
	case board.Working:
		n.every = 2 * time.Second
	case board.Ended:
		n.every = 0
	}
	return n
}

func storyKey(s *board.Session, part board.StoryPart) pagerKey {
	ref := s.StoryRef()
	ref.Over = false
	return pagerKey{s.Host, ref, part}
}

// storyTab shows one part of the story.
func storyTab(part board.StoryPart, nothing string) func(*model, *pane, *board.Session) ([]display.Line, int) {
	return func(m *model, p *pane, s *board.Session) ([]display.Line, int) {
		if key := storyKey(s, part); m.pager == nil || m.pager.of != key {
			m.pager = &pager{of: key, atEnd: true}
		}
		pg, width := m.pager, p.innerWidth()
		pg.height, pg.draw = p.inner().Dy(), drawEntry(display.ViewOf(s, m.clock.Now, width), part)
		m.paging = true
		m.targets = append(m.targets, target{area: p.inner(), wheel: func(direction int) { pg.scroll(direction * wheelLines) }})

		lines := pg.window()
		for pg.wantsLater() && pg.later[len(pg.later)-1].before == "" {
			pg.addLater(board.Story{Entries: pg.later[len(pg.later)-1].kept})
			lines = pg.window()
		}
		err := m.turnPages(pg, s)
		switch {
		case len(lines) > 0:
			p.status = pg.position(s, err).Cut(width / 2)
		case err != nil:
			lines = unreadable(err, width)
		case len(pg.pages) == 0:
			lines = stillReading()
		default:
			lines = display.Wrap(display.Faint, nothing, width)
		}
		return lines, noCursor
	}
}

func drawEntry(view display.StoryView, part board.StoryPart) func([]board.Entry, int) []display.Line {
	const outputLines = 4
	return func(entries []board.Entry, i int) []display.Line {
		e, lines := &entries[i], view.NewDay(entries, i)
		if i > 0 && (part == board.PartConversation || e.Kind == board.EntryPrompt) {
			lines = append([]display.Line{nil}, lines...)
		}
		switch part {
		case board.PartConversation:
			return append(lines, view.Said(e)...)
		case board.PartCommands:
			brief := view
			brief.Lines = outputLines
			for _, command := range board.Commands(entries[i : i+1]) {
				lines = append(lines, brief.Command(&command)...)
			}
			return lines
		}
		return append(lines, view.Event(e)...)
	}
}

type pageKey struct {
	pager  *pager
	before board.Cursor
}

// turnPages asks for the one page that the pager needs next, if any.
func (m *model) turnPages(p *pager, s *board.Session) error {
	ref, query := s.StoryRef(), board.StoryQuery{Part: p.of.part, Limit: pageEntries}
	var (
		n   need
		add func(board.Story)
	)
	switch {
	case p.wantsLater():
		query.Before, add = p.later[len(p.later)-1].before, p.addLater
	case p.wantsOlder():
		query.Before, add = p.story.Older, p.addOlder
	case p.atEnd:
		// Once it holds too much, it starts again from the last page.
		if len(p.pages) > 0 && len(p.story.Entries) < 2*heldEntries {
			query.After = p.story.Newer
		}
		add = func(news board.Story) { p.addLast(news, query.After == "") }
		n = following(pageKey{pager: p}, s)
	default:
		return nil
	}
	if query.Before != "" {
		n.key = pageKey{pager: p, before: query.Before}
	}
	return readThen(m, n, func(ctx context.Context) (board.Story, error) { return m.backend.Story(ctx, ref, query) }, add).err
}

// position says where in the story the window is.
func (p *pager) position(s *board.Session, err error) display.Line {
	var line display.Line
	if p.entry > 0 || p.line > 0 || p.story.Older != "" {
		line = display.Text(display.Muted, "↑ "+lang.T("more"))
	}
	switch {
	case err != nil:
		return unreadable(err, 0)[0]
	case p.toStart:
		return display.Text(display.Muted, lang.T("reading back to the start…"))
	case !p.atEnd:
		return line.Then("  ", display.Text(display.Muted, "↓ "+lang.T("more")))
	case s.State != board.Ended:
		return line.Then("  ", display.Text(display.Busy, "● "+lang.T("live")))
	}
	return line
}

func stillReading() []display.Line {
	return []display.Line{display.Text(display.Faint, lang.T("Reading…"))}
}

func unreadable(err error, width int) []display.Line {
	if errors.Is(err, control.ErrNoStory) {
		return display.Wrap(display.Faint, lang.T("This session has no transcript that flocktop can read."), width)
	}
	return display.WrapAfter(display.Text(display.Danger, "✗ "), display.Danger, safeText(err), width)
}
