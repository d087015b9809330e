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
func Depth(ctx context.Context, from Reader, s *board.Session, parts board.Parts, last int) (d board.Depth, err error) {
	ref := s.StoryRef()
	d.Whole = parts
	read := func(whole *bool, part func() error) {
		if *whole && err == nil {
			err = part()
		}
		*whole = *whole && err == nil
	}
	list := func(part board.StoryPart, into *[]board.Entry, whole *bool) {
		read(whole, func() (err error) {
			*into, *whole, err = lastOf(ctx, from, ref, part, last)
			return err
		})
	}
	list(board.PartConversation, &d.Conversation, &d.Whole.Conversation)
	list(board.PartTimeline, &d.Timeline, &d.Whole.Timeline)
	list(board.PartCommands, &d.Commands, &d.Whole.Commands)
	read(&d.Whole.Answer, func() error {
		if s.State == board.Working {
			return nil
		}
		page, err := from.Story(ctx, ref, board.StoryQuery{Limit: closing})
		d.Answer = board.FinalAnswer(page.Entries)
		return err
	})
	read(&d.Whole.Files, func() (err error) {
		d.Files, err = from.Files(ctx, ref)
		return err
	})
	read(&d.Whole.Todo, func() (err error) {
		if d.Todo, err = from.Todo(ctx, s); d.Todo == nil && err == nil {
			d.Todo = []board.TodoItem{}
		}
		return err
	})
	read(&d.Whole.Subagents, func() (err error) {
		d.Team, err = from.Team(ctx, s)
		return err
	})
	return d, err
}

// lastOf also reports whether the entries are known to be all that there are.
func lastOf(ctx context.Context, from Reader, ref board.StoryRef, part board.StoryPart, last int) ([]board.Entry, bool, error) {
	entries, query := []board.Entry{}, board.StoryQuery{Part: part, Limit: last}
	for {
		page, err := from.Story(ctx, ref, query)
		if err != nil {
			return nil, false, err
		}
		if page.Fresh {
			return nil, false, errors.New("its transcript was replaced while it was read")
		}
		if part == board.PartCommands { // a script may have run none, or several
			page.Entries = board.Commands(page.Entries)
		}
		entries, query.Before = slices.Insert(entries, 0, page.Entries...), page.Older
		if last > 0 && len(entries) >= last {
			return entries[len(entries)-last:], len(entries) == last && page.Older == "", nil
		}
		if page.Older == "" {
			return entries, true, nil
		}
	}
}
