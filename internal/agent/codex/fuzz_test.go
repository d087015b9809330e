package codex

import (
	"strings"
	"testing"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/skim"
)

// FuzzMessages gives any text to the readers of the daemon's requests, of titles, and of the scripts and output of tool calls.
func FuzzMessages(f *testing.F) {
	for _, seed := range []string{
		`{"id":1,"method":"` + commandApproval + `","params":{"itemId":"a","command":"bash -lc 'ls'","startedAtMs":5}}`,
		`{"id":2,"method":"` + userInput + `","params":{"questions":[{"id":"q","question":"Red?","options":[{"label":"Yes"}]}]}}`,
		`{"id":3,"method":"` + elicitation + `","params":{"message":"Run?","_meta":{"codex_approval_kind":"mcp_tool_call"}}}`,
		"[ ! ] Action Required | Fix login | api", `await tools.exec_command({cmd: "ls", a: {b: '}'}})`, `[{"name":"a","enabled":true}]`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, said string) {
		var m message
		if skim.Decode([]byte(said), &m) == nil {
			if r, ok := parseRequest(m); ok && (r.id != string(m.ID) || r.answerable() && r.method != m.Method) {
				t.Errorf("%s would be answered as %+v", said, r)
			}
		}
		if title := parseTitle(said); !strings.Contains(said, title.name) || !strings.Contains(said, title.folder) {
			t.Errorf("the title %q reads as %+v", said, title)
		}
		for _, piece := range splitObjects(said) {
			if !strings.Contains(said, piece) {
				t.Errorf("%q is not in %q", piece, said)
			}
		}
		unwrap(said)
		readObject(said, new(board.ToolCall))
		_, _ = serversOff([]byte(said))
	})
}
