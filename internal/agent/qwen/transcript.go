package qwen

import (
	"bytes"
	"strings"
	"time"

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

// record is the members of a line that matter. The last four are JSON.
type record struct {
	kind, subtype, model            []byte
	at                              time.Time
	copied                          bool // from the session that this one is a fork of
	message, counts, result, system []byte
}

// Add implements agent.Fold.
func (t *transcript) Add(line []byte) error {
	var r record
	c := skim.New(line)
	for name := range c.Members() {
		switch string(name) {
		case "type":
			r.kind = c.Word()
		case "subtype":
			if r.subtype = c.Word(); bytes.HasSuffix(r.subtype, []byte("_snapshot")) {
				return nil
			}
		case "timestamp":
			r.at = c.Time()
		case "model":
			r.model = c.Word()
		case "message":
			r.message = c.Raw()
		case "usageMetadata":
			r.counts = c.Raw()
		case "toolCallResult":
			r.result = c.Raw()
		case "systemPayload":
			r.system = c.Raw()
		case "forkedFrom":
			r.copied = true
		case "contextWindowSize":
			t.Window = c.Count()
		case "version":
			skim.Set(&t.Version, c.Word())
		case "gitBranch":
			skim.Set(&t.Branch, c.Word())
		case "cwd":
			if t.Cwd == "" {
				t.Cwd = c.Text()
			}
		}
	}
	if c.Err() != nil {
		return c.Err()
	}
	switch string(r.kind) {
	case "user":
		t.user(&r)
	case "assistant":
		t.reply(&r)
	case "tool_result":
		t.Touch(r.at)
		result := skim.New(r.result)
		if t.Returned(result.Find("callId").Word()); string(result.Find("status").Word()) == "cancelled" {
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
	parts := skim.New(r.message).Find("parts")
	for range parts.Elements() {
		if said := parts.Find("text"); said.Peek() == '"' {
			t.Prompted(said.Raw())
			return
		}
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
	parts := skim.New(r.message).Find("parts")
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
	// A request is "<session>########<turn>" if it is the conversation's own, and "<session>#<agent>#<round>" if a subagent's.
	asker := func() (subagent string, own bool) {
		_, rest, _ := bytes.Cut(event.Find("prompt_id").Word(), []byte("#"))
		name, _, _ := bytes.Cut(rest, []byte("#"))
		return string(name), len(name) == 0 && len(rest) > 0
	}
	switch string(event.Find("event.name").Word()) {
	case "qwen-code.api_response":
		subagent, own := asker()
		if t.Answered = t.Answered || own; !r.copied {
			t.bill(r.at, subagent, event)
		}
	case "qwen-code.api_error":
		if _, own := asker(); own && t.Phase != agent.Interrupted {
			t.Touch(r.at)
			t.Fail(event.Find("error_message").Text())
		}
	}
}

// bill counts a response. Each has one such event, those of subagents and housekeeping too.
func (t *transcript) bill(at time.Time, subagent string, event *skim.Cursor) {
	count := func(name string) int64 { return event.Find(name).Count() }
	prompt, thoughts := count("input_token_count"), count("thoughts_token_count")
	cached := min(count("cached_content_token_count"), prompt)
	reply := usage.Reply{Model: event.Find("model").Text(), At: at, Input: prompt - cached, CacheRead: cached, Output: count("output_token_count")}
	if count("total_token_count") >= prompt+reply.Output+thoughts { // only some providers count thoughts as output
		reply.Output += thoughts
	}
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
