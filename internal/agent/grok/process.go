package grok

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/text"
)

const sessionVariable = "GROK_SESSION_ID"

var identity = agent.Identity{
	Names:   []string{"grok", "grok-native"},
	Common:  []string{"agent", "grok-*"},
	Paths:   []string{"/.grok/bin/", "/.grok/downloads/", "/@xai-official/grok"},
	Servers: []string{"leader", "cursor-worker"},
	Others: []string{
		"clone", "completions", "doctor", "du", "export", "help", "inspect", "login", "logout", "mcp", "memory",
		"models", "plugin", "sessions", "setup", "trace", "update", "usage", "version", "worktree", "wrap",
	},
	Valued: []string{
		"-p", "--single", "-m", "--model", "-r", "--resume", "-s", "--session-id", "-w", "--worktree", "--worktree-ref", "--agent",
		"--allow", "--deny", "--cwd", "--rules", "--sandbox", "--tools", "--permission-mode", "--prompt-file", "--system-prompt-override",
	},
}

// Clues implements agent.Clued.
func (*Grok) Clues() []string { return identity.Clues() }

// Role implements agent.Agent.
func (*Grok) Role(p *proc.Process) agent.Role {
	// Cursor's command has this name too. Grok's is a link to its executable, in whichever home.
	if proc.Program(p.Name) == "agent" && isExecutable(p.Exe()) {
		anywhere := identity
		anywhere.Names = []string{"agent"}
		return anywhere.Role(p)
	}
	return identity.Role(p)
}

func isExecutable(path string) bool {
	name := proc.Program(path)
	return name == "grok" || strings.HasPrefix(name, "grok-")
}

// versionOf reads it from the name of the executable, where the installer puts it.
func versionOf(p *proc.Process) string {
	version, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSuffix(proc.Program(p.Exe()), " (deleted)"), "grok-"), "-")
	if version == "" || version[0] < '0' || version[0] > '9' {
		return ""
	}
	return version
}

// Mark implements agent.Marker.
func (*Grok) Mark(p *proc.Process) agent.Mark {
	if id := p.Marker(sessionVariable); id != "" {
		return agent.Mark{Source: sessionVariable, Session: id}
	}
	return agent.Mark{}
}

// Describe implements agent.Describer. A tool's shell restores a snapshot, and then runs its last argument.
func (*Grok) Describe(args []string) string {
	if n := len(args); n > 3 && args[n-2] == "--" && strings.Contains(args[n-3], "__grok_user_cmd") {
		return args[n-1]
	}
	return ""
}

// entry is an item of the registry.
type entry struct {
	ID       string    `json:"session_id"`
	PID      int       `json:"pid"`
	Cwd      string    `json:"cwd"`
	OpenedAt time.Time `json:"opened_at"`
}

// run is a process, and the session that it opened last.
type run struct {
	entry
	process    *proc.Process
	home, dir  string
	registered bool
}

// runs returns one for each process that is a session.
func (g *Grok) runs(pass *agent.Pass) (runs []*run) {
	for _, member := range pass.Members {
		if member.Role == agent.Session {
			runs = append(runs, &run{process: member.Process, home: homes.Of(pass, member.Process), entry: entry{Cwd: member.Cwd()}})
		}
	}
	for _, home := range g.homes {
		pass.Files.Watch(home)
		path, live := filepath.Join(home, "active_sessions.json"), 0
		for _, e := range value(pass, &g.memory.Registries, path, pass.Problem) {
			p := pass.Procs.Get(e.PID)
			if !agent.LooksLikeID(e.ID) || !opened(pass, p, e) {
				g.endings[e.ID] = board.Crashed
				pass.Note("%s: the entry of pid %d is stale", path, e.PID)
				continue
			}
			at := slices.IndexFunc(runs, func(r *run) bool { return r.process == p })
			if live++; at < 0 {
				at, runs = len(runs), append(runs, new(run))
			}
			if !runs[at].OpenedAt.After(e.OpenedAt) {
				*runs[at] = run{entry: e, process: p, home: home, dir: find(pass, home, e.Cwd, e.ID), registered: true}
			}
		}
		pass.Looked(home, true, text.Count(live, "live session"))
	}
	return runs
}

// opened reports whether a process made an entry, and does not just have the pid of the one that did.
// Under a name that is not Grok's, it must have the session open as well.
func opened(pass *agent.Pass, p *proc.Process, e entry) bool {
	if p == nil || p.Defunct || !p.Mine() || p.StartedAt.After(e.OpenedAt.Add(agent.StartSlack)) {
		return false
	}
	if slices.ContainsFunc(pass.Members, func(m agent.Member) bool { return m.Process == p }) {
		return true
	}
	p.Follow()
	open, _ := p.Files()
	return slices.ContainsFunc(open, func(path string) bool { return strings.HasSuffix(path, filepath.Join(e.ID, eventsFile)) })
}
