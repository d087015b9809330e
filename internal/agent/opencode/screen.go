package opencode

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/terminal"
	"github.com/flocktop/flocktop/internal/text"
)

const (
	border       = "┃"
	boxFoot      = "╹"
	asksHeading  = "△ Permission required"
	whyHeading   = "△ Reject permission"
	buttonOnce   = "Allow once"
	buttonAlways = "Allow always"
	buttonReject = "Reject"
)

// panel is the lowest block of the screen that has a bar on its left: the message box, or a dialog in its place.
type panel struct {
	lines   []string // without the bar, trimmed, and none blank
	isBox   bool
	covered bool // a menu lies over the screen, and takes the keys
}

func readPanel(screen string) (p panel) {
	lines := withoutSidebar(strings.Split(screen, "\n"))
	barred := func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), border) }
	end := len(lines)
	for end > 0 && !barred(lines[end-1]) {
		end--
	}
	start := end
	for start > 0 && barred(lines[start-1]) {
		start--
	}
	below := agent.Filled(lines[end:])
	if p.isBox = len(below) > 0 && strings.HasPrefix(strings.TrimSpace(below[0]), boxFoot); !p.isBox && len(below) > 0 {
		return panel{} // a part of the conversation, whatever it says
	}
	for _, line := range lines[start:end] {
		p.lines = append(p.lines, strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(line), border)))
	}
	p.lines = agent.Filled(p.lines)
	// A menu has its name on the left of its first line, and "esc" on the right.
	p.covered = slices.ContainsFunc(lines[:end], func(line string) bool {
		return strings.Contains(line+"  ", "    esc  ")
	})
	return p
}

// withoutSidebar cuts off the column that a wide screen has on its right, which ends with the version.
func withoutSidebar(lines []string) []string {
	const padding, leftmost = 2, 60
	filled := agent.Filled(lines)
	for _, line := range filled[max(len(filled)-2, 0):] {
		if at := strings.LastIndex(line, "• OpenCode "); at >= 0 && ansi.StringWidth(line[:at]) > leftmost {
			for i := range lines {
				lines[i] = ansi.Truncate(lines[i], ansi.StringWidth(line[:at])-padding, "")
			}
			break
		}
	}
	return lines
}

func (p *panel) headed(heading string) bool {
	return !p.isBox && len(p.lines) > 1 && p.lines[0] == heading
}

// buttons returns the index of the line that has them, or -1. In a narrow pane the hints have a line below it.
func (p *panel) buttons() int {
	for at := len(p.lines) - 1; at > 1 && at >= len(p.lines)-3; at-- {
		if strings.HasPrefix(agent.Squeeze(p.lines[at]), agent.Squeeze(buttonOnce+buttonAlways+buttonReject)) {
			return at
		}
	}
	return -1
}

func (p *panel) asksPermission() bool { return p.headed(asksHeading) && p.buttons() > 0 }

// signal is for a dialog that no call accounts for. It has no options, as it cannot be shown in full.
func (p *panel) signal(since time.Time) agent.Signal {
	return agent.Signal{
		Source: "screen", Trust: agent.Shown, Saw: "a dialog that fits no one call",
		State: board.Waiting, Reason: board.Permission, Since: since,
		Prompt: &board.Prompt{Text: text.Block(strings.Join(p.lines[1:p.buttons()], "\n"), agent.MaxMessage)},
	}
}

// box is the message box. Its Enter would also allow a call, and its Escape asks for a second one.
func box() *agent.Box {
	return &agent.Box{
		Read: readBox, NoText: noBareCommand, Submit: terminal.Enter, OnlyAtRest: true, Interrupt: terminal.Escape,
		Inserting: func(screen string) bool {
			_, footer, _ := strings.Cut(screen[max(strings.LastIndex(screen, boxFoot), 0):], "\n")
			return strings.Contains(footer, "esc interrupt")
		},
	}
}

// noBareCommand refuses /new and the like. Only a list of loose matches runs them: pasted, they go to the model.
func noBareCommand(message string) error {
	if strings.HasPrefix(message, "/") && len(strings.Fields(message)) == 1 {
		return errors.New("OpenCode takes such a command only from its own list; `flocktop jump` goes there")
	}
	return nil
}

// readBox returns the draft. The box's last line names the agent and the model.
func readBox(screen string) (draft string, ok bool) {
	p := readPanel(screen)
	if !p.isBox || p.covered || len(p.lines) == 0 {
		return "", false
	}
	if mode := p.lines[len(p.lines)-1]; mode == "Shell" || strings.HasPrefix(mode, "Shell  ") {
		return "", false // a text would be run as a command
	}
	if draft = strings.Join(p.lines[:len(p.lines)-1], "\n"); strings.HasPrefix(draft, `Ask anything… "`) {
		return "", true
	}
	return draft, true
}
