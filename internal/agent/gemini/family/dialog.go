package family

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/text"
)

// dialog is what stands at the foot of the screen in place of the message box.
type dialog struct {
	agent.Menu          // empty if it has no plain numbered list
	lines      []string // all of it, without its frame
}

func readDialog(screen string) (d dialog, ok bool) {
	if _, hasBox := findBox(screen); hasBox {
		return d, false
	}
	lines := linesOf(screen)
	// It begins with a frame or with "? Tool", in the first columns. What it quotes is indented further.
	top := len(lines) - 1
	for top > 0 && !strings.HasPrefix(strings.TrimPrefix(lines[top], "  "), "╭─") && !strings.HasPrefix(lines[top], "  ? ") {
		top--
	}
	lines = slices.DeleteFunc(lines[top:], func(line string) bool { return isEdge(strings.TrimPrefix(line, "  ")) })
	d.lines = unframed(lines)
	if menu, isMenu := readMenu(d.lines); isMenu && menu.Selected >= 0 {
		d.Menu = menu
	}
	return d, d.Items != nil || d.isQuestion()
}

// allowKey is never one that allows for longer, or stops the asking.
func (d *dialog) allowKey() (agent.Step, bool) {
	key, found := d.Key("Allow once", "Yes, allow once", "Yes, manually accept edits", "Yes, and manually approve edits")
	return agent.Step{Key: key, Last: true}, found
}

func (d *dialog) isPermission() bool {
	_, found := d.allowKey()
	return found
}

func (d *dialog) isPlan() bool {
	return slices.ContainsFunc(d.Items, func(item string) bool { return strings.HasPrefix(item, "Yes,") && strings.Contains(item, " manually ") })
}

// isQuestion goes by the hints, as a page may have no list.
func (d *dialog) isQuestion() bool {
	filled := agent.Filled(d.lines)
	hints := agent.Squeeze(strings.ToLower(strings.Join(filled[max(len(filled)-4, 0):], "")))
	return !d.isPermission() && slices.ContainsFunc([]string{"entertoselect", "entertosubmit", "enter:select", "enter:confirm"},
		func(hint string) bool { return strings.Contains(hints, hint) })
}

// command returns the shell command that it quotes, if it does, and how much of that there is room for.
func (d *dialog) command() (command string, part agent.Part, ok bool) {
	end := len(d.Above) - 1
	for end >= 0 && !strings.HasPrefix(strings.TrimLeft(d.Above[end], " "), "Allow execution of") {
		end--
	}
	if end < 0 {
		return "", agent.Whole, false
	}
	quoted := framedBlock(d.Above[:end])
	if quoted == nil {
		quoted = indentedBlock(d.Above[:end], indentOf(d.Above[end]))
	}
	switch quoted = agent.Filled(quoted); {
	case len(quoted) == 0:
		return "", agent.Whole, false
	case isEllipsis(quoted[0]):
		quoted, part = quoted[1:], agent.End
	case isEllipsis(quoted[len(quoted)-1]):
		quoted, part = quoted[:len(quoted)-1], agent.Start
	}
	for i := range quoted {
		quoted[i] = strings.TrimSpace(quoted[i])
	}
	return strings.Join(quoted, "\n"), part, true
}

func isEllipsis(line string) bool {
	line = strings.Trim(line, " │")
	return strings.HasPrefix(line, "... ") && strings.Contains(line, " hidden")
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// framedBlock is Gemini's way to quote.
func framedBlock(lines []string) []string {
	inside, _, found := agent.Framed(lines, func(line string) bool { return isEdge(strings.TrimPrefix(line, " ")) })
	if !found {
		return nil
	}
	return unframed(inside)
}

// indentedBlock is Qwen's: the last lines that are indented beyond a margin. A blank line parts them from the heading.
func indentedBlock(lines []string, margin int) []string {
	quoted := func(line string) bool { return indentOf(line) >= margin+2 }
	end := len(lines)
	for end > 0 && !quoted(lines[end-1]) {
		end--
	}
	start := end
	for start > 0 && (quoted(lines[start-1]) || lines[start-1] == "") {
		start--
	}
	return lines[start+max(slices.Index(lines[start:end], ""), 0) : end]
}

// isAbout reports whether the dialog could be this call's.
func (d *dialog) isAbout(call *agent.Call) bool {
	command, part, isShell := d.command()
	name, subject, _ := strings.Cut(call.Text, ": ")
	switch {
	case call.Tool == "":
		return call.Text == d.describe().Text && call.Detail == d.describe().Detail
	case call.Asks == board.Question:
		return d.isQuestion() && (d.isReview() || d.questionOf(call) >= 0)
	case !d.isPermission():
		return false
	case call.Asks == board.Plan || d.isPlan():
		return call.Asks == board.Plan && d.isPlan()
	case call.Tool == shellTool || isShell:
		return call.Tool == shellTool && isShell && agent.Shows(text.Visible(command), subject, part)
	}
	body := agent.Squeeze(strings.Join(d.Above, ""))
	if name == "Edit" || name == "WriteFile" {
		// The heading names the file, with its folder shortened.
		heading := strings.FieldsFunc(strings.Join(d.Above[:min(len(d.Above), 1)], ""), func(r rune) bool { return strings.ContainsRune(` /\:`, r) })
		return strings.Contains(" "+strings.Join(heading, " ")+" ", " "+filepath.Base(subject)+" ") && slices.Contains(heading, name)
	}
	if subject != "" && name != "Agent" {
		name = "" // the screen has another word for the tool
	}
	subject, _, _ = strings.Cut(agent.Squeeze(subject), "***")
	return strings.Contains(body, name) && strings.Contains(body, subject)
}

// callAmong returns the call that it is about, unless there is none or several differ.
func (d *dialog) callAmong(open []openCall) (openCall, bool) {
	fitting := slices.DeleteFunc(slices.Clone(open), func(call openCall) bool { return !d.isAbout(&call.Call) })
	if len(fitting) == 0 || slices.ContainsFunc(fitting, func(call openCall) bool { return call.Digest != fitting[0].Digest }) {
		return openCall{}, false
	}
	return fitting[0], true
}

// describe is for a dialog whose call is not known for certain.
func (d *dialog) describe() (shown agent.Description) {
	body := d.Above
	if d.Items == nil {
		body = d.lines
	}
	var words []string
	for _, line := range unframed(body) {
		if line = strings.Trim(line, " ←"); line != "" && !isEdge(line) {
			words = append(words, strings.TrimLeft(strings.TrimPrefix(line, "? "), " "))
		}
	}
	if command, _, isShell := d.command(); isShell {
		shown.Text = "Shell: " + command
	} else if len(words) > 0 && d.isPermission() {
		shown.Text, shown.Detail = strings.Join(strings.Fields(words[0]), " "), strings.Join(words[1:], "\n")
	} else {
		shown.Text = strings.Join(words, "\n")
	}
	switch {
	case d.isPlan():
		shown.Asks = board.Plan
	case d.isQuestion():
		shown.Asks = board.Question
	case !d.isPermission():
		shown.Asks = board.Dialog
	}
	shown = shown.Clean()
	shown.Digest = agent.Digest([]byte(shown.Detail))
	return shown
}
