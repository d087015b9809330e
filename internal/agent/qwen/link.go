package qwen

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/gemini/family"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

// entry is a registry file. The file also holds a secret, which has no field here and so is never kept.
type entry struct {
	Schema    int        `json:"schemaVersion"`
	PID       int        `json:"pid"`
	ProcStart string     `json:"procStart"` // "<boot id>:<ticks>"
	Session   string     `json:"sessionId"`
	Cwd       string     `json:"cwd"`
	StartedAt int64      `json:"startedAt"` // milliseconds
	Version   agent.Line `json:"qwenVersion"`
}

// isOf tells a process's own file from one that a crash left under the same pid.
func (e *entry) isOf(p *proc.Process) bool {
	return p != nil && !p.Defunct && e.PID == p.PID &&
		(strings.HasSuffix(e.ProcStart, ":"+strconv.FormatUint(p.Start, 10)) || time.UnixMilli(e.StartedAt).After(p.StartedAt.Add(-agent.StartSlack)))
}

func (st *store) entry(pass *agent.Pass, path string) *entry {
	doc := st.Registry.Read(pass, path)
	switch e := doc.Value; {
	case doc.Damage != "":
		pass.Problem("%s is damaged, or not as Qwen Code %s writes it", path, knownVersion) // the cause could quote the secret
	case e != nil && (e.Schema > 1 || !agent.LooksLikeID(e.Session)):
		pass.Problem("%s has format %d, from Qwen Code %s; flocktop reads that of %s", path, e.Schema, e.Version, knownVersion)
		return nil
	}
	return doc.Value
}

// link returns the processes, each with its session.
func (q *Qwen) link(pass *agent.Pass) (runs []*run) {
	unlinked := map[string][]*run{} // by project
	for _, member := range pass.Members {
		if member.Role != agent.Session {
			continue
		}
		r := q.newRun(pass, member.Process)
		runs = append(runs, r)
		switch hooked := pass.Hooked(r.process); {
		case r.entry != nil:
			q.take(pass, r, r.entry.Session, "registry", "its file names this process and this session")
		case agent.LooksLikeID(hooked):
			q.take(pass, r, hooked, "hook", "this process ran the session's hook")
		default:
			unlinked[r.project] = append(unlinked[r.project], r)
		}
	}
	for project, rivals := range unlinked {
		q.infer(pass, project, rivals)
	}
	return runs
}

func (q *Qwen) newRun(pass *agent.Pass, p *proc.Process) *run {
	r := &run{process: p, home: homes.Of(pass, p), cwd: p.Cwd()}
	registry := filepath.Join(r.home, "sessions")
	pass.Files.Watch(registry)
	if e := q.memory.Live.entry(pass, filepath.Join(registry, strconv.Itoa(p.PID)+".json")); e != nil && e.isOf(p) {
		r.entry, r.cwd = e, cmp.Or(e.Cwd, r.cwd)
	}
	r.project = projectIn(cmp.Or(movedTo(pass, p, r.cwd), r.home), r.cwd)
	pass.Files.Watch(filepath.Join(r.project, "chats"))
	return r
}

// movedTo returns the folder that has a process's transcripts in place of its home, or "".
func movedTo(pass *agent.Pass, p *proc.Process, cwd string) string {
	root := p.Marker(runtimeVariable)
	if rest, inHome := strings.CutPrefix(root, "~"); inHome {
		return filepath.Join(cmp.Or(p.Marker("HOME"), pass.UserHome), rest)
	}
	if root != "" && !filepath.IsAbs(root) {
		return filepath.Join(cwd, root)
	}
	return root
}

func (q *Qwen) take(pass *agent.Pass, r *run, id, source, why string) {
	s := q.memory.Live.session(pass, r.project, id)
	if s == nil { // the file is made at the first prompt
		s = &family.Session{Chat: new(family.Chat), ID: id}
	}
	q.claimed[id], r.link = true, family.Link{Session: s, Kind: board.Exact, Source: source, Why: why}
}

// infer is for the processes that the registry lacks: those of older versions, and those without a screen.
func (q *Qwen) infer(pass *agent.Pass, project string, rivals []*run) {
	var processes []*proc.Process
	openers := map[string]*proc.Process{}
	for _, r := range rivals {
		processes, openers[family.IDInArgs(r.process)] = append(processes, r.process), r.process
	}
	since := agent.OldestStart(processes)
	var candidates []family.Candidate
	for _, id := range idsIn(pass, project) {
		if q.claimed[id] || openers[id] == nil && !writtenSince(pass, project, id, since) {
			continue
		}
		if s := q.memory.Live.session(pass, project, id); s != nil {
			candidates = append(candidates, family.Candidate{Session: s, ActiveAt: s.LastAt, Resumed: true, Opener: openers[id]})
		}
	}
	links := family.Infer(pass, &q.memory.Pairs, processes, candidates)
	for _, r := range rivals {
		r.link = links[r.process]
		for _, c := range candidates {
			q.claimed[c.ID] = q.claimed[c.ID] || c.Session == r.link.Session || r.link.Kind == board.Ambiguous
		}
	}
}
