package agent

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/story"
)

// Narrator is an Agent that can tell what happened in a session or a subagent.
// Its method uses nothing that the reader holds, so any goroutine may call it.
type Narrator interface {
	// Story opens the store. For JSONL that is story.OpenLines with a parser for one line.
	Story(ctx context.Context, ref board.StoryRef) (story.Source, error)
}

// Planner is a Narrator that may keep a to-do list outside its story.
type Planner interface {
	// Plan returns that list, or nil if there is none.
	Plan(ref board.StoryRef) []board.TodoItem
}

// Entry is the start of the call that this describes.
func (d Description) Entry(at time.Time, call *board.ToolCall) board.Entry {
	call.Question = d.Asks == board.Question
	return board.Entry{Kind: board.EntryCall, At: at, Text: d.Text, Call: call}
}

// TodoItems reads a to-do list whose items have a status, and their text under a name.
func TodoItems(list *skim.Cursor, name string) []board.TodoItem {
	items := []board.TodoItem{}
	for range list.Elements() {
		items = append(items, board.TodoItem{Text: list.Find(name).Text(), Status: board.TodoStatus(list.Find("status").Text())})
	}
	return items
}

// NumberAfter returns the integer that follows the first label in s, or nil.
func NumberAfter(s, label string) *int {
	_, s, _ = strings.Cut(s, label)
	n, err := strconv.Atoi(s[:len(s)-len(strings.TrimLeft(s, "-0123456789"))])
	if err != nil {
		return nil
	}
	return &n
}

// CountLines counts the lines of a file's content.
func CountLines(content string) int {
	if content == "" {
		return 0
	}
	return strings.Count(strings.TrimSuffix(content, "\n"), "\n") + 1
}
