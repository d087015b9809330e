package web

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"sync"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/wire"
)

const (
	usualEntries, mostEntries = 100, 500
	mostBookmarks             = 256
)

// bookmark is where a page began. The client gets only its name: a cursor is a place in a file, and can be too long for an address.
type bookmark struct {
	name  string
	story string // whose, and which part
	older board.Cursor
}

// bookmarks keeps the latest.
type bookmarks struct {
	mu   sync.Mutex
	kept []bookmark
}

// add gives the same name to the same place, so that a page which follows a story does not crowd others out.
func (b *bookmarks) add(story string, older board.Cursor) board.Cursor {
	sum := sha256.Sum256([]byte(story + "\x00" + string(older)))
	mark := bookmark{fmt.Sprintf("%x", sum[:12]), story, older}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.kept = append(slices.DeleteFunc(b.kept, func(old bookmark) bool { return old.name == mark.name }), mark)
	b.kept = slices.Delete(b.kept, 0, max(len(b.kept)-mostBookmarks, 0))
	return board.Cursor(mark.name)
}

// find returns the zero bookmark, which is the story's end, if it has no other.
func (b *bookmarks) find(story, name string) bookmark {
	b.mu.Lock()
	defer b.mu.Unlock()
	if at := slices.IndexFunc(b.kept, func(mark bookmark) bool { return mark.name == name && mark.story == story }); at >= 0 {
		return b.kept[at]
	}
	return bookmark{}
}

func (s *server) story(part board.StoryPart) func(*http.Request) (wire.StoryPage, error) {
	return func(r *http.Request) (wire.StoryPage, error) {
		subject, err := s.subject(r)
		limit, limitErr := number(r, "limit", mostEntries)
		if err = cmp.Or(err, limitErr); err != nil {
			return wire.StoryPage{}, err
		}
		story := fmt.Sprintf("%q %q %q", r.PathValue("session"), subject.ID, part)
		mark := s.bookmarks.find(story, r.URL.Query().Get("before"))
		page, err := s.backend.Story(r.Context(), subject.StoryRef(), board.StoryQuery{Part: part, Limit: cmp.Or(limit, usualEntries), Before: mark.older})
		if err != nil {
			return wire.StoryPage{}, err
		}
		page.Fresh = page.Fresh || mark.older == ""
		if page.Older != "" {
			page.Older = s.bookmarks.add(story, page.Older)
		}
		if part == board.PartCommands {
			page.Entries = commandsOf(page.Entries)
		}
		return wire.FromStory(page), nil
	}
}

// commandsOf gives keys to the steps of a script, which have none.
func commandsOf(entries []board.Entry) (commands []board.Entry) {
	for i := range entries {
		for step, command := range board.Commands(entries[i : i+1]) {
			command.Key = fmt.Sprintf("%s/%d", entries[i].Key, step)
			commands = append(commands, command)
		}
	}
	return commands
}
