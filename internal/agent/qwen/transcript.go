package qwen

import (
	"cmp"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/gemini/family"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/text"
	"github.com/flocktop/flocktop/internal/usage"
)

// transcript is the fold of a session's or a subagent's file.
type transcript struct {
	family.Chat
	Cwd, Branch, Version string
	Window               int64
	// Ending is what its last command did to the session, unless a turn has come since.
	Ending board.Reason
	// Answered means that the conversation's last request came to its end.
	Answered bool
	// BySubagent has the parts of Spent that subagents account for, by their ids.
	BySubagent map[string]usage.Tally
}

// Add implements agent.Fold.
func (t *transcript) Add(line []byte) error {
	var r record
	if ok, err := r.parse(line); !ok {
		return err
	}
	if t.Window = cmp.Or(r.window, t.Window); t.Cwd == "" {
		t.Cwd = skim.Text(r.cwd)
	}
	if r.version != nil {
		skim.Set(&t.Version, r.version)
	}
	if r.branch != nil {
		skim.Set(&t.Branch, r.branch)
	}
	switch string(r.kind) {
	case "user":
		t.user(&r)
	case "assistant":
		t.reply(&r)
	case "tool_result":
		t.Touch(r.at)
		t.Returned(skim.New(r.result).Find("callId").Word())
		if t.CallEnded(r.told(true).Status); r.isCancelled() {
			t.End(agent.Interrupted)
		}
	case "system":
		t.system(&r)
	default:
		return agent.UnknownRecordError(string(r.kind) + " (Qwen Code " + t.Version + ")")
	}
	return nil
}

func (t *transcript) user(r *record) {
	t.Touch(r.at)
	if t.Ending, t.Answered = "", false; r.subtype != nil { // a notification, or words during a turn
		t.Continue()
		return
	}
	t.Begin()
	if said := r.typed(); said != nil {
		t.Prompted(said)
	}
}

func (t *transcript) reply(r *record) {
	t.Touch(r.at)
	t.Continue()
	if r.model != nil {
		skim.Set(&t.Model, r.model)
	}
	if used := skim.New(r.counts).Find("promptTokenCount").Count(); used > 0 {
		t.Context = used
	}
	parts := r.parts()
	for range parts.Elements() {
		if call := parts.Find("functionCall"); call.Peek() == '{' {
			t.Called(call.Find("id").Word(), call.Find("name").Word(), call.Find("args").Raw())
		} else if !parts.Find("thought").Bool() {
			t.Replied(parts.Find("text").Raw())
		}
	}
	switch {
	case len(t.Calls) > 0:
	case t.Answered || r.counts != nil:
		t.End(agent.Done)
	default: // what had come when the user pressed Esc
		t.End(agent.Interrupted)
	}
	t.Answered = false
}

// system takes no note of the time as a rule: housekeeping writes these lines after a turn is over.
func (t *transcript) system(r *record) {
	switch payload := skim.New(r.system); string(r.subtype) {
	case "ui_telemetry":
		t.event(r, payload.Find("uiEvent"))
	case "custom_title":
		t.Title = text.Line(payload.Find("customTitle").Text(), agent.MaxLine)
	case "chat_compression":
		if used := payload.Find("info", "newTokenCount").Count(); used > 0 {
			t.Context = used
		}
	case "slash_command":
		switch command, _, _ := strings.Cut(payload.Find("rawCommand").Text(), " "); command {
		case "/quit", "/exit":
			t.Ending = board.Exited
		}
	}
}

func (t *transcript) event(r *record, event *skim.Cursor) {
	switch string(event.Find("event.name").Word()) {
	case responseEvent:
		subagent, own := asker(event)
		if t.Answered = t.Answered || own; !r.copied {
			t.bill(replyIn(event, r.at), subagent)
		}
	case errorEvent:
		if _, own := asker(event); own && t.Phase != agent.Interrupted {
			t.Touch(r.at)
			t.Fail(event.Find("error_message").Text())
		}
	}
}

func (t *transcript) bill(reply usage.Reply, subagent string) {
	t.Spent.Add(&reply)
	if subagent != "" && !strings.HasPrefix(subagent, "managed-") {
		if t.BySubagent == nil {
			t.BySubagent = map[string]usage.Tally{}
		}
		part := t.BySubagent[subagent]
		part.Add(&reply)
		t.BySubagent[subagent] = part
	}
}

// Settle implements agent.Fold.
func (t *transcript) Settle() { t.Conversation.Settle(family.Describe) }
