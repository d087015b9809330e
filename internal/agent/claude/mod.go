package claude

import (
	"embed"
	"io/fs"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/flocktop/flocktop/internal/agent"
)

//go:embed mod/.claude-plugin/plugin.json mod/hooks
var mod embed.FS

// Plugin implements agent.PluginHost. Claude Code loads a plugin in skills/ at its next start.
func (*Claude) Plugin(program string) agent.Plugin {
	files := map[string][]byte{}
	_ = fs.WalkDir(mod, "mod", func(path string, _ fs.DirEntry, _ error) error {
		if data, err := mod.ReadFile(path); err == nil { // else it is a folder
			files[strings.TrimPrefix(path, "mod/")] = data
		}
		return nil
	})
	const naming = "hooks/program.ts"
	literal, _ := jsontext.AppendQuote(nil, program)
	files[naming] = []byte(strings.Replace(string(files[naming]), "'flocktop'", string(literal), 1))
	return agent.Plugin{
		Path: "skills/flocktop", Files: files, Litter: []string{".claude-plugin/types", "tsconfig.json"},
		Use: "type /flocktop in a new session",
	}
}
