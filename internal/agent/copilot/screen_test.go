package copilot

import (
	"errors"
	"testing"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
)

func TestNoKeyAnswersAnEditThatCouldBeAnother(t *testing.T) {
	const screen = `╭──────────────────────────────────────╮
│ Do you want to update web/main.go?   │
│ ❯ 1. Yes                             │
│   2. No                              │
│ enter to select · esc to cancel      │
╰──────────────────────────────────────╯`
	edit := func(path string) request { return request{Call: agent.Call{Tool: forEdit}, Subject: path} }
	for other, want := range map[string]error{"/src/web/main.go": nil, "/src/web/util.go": nil, "/src/api/main.go": agent.ErrLookAlike} {
		own := edit("/src/web/main.go")
		step, err := permissionKeys(own, []request{own, edit(other)})(screen, board.Allow, true)
		if !errors.Is(err, want) || err == nil && step.Key != "1" {
			t.Errorf("beside %s: %+v, %v", other, step, err)
		}
	}
}
