package codex

import (
	"bytes"
	"path/filepath"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
)

// Archive implements agent.Archivist. Only its first line would tell a subagent's rollout from a session's.
func (c *Codex) Archive(pass *agent.Pass, query agent.History) (filed []agent.Filed) {
	for _, home := range c.homes {
		paths := map[string]string{}
		c.findEnded(pass, filepath.Join(home, "archived_sessions"), 0, query, paths)
		c.findEnded(pass, filepath.Join(home, "sessions"), 3, query, paths)
		for id, path := range paths {
			stamp, _ := pass.Files.Stat(path)
			filed = append(filed, agent.Filed{
				StoryRef: board.StoryRef{Session: id, Transcript: path}, Written: stamp.ModTime(), Titles: []string{c.nameOf(pass, home, id)}, TitleIn: titleIn,
			})
		}
	}
	return filed
}

func titleIn(line []byte) string {
	const longest = 4 << 10
	if len(line) > longest || !bytes.Contains(line, []byte(`thread_name_updated"`)) {
		return ""
	}
	var ro rollout
	_ = ro.Add(line) // a line that it cannot read names nothing
	return ro.Name
}
