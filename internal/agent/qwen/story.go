package qwen

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/gemini/family"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/story"
)

// Story implements agent.Narrator.
func (*Qwen) Story(ctx context.Context, ref board.StoryRef) (story.Source, error) {
	n := &narrator{subagent: ref.Subagent != ""}
	lines, err := story.OpenLines(ref.Transcript, n.tell, nil)
	if err != nil {
		return nil, err
	}
	if n.subagent {
		return lines, nil
	}
	err = lines.Each(ctx, func(line []byte) bool {
		var r record
		if ok, _ := r.parse(line); !ok || !bytes.Contains(r.system, []byte(responseEvent)) {
			return true
		}
		n.counted = skim.New(r.system).Find("uiEvent", "total_token_count").Count() > 0
		return false
	})
	if err != nil {
		return nil, errors.Join(err, lines.Close())
	}
	return lines, nil
}

type narrator struct {
	subagent bool
	counted  bool // the provider counts tokens, so a reply without a count was cut short
}

func (n *narrator) tell(line []byte, rec *story.Record) error {
	var r record
	if ok, err := r.parse(line); !ok {
		return err
	}
	add := func(kind board.EntryKind, text string) { rec.Add(board.Entry{Kind: kind, At: r.at, Text: text}) }
	switch string(r.kind) + "/" + string(r.subtype) {
	case "user/":
		add(board.EntryPrompt, skim.Text(r.typed()))
	case "user/mid_turn_user_message":
		add(board.EntryPrompt, cmp.Or(skim.New(r.system).Find("displayText").Text(), skim.Text(r.typed())))
	case "user/notification":
		r.tellNotifications(rec)
	case "assistant/":
		n.tellReply(&r, rec)
	case "tool_result/":
		told := r.told(rec.Brief)
		told.Files = family.Edited(skim.New(r.result).Find("resultDisplay"), "")
		if strings.HasPrefix(told.Output, "Background agent launched") {
			id := agent.Between(told.Output, "task_id: ", " ")
			told = board.ToolCall{Status: board.CallBackground, Subagent: id, Task: id}
		}
		if rec.Tell(board.CallResult{ID: skim.New(r.result).Find("callId").Text(), At: r.at, Told: told}); r.isCancelled() {
			add(board.EntryInterrupt, "")
		}
	case "system/chat_compression":
		add(board.EntryCompaction, "")
	case "system/rewind":
		add(board.EntryNotice, "The conversation was rewound")
	case "system/ui_telemetry":
		if event := skim.New(r.system).Find("uiEvent"); string(event.Find("event.name").Word()) == errorEvent {
			if _, own := asker(event); own {
				add(board.EntryError, event.Find("error_message").Text())
			}
		}
	}
	return nil
}

func (n *narrator) tellReply(r *record, rec *story.Record) {
	var said strings.Builder
	rec.Add(board.Entry{Kind: board.EntryReply, At: r.at})
	parts := r.parts()
	for range parts.Elements() {
		if call := parts.Find("functionCall"); call.Peek() == '{' {
			rec.Add(family.CallEntry(call.Find("id").Text(), call.Find("name").Text(), call.Find("args"), r.at))
		} else if !parts.Find("thought").Bool() {
			said.WriteString(parts.Find("text").Text())
		}
	}
	switch rec.Entries[0].Text = said.String(); {
	case len(rec.Entries) > 1, n.subagent: // a subagent's calls come on a later line
	case r.counts == nil && n.counted:
		rec.Add(board.Entry{Kind: board.EntryInterrupt, At: r.at})
	default:
		rec.Add(board.Entry{Kind: board.EntryTurnEnd, At: r.at})
	}
}

// tellNotifications takes the ends of background commands and subagents.
func (r *record) tellNotifications(rec *story.Record) {
	var notes strings.Builder
	parts := r.parts()
	for range parts.Elements() {
		notes.WriteString(parts.Find("text").Text())
	}
	for _, note := range strings.Split(notes.String(), "<task-notification>")[1:] {
		tagged := func(tag string) string { return agent.Between(note, "<"+tag+">", "</"+tag+">") }
		e := board.Entry{Kind: board.EntryNotice, At: r.at, Text: cmp.Or(tagged("summary"), skim.New(r.system).Find("displayText").Text())}
		var told board.ToolCall
		if tagged("kind") == "shell" {
			_, told.Output, _ = strings.Cut(agent.Between(note, "<output-tail", "</output-tail>"), ">")
			told.ExitCode = cmp.Or(agent.ExitCode(skim.New([]byte(tagged("exit-code")))), agent.NumberAfter(tagged("result"), "exited with code "))
		} else if told.Output = tagged("result"); told.Output != "" {
			e.Kind, e.From, e.Text = board.EntryMessage, cmp.Or(agent.Between(e.Text, `"`, `"`), tagged("task-id")), told.Output
		}
		switch tagged("status") {
		case "completed":
			told.Status = board.CallDone
		case "failed":
			told.Status = board.CallFailed
		case "cancelled":
			told.Status = board.CallStopped
		}
		rec.Tell(board.CallResult{ID: tagged("tool-use-id"), OfTask: tagged("task-id"), At: r.at, Told: told})
		rec.Add(e)
	}
}
