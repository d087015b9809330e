package opencode

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/terminal"
)

var (
	errNoColours = errors.New("only its colour tells which button is chosen, and this terminal does not give colours; `flocktop jump` goes there")
	errCovered   = errors.New("a menu is open over its dialog")
)

// isShownBy reports whether a panel is the dialog of this request.
func (r *request) isShownBy(p panel) bool {
	if r.Asks == board.Question {
		_, _, ok := p.question(r.Questions)
		return ok
	}
	if !p.asksPermission() {
		return false
	}
	_, heading, _ := strings.Cut(p.lines[1], " ") // after its icon
	lines := p.lines[2:p.buttons()]
	body := strings.Join(lines, "\n")
	_, subject, _ := strings.Cut(r.Text, ": ")
	labelled := func(label string) bool {
		_, shown, found := strings.Cut(body, label)
		// The dialog has room for so many lines, and cuts off the rest.
		const room = 4
		return found && (agent.Shows(shown, subject, agent.Whole) || len(lines) >= room && agent.Shows(shown, subject, agent.Start))
	}
	if r.ask.Permission == outside {
		_, folders, _ := strings.Cut(body, "Patterns")
		return strings.HasPrefix(heading, "Access external directory") && agent.Shows(folders, "- "+strings.Join(r.ask.Folders, "- "), agent.Whole)
	}
	switch verb, _, _ := strings.Cut(heading, " "); permissionFor(r.Tool) {
	case "bash":
		return heading == "Shell command" && labelled("$ ")
	case "edit", "read", "list":
		return strings.EqualFold(verb, permissionFor(r.Tool)) && namesFile(append([]string{strings.TrimPrefix(heading, verb)}, lines...), subject)
	case "glob", "grep":
		return strings.EqualFold(verb, r.Tool) && labelled("Pattern: ")
	case "webfetch":
		return verb == "WebFetch" && labelled("URL: ")
	case "websearch":
		return labelled("Query: ")
	case "task":
		return strings.HasSuffix(heading, " Task") && labelled("◉ ")
	}
	return heading == "Call tool "+r.Tool
}

// namesFile reports whether some lines begin with a path, which they give from the project or the home folder, and may wrap.
func namesFile(lines []string, path string) bool {
	path = "/" + agent.Squeeze(filepath.ToSlash(path))
	shown := ""
	for _, line := range lines {
		shown += agent.Squeeze(filepath.ToSlash(line))
		if end := strings.TrimLeft(shown, "~/"); end != "" && strings.HasSuffix(path, "/"+end) {
			return true
		}
	}
	return false
}

// dialog answers the request. A subagent's refusal ends only the subagent.
func (r *request) dialog(ofSubagent bool) *agent.Dialog {
	return &agent.Dialog{Styled: true, Next: func(styled, answer string, first bool) (agent.Step, error) {
		screen, behind := terminal.Backgrounds(styled)
		p := readPanel(screen)
		switch {
		case p.covered:
			return agent.Step{}, errCovered
		case answer == board.Deny && !first && p.headed(whyHeading):
			return agent.Step{Key: terminal.Enter, Last: true, GoesOn: true}, nil
		case !r.isShownBy(p) && (p.asksPermission() || p.asksQuestion()):
			return agent.Step{}, agent.ErrOtherDialog
		case !r.isShownBy(p):
			return agent.Step{}, agent.ErrNoDialog
		case answer == board.Deny: // for a subagent it then asks why
			return agent.Step{Key: terminal.Escape, Last: !ofSubagent || r.Asks == board.Question}, nil
		case r.Asks == board.Question:
			return p.answer(r.Questions, board.Picks(answer), first)
		}
		return allow(screen, behind)
	}}
}

// allow presses Enter only while "Allow once" alone stands out from the other two buttons.
// The pointer moves the highlight too, so it may be on any.
func allow(screen string, behind []board.Color) (agent.Step, error) {
	at := strings.LastIndex(screen, buttonOnce)
	if at < 0 {
		return agent.Step{}, agent.ErrNoDialog
	}
	line, _, _ := strings.Cut(screen[at:], "\n")
	colour := func(label string) board.Color { return behind[at+max(strings.Index(line, label), 0)] }
	switch once, always, reject := colour(buttonOnce), colour(buttonAlways), colour(buttonReject); {
	case once != always && always == reject && once != board.Color{}:
		return agent.Step{Key: terminal.Enter, Last: true}, nil
	case always != once && once == reject:
		return agent.Step{Key: terminal.Left}, nil
	case reject != once && once == always:
		return agent.Step{Key: terminal.Right}, nil // it wraps round
	}
	return agent.Step{}, errNoColours
}
