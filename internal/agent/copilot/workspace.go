package copilot

import (
	"maps"
	"strconv"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/text"
)

// workspace is workspace.yaml.
type workspace struct {
	Cwd, Branch, Name string

	stamp files.Stamp
	used  bool
}

func workspaceIn(data []byte) *workspace {
	values := scalars(string(data))
	return &workspace{Cwd: values["cwd"], Branch: values["branch"], Name: text.Line(values["name"], agent.MaxLine)}
}

// workspaces holds the files that were read, by path.
type workspaces map[string]*workspace

func (all *workspaces) read(pass *agent.Pass, path string) workspace {
	stamp, err := pass.Files.Stat(path)
	known := (*all)[path]
	if err == nil && (known == nil || known.stamp != stamp) {
		var data []byte
		if data, err = files.Read(path); len(data) > 0 { // else it is being rewritten
			known = workspaceIn(data)
			known.stamp = stamp
		}
	}
	if err != nil && !files.Missing(err) {
		pass.Problem("%v", err)
	}
	if known == nil {
		return workspace{}
	}
	if *all == nil {
		*all = workspaces{}
	}
	(*all)[path], known.used = known, true
	return *known
}

func (all *workspaces) sweep() {
	maps.DeleteFunc(*all, func(_ string, w *workspace) bool {
		unused := !w.used
		w.used = false
		return unused
	})
}

// scalars reads the flat YAML that Copilot writes. The lines of a value are joined by spaces.
func scalars(yaml string) map[string]string {
	values, key := map[string]string{}, ""
	for line := range strings.Lines(strings.TrimPrefix(yaml, "\ufeff")) {
		if name, value, found := strings.Cut(line, ":"); found && line[0] != ' ' {
			if key, line = name, strings.TrimSpace(value); strings.HasPrefix(line, "|") || strings.HasPrefix(line, ">") {
				continue
			}
		}
		values[key] = strings.TrimSpace(values[key] + " " + strings.TrimSpace(line))
	}
	for key, value := range values {
		if len(value) > 1 && value[0] == '\'' && value[len(value)-1] == '\'' {
			values[key] = strings.ReplaceAll(value[1:len(value)-1], "''", "'")
		} else if plain, err := strconv.Unquote(value); err == nil && value[0] == '"' {
			values[key] = plain
		}
	}
	return values
}
