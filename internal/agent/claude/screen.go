package claude

import (
	"path"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/terminal"
	"github.com/flocktop/flocktop/internal/text"
)

const cursor = "❯"

// dialog is a permission, plan or question on the screen.
type dialog struct {
	agent.Menu
	body []string // the lines between its top and its items, without blank ones
	cut  bool     // its top is above the screen
	// blocked means that the message box below it holds a draft, and takes the keys.
	blocked bool
}

func isRule(line, stroke string) bool { return strings.HasPrefix(line, strings.Repeat(stroke, 10)) }

// isTop tells the line that opens a dialog. Nothing that an agent says begins in the first column.
func isTop(line string) bool {
	return isRule(line, "─") || isRule(line, "▔") || strings.HasPrefix(line, "╭─")
}

func isDashed(line string) bool {
	return isRule(strings.TrimSpace(line), "╌") && strings.Index(line, "╌") <= len("  ")
}

func readDialog(screen string) (d dialog, ok bool) {
	if at := strings.LastIndex(screen, "Send or clear your message to answer"); at >= 0 {
		if _, d.blocked = readBox(screen[at:]); d.blocked {
			screen = screen[:at]
		}
	}
	if strings.Contains(screen, "\n╰─") { // early versions draw a frame
		screen = strings.NewReplacer("\n│", "\n ", "│\n", "\n").Replace(screen)
	}
	if d.Menu, ok = agent.ReadMenu(screen, cursor); !ok || slices.ContainsFunc(d.Below, isTop) {
		return d, false
	}
	top := len(d.Above) - 1
	for top >= 0 && !isTop(d.Above[top]) {
		top--
	}
	d.body, d.cut = agent.Filled(d.Above[top+1:]), top < 0
	return d, len(d.body) > 0
}

// quoted is the part between dashed rules: a command, a diff, a tool's input.
func (d *dialog) quoted() (lines []string, part agent.Part) {
	var rules []int
	for i, line := range d.body {
		if isDashed(line) {
			rules = append(rules, i)
		}
	}
	switch {
	case len(rules) == 1 && d.cut:
		lines, part = d.body[:rules[0]], agent.End
	case len(rules) >= 2:
		lines = d.body[rules[0]+1 : rules[len(rules)-1]]
	}
	lines = slices.Clone(lines)
	for i, line := range lines {
		lines[i] = strings.TrimRight(strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(line, " "), "│"), " "), " ")
	}
	return lines, part
}

func (d *dialog) isPlan() bool {
	return strings.Contains(d.body[len(d.body)-1], "Would you like to proceed?")
}

// isPermission needs the question and a menu under it: a reply may hold the words too.
func (d *dialog) isPermission() bool {
	asks := d.isPlan() || strings.Contains(agent.Squeeze(strings.Join(d.body[max(len(d.body)-3, 0):], "")), "Doyouwantto")
	return asks && strings.HasPrefix(d.Items[0], "Yes")
}

// isAbout reports whether the dialog could be this call's.
func (d *dialog) isAbout(call *agent.Call) bool {
	if call.Asks == board.Question {
		return d.questionOf(call) >= 0 || d.isReview()
	}
	if !d.isPermission() || d.isPlan() != (call.Asks == board.Plan) {
		return false
	}
	body := text.Visible(agent.Squeeze(strings.Join(d.body, "")))
	subject := strings.TrimPrefix(call.Text, call.Tool+": ")
	lines, part := d.quoted()
	switch server, isMCP := strings.CutPrefix(call.Tool, "mcp__"); {
	case call.Tool == "":
		shown := d.describe()
		return !d.cut && call.Text == shown.Text && call.Detail == shown.Detail
	case call.Asks == board.Plan:
		return true
	case isMCP:
		server, tool, _ := strings.Cut(server, "__")
		return holdsWords(body, tool) && holdsWords(body, server[strings.LastIndexByte(server, '_')+1:]) || d.cut
	case (call.Tool == "Bash" || call.Tool == "PowerShell") && lines != nil:
		return agent.Shows(text.Visible(strings.Join(lines, "\n")), subject, part)
	case call.Tool == "Edit", call.Tool == "Write", call.Tool == "NotebookEdit":
		return strings.HasSuffix(body, agent.Squeeze(path.Base(subject))+"?")
	case call.Tool == "Read":
		subject = path.Base(subject) // the rest may be shortened to ~
	}
	start, _, _ := strings.Cut(agent.Squeeze(subject), "***")
	return strings.Contains(body, start)
}

