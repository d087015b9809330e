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
	// Common are names that other programs have too. One counts only at one of Paths, or with one of Telltales.
	Common []string
	// Telltales are subcommands and flags that those other programs lack.
	Telltales []string
	// Titles are what it renames its interpreter's process to. A final * matches any ending.
	Titles []string
	// Paths are parts of the real path of its executable or script, with forward slashes. One * stands for
	// any text, and a final $ matches only its end.
	Paths []string

	Servers []string // subcommands that serve sessions, and are none
	Others  []string // subcommands and flags that are no session
	Valued  []string // flags that take a value, which is then no subcommand
	// Sessions, if set, are the only subcommands that are sessions. "" stands for none.
	Sessions []string
	Verbose  bool // -v does not ask for its version
}

// Role is what a process is to the agent.
func (id *Identity) Role(p *proc.Process) Role {
	args, ok := id.Match(p)
	if !ok {
		return Stranger
	}
	switch {
	case AsksForHelp(args) && (!id.Verbose || args[0] != "-v"), id.has(args, id.Others), id.launches(p, args):
		return Helper
	case id.has(args, id.Servers):
		return Shared
	case id.Sessions != nil && !id.has(args, id.Sessions):
		return Helper
	}
	return Session
}

// OwnRole is Role, but a worker that a session starts from its own program is no session.
// Tools get a session of their own, in the sense of setsid(2), so an agent that a tool starts is still one.
func (id *Identity) OwnRole(p *proc.Process) Role {
	role := id.Role(p)
	if role != Session {
		return role
	}
	for above := range p.Ancestors() {
		if above.Session != p.Session {
			break
		}
		if id.Role(above) == Session {
			return Helper
		}
	}
	return role
}

// has reports whether one of some words is a flag that is given, or the subcommand, which may have two words.
func (id *Identity) has(args, words []string) bool {
	if len(words) == 0 {
		return false
	}
	given := Words(args, id.Valued...)
	return slices.ContainsFunc(words, func(word string) bool {
		if strings.HasPrefix(word, "-") {
			_, found := Flag(args, word)
			return found
		}
		command, inner, nested := strings.Cut(word, " ")
		return command == first(given) && (!nested || len(given) > 1 && given[1] == inner)
	})
}

// Match returns a process's own arguments, if it is the agent's.
func (id *Identity) Match(p *proc.Process) (args []string, ok bool) {
	if args, ok = id.matchAsNamed(p); ok {
		return args, true
	}
	file := linkedTo(p)
	if file == "" {
		return nil, false
	}
	program := programOf(file)
	if !among(program, id.Names) && (!id.isAt(file) || !IsRuntime(p.Name) && !among(program, id.Common)) {
		return nil, false
	}
	entry, args := Entry(p.Args())
	return args, !IsDesktopShell(entry, args) && !IsDesktopShell(slashed(file), args)
}

func (id *Identity) matchAsNamed(p *proc.Process) (args []string, ok bool) {
	runtime := IsRuntime(p.Name)
	if !runtime && !couldBe(p.Name, id.Names) && !couldBe(p.Name, id.Common) && !couldBe(p.Name, id.Titles) {
		return nil, false
	}
	argv := p.Args()
	if len(argv) == 0 { // they cannot be read
		return nil, among(programOf(p.Name), id.Names)
	}
	entry, args := Entry(argv)
	program, interpreted := programOf(entry), entry != slashed(argv[0])
	if runtime && !interpreted { // a launcher has run the interpreter under its own name
		if at := javaScriptFlags.skip(args); at < len(args) && id.isAt(args[at]) && id.isAt(p.Exe()) {
			return args[at+1:], true
		}
	}
	switch {
	case among(program, id.Names), among(proc.Program(entry), id.Names), id.isAt(entry):
		ok = true
	case id.Retitled(p):
		args, ok = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "" }), true
	case among(program, id.Common):
		ok = id.has(args, id.Telltales) || id.isAt(p.Exe()) || (interpreted || runtime || p.Exe() == "") && id.isAt(realPath(p, entry))
	default:
		ok = !interpreted && id.isAt(p.Exe())
	}
	return args, ok && !IsDesktopShell(entry, args)
}

