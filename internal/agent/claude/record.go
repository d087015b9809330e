package claude

import (
	"bytes"
	"time"

	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/usage"
)

// record is the few fields of a transcript line that matter. Its slices alias the line.
type record struct {
	kind, subtype []byte
	at            time.Time
	cwd, branch   []byte
	version       []byte
	sidechain     bool
	injected      bool // written by the CLI, not typed
	apiError      bool
	origin        []byte // origin.kind
	mode          []byte
	postTokens    int64

	sessionID      []byte
	processSession []byte // session_id: the session that the writing process began with
	copied         bool   // it says that it was made in another session
	requestedModel []byte

	messageID, model, stop []byte
	blocks                 []block
	usage                  usage.Reply
	billed                 bool

	last lastReply
}

// lastReply outlives its line. A reply has a line for each block, and most repeat its usage.
type lastReply struct {
	text  skim.Echo
	usage usage.Reply
	// entered is its id, if the ledger has taken it. A line with the same id and usage is then left unread.
	entered []byte
}

// block is one part of a message's content.
type block struct {
	kind, id, name []byte
	text, input    []byte // JSON
	failed         bool
}

// extent is how far parse got.
type extent int

const (
	whole      extent = iota
	kindOnly          // it is neither a message nor a system record
	resultOnly        // the ids of its tool results are all that was read
	repeatOnly        // it bills what the last reply did
)

// parse reads a line, and stops as soon as the rest cannot matter. Most bytes
// are in tool results and in copies of the system prompt, which are never walked.
func (r *record) parse(c *skim.Cursor, openCalls int) extent {
	*r = record{blocks: r.blocks[:0], last: r.last}
	for name := range c.Members() {
		switch string(name) {
		case "type":
			switch r.kind = c.Word(); string(r.kind) {
			case "user", "assistant", "system":
			default:
				return kindOnly
			}
		case "attachment":
			r.kind = name
			return kindOnly
		case "message":
			if extent := r.parseMessage(c, openCalls); extent != whole {
				return extent
			}
		case "subtype":
			r.subtype = c.Word()
		case "timestamp":
			r.at = c.Time()
		case "cwd":
			r.cwd = c.Raw()
		case "gitBranch":
			r.branch = c.Raw()
		case "version":
			r.version = c.Word()
		case "isSidechain":
			r.sidechain = c.Bool()
		case "isMeta", "isCompactSummary":
			r.injected = c.Bool() || r.injected
		case "isApiErrorMessage":
			r.apiError = c.Bool()
		case "origin":
			r.origin = c.Find("kind").Word()
		case "permissionMode":
			r.mode = c.Word()
		case "compactMetadata":
			r.postTokens = c.Find("postTokens").Count()
		case "sessionId":
			r.sessionID = c.Word()
		case "session_id":
			r.processSession = c.Word()
		case "requestSessionId", "forkedFrom":
			r.copied = c.Peek() != 'n'
		case "requestedModel":
			r.requestedModel = c.Word()
		}
	}
	return whole
}

func (r *record) parseMessage(c *skim.Cursor, openCalls int) extent {
	for name := range c.Members() {
		switch string(name) {
		case "id":
			r.messageID = c.Word()
		case "model":
			r.model = c.Word()
		case "stop_reason":
			r.stop = c.Word()
		case "usage":
			r.billed = c.Peek() == '{'
			last := &r.last
			repeats := c.Repeats(&last.text, func(c *skim.Cursor) {
				last.usage = usage.Reply{}
				parseUsage(c, &last.usage)
			})
			if repeats && len(last.entered) > 0 && bytes.Equal(last.entered, r.messageID) {
				return repeatOnly
			}
			r.usage = last.usage
		case "content":
			if r.parseContent(c, openCalls) == resultOnly {
				return resultOnly
			}
		}
	}
	return whole
}

func (r *record) parseContent(c *skim.Cursor, openCalls int) extent {
	if c.Peek() == '"' {
		r.blocks = append(r.blocks, block{kind: []byte("text"), text: c.Raw()})
		return whole
	}
	for range c.Elements() {
		r.blocks = append(r.blocks, block{})
		b := &r.blocks[len(r.blocks)-1]
		for name := range c.Members() {
			switch string(name) {
			case "type":
				b.kind = c.Word()
			case "id":
				b.id = c.Word()
			case "name":
				b.name = c.Word()
			case "text":
				b.text = c.Raw()
			case "input":
				b.input = c.Raw()
			case "is_error":
				b.failed = c.Bool()
			case "tool_use_id":
				b.id = c.Word()
				// With more calls open, more results could follow in this line.
				if string(r.kind) == "user" && len(r.blocks) >= openCalls {
					b.kind = []byte("tool_result")
					return resultOnly
				}
			}
		}
	}
	return whole
}

func parseUsage(c *skim.Cursor, u *usage.Reply) {
	for name := range c.Members() {
		switch string(name) {
		case "input_tokens":
			u.Input = c.Count()
		case "output_tokens":
			u.Output = c.Count()
		case "cache_read_input_tokens":
			u.CacheRead = c.Count()
		case "cache_creation_input_tokens":
			u.CacheWrite = c.Count()
		case "cache_creation":
			u.CacheWrite1h = c.Find("ephemeral_1h_input_tokens").Count()
		case "speed":
			u.Fast = string(c.Word()) == "fast"
		case "inference_geo":
			u.USOnly = string(c.Word()) == "us"
		}
	}
}
