package copilot

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/terminal"
	"github.com/flocktop/flocktop/internal/text"
)

const (
	cursor = "❯"
	// armTime is how long the screen may trail the events.
	armTime = 800 * time.Millisecond
)

func (s *session) handle() agent.Handle {
	h := agent.Handle{Resting: !s.events.Active(), Box: &agent.Box{
		Read: readBox, Submit: terminal.Enter, OnlyAtRest: true, // in a dialog, Enter is a yes
		DropsSubmit: true,
		Interrupt:   terminal.CtrlC,
		NoInterrupt: func(draft string) error {
			if draft != "" {
				return agent.ErrDraft // which the key would clear
			}
			return nil
		},
	}}
	switch asking := s.events.asking(); {
	case asking == nil:
	case asking.Asks == "":
		h.Dialog = &agent.Dialog{ReadyAt: asking.At.Add(armTime), Trails: true, Next: permissionKeys(*asking, slices.Clone(s.events.Requests))}
	case len(asking.Questions) == 1:
		h.Dialog = &agent.Dialog{ReadyAt: asking.At.Add(armTime), Trails: true, Next: questionKeys(asking.Questions[0])}
	}
	return h
}

// startup watches the screen of a process that has had no prompt. A dialog may open after the message box has shown.
func (c *Copilot) startup(pass *agent.Pass, p *proc.Process) []agent.Signal {
	const startTime = 30 * time.Second
	if slices.Contains(c.memory.Started, p.ID) {
		return nil
	}
	screen, _ := pass.Screen(p, agent.Loosely)
	if _, ready := readBox(screen); ready && pass.Now.Sub(p.StartedAt) > startTime {
		c.memory.Started = append(c.memory.Started, p.ID)
	}
	return agent.StartupDialog(strings.Join(lastFrame(screen), "\n"), p, "Do you trust the files in this folder?")
}

// lastFrame returns the lines inside the frame that ends a screen. Nothing that an agent says begins in the first column.
func lastFrame(screen string) (inside []string) {
	lines := agent.Filled(strings.Split(screen, "\n"))
	if len(lines) == 0 || !strings.HasPrefix(lines[len(lines)-1], "╰─") {
		return nil
	}
	for _, line := range slices.Backward(lines[:len(lines)-1]) {
		line, framed := strings.CutPrefix(line, "│")
		if !framed {
			break
		}
		inside = append(inside, strings.TrimSuffix(strings.TrimRight(line, " "), "│"))
	}
	slices.Reverse(inside)
	return inside
}

// quoted returns what the inner frame holds: a command, or some paths.
func quoted(lines []string) (shown string) {
	for _, line := range lines {
		if line, framed := strings.CutPrefix(strings.TrimSpace(line), "│"); framed {
			shown += strings.TrimSuffix(line, "│")
		}
	}
	return text.Visible(shown)
}

func (r *request) isShownBy(menu *agent.Menu) bool {
	body := text.Visible(agent.Squeeze(strings.Join(menu.Above, "")))
	switch r.Tool {
	case forCommand:
		return strings.HasSuffix(body, "runthiscommand?") && agent.Shows(quoted(menu.Above), r.Subject, agent.Whole)
	case forPath:
		return strings.HasSuffix(body, "allowthis?") && agent.Shows(quoted(menu.Above), r.Subject, agent.Whole)
	case forEdit:
		return strings.HasSuffix(body, agent.Squeeze(path.Base(r.Subject))+"?")
	}
	start, _, _ := strings.Cut(agent.Squeeze(r.Subject), "***")
	return start != "" && !strings.HasSuffix(body, "runthiscommand?") && strings.Contains(body, start)
}

// permissionKeys returns how to answer a request. open is all that wait, this one included.
func permissionKeys(r request, open []request) func(screen, answer string, first bool) (agent.Step, error) {
	return func(screen, answer string, _ bool) (agent.Step, error) {
		menu, ok := agent.ReadMenu(strings.Join(lastFrame(screen), "\n"), cursor)
		switch {
		case !ok || menu.Selected < 0 || !strings.HasSuffix(menu.Hints(), "tocancel"):
			return agent.Step{}, agent.ErrNoDialog
		case !r.isShownBy(&menu):
			return agent.Step{}, agent.ErrOtherDialog
		case slices.ContainsFunc(open, func(other request) bool { return other.Subject != r.Subject && other.isShownBy(&menu) }):
			return agent.Step{}, agent.ErrLookAlike // as two files of one name do
		case answer == board.Deny: // the other kinds of dialog may refuse only the call
			return agent.Step{Key: terminal.Escape, Last: true, GoesOn: r.Tool != forCommand && r.Tool != forEdit}, nil
		case menu.Selected == len(menu.Items)-1: // the No that takes a message, digits included
			return agent.Step{}, agent.ErrTyping
		}
		if key, found := menu.Key("Yes"); found {
			return agent.Step{Key: key, Last: true}, nil
		}
		return agent.Step{}, agent.ErrNoPlainYes
	}
}

func isRule(line string) bool { return strings.HasPrefix(line, "──────────") }

// questionKeys moves the cursor through a form's list, which has no numbers.
func questionKeys(q board.Choice) func(screen, answer string, first bool) (agent.Step, error) {
	return func(screen, answer string, _ bool) (agent.Step, error) {
		form, below, ok := agent.Framed(agent.Filled(strings.Split(screen, "\n")), isRule)
		if !ok || len(below) > 0 || !strings.HasSuffix(agent.Squeeze(strings.Join(form, "")), "esccancel") {
			return agent.Step{}, agent.ErrNoDialog
		}
		label := func(line string) string { return strings.TrimPrefix(strings.TrimSpace(line), cursor) }
		top := len(form) - len(q.Options)
		for top > 0 && !slices.EqualFunc(form[top:top+len(q.Options)], q.Options, func(line string, option board.Option) bool {
			return agent.Shows(label(line), option.Label, agent.Whole)
		}) {
			top--
		}
		if top <= 0 || !agent.Shows(text.Visible(strings.Join(form[:top], "")), "***"+q.Text+"***", agent.Whole) {
			return agent.Step{}, agent.ErrOtherDialog
		}
		at := slices.IndexFunc(form[top:top+len(q.Options)], func(line string) bool { return label(line) != strings.TrimSpace(line) })
		if answer == board.Deny {
			return agent.Step{Key: terminal.Escape, Last: true, GoesOn: true}, nil
		}
		switch want := board.Picks(answer)[0][0]; {
		case at < 0:
			return agent.Step{}, agent.ErrTyping
		case at < want:
			return agent.Step{Key: terminal.Down, Page: at}, nil
		case at > want:
			return agent.Step{Key: terminal.Up, Page: at}, nil
		}
		return agent.Step{Key: terminal.Enter, Page: at, Last: true}, nil
	}
}

// readBox returns what the message box holds. It stands between the last two rules, over a line or two of status.
func readBox(screen string) (draft string, ok bool) {
	box, below, found := agent.Framed(agent.Filled(strings.Split(screen, "\n")), isRule)
	if !found || len(below) == 0 || lastFrame(screen) != nil {
		return "", false
	}
	draft, ok = strings.CutPrefix(strings.Join(box, "\n"), cursor)
	return strings.TrimSpace(draft), ok
}
