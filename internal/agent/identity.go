package agent

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/proc"
)

// Identity is how an agent's processes are recognised: by the program that they run, never by a prompt.
type Identity struct {
	// Names are programs, scripts or Python modules that are this agent's wherever they lie. A final * matches any ending.
	Names []string
	// Common are names that other programs have too. One counts only at one of Paths.
	Common []string
	// Titles are what it renames its interpreter's process to. A final * matches any ending.
	Titles []string
	// Paths are parts of the real path of its executable or script, with forward slashes.
	Paths []string

	Servers []string // subcommands that serve sessions, and are none
	Others  []string // subcommands and flags that are no session
	Valued  []string // flags that take a value, which is then no subcommand
}

// Role is what a process is to the agent.
func (id *Identity) Role(p *proc.Process) Role {
	args, ok := id.Match(p)
	if !ok {
		return Stranger
	}
	command := ""
	if words := Words(args, id.Valued...); len(words) > 0 {
		command = words[0]
	}
	_, otherFlag := Flag(args, slices.DeleteFunc(slices.Clone(id.Others), func(word string) bool { return word[0] != '-' })...)
	switch {
	case AsksForHelp(args), otherFlag, slices.Contains(id.Others, command), id.launches(p):
		return Helper
	case slices.Contains(id.Servers, command):
		return Shared
	}
	return Session
}

// Match returns a process's own arguments, if it is the agent's.
func (id *Identity) Match(p *proc.Process) (args []string, ok bool) {
	name := proc.Program(p.Name)
	if !IsRuntime(p.Name) && !couldBe(name, id.Names) && !couldBe(name, id.Common) && !couldBe(name, id.Titles) {
		return nil, false
	}
	entry, args := Entry(p.Args())
	program := strings.TrimSuffix(proc.Program(entry), filepath.Ext(entry))
	switch {
	case p.Args() == nil: // its arguments cannot be read
		return nil, among(name, id.Names)
	case IsDesktopShell(entry, args):
		return nil, false
	case among(program, id.Names), among(proc.Program(entry), id.Names), id.isAt(entry):
		return args, true
	case among(strings.ToLower(entry), id.Titles) && IsRuntime(proc.Program(p.Exe())):
		return args, true
	case IsRuntime(p.Name) && !among(program, id.Common) && entry != p.Args()[0]:
		return nil, false
	}
	return args, id.isAt(p.Exe()) || among(program, id.Common) && id.isAt(realPath(p, entry))
}

func (id *Identity) isAt(path string) bool {
	path = filepath.ToSlash(path)
	return slices.ContainsFunc(id.Paths, func(part string) bool { return strings.Contains(path, part) })
}

// realPath follows the link that a package manager puts on PATH.
func realPath(p *proc.Process, entry string) string {
	if !strings.Contains(entry, "/") {
		return ""
	}
	if !filepath.IsAbs(entry) {
		entry = filepath.Join(p.Cwd(), entry)
	}
	path, _ := filepath.EvalSymlinks(entry)
	return path
}

// launches reports whether a process only runs the agent proper as its child, with the same arguments.
func (id *Identity) launches(p *proc.Process) bool {
	entry, args := Entry(p.Args())
	if among(strings.ToLower(entry), id.Titles) {
		return false // it has wiped its arguments, so a child is another run
	}
	return slices.ContainsFunc(p.Children(), func(child *proc.Process) bool {
		passed, ok := id.Match(child)
		return ok && !child.Defunct && child.Session == p.Session && !slices.ContainsFunc(args, func(arg string) bool { return !slices.Contains(passed, arg) }) &&
			(len(passed) == len(args) || !slices.Contains(id.Others, first(passed)) && !slices.Contains(id.Servers, first(passed)) && first(passed) == first(args))
	})
}

func first(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}

func among(name string, patterns []string) bool {
	return name != "" && slices.ContainsFunc(patterns, func(pattern string) bool {
		start, open := strings.CutSuffix(pattern, "*")
		return name == pattern || open && strings.HasPrefix(name, start)
	})
}

// couldBe is among for the kernel's name of a process, which is cut short, and may have a version or a wrapper's marks.
func couldBe(name string, patterns []string) bool {
	name = strings.TrimPrefix(name, ".")
	const longest = 15
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = strings.TrimSuffix(pattern, "*")
		return strings.HasPrefix(name, pattern[:min(len(pattern), longest-1)])
	})
}