// holdsWords finds a name such as create_issue where it is shown as "Create Issue".
func holdsWords(squeezed, name string) bool {
	bare := strings.NewReplacer("_", "", "-", "")
	return strings.Contains(bare.Replace(strings.ToLower(squeezed)), bare.Replace(strings.ToLower(name)))
}

// answerKeys returns how to answer a call's dialog. rivals are the other open calls that could be asking.
func answerKeys(call agent.Call, rivals []agent.Call) func(screen, answer string, first bool) (agent.Step, error) {
	return func(screen, answer string, first bool) (agent.Step, error) {
		d, ok := readDialog(screen)
		switch {
		case ok && d.blocked:
			return agent.Step{}, agent.ErrDraft
		case !ok || !strings.HasSuffix(d.Hints(), "tocancel") || d.Selected < 0 && !d.isOnSubmit():
			return agent.Step{}, agent.ErrNoDialog
		case !d.isAbout(&call):
			return agent.Step{}, agent.ErrOtherDialog
		case slices.ContainsFunc(rivals, func(rival agent.Call) bool { return rival.Digest != call.Digest && d.isAbout(&rival) }):
			return agent.Step{}, agent.ErrLookAlike
		case answer == board.Deny:
			return agent.Step{Key: terminal.Escape, Last: true}, nil
		case call.Asks == board.Question:
			return d.pick(&call, board.Picks(answer), first)
		}
		// Leaving plan mode is a switch of mode. This is the one that goes on asking.
		key, found := d.Key("Yes", "Yes, manually approve edits", "Yes, and manually approve edits")
		switch {
		case !found:
			return agent.Step{}, agent.ErrNoPlainYes
		case d.isTyping():
			return agent.Step{}, agent.ErrTyping
		}
		return agent.Step{Key: key, Last: true}, nil
	}
}

// isTyping reports whether the cursor is in an item that takes text, digits included.
func (d *dialog) isTyping() bool {
	if d.Selected < 0 {
		return false
	}
	item := d.Items[d.Selected]
	amending := !d.isPlan() && strings.HasPrefix(item, "No,") && !strings.Contains(d.Hints(), "entertoconfirm")
	return amending || d.Selected == len(d.Items)-1 && !strings.HasPrefix(item, "No") && item != "Cancel"
}

// readBox returns what the message box holds. It stands between the last two rules, over a line or two of status.
func readBox(screen string) (draft string, ok bool) {
	lines := agent.Filled(strings.Split(screen, "\n"))
	box, below, found := agent.Framed(lines, func(line string) bool { return isRule(line, "─") })
	if !found || slices.ContainsFunc(below, isTop) {
		return "", false
	}
	draft, ok = strings.CutPrefix(strings.Join(box, "\n"), cursor)
	if draft = strings.TrimSpace(draft); draft == "Press up to edit queued messages" {
		draft = ""
	}
	return draft, ok
}

// isInserting reports whether the box is in one of vim's modes that Esc leaves.
func isInserting(screen string) bool {
	_, below, _ := agent.Framed(strings.Split(screen, "\n"), func(line string) bool { return isRule(line, "─") })
	return slices.ContainsFunc(below, func(line string) bool {
		line = strings.TrimSpace(line)
		return strings.HasPrefix(line, "-- INSERT") || strings.HasPrefix(line, "-- VISUAL")
	})
}

// With a draft in the box a dialog takes no keys, so Enter answers none.
func messageBox() *agent.Box {
	return &agent.Box{Read: readBox, Submit: terminal.Enter, Interrupt: terminal.Escape, Inserting: isInserting}
}
