package codex

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/usage"
)

const lockFolder = "thread-writer-locks"

// sideChat is the source of a thread that /side opens beside the one that it forks. It counts as that one's subagent.
const sideChat = "tui_side_chat"

// thread is a session or a subagent, with all that is known of it.
type thread struct {
	id, home string
	owner    *proc.Process // nil if nobody holds it
	shared   bool          // the owner is a server
	held     string        // the file that proves it
	path     string        // of its rollout; empty before the first prompt
	written  time.Time
	rollout  *rollout
	name     string
	task     string    // what its parent asked of it
	report   *reported // the daemon's word, if it gives one
	pending  bool      // the daemon has yet to give it
	dormant  bool      // it was resumed, and has had no turn since
	children []*thread
	shown    *agent.Call // what the dialog on its screen is about, if keys can answer that
	doing    board.State // for a subagent
}

// census finds the threads that are held open, and the clients.
func (c *Codex) census(pass *agent.Pass) (threads []*thread, clients []*proc.Process) {
	for _, member := range pass.Members {
		if member.Role == agent.Helper {
			continue
		}
		if member.Role == agent.Session {
			clients = append(clients, member.Process)
		}
		files, err := member.Files()
		if err != nil && pass.Procs.Alive(member.ID) {
			pass.Problem("cannot read the open files of pid %d, which tell its threads: %v", member.PID, err)
			c.blind = true
		}
		for _, t := range heldIn(files) {
			if !c.alive[t.id] {
				t.owner, t.shared, c.alive[t.id] = member.Process, member.Role == agent.Shared, true
				t.home = cmp.Or(t.home, homes.Of(pass, member.Process))
				threads = append(threads, t)
			}
		}
	}
	return threads, clients
}

// heldIn returns the threads that these open files belong to. Versions before
// the lock files hold just the rollout.
func heldIn(files []string) []*thread {
	var locked, written []*thread
	for _, file := range files {
		folder, name := filepath.Split(file)
		if id, isLock := strings.CutSuffix(name, ".lock"); isLock && filepath.Base(folder) == lockFolder && agent.LooksLikeID(id) {
			locked = append(locked, &thread{id: id, home: filepath.Dir(filepath.Dir(file)), held: file})
		} else if id := threadIn(name); id != "" {
			written = append(written, &thread{id: id, path: file, held: file})
		}
	}
	if len(locked) == 0 {
		return written
	}
	for _, t := range locked {
		for _, w := range written {
			if w.id == t.id {
				t.path = w.path
			}
		}
	}
	return locked
}

// assemble reads the threads' files, hangs subagents under their parents, and returns the rest.
func (c *Codex) assemble(pass *agent.Pass, threads []*thread) []*thread {
	for _, t := range threads {
		c.read(pass, t, &c.memory.Rollouts)
		if t.path == "" {
			for _, folder := range nearDays(t.home, t.id) {
				pass.Files.Watch(folder)
			}
		} else {
			pass.Files.Watch(filepath.Dir(t.path))
		}
	}
	var roots []*thread
	for _, t := range threads {
		if t.parentID() == "" && !t.hidden() {
			c.adopt(pass, t, threads, &c.memory.Rollouts, map[string]bool{t.id: true})
			roots = append(roots, t)
		}
	}
	return roots
}

func (c *Codex) read(pass *agent.Pass, t *thread, logs *agent.Logs[*rollout]) {
	if t.path == "" {
		t.path = findRollout(pass, t.home, t.id)
	}
	if t.path != "" {
		t.rollout = c.readRollout(pass, t.path, logs)
		stamp, _ := pass.Files.Stat(t.path)
		t.written = stamp.ModTime()
	}
	t.name = c.nameOf(pass, t.home, t.id)
	if t.name == "" && t.rollout != nil {
		t.name = t.rollout.Name
	}
}

// adopt gives a thread its subagents: those that its rollout names, and those
// that are held and name it.
func (c *Codex) adopt(pass *agent.Pass, parent *thread, held []*thread, logs *agent.Logs[*rollout], placed map[string]bool) {
	var spawns []spawn
	if parent.rollout != nil {
		spawns = slices.Clip(parent.rollout.Spawns)
	}
	for _, t := range held {
		if t.parentID() == parent.id && !t.hidden() {
			spawns = append(spawns, spawn{ID: t.id})
		}
	}
	for _, s := range spawns {
		if placed[s.ID] {
			continue
		}
		placed[s.ID] = true
		child := &thread{id: s.ID, home: parent.home}
		if at := slices.IndexFunc(held, func(t *thread) bool { return t.id == s.ID }); at >= 0 {
			child = held[at]
		} else {
			c.read(pass, child, logs)
		}
		child.task = s.Task
		parent.children = append(parent.children, child)
		c.adopt(pass, child, held, logs, placed)
	}
}

