package qwen

import (
	"bytes"
	"time"

	"github.com/flocktop/flocktop/internal/agent/gemini/family"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/usage"
)

// The events of its telemetry that matter.
const (
	responseEvent = "qwen-code.api_response"
	errorEvent    = "qwen-code.api_error"
)

// record is the members of a line that matter. The last five are JSON.
type record struct {
	id, kind, subtype, model, version, branch []byte
	at                                        time.Time
	window                                    int64
	copied                                    bool // from the session that this one is a fork of

	cwd, message, counts, result, system []byte
}

// parse reports false for a line that is damaged, or of no use.
func (r *record) parse(line []byte) (bool, error) {
	c := skim.New(line)
	for name := range c.Members() {
		switch string(name) {
		case "uuid":
			r.id = c.Word()
		case "type":
			r.kind = c.Word()
		case "subtype":
			if r.subtype = c.Word(); bytes.HasSuffix(r.subtype, []byte("_snapshot")) {
				return false, nil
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
			r.window = c.Count()
		case "version":
			r.version = c.Word()
		case "gitBranch":
			r.branch = c.Word()
		case "cwd":
			r.cwd = c.Raw()
		}
	}
	return c.Err() == nil, c.Err()
}

func (r *record) parts() *skim.Cursor { return skim.New(r.message).Find("parts") }

// typed returns a prompt as a JSON string. The parts after the first are the files that it names.
func (r *record) typed() []byte {
	parts := r.parts()
	for range parts.Elements() {
		if said := parts.Find("text"); said.Peek() == '"' {
			return said.Raw()
		}
	}
	return nil
}

// told is what a tool_result says of its call.
func (r *record) told(brief bool) board.ToolCall {
	return family.Result(skim.New(r.result).Find("status").Text(), r.parts(), brief)
}

func (r *record) isCancelled() bool {
	return string(skim.New(r.result).Find("status").Word()) == "cancelled"
}

// asker tells whose request an event is about: "<session>########<turn>" is the
// conversation's own, and "<session>#<agent>#<round>" a subagent's.
func asker(event *skim.Cursor) (subagent string, own bool) {
	_, rest, _ := bytes.Cut(event.Find("prompt_id").Word(), []byte("#"))
	name, _, _ := bytes.Cut(rest, []byte("#"))
	return string(name), len(name) == 0 && len(rest) > 0
}

// replyIn reads a responseEvent. Each response has one, those of subagents and housekeeping too.
func replyIn(event *skim.Cursor, at time.Time) usage.Reply {
	count := func(name string) int64 { return event.Find(name).Count() }
	prompt, thoughts := count("input_token_count"), count("thoughts_token_count")
	cached := min(count("cached_content_token_count"), prompt)
	reply := usage.Reply{Model: event.Find("model").Text(), At: at, Input: prompt - cached, CacheRead: cached, Output: count("output_token_count")}
	if count("total_token_count") >= prompt+reply.Output+thoughts { // only some providers count thoughts as output
		reply.Output += thoughts
	}
	return reply
}
