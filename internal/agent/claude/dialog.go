package claude

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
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
	var dialog string
	if len(open) > 1 {
		screen, _ := pass.Screen(r.process, agent.Closely)
		dialog = squeeze(dialogIn(screen))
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
		return cmp.Or(
			cmp.Compare(shownLength(dialog, b.call), shownLength(dialog, a.call)),
			cmp.Compare(unlikely(a), unlikely(b)),
			cmp.Compare(distance(a), distance(b)))
	})
	if best.by != nil {
		best.by.waiting = true
	}
	return best.call
}

// shownLength is how much of a call's subject a dialog shows; 0 if it shows another's.
func shownLength(dialog string, call *agent.Call) int {
	subject := strings.TrimPrefix(call.Text, call.Tool+": ")
	if call.Tool == "Edit" || call.Tool == "Write" {
		subject = subject[strings.LastIndexByte(subject, '/')+1:]
	}
	const enough = 120
	subject = squeeze(subject)
	if subject = subject[:min(len(subject), enough)]; !strings.Contains(dialog, subject) {
		return 0
	}
	return len(subject)
}

// squeeze drops white space, which wrapping adds and takes away.
func squeeze(s string) string { return strings.Join(strings.Fields(s), "") }

// dialogIn returns the screen below its last full rule, which is where a dialog is drawn.
func dialogIn(screen string) string {
	return screen[max(strings.LastIndex(screen, "──────────\n"), strings.LastIndex(screen, "╭──────────"), 0):]
}

// showsPermissionDialog needs the question and a menu under it: a reply may hold the words too.
func showsPermissionDialog(screen string) bool {
	dialog := dialogIn(screen)
	at := max(strings.LastIndex(dialog, "Do you want to "), strings.LastIndex(dialog, "Would you like to proceed?"))
	return at >= 0 && strings.Contains(dialog[at:], "❯ ") && strings.Contains(dialog[at:], "1. Yes")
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
