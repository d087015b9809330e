package copilot

import (
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/text"
)

// entry is an item of open-sessions-state.json, which names no process, and outlives one that is killed.
type entry struct {
	OpenedAt    time.Time `json:"openedAt"`
	RefreshedAt time.Time `json:"refreshedAt"`
	Working     bool      `json:"working"` // also while a background shell runs
}

// run is a process, and the sessions that it has open.
type run struct {
	process   *proc.Process
	home      string
	sessions  []*session
	ambiguous bool
}

func (c *Copilot) runs(pass *agent.Pass) (runs []*run) {
	for _, member := range pass.Members {
		if member.Role == agent.Session {
			runs = append(runs, &run{process: member.Process, home: homes.Of(pass, member.Process)})
		}
	}
	for _, home := range c.homes {
		own := slices.DeleteFunc(slices.Clone(runs), func(r *run) bool { return r.home != home && r.process.HasEnviron() })
		if pass.Looked(home, true, text.Count(len(own), "process")); len(own) > 0 {
			c.link(pass, home, own)
		}
	}
	return runs
}

// link gives the sessions that are open in a home to the processes that use it.
func (c *Copilot) link(pass *agent.Pass, home string, runs []*run) {
	pass.Files.Watch(home)
	open := map[string]entry{}
	for _, r := range runs {
		for _, id := range heldBy(r.process) { // a headless run is not among the open sessions
			open[id] = entry{}
		}
	}
	// While the registry is rewritten it can be empty or gone. A lock still tells.
	for path := range c.memory.Live.Events {
		open[filepath.Base(filepath.Dir(path))] = entry{}
	}
	registry := c.memory.Registries.Read(pass, filepath.Join(home, "open-sessions-state.json"))
	if registry.Damage != "" && registry.Value == nil {
		for _, id := range pass.List(filepath.Join(home, sessionsFolder)) {
			open[id] = entry{}
		}
	}
	if registry.Damage != "" {
		pass.Problem("%s", registry.Damage)
	}
	if registry.Value != nil {
		maps.Copy(open, *registry.Value)
	}
	var unlocked []*session
	for _, id := range slices.Sorted(maps.Keys(open)) {
		dir := filepath.Join(home, sessionsFolder, id)
		if !filepath.IsLocal(id) {
			continue
		}
		read := func(locked bool) *session {
			s := c.memory.Live.read(pass, home, id)
			s.entry, s.locked = open[id], locked
			return s
		}
		taken := false
		for _, r := range runs {
			if holdsLock(pass, r.process, dir) {
				r.sessions, r.home, taken = append(r.sessions, read(true)), home, true
			}
		}
		if taken || slices.ContainsFunc(runs, func(r *run) bool { return r.couldOpen(open[id]) }) {
			if pass.Files.Watch(dir); !taken {
				unlocked = append(unlocked, read(false))
			}
		}
	}
	c.infer(pass, runs, unlocked)
}

func heldBy(p *proc.Process) (ids []string) {
	open, _ := p.Files() // the open sessions must do where they cannot be listed
	for _, path := range open {
		if dir := filepath.Dir(path); strings.HasSuffix(path, ".hold") && filepath.Base(filepath.Dir(dir)) == sessionsFolder {
			ids = append(ids, filepath.Base(dir))
		}
	}
	return ids
}

// holdsLock passes over a lock that is older than the process: one that had its pid left it.
func holdsLock(pass *agent.Pass, p *proc.Process, dir string) bool {
	stamp, err := pass.Files.Stat(filepath.Join(dir, "inuse."+strconv.Itoa(p.PID)+".lock"))
	return err == nil && !p.StartedAt.After(stamp.ModTime().Add(agent.StartSlack))
}

func locks(pass *agent.Pass, dir string) []string {
	return slices.DeleteFunc(slices.Clone(pass.List(dir)), func(name string) bool {
		return !strings.HasPrefix(name, "inuse.") || !strings.HasSuffix(name, ".lock")
	})
}

func (r *run) couldOpen(e entry) bool {
	return !r.process.StartedAt.After(e.OpenedAt.Add(agent.StartSlack))
}

// infer links the resumed sessions, which have no lock until their next prompt.
func (c *Copilot) infer(pass *agent.Pass, runs []*run, unlocked []*session) {
	fitting := map[*session][]*run{}
	claims := map[*run]int{}
	for _, s := range unlocked {
		for _, r := range runs {
			if r.fits(pass, s) {
				fitting[s] = append(fitting[s], r)
				claims[r]++
			}
		}
	}
	for _, s := range unlocked {
		for _, r := range fitting[s] {
			if c.claimed[s.id] = true; len(fitting[s]) == 1 && claims[r] == 1 {
				r.sessions = append(r.sessions, s)
			} else {
				r.ambiguous = true
			}
		}
	}
}

func (r *run) fits(pass *agent.Pass, s *session) bool {
	if s.events.Closed || !r.couldOpen(s.entry) || s.wasLocked(pass) {
		return false
	}
	if len(r.sessions) > 0 { // only its title tells that it has resumed another
		pane, _ := pass.FreshPane(r.process, agent.Loosely)
		return s.workspace.Name != "" && titleNames(pane.Title, s) && !slices.ContainsFunc(r.sessions, func(own *session) bool { return titleNames(pane.Title, own) })
	}
	if id, _ := agent.Flag(r.process.Args(), "-r", "--resume", "--session-id"); agent.LooksLikeID(id) {
		return id == s.id
	}
	return s.workspace.Cwd != "" && files.Same(pass.Files.Resolve(s.workspace.Cwd), r.process.Cwd())
}

// wasLocked reports whether some process has locked it since it was opened. That one is gone, and the entry is stale.
func (s *session) wasLocked(pass *agent.Pass) bool {
	return slices.ContainsFunc(locks(pass, s.dir), func(name string) bool {
		stamp, err := pass.Files.Stat(filepath.Join(s.dir, name))
		return err == nil && stamp.ModTime().After(s.entry.OpenedAt.Add(-agent.StartSlack))
	})
}

// bringToFront puts first the session that the terminal shows, or else the newest, and reports whether it is sure.
func (r *run) bringToFront(pass *agent.Pass) bool {
	if len(r.sessions) == 1 {
		return true
	}
	pane, _ := pass.FreshPane(r.process, agent.Loosely)
	rank := func(s *session) int {
		if titleNames(pane.Title, s) {
			return 0
		}
		return 1
	}
	slices.SortFunc(r.sessions, func(a, b *session) int { return b.entry.OpenedAt.Compare(a.entry.OpenedAt) })
	slices.SortStableFunc(r.sessions, func(a, b *session) int { return rank(a) - rank(b) })
	return rank(r.sessions[0]) == 0 && rank(r.sessions[1]) != 0
}

// titleNames reports whether a title, "name - status - GitHub Copilot", could be a session's.
func titleNames(title string, s *session) bool {
	title, ok := strings.CutSuffix(title, "GitHub Copilot")
	if title = strings.TrimSuffix(title, " - "); !ok || title == "" {
		return ok && s.workspace.Name == ""
	}
	names := func(shown string) bool {
		if start := strings.TrimRight(shown, ".…"); strings.HasSuffix(shown, "...") || strings.HasSuffix(shown, "…") {
			return agent.Shows(start, s.workspace.Name, agent.Start)
		}
		return agent.Shows(shown, s.workspace.Name, agent.Whole)
	}
	return s.workspace.Name != "" && (names(title) || names(title[:max(strings.LastIndex(title, " - "), 0)]))
}
