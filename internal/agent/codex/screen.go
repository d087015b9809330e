package codex

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/terminal"
	"github.com/flocktop/flocktop/internal/text"
)

const cursor = "›"

// The lines that open each kind of dialog.
const (
	asksToRun   = "Would you like to run the following command?"
	asksToPatch = "Would you like to make the following edits?"
	asksForTool = "Allow the "
	asksToPick  = "Question "
)

// dialog is an approval or a question on the screen.
type dialog struct {
	agent.Menu
	heading string
	body    []string // the lines between the heading and the items
}

func readDialog(screen string) (d dialog, ok bool) {
	if d.Menu, ok = agent.ReadMenu(screen, cursor); !ok || d.Selected < 0 || !showsDialog(d.Hints()) || slices.ContainsFunc(d.Below, isRule) {
		return d, false
	}
	// A command may quote a heading, so the dialog's own is the first after the last thing said.
	for at, line := range slices.Backward(d.Above) {
		if line != "" && line[0] != ' ' {
			break
		}
		if heading, rest, found := cutHeading(d.Above[at:]); found {
			d.heading, d.body = heading, agent.Filled(rest)
		}
	}
	for i, line := range d.body {
		d.body[i] = strings.TrimRight(strings.TrimPrefix(line, "  "), " ")
	}
	return d, d.heading != ""
}

// cutHeading takes a heading from the start of some lines. In a narrow pane it has several.
func cutHeading(lines []string) (heading string, rest []string, found bool) {
	const mostLines = 5
	for i, line := range lines[:min(len(lines), mostLines)] {
		if line = strings.TrimSpace(line); line == "" {
			break
		}
		heading = strings.TrimSpace(heading + " " + line)
		if heading == asksToRun || heading == asksToPatch || strings.HasPrefix(heading, asksForTool) && strings.Contains(heading, " MCP server") ||
			strings.HasPrefix(heading, asksToPick) && strings.HasSuffix(heading, "unanswered)") {
			return heading, lines[i+1:], true
		}
	}
	return "", nil, false
}

func showsDialog(screen string) bool {
	screen = agent.Squeeze(screen)
	return strings.Contains(screen, "esctocancel") || strings.Contains(screen, "entertosubmit")
}

func isRule(line string) bool { return strings.HasPrefix(line, "──────────") }

// command is the one that the dialog asks to run, as far as there is room for it.
func (d *dialog) command() (string, agent.Part) {
	at := slices.IndexFunc(d.body, func(line string) bool { return strings.HasPrefix(line, "$ ") })
	if at < 0 {
		return "", agent.Whole
	}
	lines, part := d.body[at:], agent.Whole
	if last := lines[len(lines)-1]; strings.HasPrefix(last, "[… ") && strings.HasSuffix(last, "view all") {
		lines, part = lines[:len(lines)-1], agent.Start
	}
	return text.Visible(strings.TrimPrefix(strings.Join(lines, "\n"), "$ ")), part
}

// isAbout reports whether the dialog is this call's.
func (d *dialog) isAbout(call *agent.Call) bool {
	kind, subject, _ := strings.Cut(call.Text, ": ")
	switch {
	case call.Asks == board.Question:
		return d.questionOf(call) >= 0
	case d.heading == asksToRun:
		command, part := d.command()
		return kind == "Shell" && agent.Shows(command, subject, part)
	case d.heading == asksToPatch && kind == "Patch":
		body := agent.Squeeze(strings.Join(d.body, ""))
		files := strings.Split(subject, ", ")
		return !slices.ContainsFunc(files, func(file string) bool { return !strings.Contains(body, agent.Squeeze(path.Base(file))) })
	}
	shown, ok := d.describe()
	return ok && shown.Text == call.Text
}

// describe is for a dialog whose call is not known for certain. It reports false unless the whole of what is asked is on the screen.
func (d *dialog) describe() (shown agent.Description, whole bool) {
	switch {
	case d.heading == asksToRun:
		command, part := d.command()
		shown.Text, whole = "Shell: "+command, part == agent.Whole && command != ""
	case strings.HasPrefix(d.heading, asksForTool):
		shown.Text, whole = strings.Join(append([]string{d.heading}, d.body...), "\n"), true
	case strings.HasPrefix(d.heading, asksToPick):
		shown.Text, shown.Asks = strings.Join(d.body, "\n"), board.Question
	default:
		shown.Text = strings.Join(append([]string{d.heading}, d.body...), "\n")
	}
	return shown.Clean(), whole
}

// questionOf returns which of a call's questions is on the screen, or -1.
func (d *dialog) questionOf(call *agent.Call) int {
	var number, count int
	if n, _ := fmt.Sscanf(d.heading, asksToPick+"%d/%d", &number, &count); n != 2 || count != len(call.Questions) || number < 1 || number > count {
		return -1
	}
	q := call.Questions[number-1]
	if !agent.Shows(strings.Join(d.body, ""), q.Text, agent.Whole) || len(d.Items) < len(q.Options) {
		return -1
	}
	for i, option := range q.Options {
		if label, _, _ := strings.Cut(d.Items[i], "  "); !agent.Shows(label, option.Label, agent.Start) {
			return -1
		}
	}
	return number - 1
}

// answerKeys returns how to answer a call's dialog.
func answerKeys(call agent.Call) func(screen, answer string, first bool) (agent.Step, error) {
	return func(screen, answer string, first bool) (agent.Step, error) {
		d, ok := readDialog(screen)
		switch {
		case !ok:
			return agent.Step{}, agent.ErrNoDialog
		case !d.isAbout(&call):
			return agent.Step{}, agent.ErrOtherDialog
		case answer == board.Deny:
			return agent.Step{Key: terminal.Escape, Last: true, GoesOn: strings.HasPrefix(d.heading, asksForTool)}, nil
		case call.Asks == board.Question:
			at := d.questionOf(&call)
			if first && at > 0 || !strings.Contains(agent.Squeeze(strings.Join(d.Below, "")), "tabtoaddnotes") {
				return agent.Step{}, agent.ErrBegun
			}
			return agent.Step{Key: agent.Digit(board.Picks(answer)[at][0]), Page: at, Last: at == len(call.Questions)-1}, nil
		}
		for i, item := range d.Items {
			d.Items[i], _, _ = strings.Cut(item, "  ") // a description may follow
		}
		key, found := d.Key("Yes, proceed (y)", "Yes, just this once (y)", "Allow")
		if !found {
			return agent.Step{}, agent.ErrNoPlainYes
		}
		return agent.Step{Key: key, Last: true}, nil
	}
}

// readBox returns what the message box holds. It stands between the last two rules.
func readBox(screen string) (draft string, ok bool) {
	box, below, found := agent.Framed(agent.Filled(strings.Split(screen, "\n")), isRule)
	if !found || showsDialog(strings.Join(below, "")) {
		return "", false
	}
	draft, ok = strings.CutPrefix(strings.Join(box, "\n"), cursor)
	if draft = strings.TrimSpace(draft); draft == "Ask Codex to do anything" {
		draft = ""
	}
	return draft, ok
}

// A dialog opens over a draft, and would take Enter for a yes. Tab sends a message too, or queues it during a turn.
func messageBox() *agent.Box {
	return &agent.Box{Read: readBox, Submit: terminal.Tab, Interrupt: terminal.Escape}
}