func (t *thread) parentID() string {
	switch {
	case t.rollout != nil && t.rollout.Parent != "":
		return t.rollout.Parent
	case t.report != nil && t.report.ThreadSource == sideChat:
		return t.report.ForkedFromID
	case t.report != nil:
		return t.report.ParentThreadID
	}
	return ""
}

// hidden reports whether Codex runs the thread for its own ends: to name a
// session, or to review an approval.
func (t *thread) hidden() bool {
	return t.rollout != nil && t.rollout.Internal || t.report != nil && isInternal(t.report.ThreadSource)
}

func isInternal(source string) bool { return source == "thread_title" || source == "guardian_review" }

// family returns the thread and its subagents that are still held.
func (t *thread) family() []*thread {
	family := []*thread{t}
	for _, child := range t.children {
		if child.owner != nil {
			family = append(family, child.family()...)
		}
	}
	return family
}

// busy reports whether the thread or a subagent is in a turn.
func (t *thread) busy() bool {
	return slices.ContainsFunc(t.family(), func(member *thread) bool {
		if member.report != nil {
			return member.report.Status.Type == "active"
		}
		return member.rollout != nil && member.rollout.Active() && member.current()
	})
}

// current reports whether the rollout's last turn happened in this run, and is
// not what a resumed or forked thread was left with.
func (t *thread) current() bool {
	return t.rollout != nil && !t.rollout.Inherited && (!t.dormant || t.rollout.Phase == agent.Done)
}

func (t *thread) cwd() string {
	switch {
	case t.rollout != nil && t.rollout.Cwd != "":
		return t.rollout.Cwd
	case t.report != nil:
		return t.report.Cwd
	}
	return ""
}

// commands returns the owner's children that this thread or its subagents started.
func (t *thread) commands() []*proc.Process {
	var commands []*proc.Process
	family := t.family()
	for _, child := range t.owner.Children() {
		id := child.Marker(threadVariable)
		if !child.Defunct && slices.ContainsFunc(family, func(member *thread) bool { return member.id == id }) {
			commands = append(commands, child)
		}
	}
	return commands
}

// fill copies what is known of the thread.
func (t *thread) fill(s *board.Session) {
	s.ID = t.id
	if ro := t.rollout; ro != nil {
		ro.Fill(s)
		s.Branch, s.Model, s.Version, s.Context, s.Transcript = ro.Branch, ro.Model, ro.Version, ro.context(), t.path
	}
	if t.report != nil {
		s.Model = cmp.Or(s.Model, t.report.Model)
	}
	s.Title, s.Cwd = cmp.Or(t.name, s.Title), cmp.Or(t.cwd(), s.Cwd)
	if created := createdAt(t.id); !created.IsZero() {
		s.StartedAt = created
	}
	var spent usage.Tally
	if s.Subagents, spent = t.tree(); t.rollout != nil && !t.rollout.Bare {
		s.Usage = spent.Usage()
	}
}

// tree returns the thread's subagents, and what it and all of them have spent.
func (t *thread) tree() ([]board.Subagent, usage.Tally) {
	var spent usage.Tally
	if t.rollout != nil {
		spent = t.rollout.Spent
	}
	list := []board.Subagent{}
	for _, child := range t.children {
		sub := board.Subagent{ID: child.id, Task: child.task, State: board.Ended}
		var childSpent usage.Tally
		sub.Subagents, childSpent = child.tree()
		spent.Merge(childSpent)
		if ro := child.rollout; ro != nil {
			sub.Name, sub.Usage, sub.Outcome = ro.Nickname, childSpent.Usage(), ro.Outcome()
			sub.Model, sub.StartedAt, sub.LastActive, sub.Todo, sub.Transcript = ro.Model, ro.StartedAt, ro.LastAt, ro.Todo, child.path
			sub.Task = cmp.Or(sub.Task, ro.FirstPrompt, strings.Trim(path.Base(ro.AgentPath), "."))
		}
		if child.doing == board.Waiting || child.doing == board.Working {
			sub.State, sub.Outcome = child.doing, ""
		}
		list = append(list, sub)
	}
	return list, spent
}
