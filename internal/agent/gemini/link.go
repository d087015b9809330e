package gemini

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/gemini/family"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/proc"
)

const (
	// bornWithin is how soon after its start a process makes its first transcript, on a busy machine.
	bornWithin = 30 * time.Second
	// promptly is too soon for a process that started after that one to have made it.
	promptly = 2500 * time.Millisecond
	// headStart is a lead that a later process does not make up.
	headStart = 1500 * time.Millisecond
)

// link ties the processes of one project to its sessions.
func (g *Gemini) link(pass *agent.Pass, in project, processes []*proc.Process) map[*proc.Process]family.Link {
	live := &g.memory.Live
	sessions := live.recent(pass, in, processes)
	exact := map[*proc.Process]*session{}
	for _, p := range processes {
		if id := pass.Hooked(p); id != "" {
			exact[p] = &session{Session: family.Session{Chat: new(family.Chat), ID: id}} // its file may have been deleted
			if at := slices.IndexFunc(sessions, func(s *session) bool { return strings.HasPrefix(id, s.ID) }); at >= 0 {
				exact[p] = sessions[at]
			}
		}
	}
	var candidates []family.Candidate
	possible := slices.DeleteFunc(slices.Clone(sessions), func(s *session) bool { return s.belongsToExitedProcess(pass, processes, sessions) })
	openers := openersOf(possible, processes)
	for _, s := range possible {
		c := family.Candidate{Session: &s.Session, ActiveAt: s.activeAt(), Resumed: s.fold.Resumed, Opener: openers[s.origin()]}
		if exact[c.Opener] != nil && c.Resumed {
			c.Opener = nil
		}
		if exact[c.Opener] == nil && !s.wasCleared(sessions) && !slices.ContainsFunc(processes, func(p *proc.Process) bool { return exact[p] == s }) {
			candidates = append(candidates, c)
		}
	}
	links := family.Infer(pass, &g.memory.Pairs, slices.DeleteFunc(slices.Clone(processes), func(p *proc.Process) bool { return exact[p] != nil }), candidates)
	for p, s := range exact {
		links[p] = family.Link{Session: &s.Session, Kind: board.Exact, Source: "hook", Why: "this process ran the session's hook, or printed its id"}
	}
	for p, link := range links {
		link.Loading = isLoading(pass, p, sessions)
		links[p] = link
	}
	for _, s := range sessions {
		for _, link := range links {
			if link.Session == &s.Session && s.Subagents == nil {
				pass.Files.Watch(s.subagentFolder())
				live.addSubagents(pass, s)
			}
			// One that may be alive is not listed as ended.
			g.claimed[s.ID] = g.claimed[s.ID] || link.Session == &s.Session || link.Kind == board.Ambiguous
		}
	}
	return links
}

func resumes(p *proc.Process) bool {
	_, found := agent.Flag(agent.ArgsOf(p), "--resume", "-r")
	return found
}

// isLoading reports whether a process has yet to open the session that it resumes. Until then it answers
// a prompt without the history, and then throws both away.
func isLoading(pass *agent.Pass, p *proc.Process, sessions []*session) bool {
	return pass.Now.Sub(p.StartedAt) < bornWithin && resumes(p) && !slices.ContainsFunc(sessions, func(s *session) bool {
		id := family.IDInArgs(p)
		return s.fold.Resumed && s.activeAt().After(p.StartedAt) && (id == "" || id == s.ID)
	})
}

// recent returns a project's sessions that were written while any of its processes ran, oldest first.
func (st *store) recent(pass *agent.Pass, in project, processes []*proc.Process) (sessions []*session) {
	since := agent.OldestStart(processes)
	var opened []string // a resume writes to its file only some time after the start
	for _, p := range processes {
		opened = append(opened, family.IDInArgs(p))
	}
	pass.Files.Watch(in.home)
	projects := st.projects(pass, in.home) // on Windows, its keys are in lower case
	for _, name := range []string{cmp.Or(projects[in.cwd], projects[files.Fold(in.cwd)]), hashOf(in.cwd)} {
		if folder := chatsIn(in.home, name); name != "" {
			pass.Files.Watch(folder)
			sessions = append(sessions, st.sessions(pass, folder, since, opened...)...)
		}
	}
	sessions = distinct(sessions)
	slices.SortStableFunc(sessions, func(a, b *session) int { return a.StartedAt.Compare(b.StartedAt) })
	findClears(sessions)
	return sessions
}

