package claude

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

// candidate is a tool call that a dialog could be about.
type candidate struct {
	call *agent.Call
	by   *subagent // nil for the session's own
}

// openCalls returns the calls that have not begun to run, in the session and its subagents.
func openCalls(s *session) []candidate {
	if s == nil {
		return nil
	}
	var open []candidate
	add := func(t *transcript, by *subagent) {
		for i := range t.Calls {
			if !t.Calls[i].Started {
				open = append(open, candidate{&t.Calls[i], by})
			}
		}
	}
	add(s.main, nil)
	for _, sub := range s.subagents {
		if sub.running {
			add(sub.transcript, sub)
		}
	}
	return open
}

// askingCall returns the call that the dialog opened at dialogAt is about, or
// nil if none is open. It marks the subagent that made it as waiting.
//
// A transcript does not say which of several open calls asks. The screen does,
// where it can be read. Otherwise it is the first of the latest batch before the dialog.
func askingCall(pass *agent.Pass, r *run, s *session, dialogAt time.Time) *agent.Call {
	open := openCalls(s)
	if len(open) == 0 {
		return nil
	}
	if len(open) > 1 {
		if d, ok := r.shownDialog(pass); ok {
			if shown := slices.DeleteFunc(slices.Clone(open), func(c candidate) bool { return !d.isAbout(c.call) }); len(shown) > 0 {
				open = shown
			}
		}
	}
	const sameBatch = 250 * time.Millisecond
	distance := func(c candidate) time.Duration { return dialogAt.Sub(c.call.At).Abs() / sameBatch }
	unlikely := func(c candidate) int {
		if rarelyAsks(c.call.Tool) {
			return 1
		}
		return 0
	}
	best := slices.MinFunc(open, func(a, b candidate) int {
		if byTool := cmp.Compare(unlikely(a), unlikely(b)); byTool != 0 || a.by == b.by { // one agent's calls ask in their order
			return byTool
		}
		return cmp.Compare(distance(a), distance(b))
	})
	if best.by != nil {
		best.by.waiting = true
	}
	return best.call
}

func (r *run) shownDialog(pass *agent.Pass) (dialog, bool) {
	screen, _ := pass.Screen(r.viewer, agent.Closely)
	return readDialog(screen)
}

// serversQuestion returns what an MCP server asks, which only the screen tells.
func serversQuestion(pass *agent.Pass, r *run) *board.Prompt {
	screen, _ := pass.Screen(r.viewer, agent.Loosely)
	asked, _, _ := strings.Cut(dialogIn(screen), cursor)
	lines := agent.Filled(strings.Split(asked, "\n"))
	if len(lines) < 3 || !strings.Contains(lines[1], "requests your input") {
		return &board.Prompt{Text: "An MCP server asks for your input"}
	}
	return &board.Prompt{Text: strings.Join(strings.Fields(strings.Join(lines[2:], " ")), " "), Detail: strings.TrimSpace(lines[1])}
}

// dialogIn returns the screen below its last full rule, which is where a dialog is drawn.
func dialogIn(screen string) string {
	return screen[max(strings.LastIndex(screen, "──────────\n"), strings.LastIndex(screen, "╭──────────"), 0):]
}

// startupDialog returns a signal if the process's screen shows a dialog that
// comes before any session: folder trust, the resume picker, first-run set-up.
func startupDialog(pass *agent.Pass, p *proc.Process) []agent.Signal {
	screen, _ := pass.Screen(p, agent.Loosely)
	dialog := dialogIn(screen)
	if !strings.Contains(dialog, "❯") && !strings.Contains(dialog, "to cancel") {
		return nil
	}
	return agent.StartupDialog(dialog, p,
		"Trust this folder?", "Do you trust the files in this folder?", "Settings Warning", "Settings Error",
		"Resume session", "Resume Session", "Choose the text style", "Select login method",
		"Detected a custom API key", "Bypass Permissions mode", "MCP server found", "MCP servers found")
}
