package kimi

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/stored"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/text"
	"github.com/flocktop/flocktop/internal/usage"
)

// wire is one agent's wire.jsonl, summed up.
type wire struct {
	agent.Conversation
	// Born is when its session began. What is older was copied from the session that it was forked from.
	Born time.Time

	Protocol, Model, Profile, Mode string

	Dialogs []agent.Call // those that are open
	Tally   usage.Tally
	Context int64
}

// Add implements agent.Fold. Most types of record tell nothing that is shown, so none counts as unknown.
func (w *wire) Add(line []byte) error {
	record := skim.New(line)
	if at := record.Find("time").Count(); at > 0 {
		w.Touch(time.UnixMilli(at).UTC())
	}
	switch string(record.Find("type").Word()) {
	case "metadata":
		w.Protocol = text.Line(record.Find("protocol_version").Text(), agent.MaxLine)
	case "profile.bind":
		w.Profile = record.Find("profileName").Text()
	case "llm.request":
		skim.Set(&w.Model, record.Find("model").Word())
	case "permission.set_mode":
		w.Mode = record.Find("mode").Text()
	case "turn.prompt":
		w.begin(record.Find("input"))
	case "turn.ended":
		w.end(record)
	case "context.append_loop_event":
		w.addStep(record.Find("event"))
	case "interaction.request":
		w.openDialog(record)
	case "interaction.resolved":
		w.closeDialog(record.Find("id").Text())
	case "token_counting.measured":
		w.Context = record.Find("tokens").Count()
	case "usage.record":
		w.bill(new(replyIn(record, w.Model)))
	}
	return nil
}

// bill counts one response.
func (w *wire) bill(reply *usage.Reply) {
	if !reply.At.Before(w.Born) {
		w.Tally.Add(reply)
	}
}

// replyIn reads a usage.record, which has only the user's name for the model that was asked.
func replyIn(record *skim.Cursor, asked string) usage.Reply {
	counts := record.Find("usage")
	return usage.Reply{
		Model: cmp.Or(asked, record.Find("model").Text()), At: time.UnixMilli(record.Find("time").Count()).UTC(),
		Input: counts.Find("inputOther").Count(), Output: counts.Find("output").Count(),
		CacheRead: counts.Find("inputCacheRead").Count(), CacheWrite: counts.Find("inputCacheCreation").Count(),
	}
}

// begin takes a prompt, which is a text or a list of parts.
func (w *wire) begin(input *skim.Cursor) {
	w.Begin()
	if w.Dialogs = nil; input.Peek() == '"' {
		w.Prompted(input.Raw())
		return
	}
	for range input.Elements() {
		if words := input.Find("text").Raw(); len(words) > 0 {
			w.Prompted(words)
		}
	}
}

func (w *wire) end(record *skim.Cursor) {
	switch w.Dialogs = nil; record.Find("reason").Text() {
	case "cancelled":
		w.End(agent.Interrupted)
	case "failed":
		w.Fail(record.Find("error", "message").Text())
	default:
		w.End(agent.Done)
	}
}

func (w *wire) addStep(event *skim.Cursor) {
	switch string(event.Find("type").Word()) {
	case "tool.call":
		if w.Active() {
			w.Called(event.Find("toolCallId").Word(), event.Find("name").Word(), event.Find("args").Raw())
		}
	case "tool.result":
		w.Returned(event.Find("toolCallId").Word())
	case "content.part":
		w.Replied(event.Find("part", "text").Raw())
	}
}

func (w *wire) openDialog(record *skim.Cursor) {
	request := record.Find("request")
	var d agent.Description
	if record.Find("kind").Text() == "question" {
		d = agent.Questions(request)
	} else {
		d = stored.Describe(request.Find("toolName").Text(), request.Find("display").Raw())
	}
	w.Dialogs = append(w.Dialogs, agent.Call{ID: record.Find("id").Text(), At: w.LastAt, Description: d.Clean()})
}

func (w *wire) closeDialog(id string) {
	w.Dialogs = slices.DeleteFunc(w.Dialogs, func(dialog agent.Call) bool { return dialog.ID == id })
}

// Settle implements agent.Fold.
func (w *wire) Settle() { w.Conversation.Settle(stored.Describe) }

func (w *wire) signal() agent.Signal {
	signal := w.Signal("wire.jsonl")
	if len(w.Dialogs) > 0 {
		signal.Saw = "a request to the user has no answer"
		w.Dialogs[0].Wait(&signal)
	}
	return signal
}

func (w *wire) fill(o *agent.Observation) {
	w.Fill(&o.Session)
	o.Model, o.Signals = w.Model, []agent.Signal{w.signal()}
	if w.Mode != "" {
		// In its yolo mode, risky actions still ask.
		o.Setup.Mode, o.Setup.ApprovalsOff = board.Known(strings.TrimPrefix(w.Mode, "manual")), w.Mode == "auto"
	}
	if w.Context > 0 {
		o.Context = &board.Context{Used: w.Context}
	}
}
