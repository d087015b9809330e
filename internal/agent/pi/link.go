package pi

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/proc"
)

// client is a Pi process.
type client struct {
	*proc.Process
	home, folder string // folder holds its sessions

	choices []*session // what was written there since it started
	session *session
	link    board.Link
	by, why string
}

// session is a transcript, and where it lies.
type session struct {
	*transcript
	path    string
	written time.Time
}

// told ties a process to the file of a session.
type told struct {
	Process proc.ID
	Path    string
}

func (c *Pi) newClient(pass *agent.Pass, p *proc.Process) *client {
	cl := &client{Process: p, home: homes.Of(pass, p), folder: p.Marker(sessionsVariable)}
	switch {
	case cl.folder == "":
		cl.folder = filepath.Join(cl.home, "sessions", folderName(p.Cwd()))
	case strings.HasPrefix(cl.folder, "~/"):
		cl.folder = filepath.Join(pass.UserHome, cl.folder[1:])
	case !filepath.IsAbs(cl.folder):
		cl.folder = filepath.Join(p.Cwd(), cl.folder)
	}
	if path := runningIn(p); path != "" {
		c.memory.Told = append(slices.DeleteFunc(c.memory.Told, func(t told) bool { return t.Process == p.ID }), told{p.ID, path})
	}
	if path := c.toldBy(p); path != "" { // --session-dir is wiped with the other arguments
		cl.folder = filepath.Dir(path)
	}
	if cl.folder = pass.Files.Resolve(cl.folder); filepath.Dir(cl.folder) != filepath.Join(cl.home, "sessions") && !slices.Contains(c.memory.Folders, cl.folder) {
		c.memory.Folders = append(c.memory.Folders, cl.folder)
	}
	return cl
}

// folderName is the name under which Pi keeps a project's sessions.
func folderName(cwd string) string {
	return "--" + strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(strings.TrimPrefix(cwd, "/")) + "--"
}

// runningIn returns the session file that a process has given to its youngest command, or "".
func runningIn(p *proc.Process) (path string) {
	var newest uint64
	for _, child := range p.Children() {
		// One that it only inherited is that of another Pi, which started it.
		if file := child.Marker(fileVariable); file != "" && file != p.Marker(fileVariable) && child.Start >= newest {
			path, newest = file, child.Start
		}
	}
	return path
}

func (c *Pi) toldBy(p *proc.Process) string {
	if at := slices.IndexFunc(c.memory.Told, func(t told) bool { return t.Process == p.ID }); at >= 0 {
		return c.memory.Told[at].Path
	}
	return ""
}

// written reads the sessions in a folder that keep wants, and that were written since a time.
func written(pass *agent.Pass, logs *agent.Logs[*transcript], folder string, since time.Time, keep func(id string) bool) (sessions []*session) {
	for _, name := range pass.List(folder) {
		base, isLog := strings.CutSuffix(name, ".jsonl")
		_, id, _ := strings.Cut(base, "_")
		if !isLog || keep != nil && !keep(id) {
			continue
		}
		path := filepath.Join(folder, name)
		if stamp, err := pass.Files.Stat(path); err != nil || stamp.ModTime().Before(since) {
			continue
		} else if t, ok := logs.Read(pass, path, newTranscript, nil); ok && t.ID != "" {
			if t.Version > knownVersion {
				pass.Note("%s has format %d, and flocktop knows only up to %d", path, t.Version, knownVersion)
			}
			sessions = append(sessions, &session{t, path, stamp.ModTime()})
		} else if ok && stamp.Size > 0 {
			pass.Note("%s does not begin as a session of format %d does", path, knownVersion)
		}
	}
	return sessions
}

// link finds the sessions of the processes that work in one project.
func (c *Pi) link(pass *agent.Pass, group []*client) {
	first := slices.MinFunc(group, func(a, b *client) int { return a.StartedAt.Compare(b.StartedAt) })
	pass.Files.Watch(first.folder)
	sessions := slices.DeleteFunc(written(pass, &c.memory.Transcripts, first.folder, first.StartedAt.Add(-agent.StartSlack), nil), func(s *session) bool {
		return slices.Contains(c.memory.Folders, first.folder) && !files.Same(pass.Files.Resolve(s.Cwd), first.Cwd())
	})
	var rest []*proc.Process
	for _, cl := range group {
		name := filepath.Base(runningIn(cl.Process))
		if at := slices.IndexFunc(sessions, func(s *session) bool { return filepath.Base(s.path) == name && len(s.Calls) > 0 }); at >= 0 {
			cl.session, cl.link, cl.by, cl.why = sessions[at], board.Exact, fileVariable, "the command that it runs names this file"
			sessions = slices.Delete(sessions, at, at+1)
		} else {
			rest = append(rest, cl.Process)
		}
	}
	var (
		stored []agent.Stored
		latest time.Time
	)
	byID := map[string]*session{}
	for _, s := range sessions {
		stored, byID[s.ID] = append(stored, agent.Stored{ID: s.ID, StartedAt: s.StartedAt, LastActive: s.written}), s
		if s.written.After(latest) {
			latest = s.written
		}
	}
	pairs := c.memory.Pairs.Pair(rest, stored, bornWithin(pass, rest), func(p *proc.Process, s agent.Stored) agent.Fit {
		return c.fit(p, byID[s.ID], sessions, lookAt(pass, p, latest))
	})
	for _, cl := range group {
		if pair, ok := pairs[cl.Process]; ok {
			cl.session, cl.link, cl.by, cl.why, cl.choices = byID[pair.ID], pair.Link, "transcripts", pair.Why, sessions
		}
	}
}

// bornWithin is how soon after its start Pi names its first session. Another
// process's /new can fall in that time, so it counts only where a screen cannot tell.
func bornWithin(pass *agent.Pass, processes []*proc.Process) time.Duration {
	for _, p := range processes {
		if _, ok := pass.Pane(p); !ok {
			return 5 * time.Second
		}
	}
	return 0
}

// fit says whether a process shows one of the sessions that it could have.
func (c *Pi) fit(p *proc.Process, s *session, all []*session, shown screen) agent.Fit {
	onScreen := s.FitOnScreen(shown.text, shown.readable)
	if onScreen == agent.Fits {
		// The screen also quotes the prompt and the reply of a Pi that it ran as a command.
		own := filepath.Base(c.toldBy(p))
		if slices.ContainsFunc(all, func(other *session) bool {
			return filepath.Base(other.path) == own && other.written.After(s.written) && other.FitOnScreen(shown.text, true) == agent.Fits
		}) {
			return agent.DoesNotFit
		}
		return agent.Fits
	}
	if shown.fresh && !shown.busy {
		return agent.DoesNotFit
	}
	// What a command has named stands until a session is written that nobody has named.
	owner := func(s *session) (proc.ID, bool) {
		at := slices.IndexFunc(c.memory.Told, func(t told) bool { return filepath.Base(t.Path) == filepath.Base(s.path) })
		if at < 0 {
			return proc.ID{}, false
		}
		return c.memory.Told[at].Process, true
	}
	later := slices.ContainsFunc(all, func(other *session) bool {
		_, named := owner(other)
		return !named && other.written.After(s.written)
	})
	switch id, named := owner(s); {
	case named && id != p.ID:
		return agent.DoesNotFit
	case named && !later && onScreen == agent.MayFit:
		return agent.Fits
	case onScreen == agent.MayFit && shown.hasBox && !shown.busy && s.Active():
		return agent.DoesNotFit
	}
	return onScreen
}
