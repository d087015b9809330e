package pi

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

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
	ID, Cwd, Name   string
	Version         int64
	Forked          bool // it begins with a copy of another's history
	Provider, Model string
	Tally           usage.Tally
	Context         int64
}

func newTranscript() *transcript { return new(transcript) }

// Empty implements agent.Fold.
func (t *transcript) Empty() bool { return t.Phase == agent.Unstarted }

// Settle implements agent.Fold.
func (t *transcript) Settle() { t.Conversation.Settle(describe) }

// Add implements agent.Fold.
func (t *transcript) Add(line []byte) error {
	record := skim.New(line)
	kind, at := record.Find("type").Word(), record.Find("timestamp").Time()
	switch string(kind) {
	case "session":
		t.ID, t.Cwd, t.Version = record.Find("id").Text(), record.Find("cwd").Text(), record.Find("version").Count()
		t.Forked = record.Find("parentSession").Text() != ""
		t.Touch(at)
	case "message":
		t.Touch(at)
		t.message(record, at)
	case "model_change":
		t.Provider, t.Model = record.Find("provider").Text(), record.Find("modelId").Text()
	case "session_info":
		t.Name = text.Line(record.Find("name").Text(), agent.MaxLine)
	case "usage":
		t.bill(record.Find("usage"), record.Find("model").Text(), at)
	case "compaction", "branch_summary":
		t.bill(record.Find("usage"), t.Model, at)
		t.Context = 0 // it is not known until the next reply
	case "thinking_level_change", "label", "custom", "custom_message", "context_edit":
	case "":
		return skim.ErrSyntax
	default:
		return agent.UnknownRecordError(kind)
	}
	return nil
}

func (t *transcript) message(record *skim.Cursor, at time.Time) {
	message := record.Find("message")
	switch string(message.Find("role").Word()) {
	case "user":
		t.Continue() // one that steers joins the open turn
		t.Calls = nil
		t.content(message.Find("content"), t.Prompted)
	case "toolResult":
		t.Returned(message.Find("toolCallId").Word())
		t.bill(message.Find("usage"), "", at) // the tool's own requests, to any model
	case "assistant":
		t.Continue()
		t.Calls = nil
		t.content(message.Find("content"), t.Replied)
		skim.Set(&t.Provider, message.Find("provider").Word())
		skim.Set(&t.Model, message.Find("model").Word())
		t.Context = cmp.Or(t.bill(message.Find("usage"), t.Model, at), t.Context)
		switch why := message.Find("errorMessage").Text(); string(message.Find("stopReason").Word()) {
		case "aborted":
			t.End(agent.Interrupted)
		case "error":
			if strings.HasSuffix(strings.TrimSuffix(why, "."), "operation was aborted") {
				t.End(agent.Interrupted)
			} else {
				t.Fail(why)
			}
		default:
			if len(t.Calls) == 0 {
				t.End(agent.Done)
			}
		}
	}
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

// bill is where every response is counted. It returns its size.
func (t *transcript) bill(counts *skim.Cursor, model string, at time.Time) int64 {
	if counts.Peek() != '{' {
		return 0
	}
	reply := usage.Reply{
		Model: model, At: at, Input: counts.Find("input").Count(), Output: counts.Find("output").Count(),
		CacheRead: counts.Find("cacheRead").Count(), CacheWrite: counts.Find("cacheWrite").Count(), CacheWrite1h: counts.Find("cacheWrite1h").Count(),
	}
	reply.StatedUSD, _ = strconv.ParseFloat(string(counts.Find("cost", "total").Raw()), 64)
	if !t.Forked || !at.Before(t.StartedAt) {
		t.Tally.Add(&reply)
	}
	return reply.Prompt() + reply.Output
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