// Retitled reports whether a process has put one of Titles in place of its command line.
func (id *Identity) Retitled(p *proc.Process) bool {
	return among(strings.ToLower(strings.TrimSpace(first(p.Args()))), id.Titles) && IsRuntime(proc.Program(livePath(p.Exe())))
}

// programOf is a file's name without a script's ending, a module's entry point, or the marks of a Nix wrapper.
func programOf(file string) string {
	name := proc.Program(file)
	if inner, wrapped := strings.CutSuffix(strings.TrimRight(name, "_"), "-wrapped"); wrapped {
		name = strings.TrimLeft(inner, ".")
	}
	switch ending := filepath.Ext(name); ending {
	case ".js", ".mjs", ".cjs", ".ts", ".py", ".main", ".cli":
		return strings.TrimSuffix(name, ending)
	}
	return name
}

// livePath drops what Linux adds to the path of an executable that an update has replaced.
func livePath(exe string) string { return strings.TrimSuffix(exe, " (deleted)") }

func (id *Identity) isAt(path string) bool {
	path = slashed(livePath(path))
	return slices.ContainsFunc(id.Paths, func(part string) bool {
		path := path
		if start, rest, gap := strings.Cut(part, "*"); gap {
			_, path, _ = strings.Cut(path, start)
			part = rest
		}
		if end, anchored := strings.CutSuffix(part, "$"); anchored {
			return strings.HasSuffix(strings.TrimSuffix(path, ".exe"), end)
		}
		return path != "" && strings.Contains(path, part)
	})
}

// realPath follows the link that a package manager puts on PATH.
func realPath(p *proc.Process, entry string) string {
	if !strings.Contains(entry, "/") {
		return ""
	}
	return p.RealPath(entry)
}

// linkedTo returns the file that a process runs, if it may have been started through a link with another name.
// That costs a system call, so it is asked only of those that have a terminal.
func linkedTo(p *proc.Process) string {
	switch {
	case p.TTY == "" || isShell(p.Name):
		return ""
	case IsRuntime(p.Name):
		if entry, _ := Entry(p.Args()); filepath.Ext(entry) == "" && entry != slashed(first(p.Args())) {
			return realPath(p, entry)
		}
		return ""
	}
	exe := livePath(p.Exe())
	// An agent can run its own executable as a tool, under the tool's name.
	if parent := p.Parent(); strings.HasSuffix(exe, p.Name) || parent != nil && !isShell(parent.Name) && parent.Exe() == p.Exe() {
		return ""
	}
	return exe
}

// launches reports whether a process only runs the agent proper as its child, with the same arguments.
func (id *Identity) launches(p *proc.Process, args []string) bool {
	if id.Retitled(p) {
		return false // it has wiped its arguments, so a child is another run
	}
	return slices.ContainsFunc(p.Children(), func(child *proc.Process) bool {
		passed, ok := id.Match(child)
		switch {
		case !ok || child.Defunct || child.Session != p.Session || child.IsCopy():
			return false
		case id.Retitled(child):
			return true
		case slices.ContainsFunc(args, func(arg string) bool { return !slices.Contains(passed, arg) }):
			return false
		}
		return len(passed) == len(args) || !id.has(passed, id.Others) && !id.has(passed, id.Servers) && first(passed) == first(args)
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
// Every agent asks it about every process, so most names fail on their first letter.
func couldBe(name string, patterns []string) bool {
	const longest, lowerCase = 13, 0x20
	if name = strings.TrimLeft(name, "."); name == "" {
		return false
	}
	for _, pattern := range patterns {
		if pattern == "" || pattern[0]|lowerCase != name[0]|lowerCase && pattern[0] != '.' {
			continue
		}
		start := strings.TrimLeft(strings.TrimSuffix(pattern, "*"), ".")
		if start = start[:min(len(start), longest)]; len(name) >= len(start) && strings.EqualFold(name[:len(start)], start) {
			return true
		}
	}
	return false
}
