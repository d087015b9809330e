package leftover

import (
	"path"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/proc"
)

// protection says why processes are never signalled. None of them is a leftover, or joins a session as one that it detached.
type protection map[*proc.Process]string

const (
	inTerminal    = "it is in a terminal that is in use"
	holdsTerminal = "it holds a terminal that is in use"
	supervised    = "a service manager or a container runtime supervises it"
)

// protect finds them all. Below a terminal, the shelter ends at an agent, as what that starts is its own, and at a stray.
func (w *World) protect() protection {
	kept := protection{}
	above := func(p *proc.Process, why string) {
		for ancestor := range p.Ancestors() {
			if kept[ancestor] == "" {
				kept[ancestor] = why
			}
		}
	}
	var below func(p *proc.Process, why string)
	below = func(p *proc.Process, why string) {
		kept[p] = why
		for _, child := range p.Children() {
			if !w.isAgent(child) && (why != inTerminal || !isStray(child)) {
				below(child, why)
			}
		}
	}

	attached := map[string]bool{} // multiplexers that have a client in a terminal
	for _, p := range w.Procs.All() {
		if p.TTY != "" {
			attached[multiplexerOf(p)] = true
		}
	}
	self := w.Procs.Get(w.Self)
	for _, p := range w.Procs.All() {
		switch family := multiplexerOf(p); {
		case p.Defunct:
		case w.isAgent(p):
			kept[p] = "it is a live agent"
			above(p, "a live agent runs inside it")
		case p == self, named(p, "flocktop"), self != nil && p.Name == self.Name && p.Exe() != "" && p.Exe() == self.Exe():
			if below(p, "it is a flocktop's"); p == self || p.TTY != "" {
				above(p, "a flocktop runs inside it")
			} else if shell := hookShell(p); shell != nil {
				kept[shell] = "it only runs flocktop's hook, and ends with it"
			}
		case isUsersShell(p):
			below(p, inTerminal)
			above(p, holdsTerminal)
			if host := p.Parent(); host != nil && multiplexerOf(host) != "" {
				below(host, inTerminal)
			}
		case p.PID == 1:
			kept[p] = "it is the system's first process"
		case isTerminal(p), family != "" && attached[family]:
			below(p, inTerminal)
			above(p, holdsTerminal)
		case isDesktop(p):
			below(p, "it is part of your desktop")
		case isConsoleHost(p):
			kept[p] = "it is a console, which closes with the last program in it"
		case w.isSupervisor(p):
			below(p, supervised)
		}
	}
	return kept
}

// hookShell returns the shell through which an agent runs this flocktop as its hook, or nil.
// A hook that waits beside a dialog outlives a killed agent by a few seconds.
func hookShell(flocktop *proc.Process) *proc.Process {
	shell, args := flocktop.Parent(), flocktop.Args()
	if shell == nil || !proc.IsShell(shell.Name) || len(shell.Children()) > 1 || len(args) < 2 || args[1] != "hook" {
		return nil
	}
	return shell
}

// isStray reports whether a process is below a terminal only because something there adopts orphans,
// as the shell that is a container's first process does.
func isStray(p *proc.Process) bool {
	parent := p.Parent()
	return !p.FixedParent && p.TTY == "" && parent.TTY != "" && (isReaper(parent) || p.Session != parent.Session && p.Session != p.PID)
}

func (w *World) isSupervisor(p *proc.Process) bool {
	return (w.Plain == nil || !w.Plain(p)) && IsSupervisor(p)
}

func (w *World) isAgent(p *proc.Process) bool {
	return w.Agents[p] != "" || slices.ContainsFunc(w.Sessions, func(s *Session) bool { return s.Process == p })
}

// confined says why a tree's root is none of our business, or "". It is asked only of the few that have evidence.
func (w *World) confined(root *proc.Process) string {
	cell, ok := root.Cell()
	ours := w.Procs.Domain().Namespace
	switch {
	case !ok:
		return "it cannot be told whether something supervises it"
	case cell.Namespace != "" && ours != "" && cell.Namespace != ours:
		return "it is in a container"
	case cell.Job:
		return supervised
	case !isUnit(cell.Group):
		return ""
	}
	// What an agent started stays in the unit of the terminal or the ssh server above it, which is older.
	for _, p := range w.Procs.All() {
		if p.Start < root.Start && !w.mayBeLeft(p) {
			if other, _ := p.Cell(); other.Group == cell.Group {
				return ""
			}
		}
	}
	return supervised
}

func (w *World) mayBeLeft(p *proc.Process) bool {
	return !w.isAgent(p) && multiplexerOf(p) == "" && p.Mine() && len(w.Clue(p).Marks) > 0
}

// isUnit reports whether a control group is a service's or a container's.
func isUnit(group string) bool {
	name := path.Base(group)
	return strings.HasSuffix(name, ".service") || slices.ContainsFunc([]string{"docker", "libpod", "crio", "containerd", "kubepods", "lxc"},
		func(runtime string) bool { return strings.Contains(group, runtime) })
}
