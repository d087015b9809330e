package leftover

import (
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/proc"
)

// bearer returns the process whose marks count as p's. That is p, unless it is a program of the system's,
// such as /bin/zsh, whose environment macOS hides: what it started shows what it handed down.
func (w *World) bearer(p *proc.Process) *proc.Process {
	if !w.Clue(p).Hidden || !isSystemProgram(p) {
		return p
	}
	for _, child := range p.Children() {
		if below := w.bearer(child); !w.isAgent(below) && !w.Clue(below).Hidden && len(w.Clue(below).Marks) > 0 {
			return below
		}
	}
	return p
}

func (w *World) marksOf(p *proc.Process) []Mark { return w.Clue(w.bearer(p)).Marks }

func isSystemProgram(p *proc.Process) bool {
	return strings.HasPrefix(p.Exe(), "/bin/") || strings.HasPrefix(p.Exe(), "/usr/bin/")
}

// isApp reports whether a process is the program of an app that is installed on a Mac.
func isApp(p *proc.Process) bool {
	return strings.Contains(p.Exe(), ".app/Contents/MacOS/") && !strings.Contains(p.Exe(), "/Frameworks/") && agent.App(p) != ""
}

// runs is named for a program that may be a script. On macOS such a process has its interpreter's name, whatever title it takes.
func runs(p *proc.Process, starts ...string) bool {
	if !agent.IsRuntime(p.Name) {
		return named(p, starts...)
	}
	entry, _ := agent.Entry(p.Args())
	title, _, _ := strings.Cut(entry, " ")
	return slices.ContainsFunc([]string{entry, title}, func(name string) bool {
		return named(&proc.Process{Stat: proc.Stat{Name: proc.Program(name)}}, starts...)
	})
}