// activeAt goes by the messages where it can, since a later process adds a summary to the file.
func (s *session) activeAt() time.Time {
	if s.fold.JustResumed {
		return s.Written
	}
	return s.LastAt
}

// origin is the id of the first session of the process that made this one.
func (s *session) origin() string {
	if from := s.fold.ClearedFrom; from != nil && *from != "" {
		return *from
	}
	return s.ID
}

// wasCleared reports whether its process went on to another session, and has not come back.
func (s *session) wasCleared(all []*session) bool {
	return slices.ContainsFunc(all, func(next *session) bool {
		return next != s && next.origin() == s.origin() && next.origin() != next.ID && next.StartedAt.After(s.activeAt())
	})
}

// belongsToExitedProcess reports whether a session that began well after these processes is on none of their screens.
// Another process can then have made it and exited, after deleting the empty files of those that still run.
func (s *session) belongsToExitedProcess(pass *agent.Pass, processes []*proc.Process, all []*session) bool {
	t := s.fold
	if t.Resumed || t.Headerless || t.Phase == agent.Unstarted || s.origin() != s.ID || s.wasCleared(all) {
		return false
	}
	for _, p := range processes {
		if after := s.StartedAt.Sub(p.StartedAt); t.ShownBy == p.ID || after > 0 && after < promptly || pass.Hooked(p) == s.ID {
			return false
		}
	}
	dead := true
	for _, p := range processes {
		if p.StartedAt.Before(s.StartedAt) {
			fit := s.FitOnScreen(pass.Screen(p, family.ScreenAge(pass, s.Written)))
			if dead = dead && fit == agent.DoesNotFit; fit == agent.Fits {
				t.ShownBy = p.ID
			}
		}
	}
	return dead && slices.ContainsFunc(processes, func(p *proc.Process) bool { return p.StartedAt.Before(s.StartedAt) })
}

// openersOf returns the process that began with each session, where only one can have.
func openersOf(sessions []*session, processes []*proc.Process) map[string]*proc.Process {
	openers := map[string]*proc.Process{}
	var fresh []*proc.Process
	for _, p := range processes {
		if id := family.IDInArgs(p); id != "" {
			openers[id] = p
		} else if !resumes(p) {
			fresh = append(fresh, p)
		}
	}
	whole := slices.DeleteFunc(slices.Clone(sessions), func(s *session) bool { return s.fold.Headerless })
	headerless := slices.DeleteFunc(slices.Clone(sessions), func(s *session) bool { return !s.fold.Headerless })
	for _, s := range append(whole, headerless...) {
		if creator := s.creatorAmong(fresh, sessions); creator != nil && s.origin() == s.ID && openers[s.ID] == nil {
			openers[s.ID] = creator
			fresh = slices.DeleteFunc(fresh, func(p *proc.Process) bool { return p == creator })
		}
	}
	return openers
}

// creatorAmong returns the one process whose start the session's can have followed, or nil.
func (s *session) creatorAmong(processes []*proc.Process, sessions []*session) *proc.Process {
	creators := slices.DeleteFunc(slices.Clone(processes), func(p *proc.Process) bool { return !s.follows(p) })
	if len(creators) == 1 {
		return creators[0]
	}
	if len(creators) == 0 || s.fold.Headerless {
		return nil
	}
	// The last to start has deleted the empty files of the others, unless they raced.
	slices.SortFunc(creators, func(a, b *proc.Process) int { return b.StartedAt.Compare(a.StartedAt) })
	last := creators[0]
	rival := func(other *session) bool {
		return other != s && !other.fold.Headerless && other.origin() == other.ID && other.follows(last)
	}
	if last.StartedAt.Sub(creators[1].StartedAt) < headStart || slices.ContainsFunc(sessions, rival) {
		return nil
	}
	return last
}

// follows reports whether the session began just after a process did.
func (s *session) follows(p *proc.Process) bool {
	earliest, latest := s.StartedAt, s.StartedAt
	if s.fold.Headerless { // its name has the minute
		const layout = "session-2006-01-02T15-04"
		name := filepath.Base(s.Path)
		earliest, _ = time.Parse(layout, name[:min(len(name), len(layout))])
		latest = earliest.Add(time.Minute)
	}
	return latest.After(p.StartedAt) && earliest.Sub(p.StartedAt) < bornWithin
}
