package codex

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"path"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/story"
)

// Story implements agent.Narrator.
func (*Codex) Story(ctx context.Context, ref board.StoryRef) (story.Source, error) {
	var (
		n      narrator
		unpack story.Unpacker
	)
	if strings.HasSuffix(ref.Transcript, ".json") {
		return n.load(ref.Transcript)
	}
	if strings.HasSuffix(ref.Transcript, ".zst") {
		unpack = unzstd
	}
	lines, err := story.OpenLines(ref.Transcript, n.parse, unpack)
	if err != nil {
		return nil, err
	}
	if ref.Subagent != "" {
		if err := n.readHead(ctx, lines); err != nil {
			_ = lines.Close()
			return nil, err
		}
	}
	return lines, nil
}

func unzstd(packed io.Reader) (io.ReadCloser, error) {
	const maxWindow = 64 << 20
	decoder, err := zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}

// narrator knows a subagent's place in its tree, and where its copy of the parent's history ends.
type narrator struct {
	agentPath string
	skipBelow int64
	ownFrom   time.Time // in a rollout without ordinals
}

func (n *narrator) readHead(ctx context.Context, lines *story.Lines) error {
	var (
		ro     rollout
		count  int
		copied bool
	)
	err := lines.Each(ctx, func(line []byte) bool {
		_ = ro.Add(line) // a damaged line costs that line alone
		count, copied = count+1, copied || ro.Copying
		return count < 2 || ro.Copying
	})
	n.agentPath, n.skipBelow = ro.AgentPath, ro.SkipBelow
	if copied {
		if n.ownFrom = ro.LastAt; ro.Copying {
			n.ownFrom = ro.LastAt.Add(time.Millisecond)
		}
	}
	return err
}

// load reads the single JSON document of May 2025.
func (n *narrator) load(path string) (story.Source, error) {
	data, err := files.Read(path)
	if err != nil {
		return nil, err
	}
	loaded := &story.Loaded{Revision: uint64(len(data))}
	items := skim.New(bytes.TrimPrefix(data, []byte("\ufeff"))).Find("items")
	for range items.Elements() {
		var rec story.Record
		if n.parse(items.Raw(), &rec) == nil {
			loaded.Records = append(loaded.Records, rec)
		}
	}
	return loaded, items.Err()
}

// teller adds the entries of one line.
type teller struct {
	*narrator
	rec *story.Record
	at  time.Time
}

func (t teller) add(kind board.EntryKind, text string) {
	t.rec.Add(board.Entry{Kind: kind, At: t.at, Text: text})
}

func (n *narrator) parse(line []byte, rec *story.Record) error {
	var e envelope
	err := e.read(line, n.skipBelow)
	switch t := (teller{narrator: n, rec: rec, at: e.at}); {
	case err != nil, e.early, e.at.Before(n.ownFrom):
	case !e.wrapped && string(e.kind) == "message":
		t.bareMessage(skim.New(line))
	case !e.wrapped:
		t.item(skim.New(line))
	case string(e.kind) == "event_msg":
		t.event(&e.payload)
	case string(e.kind) == "response_item":
		t.item(&e.payload)
	case string(e.kind) == "compacted":
		t.add(board.EntryCompaction, "")
	}
	return err
}

// event takes an event_msg. Prompts and replies come from these, as the model's own messages hold injected text too.
func (t teller) event(event *skim.Cursor) {
	switch string(event.Find("type").Word()) {
	case "user_message":
		t.prompt(event.Find("message").Text())
	case "agent_message":
		t.add(board.EntryReply, event.Find("message").Text())
	case "task_complete", "turn_complete":
		if failure := event.Find("error"); failure.Peek() == '{' {
			message := failure.Find("message").Text()
			t.add(board.EntryError, cmp.Or(skim.New([]byte(message)).Find("error", "message").Text(), message, "the turn failed"))
		}
		t.rec.Add(board.Entry{Kind: board.EntryTurnEnd, At: t.at, Took: time.Duration(event.Find("duration_ms").Count()) * time.Millisecond})
	case "turn_aborted":
		t.add(board.EntryInterrupt, strings.TrimPrefix(event.Find("reason").Text(), "interrupted"))
	case "item_completed":
		switch item := event.Find("item"); string(item.Find("type").Word()) {
		case "UserMessage":
			t.prompt(allText(item.Find("content")))
		case "AgentMessage":
			t.add(board.EntryReply, allText(item.Find("content")))
		case "Plan":
			t.add(board.EntryReply, item.Find("text").Text())
		default:
			t.completed(event, item)
		}
	}
}

