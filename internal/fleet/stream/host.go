package stream

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/flocktop/flocktop/internal/proc"
)

// Host is the way to run flocktop on another machine: by SSH, or else by Command.
type Host struct {
	Name string
	SSH  string // a destination
	// Program is flocktop as the shell there should run it, if it is not in a usual place.
	Program string
	// Command ends in flocktop. Terminal is the same with a terminal, for a jump, and may be nil.
	Command, Terminal []string
}

// onUsualPaths runs flocktop from where it is usually installed. A shell that is not a login has few of those on its PATH.
const onUsualPaths = `PATH="$PATH:$HOME/.local/bin:$HOME/go/bin:$HOME/bin:/opt/homebrew/bin:/usr/local/bin" exec flocktop "$@"`

// argv returns the command that runs flocktop there, or nil if there is none with a terminal.
func (h *Host) argv(terminal bool, args ...string) []string {
	switch {
	case h.SSH == "" && !terminal:
		return slices.Concat(h.Command, args)
	case h.SSH == "" && len(h.Terminal) == 0:
		return nil
	case h.SSH == "":
		return slices.Concat(h.Terminal, args)
	}
	// What the user has set for their own logins must not run, open ports, or come to depend on this connection.
	options := []string{
		"-T", "-a", "-x", "-o", "BatchMode=yes", "-o", "ControlMaster=no", "-o", "ClearAllForwardings=yes", "-o", "PermitLocalCommand=no",
	}
	if terminal {
		options = []string{"-t"}
	}
	program := cmp.Or(h.Program, "sh -c '"+onUsualPaths+"' flocktop")
	return slices.Concat([]string{"ssh"}, options, []string{"-o", "RemoteCommand=none", "--", h.SSH, program + " " + shellquote.Join(args...)})
}

// heldBy reports whether a process with these arguments is a connection to the host.
func (h *Host) heldBy(args []string) bool {
	if h.SSH == "" {
		return len(h.Terminal) > 0 && len(args) >= len(h.Terminal) &&
			proc.Program(args[0]) == proc.Program(h.Terminal[0]) && slices.Equal(args[1:len(h.Terminal)], h.Terminal[1:])
	}
	if len(args) == 0 || proc.Program(args[0]) != "ssh" {
		return false
	}
	machine := MachineOf(destinationIn(args[1:]))
	return strings.EqualFold(machine, MachineOf(h.SSH)) || strings.EqualFold(machine, h.Name)
}

// destinationIn finds the first of ssh's arguments that is neither an option nor an option's value.
func destinationIn(args []string) string {
	const takeValues = "BbcDEeFIiJLlmOoPpQRSWw"
	for i := 0; i < len(args); i++ {
		if !strings.HasPrefix(args[i], "-") {
			return args[i]
		}
		if at := strings.IndexAny(args[i], takeValues); at == len(args[i])-1 {
			i++
		}
	}
	return ""
}

// MachineOf returns a destination without its user and its port.
func MachineOf(destination string) string {
	machine, isURL := strings.CutPrefix(destination, "ssh://")
	machine = machine[strings.LastIndexByte(machine, '@')+1:]
	if port := strings.LastIndexByte(machine, ':'); isURL && port > strings.LastIndexByte(machine, ']') {
		machine = machine[:port]
	}
	return strings.Trim(machine, "[]/")
}

// ErrNotInstalled means that a host was reached, and has no flocktop.
var ErrNotInstalled = errors.New("flocktop is not installed there")

// errShutOut ends the sentence that names the ssh command. It marks a login that was refused, which is tried again less often.
var errShutOut = errors.New("must work without a question")

// explain says why the command ended, from its exit code and the end of its stderr. It is nil if neither tells.
func (h *Host) explain(exitCode int, remarks string, greeted bool) error {
	const notFound, notFoundOnWindows = 127, 9009
	last := strings.TrimPrefix(lastLine(remarks), "flocktop: ")
	switch has := func(words string) bool { return strings.Contains(remarks, words) }; {
	case greeted && last == "":
		return errors.New("the link was lost")
	case greeted:
	case has(`unknown command "` + Verb + `"`):
		return errors.New("its flocktop is too old to be a host: update it")
	case h.SSH != "" && has("'sh' is not recognized"):
		return fmt.Errorf(`it runs Windows: set program = "flocktop" in [hosts.%s]`, h.Name)
	case exitCode == notFound, exitCode == notFoundOnWindows:
		if h.SSH != "" {
			return fmt.Errorf("%w, or [hosts.%s] needs program = \"/path/to/flocktop\" (%s)", ErrNotInstalled, h.Name, last)
		}
		return fmt.Errorf("%w (%s)", ErrNotInstalled, last)
	case h.SSH != "" && (has("Permission denied (") || has("Host key verification failed")):
		return fmt.Errorf("%s `ssh %s` %w", last, h.SSH, errShutOut)
	}
	switch {
	case last != "":
		return errors.New(last)
	case exitCode > 0:
		return fmt.Errorf("its command ended with exit code %d", exitCode)
	}
	return nil
}

// lastLine skips the line with which ssh closes, when one before it gives the cause.
func lastLine(remarks string) string {
	lines := strings.FieldsFunc(remarks, func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range slices.Backward(lines) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "Connection closed by UNKNOWN") {
			return line
		}
	}
	return ""
}
