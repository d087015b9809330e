package family

import (
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

// Candidate is a session that one of its folder's processes may have.
type Candidate struct {
	*Session
	// ActiveAt is when a process is last known to have had it.
	ActiveAt time.Time
	// Resumed means that it has been, or may have been, opened again since it was made.
	Resumed bool
	// Opener is the process that is known to have opened it, though that may have gone on to another.
	Opener *proc.Process
}

// Link is a process's session, or why it has none.
type Link struct {
	Session     *Session
	Kind        board.Link
	Source, Why string
	Loading     bool // see agent.Handle
}

// Infer links the processes of one folder to its sessions, where only one way fits.
func Infer(pass *agent.Pass, pairs *agent.Pairs, processes []*proc.Process, candidates []Candidate) map[*proc.Process]Link {
	links, byID := map[*proc.Process]Link{}, map[string]Candidate{}
	var (
		stored  []agent.Stored
		written time.Time
	)
	for _, c := range candidates {
		if c.Opener != nil && !slices.ContainsFunc(candidates, c.mayHaveGivenWayTo) {
			links[c.Opener] = Link{Session: c.Session, Kind: board.Inferred, Source: "unique match", Why: "this process opened the session, and can have gone on to no other"}
			continue
		}
		if c.Opener != nil && c.ActiveAt.Before(c.Opener.StartedAt) {
			c.ActiveAt = c.Opener.StartedAt
		}
		byID[c.ID], stored = c, append(stored, agent.Stored{ID: c.ID, StartedAt: c.StartedAt, LastActive: c.ActiveAt})
		if c.Written.After(written) {
			written = c.Written
		}
	}
	rest := slices.DeleteFunc(slices.Clone(processes), func(p *proc.Process) bool { return links[p].Session != nil })

	fit := func(p *proc.Process, s agent.Stored) agent.Fit {
		c := byID[s.ID]
		if c.Opener != nil && c.Opener != p && !c.Resumed {
			return agent.DoesNotFit
		}
		return c.FitOnScreen(pass.Screen(p, ScreenAge(pass, written)))
	}
	for p, pair := range pairs.Pair(rest, stored, 0, fit) {
		links[p] = Link{Session: byID[pair.ID].Session, Kind: pair.Link, Source: "unique match", Why: pair.Why}
	}
	return links
}

// mayHaveGivenWayTo reports whether c's opener can have left it for another, by /clear or /resume.
func (c Candidate) mayHaveGivenWayTo(other Candidate) bool {
	return other.Opener == nil && other.ActiveAt.After(c.ActiveAt) && (other.Resumed || other.StartedAt.After(c.ActiveAt))
}

// IDInArgs returns the session that a command line opened, or "".
func IDInArgs(p *proc.Process) string {
	args := agent.ArgsOf(p)
	id, _ := agent.Flag(args, "--session-id")
	if _, forks := agent.Flag(args, "--fork-session"); id == "" && !forks {
		id, _ = agent.Flag(args, "--resume", "-r")
	}
	if !agent.LooksLikeID(id) {
		return ""
	}
	return id
}

// ScreenAge is how old a screen may be to tell which session it shows. That changes only along with a write.
func ScreenAge(pass *agent.Pass, written time.Time) time.Duration {
	const redrawTime, seldom = 3 * time.Second, time.Minute
	if pass.Now.Sub(written) < redrawTime {
		return agent.Closely
	}
	return seldom
}
