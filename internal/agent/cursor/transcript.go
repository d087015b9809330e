package cursor

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/stored"
	"github.com/flocktop/flocktop/internal/skim"
)

type transcript struct{ agent.Conversation }

// Add implements agent.Fold.
func (t *transcript) Add(line []byte) error {
	record := skim.New(line)
	switch kind := cmp.Or(record.Find("role").Text(), record.Find("type").Text()); kind {
	case "user", "assistant":
		blocks := record.Find("message", "content")
		for range blocks.Elements() {
			t.addBlock(kind, blocks)
		}
	case "turn_ended":
		switch record.Find("status").Text() {
		case "error":
			t.Fail(record.Find("error").Text())
		case "aborted":
			t.End(agent.Interrupted)
		default:
			t.End(agent.Done)
		}
	default:
		return agent.UnknownRecordError(kind)
	}
	return nil
}

func (t *transcript) addBlock(role string, block *skim.Cursor) {
	words := block.Find("text").Raw()
	switch {
	case block.Find("type").Text() == "tool_use":
		t.Continue()
		t.Called(nil, block.Find("name").Word(), block.Find("input").Raw())
		t.Returned(nil) // results are not recorded
	case len(words) == 0:
	case role == "assistant":
		t.Continue()
		t.Replied(words)
	case bytes.Contains(words, []byte("<user_query>")):
		_, query, _ := bytes.Cut(words, []byte("<user_query>"))
		query, _, _ = bytes.Cut(bytes.TrimSuffix(query, []byte(`"`)), []byte("</user_query>"))
		t.Begin()
		t.Prompted([]byte(`"` + string(query) + `"`))
	case !bytes.HasPrefix(words, []byte(`"<`)): // context that Cursor adds is no turn
		t.Begin()
		t.Prompted(words)
	}
}

// Settle implements agent.Fold.
func (t *transcript) Settle() {
	t.Conversation.Settle(stored.Describe)
	t.LastPrompt = strings.TrimSpace(t.LastPrompt)
}
