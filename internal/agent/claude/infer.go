package claude

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

// startSlack allows for the error in a process's start time. More would tie it
// to the session that ended just before it.
const startSlack = 5 * time.Second

// infer adds the processes that have no session file, and links each where its
// arguments or a unique match allow.
func (c *Claude) infer(pass *agent.Pass, runs []*run) []*run {
	registered := map[*proc.Process]bool{}
	for _, r := range runs {
		registered[r.process] = true
	}
	for _, member := range pass.Members {
		if member.Role == agent.Session && !registered[member.Process] && !launches(pass, member.Process, registered) {
			runs = append(runs, c.unregistered(pass, member.Process))
		}
	}

	// Runs in one folder compete for its transcripts.
	rivals := map[string][]*run{}
	for _, r := range runs {
		if r.dialog == nil && (r.file == nil || keepsIDAfterClear(r.file.Version)) {
			folder := projectFolder(r.home, r.cwd())
			rivals[folder] = append(rivals[folder], r)
		}
	}
	for folder, group := range rivals {
		c.match(pass, folder, group)
	}
	return runs
}

// launches reports whether a process is only a wrapper script around the real one.
func launches(pass *agent.Pass, p *proc.Process, registered map[*proc.Process]bool) bool {
	return slices.ContainsFunc(p.Children(), func(child *proc.Process) bool {
		return child.TTY == p.TTY && (registered[child] || isMember(pass, child))
	})
}

func (c *Claude) unregistered(pass *agent.Pass, p *proc.Process) *run {
	r := &run{process: p, home: homes.Of(pass, p), dialog: startupDialog(pass, p)}
	switch id := idInArgs(agent.ArgsOf(p)); {
	case c.hadID[p.ID] != "":
		r.id = c.hadID[p.ID]
		r.linked(board.Inferred, "earlier look", "its session file named this session, and has gone")
	case id != "":
		r.id = id
		r.linked(board.Inferred, "arguments", "it has no session file, and was started with this session's id")
	default:
		r.linked(board.Unlinked, "session file", "it has none, and no transcript in its folder was written since it started")
	}
	c.claimed[r.id] = true
	return r
}

// keepsIDAfterClear reports whether a version's session file can miss a /clear.
func keepsIDAfterClear(version string) bool {
	var parts []int
	for part := range strings.SplitSeq(version, ".") {
		n, _ := strconv.Atoi(part)
		parts = append(parts, n)
	}
	return version != "" && slices.Compare(parts, []int{2, 1, 204}) <= 0
}

// match gives the runs of one folder the transcripts that nobody else holds,
// but only where there is one way to do so.
func (c *Claude) match(pass *agent.Pass, folder string, group []*run) {
	earliest := slices.MinFunc(group, func(a, b *run) int { return a.began().Compare(b.began()) })
	free := c.freeTranscripts(pass, folder, earliest.began())
	if len(free) == 0 {
		return
	}
	for _, f := range free {
		c.claimed[f.id] = true // linked or not, it may be alive
	}
	started := slices.DeleteFunc(slices.Clone(free), func(f freeTranscript) bool { return !f.ClearedAt.IsZero() })
	unlinked := slices.DeleteFunc(slices.Clone(group), func(r *run) bool { return r.id != "" })
	if len(started) == 0 && len(free) == 1 && len(group) == 1 {
		started = free // it was cleared before its first prompt, or resumed
	}
	for _, r := range unlinked {
		if len(unlinked) == 1 && len(started) == 1 {
			r.id = started[0].id
			r.linked(board.Inferred, "unique match", "it has no session file, and one transcript in its folder was written since it started")
		} else {
			r.linked(board.Ambiguous, "unique match",
				fmt.Sprintf("it has no session file, and its folder has %d such processes and %d such transcripts", len(unlinked), len(free)))
		}
	}
	if len(group) == 1 && group[0].id != "" {
		c.followClears(pass, folder, group[0], free)
	}
}

// followClears moves a run on to the transcripts that /clear made after its own fell silent.
func (c *Claude) followClears(pass *agent.Pass, folder string, r *run, free []freeTranscript) {
	var last time.Time
	if t := c.memory.Live.transcript(pass, filepath.Join(folder, r.id+".jsonl"), nil); t != nil {
		last = t.LastAt
	}
	slices.SortFunc(free, func(a, b freeTranscript) int { return a.ClearedAt.Compare(b.ClearedAt) })
	for _, next := range free {
		if next.id != r.id && next.ClearedAt.After(last) && next.ClearedAt.After(r.began()) {
			delete(c.claimed, r.id)
			r.id, last = next.id, next.LastAt
			r.linked(board.Inferred, "unique match", "/clear made this transcript, and no other process in its folder can have done so")
		}
	}
}

type freeTranscript struct {
	*transcript
	id string
}

// freeTranscripts returns those in a folder that were written since a time, are
// nobody's, and are not known to have ended.
func (c *Claude) freeTranscripts(pass *agent.Pass, folder string, since time.Time) []freeTranscript {
	pass.Files.Watch(folder)
	var free []freeTranscript
	for _, name := range pass.List(folder) {
		id, ok := strings.CutSuffix(name, ".jsonl")
		if !ok || !agent.LooksLikeID(id) || c.claimed[id] || c.stale[id] != nil {
			continue
		}
		path := filepath.Join(folder, name)
		if stamp, err := pass.Files.Stat(path); err != nil || stamp.ModTime().Before(since) {
			continue
		}
		if t := c.memory.Live.transcript(pass, path, nil); t != nil && !t.Closed && !t.StartedAt.IsZero() {
			free = append(free, freeTranscript{t, id})
		}
	}
	return free
}
