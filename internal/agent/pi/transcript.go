package pi

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/text"
	"github.com/flocktop/flocktop/internal/usage"
)

// knownVersion is the newest format that this reader was written for.
const knownVersion = 3

// transcript is the fold of a session's file. Its branches share the file, and all were paid for.
type transcript struct {
	agent.Conversation
	meter
	ID, Cwd, Name string
	Version       int64
	Provider      string
	Tally         usage.Tally
	Context       int64
}

func newTranscript() *transcript { return new(transcript) }

// Settle implements agent.Fold.
func (t *transcript) Settle() { t.Conversation.Settle(describe) }

// Add implements agent.Fold.
func (t *transcript) Add(line []byte) error {
	record := skim.New(line)
	kind, at := record.Find("type").Word(), record.Find("timestamp").Time()
	reply, billed := t.take(string(kind), record)
	if billed && !t.copied(&reply) {
		t.Tally.Add(&reply)
	}
	switch string(kind) {
	case "session":
		t.ID, t.Cwd, t.Version = record.Find("id").Text(), record.Find("cwd").Text(), record.Find("version").Count()
		t.Touch(at)
	case "message":
		t.Touch(at)
		t.message(record.Find("message"), reply.Prompt()+reply.Output)
	case "model_change":
		t.Provider = record.Find("provider").Text()
	case "session_info":
		t.Name = text.Line(record.Find("name").Text(), agent.MaxLine)
	case "compaction", "branch_summary":
		t.Context = 0 // it is not known until the next reply
	case "usage", "thinking_level_change", "label", "custom", "custom_message", "context_edit":
	case "":
		return skim.ErrSyntax
	default:
		return agent.UnknownRecordError(kind)
	}
	return nil
}

// message takes one, and the size of its response.
func (t *transcript) message(message *skim.Cursor, size int64) {
	switch string(message.Find("role").Word()) {
	case "user":
		t.Continue() // one that steers joins the open turn
		t.Calls = nil
		t.content(message.Find("content"), t.Prompted)
	case "toolResult":
		t.Returned(message.Find("toolCallId").Word())
		t.CallEnded(resultOf(message, true).Status)
	case "assistant":
		t.Continue()
		t.Calls = nil
		t.content(message.Find("content"), t.Replied)
		skim.Set(&t.Provider, message.Find("provider").Word())
		t.Context = cmp.Or(size, t.Context)
		if phase := leaves(message, len(t.Calls) > 0); phase == agent.Failed {
			t.Fail(message.Find("errorMessage").Text())
		} else if phase != agent.Open {
			t.End(phase)
		}
	}
}

// leaves returns where the turn stands after a reply.
func leaves(message *skim.Cursor, called bool) agent.Phase {
	switch stop := string(message.Find("stopReason").Word()); {
	case stop == "aborted", stop == "error" && strings.HasSuffix(strings.TrimSuffix(message.Find("errorMessage").Text(), "."), "operation was aborted"):
		return agent.Interrupted
	case stop == "error":
		return agent.Failed
	case called:
		return agent.Open
	}
	return agent.Done
}

// content opens a message's calls, and gives its text to said.
func (t *transcript) content(blocks *skim.Cursor, said func(raw []byte)) {
	if blocks.Peek() == '"' {
		said(blocks.Raw())
		return
	}
	for range blocks.Elements() {
		switch string(blocks.Find("type").Word()) {
		case "text":
			said(blocks.Find("text").Raw())
		case "toolCall":
			t.Called(blocks.Find("id").Word(), blocks.Find("name").Word(), blocks.Find("arguments").Raw())
		}
	}
}

// describe puts a tool call as "Tool: its subject".
func describe(tool string, input []byte) agent.Description {
	arguments := skim.New(input)
	subject := cmp.Or(arguments.Find("command").Text(), arguments.Find("pattern").Text(), arguments.Find("path").Text())
	if subject == "" || tool == "" {
		return agent.Description{Text: tool}
	}
	return agent.Description{Text: fmt.Sprintf("%s%s: %s", strings.ToUpper(tool[:1]), tool[1:], subject)}
}
