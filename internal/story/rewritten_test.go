package story_test

import (
	"strings"
	"testing"

	"github.com/flocktop/flocktop/internal/board"
)

func TestARewrittenRecordKeepsItsPlaceAndTakesItsLastDraft(t *testing.T) {
	prompt := func(id, text string) string { return `{"id":"` + id + `","type":"user","content":"` + text + `"}` }
	reply := func(id, status string) string {
		return `{"id":"` + id + `","type":"gemini","model":"m","toolCalls":[{"id":"c` + id + `","name":"glob","status":"` + status + `"}]}`
	}
	ref := transcript(t, "gemini", "session-1.jsonl", strings.Join([]string{
		`{"sessionId":"s","messages":[` + prompt("a", "One") + `,` + reply("b", "executing") + `]}`,
		prompt("c", "Two"), reply("d", "executing"), prompt("e", "Three"),
		reply("b", "error"), prompt("c", "Again"),
		`{"$set":{"messages":[` + prompt("a", "Again") + `,` + reply("d", "success") + `]}}`,
		strings.TrimSuffix(reply("d", "error"), "}]}"), "",
	}, "\r\n"))
	var told []string
	for _, e := range read(t, ref, board.StoryQuery{}).Entries {
		if e.Call != nil {
			e.Text = string(e.Call.Status)
		}
		told = append(told, e.Text)
	}
	equal(t, "the story", told, []string{"One", "failed", "Two", "done", "Three"})
}
