package leftover

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/proc"
)

// Verdict is whose a process is. With neither an Owner nor a Reason, that could not be told.
type Verdict struct {
	Owner    *Session          // the live session that it belongs to
	Reason   board.Abandonment // or why it is a leftover
	Evidence string
	Doubt    string // why it may still be wanted

	Agent, Session string // that started it, as far as is known
	// seen means that an earlier scan found it below that session, so whoever is its parent now has adopted it.
	seen bool
	// weak means that the evidence is only where it sits.
	weak bool
	// guessed means that its Owner only may have replaced the session that it names.
	guessed bool
}

// judge weighs one process's own evidence. It reports false if there is none.
func (w *World) judge(p *proc.Process) (Verdict, bool) {
	clue, bearer := w.Clue(p), w.bearer(p)
	clue.Marks = w.Clue(bearer).Marks
	var verdicts []Verdict
	origin, seen := w.Remembered(p)
	for _, mark := range clue.Marks {
		if mark.Agent == origin.Agent { // a session has no id as it starts and exits
			origin.Session = cmp.Or(origin.Session, mark.Session)
		}
	}
	if seen {
		verdicts = append(verdicts, w.judgeMemory(origin))
	}
	for _, mark := range clue.Marks {
		// An agent's mark adds nothing to the memory of that agent's process, unless it names a live session.
		if v := w.judgeMark(bearer, mark); origin.Process.PID == 0 || origin.Agent != mark.Agent || v.Owner != nil && !v.guessed {
			v.seen = seen
			verdicts = append(verdicts, v)
		}
	}
	if len(verdicts) == 0 {
		return w.judgeWorktree(clue), clue.Worktree != "" && !clue.Unread
	}
	// Marks are inherited, so one agent's child can carry another's too. The most careful verdict
	// stands, and of two live sessions the later, which runs inside the other.
	slices.Reverse(verdicts) // of equals, a mark makes the better evidence
	return slices.MinFunc(verdicts, func(a, b Verdict) int {
		if a.Owner != nil && b.Owner != nil {
			return b.Owner.StartedAt.Compare(a.Owner.StartedAt)
		}
		return cmp.Compare(a.boldness(), b.boldness())
	}), true
}

func (v *Verdict) boldness() int {
	switch {
	case v.Owner != nil:
		return 0
	case v.Reason == "":
		return 1
	case v.Doubt != "":
		return 2
	}
	return 3
}

func (w *World) judgeMemory(origin Origin) Verdict {
	v := Verdict{Agent: origin.Agent, Session: origin.Session, seen: true}
	host := w.Procs.Get(origin.Process.PID)
	if host == nil || host.ID != origin.Process || host.Defunct {
		host = nil
	}
	// Under a daemon a session outlives its client, and one client can go on to another session.
	live := w.sessionWithID(origin.Agent, origin.Session)
	if live == nil || origin.Process.PID != 0 && host != nil {
		live = cmp.Or(w.sessionOn(host), live)
	}
	switch {
	case live != nil && host == nil && live.Process != nil && live.OpenedAt.IsZero():
		return w.resumed(v, "it was seen below the session's earlier process")
	case live != nil:
		v.Owner, v.Evidence = live, "it was seen below this session"
	case host == nil && !w.Unread[origin.Agent]:
		v.Reason, v.Evidence = board.SessionEnded, "it was seen below a session that has ended"
		return w.afterSuccessors(v)
	}
	return v
}

func (w *World) judgeMark(p *proc.Process, mark Mark) Verdict {
	v := Verdict{Agent: mark.Agent, Session: mark.Session}
	live := w.sessionWithID(mark.Agent, mark.Session)
	switch {
	case mark.PID > 0:
		// A process with that pid that began later is another one.
		if host := w.Procs.Get(mark.PID); host != nil && !host.Defunct && host.Start <= p.Start {
			v.Owner, v.Evidence = w.sessionOn(host), mark.Source+" names this session's process"
			return v
		}
		if v.Evidence = mark.Source + " names a process that has exited"; live != nil {
			return w.resumed(v, v.Evidence)
		}
		if w.Unread[mark.Agent] || w.session(func(s *Session) bool { return s.Agent == mark.Agent && s.isNameless() }) != nil {
			v.Doubt = "not all live sessions could be read, and one may have resumed its session"
		}
	case live != nil && p.StartedAt.Before(live.OpenedAt.Add(-slack)):
		return w.resumed(v, mark.Source+" names a session that has ended since it began")
	case live != nil:
		v.Owner, v.Evidence = live, mark.Source+" names this session"
		return v
	case w.strangerHolds(mark):
		return v
	case mark.Session != "":
		v.Evidence = mark.Source + " names a session that has ended"
		if v.Owner = w.replacement(p, mark); v.Owner != nil {
			v.Evidence, v.guessed = mark.Source+" names the session that this one replaced", true
			return v
		}
		if w.Unread[mark.Agent] || slices.ContainsFunc(w.sessionsBefore(p, mark.Agent), (*Session).isNameless) {
			return v // it may be the id of one that could not be read
		}
	default:
		return w.judgeNameless(p, mark)
	}
	v.Reason = board.SessionEnded
	return w.afterSuccessors(v)
}

func (s *Session) isNameless() bool { return s.ID == "" }

