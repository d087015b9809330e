package claude

import (
	"bytes"
	"cmp"
	"path/filepath"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
)

// Archive implements agent.Archivist.
func (c *Claude) Archive(pass *agent.Pass, query agent.History) (filed []agent.Filed) {
	for _, home := range c.homes {
		projects := filepath.Join(home, "projects")
		for _, project := range pass.List(projects) {
			for _, path := range c.endedPaths(pass, filepath.Join(projects, project), query) {
				stamp, _ := pass.Files.Stat(path)
				filed = append(filed, agent.Filed{StoryRef: board.StoryRef{Session: idOf(path), Transcript: path}, Written: stamp.ModTime(), TitleIn: titleIn})
			}
		}
	}
	return filed
}

func titleIn(line []byte) string {
	const longest = 4 << 10
	if len(line) > longest || !bytes.Contains(line, []byte(`-title"`)) {
		return ""
	}
	var t transcript
	_ = t.Add(line) // a line that it cannot read names nothing
	return cmp.Or(t.CustomTitle, t.AITitle)
}
