package opencode

import (
	"slices"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/proc"
)

// client is a process that runs or shows a session.
type client struct {
	*proc.Process
	serves  bool   // it runs sessions for a desktop app or a browser, and shows none
	resumed string // the session that its arguments name
	run     string // its id in the log, if that is known

	// Its pane's title is that of a session, or bare: on the home screen, or in a session that has none yet.
	title    string
	bare     bool
	titledAt time.Time

	session *session
	link    board.Link
	by, why string
}

func newClient(pass *agent.Pass, member agent.Member) *client {
	p := member.Process
	cl := &client{Process: p, serves: member.Role == agent.Shared}
	if cl.serves {
		return cl
	}
	if _, fork := agent.Flag(agent.ArgsOf(p), "--fork"); !fork {
		cl.resumed, _ = agent.Flag(agent.ArgsOf(p), "-s", "--session")
	}
	// A title stays when its process is killed, and only the full-screen program sets one.
	args, _ := identity.Match(p)
	if words := agent.Words(args, identity.Valued...); len(words) > 0 && (words[0] == "run" || words[0] == "acp") {
		return cl
	}
	if pane, ok := pass.Pane(p); ok {
		if title, ok := strings.CutPrefix(pane.Title, "OC | "); ok {
			cl.title = title
		}
		cl.bare, cl.titledAt = pane.Title == "OpenCode", pane.At
	}
	return cl
}

// shows reports whether the pane's title allows that a session is on the screen.
func (cl *client) shows(s *session) bool {
	if cl.title == "" {
		return !cl.bare || s.untitled()
	}
	start, cut := strings.CutSuffix(cl.title, "…")
	return slices.ContainsFunc(s.family(), func(s *session) bool { return s.title == cl.title || cut && strings.HasPrefix(s.title, start) })
}

// findRuns gives each process the first run that began in its folder after it did, unless that is another's first too.
func (st *store) findRuns(clients []*client) {
	const slack = time.Second
	takers := map[string]int{}
	for _, cl := range clients {
		var first time.Time
		for id, r := range st.Log.Runs {
			began, fits := r.StartedAt, files.Same(r.Folder, cl.Cwd())
			if cl.serves { // it opens whichever folder it is asked for, at any later time
				began, fits = r.BornAt, r.BornAt.Sub(cl.StartedAt) < startTime
			}
			if fits && began.After(cl.StartedAt.Add(-slack)) && (first.IsZero() || began.Before(first)) {
				cl.run, first = id, began
			}
		}
		takers[cl.run]++
	}
	for _, cl := range clients {
		if takers[cl.run] > 1 {
			cl.run = ""
		}
	}
}

// link finds each process's session.
func (st *store) link(pass *agent.Pass, clients []*client, pairs *agent.Pairs) {
	rest := map[string][]*client{}
	for _, cl := range clients {
		if st.linkOne(pass, cl); cl.link == "" {
			rest[cl.Cwd()] = append(rest[cl.Cwd()], cl)
		}
	}
	// With no run and no title, only the folder is left.
	for folder, group := range rest {
		var (
			processes []*proc.Process
			stored    []agent.Stored
		)
		for _, cl := range group {
			processes = append(processes, cl.Process)
		}
		for _, s := range st.sessions {
			if files.Same(s.folder, folder) && st.runner(s) == nil && !slices.ContainsFunc(clients, func(cl *client) bool { return cl.session == s }) {
				stored = append(stored, agent.Stored{ID: s.id, StartedAt: s.createdAt, LastActive: s.LastAt})
			}
		}
		paired := pairs.Pair(processes, stored, 0, func(p *proc.Process, s agent.Stored) agent.Fit {
			if !group[slices.Index(processes, p)].shows(st.session(s.ID)) {
				return agent.DoesNotFit
			}
			return st.session(s.ID).FitOnScreen(pass.Screen(p, agent.Loosely))
		})
		for _, cl := range group {
			pair := paired[cl.Process]
			if cl.session, cl.link, cl.by, cl.why = st.session(pair.ID), pair.Link, "database", pair.Why; cl.session != nil && !cl.shows(cl.session) && cl.titleIsFresh(pass, cl.session) {
				cl.session, cl.link, cl.by, cl.why = nil, board.Unlinked, "pane title", "it shows no session"
			}
		}
	}
}

func (st *store) linkOne(pass *agent.Pass, cl *client) {
	take := func(s *session, by, why string) { cl.session, cl.link, cl.by, cl.why = s, board.Inferred, by, why }
	var (
		prompted *session
		titled   []*session
	)
	for _, s := range st.sessions {
		if t := st.Log.Turns[s.id]; cl.run != "" && t.Run == cl.run && (prompted == nil || t.BeganAt.After(st.Log.Turns[prompted.id].BeganAt)) {
			prompted = s
		}
		if cl.title != "" && cl.shows(s) {
			titled = append(titled, s)
		}
	}
	resumed := st.session(cl.resumed)
	switch {
	case prompted != nil && (cl.shows(prompted) || !cl.titleIsFresh(pass, prompted) || len(titled) == 0 && !cl.bare):
		take(prompted, "log", "it was last prompted by the run that began with this process, in its folder")
	case resumed != nil && (cl.shows(resumed) || prompted == nil && pass.Now.Sub(cl.StartedAt) < startTime):
		take(resumed, "arguments", "they name it")
	case len(titled) == 1:
		take(titled[0], "pane title", "it is the one session with this title")
	case cl.run == "" && (len(titled) == 0 || slices.ContainsFunc(titled, func(s *session) bool { return s.LastAt.After(cl.StartedAt) })):
	case len(titled) > 1:
		cl.link, cl.by, cl.why = board.Ambiguous, "pane title", "several sessions have this title"
	default:
		cl.link, cl.by, cl.why = board.Unlinked, "log", "it has no session open, or has not been prompted"
	}
}

// startTime is how long OpenCode may take to open the session that it was asked for, and we to see its title.
const startTime = 20 * time.Second

// titleIsFresh reports whether the pane's title was read well after a session last changed. If not, it has it read again.
func (cl *client) titleIsFresh(pass *agent.Pass, s *session) bool {
	if cl.titledAt.Sub(s.changedAt) > agent.Loosely {
		return true
	}
	pass.FreshPane(cl.Process, agent.Closely)
	return false
}

// mayHave reports whether a session is among those that a process could not choose between.
func (cl *client) mayHave(s *session) bool {
	return cl.link == board.Ambiguous && cl.shows(s) && (cl.title != "" || files.Same(s.folder, cl.Cwd()) && s.LastAt.After(cl.StartedAt))
}

// runner returns the live process that ran a session's last turn, or nil.
func (st *store) runner(s *session) *client {
	for _, cl := range st.clients {
		if cl.run != "" && cl.run == st.Log.Turns[s.id].Run {
			return cl
		}
	}
	return nil
}

func (st *store) session(id string) *session {
	if at := slices.IndexFunc(st.sessions, func(s *session) bool { return s.id == id }); at >= 0 {
		return st.sessions[at]
	}
	return nil
}
