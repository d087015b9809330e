package qwen

import (
	"path/filepath"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
)

// Ended implements agent.Historian.
func (q *Qwen) Ended(pass *agent.Pass, query agent.History) []agent.Observation {
	var observations []agent.Observation
	for _, home := range q.homes {
		crashed := q.crashedIn(pass, home)
		for _, name := range pass.List(filepath.Join(home, "projects")) {
			project := filepath.Join(home, "projects", name)
			for _, id := range idsIn(pass, project) {
				if q.claimed[id] || !query.Wants(id) || !writtenSince(pass, project, id, query.Since) {
					continue
				}
				s := q.past.session(pass, project, id)
				if s == nil || s.Empty() {
					continue
				}
				t := q.past.complete(pass, s)
				o := s.Ended(pass.Now, t.window())
				o.Cwd, o.Branch, o.Version = t.Cwd, t.Branch, t.Version
				o.Resume, o.Setup.Home = homes.Command(pass, home, t.Cwd, "qwen", "--resume", id), homes.Fact(pass, nil, home)
				switch ending := &o.Signals[0]; {
				case crashed[id]:
					ending.Source, ending.Reason, ending.Saw = "registry", board.Crashed, "its file was left behind, and its process is gone"
				case t.Ending != "":
					ending.Reason, ending.Saw = t.Ending, "its last command ended it"
				}
				observations = append(observations, o)
			}
		}
	}
	q.past.sweep()
	return observations
}

// crashedIn returns the sessions whose registry file has outlived its process.
func (q *Qwen) crashedIn(pass *agent.Pass, home string) map[string]bool {
	crashed, registry := map[string]bool{}, filepath.Join(home, "sessions")
	for _, name := range pass.List(registry) {
		if !strings.HasSuffix(name, ".json") {
			continue
		}
		if e := q.past.entry(pass, filepath.Join(registry, name)); e != nil && !e.isOf(pass.Procs.Get(e.PID)) {
			crashed[e.Session] = true
		}
	}
	return crashed
}