// strangerHolds reports whether a session lives on in a program that is not known as its agent, such as an editor's adapter.
func (w *World) strangerHolds(mark Mark) bool {
	// Listing open files is dear, and no agent is smaller than this.
	const leastRSS = 8 << 20
	if mark.Lock == "" || w.Past(mark.Agent, mark.Session).Exited {
		return false
	}
	return slices.ContainsFunc(w.Procs.All(), func(p *proc.Process) bool {
		if p.RSS < leastRSS || w.Agents[p] != "" || !p.Mine() {
			return false
		}
		open, _ := p.Files()
		return slices.ContainsFunc(open, func(path string) bool { return strings.HasSuffix(path, mark.Lock) })
	})
}

func (*World) resumed(v Verdict, evidence string) Verdict {
	v.Reason, v.Evidence, v.Doubt = board.SessionEnded, evidence, "its session was resumed, and may still use it"
	return v
}

// judgeNameless is for a mark that names the agent and no more. Only a process of that agent's that is older can have started it.
func (w *World) judgeNameless(p *proc.Process, mark Mark) Verdict {
	// An agent sweeps its old files, also those of live sessions, but never within a day.
	const sweptAfter = 24 * time.Hour
	v := Verdict{Agent: mark.Agent}
	var oldest time.Time
	for process, name := range w.Agents {
		if name == mark.Agent && process.Start <= p.Start && (oldest.IsZero() || process.StartedAt.Before(oldest)) {
			oldest = process.StartedAt
		}
	}
	switch {
	case mark.Witness != "" && w.Missing(mark.Witness):
		v.Reason, v.Evidence = board.SessionEnded, mark.Source+" was deleted, as happens when its session exits"
		if !oldest.IsZero() && w.Now.Sub(oldest) > sweptAfter {
			v.Doubt = "an old session that still runs may have lost that file"
		}
	case oldest.IsZero():
		v.Reason, v.Evidence = board.NoLiveSession, fmt.Sprintf("%s shows that %s started it, and none that old is running", mark.Source, mark.Agent)
		if mark.AppMarksToo {
			v.Doubt = "its desktop app leaves the same mark, and may still be using it"
		}
	}
	return v
}

// afterSuccessors follows a session that went on under another id, and took its processes along.
func (w *World) afterSuccessors(v Verdict) Verdict {
	const mostMoves = 8
	past := w.Past(v.Agent, v.Session)
	for range mostMoves {
		if past.Successor == "" {
			break
		}
		if live := w.sessionWithID(v.Agent, past.Successor); live != nil {
			return Verdict{Owner: live, Evidence: "its session went on as this one", Agent: v.Agent, Session: v.Session}
		}
		if past = w.Past(v.Agent, past.Successor); past.Successor == "" && (past.EndedAt.IsZero() || past.Replaced) {
			v.Doubt = "its session went on under another id, and may be alive"
		}
	}
	return v
}

// replacement returns the session that a process went on to from the one in a mark, as after /new or /resume.
// Nothing records that, so it is any that fits: a wrong guess only spares a process.
func (w *World) replacement(p *proc.Process, mark Mark) *Session {
	candidates := w.sessionsBefore(p, mark.Agent)
	if len(candidates) == 0 {
		return nil
	}
	past := w.Past(mark.Agent, mark.Session)
	for _, s := range candidates {
		// One that was resumed in place began long before it was taken up, and perhaps in another folder.
		takenUp := s.StartedAt
		if s.OpenedAt.After(takenUp) {
			takenUp = s.OpenedAt
		}
		heldAnother := takenUp.After(s.Process.StartedAt.Add(slack)) || past.Replaced
		followed := takenUp.After(past.EndedAt.Add(-slack)) || takenUp.After(p.StartedAt)
		if heldAnother && followed && s.Process.StartedAt.Before(past.EndedAt) && (files.Same(s.Cwd, past.Cwd) || files.Same(s.Process.Cwd(), past.Cwd)) {
			return s
		}
	}
	return nil
}

func (w *World) judgeWorktree(clue Clue) Verdict {
	v := Verdict{Agent: clue.WorktreeOf, weak: true}
	if clue.Worktree == "" {
		return v
	}
	for _, s := range w.Sessions {
		if files.Within(s.Cwd, clue.Worktree) {
			v.Owner, v.Evidence = s, "it is in this session's worktree"
			return v
		}
	}
	v.Reason, v.Evidence = board.NoLiveSession, "it is in the worktree "+clue.Worktree+", which no session has"
	if w.Missing(clue.Worktree) {
		v.Reason, v.Evidence = board.WorktreeDeleted, "it is in the worktree "+clue.Worktree+", which was deleted"
	}
	v.Doubt = "only its folder tells, and you may have started it there yourself"
	return v
}

func (w *World) sessionWithID(agent, id string) *Session {
	return w.session(func(s *Session) bool {
		return id != "" && s.Agent == agent && (s.ID == id || slices.Contains(s.Parts, id))
	})
}

// sessionOn returns the session that a process runs, or launched.
func (w *World) sessionOn(host *proc.Process) *Session {
	if host == nil {
		return nil
	}
	return cmp.Or(
		w.session(func(s *Session) bool { return slices.Contains(s.Tops, host) }),
		w.session(func(s *Session) bool {
			return s.Process != nil && w.Agents[host] == s.Agent && slices.Contains(slices.Collect(s.Process.Ancestors()), host)
		}))
}

func (w *World) session(is func(*Session) bool) *Session {
	if at := slices.IndexFunc(w.Sessions, is); at >= 0 {
		return w.Sessions[at]
	}
	return nil
}

// sessionsBefore returns an agent's sessions whose process is older than p, and so could have started it.
func (w *World) sessionsBefore(p *proc.Process, agent string) []*Session {
	return slices.DeleteFunc(slices.Clone(w.Sessions), func(s *Session) bool {
		return s.Agent != agent || s.Process == nil || s.Process.Start > p.Start
	})
}
