package story

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/text"
)

// How much of a text is kept, in bytes.
const (
	MaxText    = 64 << 10
	MaxOutput  = 2 << 10
	maxCommand = 4 << 10
	maxLine    = 300
	// maskAhead is how far before the kept end of an output we mask, as a secret is known by its start.
	maskAhead = 4 << 10
	// OutputNeeded is how much of an output's end a Source must keep.
	OutputNeeded = MaxOutput + maskAhead
)

// cleanText makes what an entry says safe. It is apart from cleanCall, as only entries that are shown need it.
func cleanText(e *board.Entry) {
	if e.Kind == board.EntryCall {
		e.Text = line(e.Text)
	} else {
		e.Text = strings.Clone(text.Block(text.WithoutKeys(e.Text), MaxText))
	}
	e.From, e.To = line(e.From), line(e.To)
}

// line copies, so that a short text does not keep a long one in memory.
func line(s string) string { return strings.Clone(text.Line(text.WithoutKeys(s), maxLine)) }

func cleanCall(c board.ToolCall) board.ToolCall {
	for _, name := range []*string{&c.ID, &c.Tool, &c.Task, &c.Subagent, &c.Continues} {
		*name = id(*name)
	}
	c.Command, c.Output = strings.Clone(text.Block(text.WithoutKeys(c.Command), maxCommand)), output(c.Output)
	c.Files, c.Todo = slices.Clone(c.Files), CleanTodo(c.Todo)
	for i := range c.Files {
		c.Files[i].Path = strings.Clone(text.Name(text.Cut(c.Files[i].Path, maxCommand)))
	}
	return c
}

func id(s string) string { return strings.Clone(text.Name(text.Cut(s, maxLine))) }

// CleanTodo returns a copy of a to-do list that is safe to print.
func CleanTodo(items []board.TodoItem) []board.TodoItem {
	items = slices.Clone(items)
	for i, item := range items {
		items[i] = board.TodoItem{Text: line(item.Text), Status: board.TodoStatus(line(string(item.Status)))}
	}
	return items
}

func cleanResult(r *board.CallResult, brief bool) {
	if brief {
		r.Told.Output = ""
	}
	r.ID, r.OfTask, r.Text, r.Told = id(r.ID), id(r.OfTask), line(r.Text), cleanCall(r.Told)
}

// output keeps the end, where a command says how it went.
func output(s string) string {
	masked := text.Visible(text.Mask(text.WithoutKeys(uncoloured(last(s, MaxOutput+maskAhead)))))
	kept := strings.TrimRight(last(masked, MaxOutput), " \t\n")
	if len(s) > MaxOutput+maskAhead || len(masked) > MaxOutput {
		return "…" + kept
	}
	return strings.Clone(strings.TrimLeft(kept, "\n"))
}

func last(s string, limit int) string {
	start := max(len(s)-limit, 0)
	for start > 0 && start < len(s) && !utf8.RuneStart(s[start]) {
		start++
	}
	return s[start:]
}

// uncoloured drops the sequences that only set a colour. All others are made visible later.
func uncoloured(s string) string {
	if !strings.Contains(s, "\x1b[") {
		return s
	}
	pieces := strings.Split(s, "\x1b[")
	for i := 1; i < len(pieces); i++ {
		if rest, isColour := strings.CutPrefix(strings.TrimLeft(pieces[i], "0123456789;:"), "m"); isColour {
			pieces[i] = rest
		} else {
			pieces[i] = "\x1b[" + pieces[i]
		}
	}
	return strings.Join(pieces, "")
}
