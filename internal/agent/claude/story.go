package claude

import (
	"bytes"
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/story"
)

// Story implements agent.Narrator.
func (*Claude) Story(_ context.Context, ref board.StoryRef) (story.Source, error) {
	return story.OpenLines(ref.Transcript, narrator{subagent: ref.Subagent != ""}.parse, nil)
}

type narrator struct {
	subagent bool
}

// storyLine is the members of a transcript line that a story needs.
type storyLine struct {
	kind, subtype []byte
	at            time.Time
	sidechain     bool
	injected      bool
	apiError      bool
	denied        bool
	stopped       bool // while it ran, which is recorded as a denial too
	took          time.Duration

	message, result, attachment, origin, compaction, failure skim.Cursor
}

// parse reports false, as early as it can, for a record that tells no story.
func (l *storyLine) parse(c *skim.Cursor) bool {
	for name := range c.Members() {
		switch string(name) {
		case "type":
			if l.kind = c.Word(); !slices.Contains([]string{"user", "assistant", "system", "attachment"}, string(l.kind)) {
				return false
			}
		case "attachment":
			if l.attachment = *c; string(c.Find("type").Word()) != "queued_command" {
				return false
			}
		case "subtype":
			l.subtype = c.Word()
		case "timestamp":
			l.at = c.Time()
		case "isSidechain":
			l.sidechain = c.Bool()
		case "isMeta", "isCompactSummary":
			l.injected = c.Bool() || l.injected
		case "isApiErrorMessage":
			l.apiError = c.Bool()
		case "toolDenialKind":
			l.denied = c.Peek() == '"'
		case "toolCallEnded":
			l.stopped = string(c.Word()) == "stopped_during_run"
		case "durationMs":
			l.took = time.Duration(c.Count()) * time.Millisecond
		case "message":
			l.message = *c
		case "toolUseResult":
			l.result = *c
		case "origin":
			l.origin = *c
		case "compactMetadata":
			l.compaction = *c
		case "error":
			l.failure = *c
		}
	}
	return true
}

func (n narrator) parse(line []byte, rec *story.Record) error {
	var l storyLine
	c := skim.New(line)
	if !l.parse(c) || c.Err() != nil || l.sidechain && !n.subagent { // early versions keep subagents in the main file
		return c.Err()
	}
	switch string(l.kind) {
	case "assistant":
		l.tellReply(rec)
	case "user":
		l.tellUser(rec, l.message.Find("content"))
	case "attachment": // what arrived during a turn
		if origin := l.attachment.Find("origin"); origin.Err() == nil {
			l.origin = *origin
		}
		l.injected = l.attachment.Find("isMeta").Bool()
		l.tellUser(rec, l.attachment.Find("prompt"))
	case "system":
		l.tellSystem(rec)
	}
	return nil
}

func (l *storyLine) add(rec *story.Record, kind board.EntryKind, text string) {
	rec.Add(board.Entry{Kind: kind, At: l.at, Text: text})
}

func (l *storyLine) tellReply(rec *story.Record) {
	content := l.message.Find("content")
	if l.apiError {
		l.add(rec, board.EntryError, cmp.Or(textOf(content), "API error"))
		return
	}
	if string(l.message.Find("model").Word()) == "<synthetic>" {
		return
	}
	for range content.Elements() {
		switch string(content.Find("type").Word()) {
		case "text":
			l.add(rec, board.EntryReply, content.Find("text").Text())
		case "tool_use":
			rec.Add(callEntry(content.Find("id").Text(), content.Find("name").Text(), content.Find("input").Raw(), l.at))
		}
	}
}

func (l *storyLine) tellSystem(rec *story.Record) {
	switch string(l.subtype) {
	case "turn_duration":
		rec.Add(board.Entry{Kind: board.EntryTurnEnd, At: l.at, Took: l.took})
	case "compact_boundary":
		l.add(rec, board.EntryCompaction, l.compaction.Find("trigger").Text())
	case "api_error":
		why := cmp.Or(l.failure.Find("error", "error", "message").Text(), l.failure.Find("message").Text(), "API error")
		l.add(rec, board.EntryError, why+" (trying again)")
	}
}

