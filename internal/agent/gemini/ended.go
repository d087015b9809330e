package gemini

import (
	"path/filepath"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
)

// Ended implements agent.Historian. Nothing records whether a session exited or crashed.
func (g *Gemini) Ended(pass *agent.Pass, query agent.History) []agent.Observation {
	var observations []agent.Observation
	for _, home := range g.homes {
		cwds := map[string]string{}
		for cwd, name := range g.past.projects(pass, home) {
			cwds[name], cwds[hashOf(cwd)] = cwd, cwd
		}
		for _, name := range pass.List(filepath.Join(home, "tmp")) {
			if pass.Files.Exists(chatsIn(home, name)) {
				observations = append(observations, g.endedIn(pass, project{home, cwds[name]}, chatsIn(home, name), query)...)
			}
		}
	}
	g.past.sweep()
	return observations
}

func (g *Gemini) endedIn(pass *agent.Pass, in project, folder string, query agent.History) (observations []agent.Observation) {
	sessions := distinct(g.past.sessions(pass, folder, query.Since))
	findClears(sessions)
	for _, s := range sessions {
		if g.claimed[s.ID] || !query.Wants(s.ID) || s.Empty() || s.LastAt.Before(query.Since) {
			continue
		}
		g.past.addSubagents(pass, s)
		o := s.Ended(pass.Now, windowOf(s.Model))
		o.Cwd, o.Resume, o.Setup.Home = in.cwd, resume(pass, in, &s.Session), homes.Fact(pass, nil, in.home)
		if s.wasCleared(sessions) {
			o.Signals[0].Reason, o.Signals[0].Saw = board.Replaced, "/clear began another session in its process"
		}
		observations = append(observations, o)
	}
	return observations
}
