package tui

import (
	"context"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
)

type (
	answerKey pagerKey
	todoKey   pagerKey
	filesKey  pagerKey
)

// work shows what has come of a session. Each part appears as it is read: the files take the whole story.
func (m *model) work(p *pane, s *board.Session) ([]display.Line, int) {
	const lastEntries, twoColumns = 8, 130
	ref, key := s.StoryRef(), storyKey(s, board.PartTimeline)
	end := read(m, following(answerKey(key), s), func(ctx context.Context) (board.Story, error) {
		return m.backend.Story(ctx, ref, board.StoryQuery{Limit: lastEntries})
	})
	todo := read(m, need{key: todoKey(key), stamp: progressOf(s), gap: 2 * time.Second}, func(ctx context.Context) ([]board.TodoItem, error) {
		return m.backend.Todo(ctx, s)
	})
	files := read(m, need{key: filesKey(key), stamp: progressOf(s), gap: 5 * time.Second}, func(ctx context.Context) ([]board.FileChange, error) {
		return m.backend.Files(ctx, ref)
	})
	if end.err != nil {
		return m.scrolled(p, &m.detail, unreadable(end.err, p.innerWidth())), noCursor
	}

	width := p.innerWidth()
	if width >= twoColumns {
		width = (width - display.Width(display.SideRule)) / 2
	}
	var final []display.Line
	if words := board.FinalAnswer(end.value.Entries); words != "" && s.State != board.Working {
		final = titled(lang.T("Final answer"), display.Wrap(display.Plain, words, width))
	}
	list := display.TodoList(todo.value, width)
	if todo.err != nil {
		list = unreadable(todo.err, width)
	}
	changed := orElse(display.Files(files.value, s.Cwd, &m.clock, width), lang.T("None by its own tools."), width)
	switch {
	case files.err != nil:
		changed = unreadable(files.err, width)
	case !files.done:
		changed = stillReading()
	}
	left, right := display.Stack(final, titled(lang.T("To-do"), list)), titled(lang.T("Files changed"), changed)
	if width == p.innerWidth() || len(left) == 0 {
		return m.scrolled(p, &m.detail, display.Stack(left, right)), noCursor
	}
	return m.scrolled(p, &m.detail, display.SideBySide(left, right, width)), noCursor
}