// prompt leaves out what an editor puts before the user's words.
func (t teller) prompt(typed string) {
	if _, request, found := strings.Cut(typed, "## My request for Codex:"); found && strings.HasPrefix(strings.TrimSpace(typed), "# ") {
		typed = request
	}
	if !injected(typed) {
		t.add(board.EntryPrompt, typed)
	}
}

func injected(said string) bool {
	for _, start := range [...]string{
		"<environment_context>", "<user_instructions>", "<permissions instructions>", "<subagent_notification>",
		"<turn_aborted>", "<codex_internal_context", "# AGENTS.md instructions",
	} {
		if strings.HasPrefix(said, start) {
			return true
		}
	}
	return false
}

func (t teller) bareMessage(message *skim.Cursor) {
	switch said := allText(message.Find("content")); string(message.Find("role").Word()) {
	case "assistant":
		t.add(board.EntryReply, said)
	case "user":
		t.prompt(said)
	}
}

// allText joins the parts of a message's content.
func allText(content *skim.Cursor) string {
	var parts []string
	for range content.Elements() {
		if kind := content.Find("type").Word(); bytes.HasSuffix(kind, []byte("image")) {
			parts = append(parts, "[image]")
		} else if said := content.Find("text").Text(); said != "" {
			parts = append(parts, said)
		}
	}
	return strings.Join(parts, "\n")
}

// item takes what the model said or was told.
func (t teller) item(item *skim.Cursor) {
	switch string(item.Find("type").Word()) {
	case "function_call":
		t.call(item, "arguments")
	case "custom_tool_call":
		t.call(item, "input")
	case "local_shell_call":
		t.call(item, "action")
	case "function_call_output", "custom_tool_call_output", "local_shell_call_output":
		t.rec.Tell(board.CallResult{ID: item.Find("call_id").Text(), At: t.at, Told: outcome(item.Find("output"))})
	case "web_search_call":
		about := cmp.Or(item.Find("action", "query").Text(), item.Find("action", "url").Text())
		t.rec.Add(board.Entry{
			Kind: board.EntryCall, At: t.at, Text: strings.TrimSuffix("Web search: "+about, ": "),
			Call: &board.ToolCall{Tool: "web_search", Status: board.CallDone},
		})
	case "agent_message":
		t.received(item)
	case "message":
		if string(item.Find("role").Word()) == "developer" {
			t.rec.Capacity = capacityIn(allText(item.Find("content")))
		}
	}
}

// capacityIn reads "There are N available concurrency slots", of which the session itself takes one.
func capacityIn(instructions string) *int {
	before, _, found := strings.Cut(instructions, " available concurrency slots")
	if slots := agent.NumberAfter(before[strings.LastIndexByte(before, ' ')+1:], ""); found && slots != nil && *slots > 0 {
		return new(*slots - 1)
	}
	return nil
}

// received takes a message from another agent.
func (t teller) received(message *skim.Cursor) {
	e := board.Entry{Kind: board.EntryMessage, At: t.at, From: t.agentName(message.Find("author").Text())}
	e.Text = allText(message.Find("content"))
	if _, payload, found := strings.Cut(e.Text, "\nPayload:"); found {
		e.Text = payload
	}
	content := message.Find("content")
	for range content.Elements() {
		e.Text += content.Find("encrypted_content").Text()
	}
	t.rec.Add(sealed(e))
}

// sealed drops the text of a message that is a Fernet token.
func sealed(e board.Entry) board.Entry {
	if strings.HasPrefix(strings.TrimSpace(e.Text), "gAAAA") {
		e.Text, e.Sealed = "", true
	}
	return e
}

func (n *narrator) agentName(agentPath string) string {
	if n.agentPath != "" && agentPath == path.Dir(n.agentPath) {
		return board.Parent
	}
	return cmp.Or(strings.TrimPrefix(agentPath, "/root/"), "another agent")
}
