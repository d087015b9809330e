package agent

import (
	"strings"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

// StartupDialog returns a signal if the screen of a process that has no session
// yet holds one of these headings, and none otherwise.
func StartupDialog(screen string, p *proc.Process, headings ...string) []Signal {
	for line := range strings.Lines(screen) {
		for _, heading := range headings {
			if strings.Contains(line, heading) {
				return []Signal{{
					Source: "screen", Trust: Shown, Saw: "a start-up dialog",
					State: board.Waiting, Reason: board.Dialog, Since: p.StartedAt,
					Prompt: &board.Prompt{Text: strings.Trim(line, " │>\n")},
				}}
			}
		}
	}
	return nil
}
