package settings

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/tailscale/hujson"
)

const (
	statusSetting, timerSetting = "statusLine", "refreshInterval"
	// timerSeconds is set where there is no timer: other sessions change while this one is still.
	timerSeconds = "5"
	timerNote    = " # flocktop set " + timerSetting
)

// statusCommand is flocktop's command in the status line's one slot. It holds all that
// it takes to undo, and runs the user's own command in the same shell even if flocktop has gone.
type statusCommand struct {
	program, provider string
	wrapped           string
	setTimer          bool
}

func (c statusCommand) String() string {
	if anyShell && c.wrapped == "" {
		return filepath.ToSlash(c.program) + " statusline --provider " + c.provider
	}
	program := shellquote.Join(filepath.ToSlash(c.program))
	command := "command -v " + program + " >/dev/null && exec " + program + " statusline --provider " + c.provider
	if c.wrapped == "" {
		return command + " || true"
	}
	command = `set -- "$0" -c ` + shellquote.Join(c.wrapped) + " ; " + command + ` -- "$@"; exec "$@"`
	if c.setTimer {
		command += timerNote
	}
	return command
}

// parseStatusCommand accepts only what String writes.
func parseStatusCommand(command string) (c statusCommand, ours bool) {
	words, _ := shellquote.Split(command)
	if len(words) > 6 && words[0] == "set" {
		c.wrapped, c.setTimer, words = words[4], strings.HasSuffix(command, timerNote), words[6:]
	}
	if anyShell && len(words) == 4 && isNamedOurs(words[0]) {
		c.program, c.provider = words[0], words[3]
		return c, c.String() == command
	}
	if len(words) < 10 {
		return c, false
	}
	c.program, c.provider = words[2], words[9]
	return c, c.String() == command
}

func (d *document) statusText() string {
	return textOf(valueOf(valueOf(d.root, statusSetting), "command"))
}

func (d *document) statusLine() (c statusCommand, ours bool) {
	return parseStatusCommand(d.statusText())
}

// showsStatus also counts a command that the user wrote, which is neither wrapped nor removed.
func (d *document) showsStatus() bool {
	_, ours := d.statusLine()
	return ours || strings.Contains(d.statusText(), ownName+" statusline")
}

// installStatusLine fills the slot, wraps what is in it, or points flocktop's own command at a program.
func (d *document) installStatusLine(program, provider string) error {
	if valueOf(d.root, statusSetting) == nil {
		slot := addMember(d.style, d.root, settingDepth, statusSetting, new(hujson.Object))
		addMember(d.style, slot, settingDepth+1, "type", hujson.String("command"))
		addMember(d.style, slot, settingDepth+1, "command", quoted(statusCommand{program: program, provider: provider}.String()))
		addMember(d.style, slot, settingDepth+1, timerSetting, hujson.Literal(timerSeconds))
		return nil
	}
	slot, _ := valueOf(d.root, statusSetting).(*hujson.Object)
	command, ours := d.statusLine()
	switch {
	case ours:
	case d.showsStatus():
		return nil
	case slices.ContainsFunc(d.root.Members[indexOf(d.root, statusSetting)+1:], func(m hujson.ObjectMember) bool { return nameOf(m) == statusSetting }):
		return errors.New(`it has "statusLine" twice`)
	case d.statusText() == "" || textOf(valueOf(slot, "type")) != "command":
		return errors.New(`its "statusLine" is not a command`)
	case anyShell:
		return errors.New(`it has a "statusLine" of your own, which flocktop cannot wrap on Windows`)
	default:
		command = statusCommand{wrapped: d.statusText(), setTimer: indexOf(slot, timerSetting) < 0}
		if command.setTimer {
			addMember(d.style, slot, settingDepth+1, timerSetting, hujson.Literal(timerSeconds))
		}
	}
	command.program, command.provider = program, provider
	d.set(slot, "command", quoted(command.String()))
	return nil
}

func (d *document) removeStatusLine() {
	command, ours := d.statusLine()
	if !ours {
		return
	}
	if command.wrapped == "" {
		removeItem(d.root, indexOf(d.root, statusSetting))
		return
	}
	slot := valueOf(d.root, statusSetting).(*hujson.Object)
	d.set(slot, "command", quoted(command.wrapped))
	if command.setTimer && textOf(valueOf(slot, timerSetting)) == timerSeconds {
		removeItem(slot, indexOf(slot, timerSetting))
	}
}