func (l *storyLine) tellUser(rec *story.Record, content *skim.Cursor) {
	blocks := *content
	for range blocks.Elements() {
		if string(blocks.Find("type").Word()) == "tool_result" {
			rec.Tell(l.callResult(&blocks, rec.Brief))
		}
	}
	if len(rec.Results) > 0 {
		return
	}
	typed, origin := strings.TrimSpace(textOf(content)), l.origin.Find("kind").Text()
	starts := func(prefix string) bool { return strings.HasPrefix(typed, prefix) }
	switch {
	case starts("<task-notification>"), origin == "task-notification":
		l.tellNotification(rec, typed)
	case origin == "coordinator", origin == "peer":
		from := board.Parent
		typed = strings.TrimPrefix(typed, "The coordinator sent a message while you were working:")
		typed = strings.TrimSuffix(typed, "Address this before completing your current task.")
		if origin == "peer" {
			from = cmp.Or(l.origin.Find("name").Text(), l.origin.Find("from").Text(), "another agent")
		}
		rec.Add(board.Entry{Kind: board.EntryMessage, At: l.at, From: from, Text: cmp.Or(l.origin.Find("body").Text(), typed)})
	case l.injected, origin != "" && origin != "human":
	case starts("[Request interrupted by user"):
		l.add(rec, board.EntryInterrupt, "")
	case starts("<command-message>"): // a skill; the CLI's own commands begin with their name
		l.add(rec, board.EntryPrompt, tagged(typed, "command-name")+" "+tagged(typed, "command-args"))
	case starts("<bash-input>"):
		command := tagged(typed, "bash-input")
		rec.Add(board.Entry{Kind: board.EntryCall, At: l.at, Text: "! " + command, Call: &board.ToolCall{Tool: "!", Command: command, Match: "!"}})
	case starts("<bash-"):
		output := strings.TrimSpace(tagged(typed, "bash-stdout") + "\n" + tagged(typed, "bash-stderr"))
		rec.Tell(board.CallResult{Match: "!", At: l.at, Told: board.ToolCall{Status: board.CallDone, Output: output}})
	case starts("<command-"), starts("<local-command-"):
	default:
		l.add(rec, board.EntryPrompt, typed)
	}
}

// textOf returns the text of a message's content, less what the CLI added.
func textOf(content *skim.Cursor) string {
	if content.Peek() == '"' {
		return withoutReminders(content.Text())
	}
	var parts []string
	for range content.Elements() {
		switch kind := content.Find("type").Word(); {
		case string(kind) == "image", string(kind) == "document":
			parts = append(parts, "["+string(kind)+"]")
		case string(kind) == "text":
			if raw := content.Find("text").Raw(); !bytes.HasPrefix(raw, []byte(`"<ide_`)) {
				parts = append(parts, withoutReminders(skim.Text(raw)))
			}
		}
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}

// withoutReminders takes the CLI's reminders off both ends. In the middle, the tag is someone's own text.
func withoutReminders(s string) string {
	const opening, closing = "<system-reminder>", "</system-reminder>"
	for strings.HasPrefix(s, opening) {
		_, s, _ = strings.Cut(s, closing)
		s = strings.TrimSpace(s)
	}
	for strings.HasSuffix(strings.TrimSpace(s), closing) && strings.Contains(s, "\n"+opening) {
		s = s[:strings.LastIndex(s, "\n"+opening)]
	}
	return s
}

// tagged returns what stands between <tag> and </tag>.
func tagged(s, tag string) string {
	_, s, _ = strings.Cut(s, "<"+tag+">")
	s, _, _ = strings.Cut(s, "</"+tag+">")
	return s
}

// Plan implements agent.Planner, with the files that the TaskCreate tool writes.
func (*Claude) Plan(ref board.StoryRef) (items []board.TodoItem) {
	if ref.Subagent != "" {
		return nil
	}
	home := filepath.Dir(filepath.Dir(filepath.Dir(ref.Transcript)))
	folder := filepath.Join(home, "tasks", idOf(ref.Transcript))
	entries, _ := files.ReadDir(folder) // most sessions have none
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	number := func(name string) int {
		n, _ := strconv.Atoi(strings.TrimSuffix(name, ".json"))
		return n
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(number(a), number(b)) })
	for _, name := range names {
		if !strings.HasSuffix(name, ".json") {
			continue
		}
		data, _ := files.Read(filepath.Join(folder, name)) // it may go at any moment
		task := skim.New(bytes.TrimPrefix(data, []byte("\ufeff")))
		if status := task.Find("status").Text(); status != "" && status != "deleted" {
			items = append(items, board.TodoItem{Text: task.Find("subject").Text(), Status: board.TodoStatus(status)})
		}
	}
	return items
}
