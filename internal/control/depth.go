package control

import (
	"context"
	"errors"
	"slices"

	"github.com/flocktop/flocktop/internal/board"
)

// closing is how many entries are searched for the final answer. Only messages and notices can follow it.
const closing = 30

// Depth reads some parts of a session: of each list the last entries, or all if last is 0.
// After an error, it holds what could be read.
func (l *Local) Depth(ctx context.Context, s *board.Session, parts board.Parts, last int) (d board.Depth, err error) {
	ref := s.StoryRef()
	read := func(wanted bool, part func() error) {
		if wanted && err == nil {
			err = part()
		}
	}
	list := func(part board.StoryPart, into *[]board.Entry) func() error {
		return func() (err error) {
			*into, err = l.lastOf(ctx, ref, part, last)
			return err
		}
	}
	read(parts.Conversation, list(board.PartConversation, &d.Conversation))
	read(parts.Timeline, list(board.PartTimeline, &d.Timeline))
	read(parts.Commands, list(board.PartCommands, &d.Commands))
	read(parts.Answer && s.State != board.Working, func() error {
		page, err := l.Story(ctx, ref, board.StoryQuery{Limit: closing})
		d.Answer = board.FinalAnswer(page.Entries)
		return err
	})
	read(parts.Files, func() (err error) {
		d.Files, err = l.Files(ctx, ref)
		return err
	})
	read(parts.Todo, func() (err error) {
		if d.Todo, err = l.Todo(ctx, s); d.Todo == nil && err == nil {
			d.Todo = []board.TodoItem{}
		}
		return err
	})
	read(parts.Subagents, func() (err error) {
		d.Team, err = l.Team(ctx, s)
		return err
	})
	return d, err
}

func (l *Local) lastOf(ctx context.Context, ref board.StoryRef, part board.StoryPart, last int) ([]board.Entry, error) {
	entries, query := []board.Entry{}, board.StoryQuery{Part: part, Limit: last}
	for {
		page, err := l.Story(ctx, ref, query)
		if err != nil {
			return nil, err
		}
		if page.Fresh {
			return nil, errors.New("its transcript was replaced while it was read")
		}
		if part == board.PartCommands { // a script may have run none, or several
			page.Entries = board.Commands(page.Entries)
		}
		entries, query.Before = slices.Insert(entries, 0, page.Entries...), page.Older
		if last > 0 && len(entries) >= last {
			return entries[len(entries)-last:], nil
		}
		if page.Older == "" {
			return entries, nil
		}
	}
}
