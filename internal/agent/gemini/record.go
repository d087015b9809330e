package gemini

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/skim"
	"github.com/flocktop/flocktop/internal/usage"
)

const (
	snapshotTag  = "<state_snapshot>"
	completeTool = "complete_task"
)

// record is a message.
type record struct {
	id, kind, model []byte
	at              time.Time
	content, calls  []byte // JSON
	tokens          []byte // JSON
}

// listener takes what a transcript holds.
type listener interface {
	header(name []byte, value *skim.Cursor)
	message(r *record) error
}

// walk reads a line: the header, a message or an edit. The older format is one header that holds the messages.
func walk(c *skim.Cursor, to listener) error {
	header := func(name []byte) {
		if string(name) != "messages" {
			to.header(name, c)
			return
		}
		for range c.Elements() {
			_ = walk(skim.New(c.Raw()), to) // one that is not known costs only itself
		}
	}
	var r record
	for name := range c.Members() {
		switch string(name) {
		case "id":
			r.id = c.Word()
		case "type":
			r.kind = c.Word()
		case "timestamp":
			r.at = c.Time()
		case "model":
			r.model = c.Word()
		case "content":
			r.content = c.Raw()
		case "toolCalls":
			r.calls = c.Raw()
		case "tokens":
			r.tokens = c.Raw()
		case "$patch", "$rewindTo":
			return nil
		case "$set":
			for name := range c.Members() {
				header(name)
			}
		default:
			if bytes.HasPrefix(name, []byte("$")) {
				return agent.UnknownRecordError(name)
			}
			header(name)
		}
	}
	if c.Err() != nil || r.kind == nil {
		return c.Err()
	}
	return to.message(&r)
}

// readWhole returns a chat in the older format.
func readWhole(path string) ([]byte, files.Stamp, error) {
	file, stamp, err := files.Open(path)
	if err != nil {
		return nil, stamp, err
	}
	defer file.Close()
	data, err := io.ReadAll(file)
	return bytes.TrimPrefix(data, []byte("\ufeff")), stamp, err
}

// reply returns the response that a message records. Its input includes the cache, and its output leaves out the thoughts.
func (r *record) reply() (usage.Reply, bool) {
	if string(r.kind) != "gemini" || !bytes.HasPrefix(r.tokens, []byte("{")) {
		return usage.Reply{}, false
	}
	tokens := skim.New(r.tokens)
	count := func(name string) int64 { return tokens.Find(name).Count() }
	cached := min(count("cached"), count("input"))
	return usage.Reply{
		Model: string(r.model), At: r.at,
		Input: count("input") - cached + count("tool"), CacheRead: cached, Output: count("output") + count("thoughts"),
	}, true
}

// isMadeUp reports whether a reply is the CLI's own, which follows a summary that stands in the user's place.
func (r *record) isMadeUp() bool {
	return r.model == nil && r.tokens == nil && r.calls == nil && bytes.HasPrefix(r.content, []byte("["))
}

func (r *record) isCancel() bool {
	return (string(r.kind) == "info" || string(r.kind) == "warning") && strings.HasPrefix(skim.Text(textOf(r.content)), "Request cancelled")
}

// isTyped reports whether the text of a user's message is a prompt. One that holds the results of calls has none.
func isTyped(said []byte) bool {
	return said != nil && !slices.ContainsFunc([]string{"<session_context>", "<hook_context>", snapshotTag}, func(tag string) bool {
		return bytes.HasPrefix(said[1:], []byte(tag))
	})
}

func isOver(status string) bool {
	return status == "success" || status == "error" || status == "cancelled"
}
