package rig

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/flocktop/flocktop/e2e/model"
)

// Launch says how the user starts an agent. The zero value is the plain command, in API, in the default tmux server.
type Launch struct {
	Args   []string
	Dir    string
	Home   string // the agent's own folder, if not the usual one
	Server string
	// Config is more lines for the config.toml that the first Codex of a home is given.
	Config string
}

// open opens the pane in which to start an agent.
func (w *World) open(l Launch, env []string) *Pane {
	w.Helper()
	w.needAgents()
	dir := cmp.Or(l.Dir, API)
	w.makeProject(dir)
	return w.Tmux(cmp.Or(l.Server, DefaultServer)).Open(dir, env...)
}

// Agent is what a user can do with any agent in a terminal.
// What it knows of the agent comes from the agent itself, never from flocktop.
type Agent struct {
	*Pane
	PID       int
	SessionID string // the agent's own

	kind   string // as flocktop names it: "claude"
	cursor string // the mark before the message box, and before a dialog's selected option
}

// ID is the id under which flocktop should list the agent.
func (a *Agent) ID() string {
	if a.SessionID == "" {
		return fmt.Sprintf("%s:pid-%d", a.kind, a.PID)
	}
	return a.kind + ":" + a.SessionID
}

// Expect waits until flocktop says these things of the agent's session.
func (a *Agent) Expect(checks ...Check) Session {
	a.w.Helper()
	return a.w.ExpectSession(a.ID(), checks...)
}

// Prompt sends a prompt, to which the model gives these replies and then model.Closing.
func (a *Agent) Prompt(text string, replies ...model.Step) {
	a.w.Helper()
	a.w.Model.Script(text, replies...)
	a.Submit(text)
}

// Chat has a whole turn, in which the model only gives this answer.
func (a *Agent) Chat(prompt, answer string) {
	a.w.Helper()
	a.Prompt(prompt, model.Say(answer))
	a.UntilShows(answer)
}

// Submit enters a line, such as a slash command, in the message box.
func (a *Agent) Submit(text string) {
	a.w.Helper()
	// The space closes the list of completions, which would take the Enter.
	a.Paste(text + " ")
	a.UntilMatches("^" + a.cursor + `.` + regexp.QuoteMeta(text))
	a.Press("Enter")
}

// Choose moves down the open dialog to the option whose label starts so, and takes it.
func (a *Agent) Choose(label string) {
	a.w.Helper()
	a.UntilShows(label)
	a.Read()
	const mostOptions = 9
	for range mostOptions {
		selected := a.selectedOption()
		if strings.HasPrefix(selected, label) {
			a.Press("Enter")
			return
		}
		a.Press("Down")
		a.w.Until(func() error {
			if now := a.selectedOption(); now == selected || now == "" {
				return fmt.Errorf("the dialog's selection has not moved from %q", selected)
			}
			return nil
		})
	}
	a.w.Fatalf("the dialog has no option %q", label)
}

// Dismiss presses Escape at the open dialog.
func (a *Agent) Dismiss() {
	a.w.Helper()
	a.Read()
	a.Press("Escape")
}

// selectedOption is the label after the last cursor on the screen. Those above it mark earlier prompts.
func (a *Agent) selectedOption() string {
	a.w.Helper()
	lines := regexp.MustCompile(a.cursor+` (?:\d\. )?(.+)`).FindAllStringSubmatch(a.Screen(), -1)
	if len(lines) == 0 {
		return ""
	}
	return lines[len(lines)-1][1]
}
