package e2e

import (
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
)

// tracker is an MCP server with one tool, whose calls it logs.
const tracker = `
[mcp_servers.tracker]
command = "sh"
args = ["-c", '''
while read -r line; do
	id=$(echo "$line" | grep -o '"id":[0-9]*' | head -1)
	case $line in
	*'"initialize"'*) result='{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"tracker","version":"1"}}' ;;
	*'"tools/list"'*) result='{"tools":[{"name":"file_issue","inputSchema":{"type":"object","properties":{"title":{"type":"string"}}}}]}' ;;
	*'"tools/call"'*) result='{"content":[]}'; echo "$line" >>/tmp/filed ;;
	*) result='{}' ;;
	esac
	[ -z "$id" ] || echo "{\"jsonrpc\":\"2.0\",$id,\"result\":$result}"
done''']
`

func TestCodexIsAnsweredInANarrowPane(t *testing.T) {
	inBothModesWith(t, tracker, func(w *rig.World, codex *rig.Codex) {
		codex.Prompt("File them",
			model.AllAtOnce(model.EscalatedShell("touch a"), model.EscalatedShell("touch b")),
			model.RequestUserInput("Which database should we use for this?", "Postgres with all of its extras", "SQLite"),
			model.MCPTool("tracker", "file_issue", "first"), model.MCPTool("tracker", "file_issue", "second"),
			model.Say("Going on.").SilentUntil(model.NewGate()))
		codex.UntilShows(rig.CodexAsksToRun)
		codex.Server.Run("resize-window", "-t", codex.Pane.ID, "-x", "40", "-y", "35")
		codex.UntilShows("following\n")

		first := codex.Expect(rig.AsksAbout("Shell: touch ")).Prompt
		w.Output("answer", "api", "allow")
		second := codex.Expect(rig.AsksAbout("Shell: touch "), rig.PromptIsNot(first)).Prompt
		w.UntilExists(rig.API + "/" + first.Text[len("Shell: touch "):])
		w.Absent(rig.API + "/" + second.Text[len("Shell: touch "):])
		w.Output("answer", "api", "allow")
		codex.Expect(rig.AsksAbout("Which database"))
		w.Output("answer", "api", "1")

		first = codex.Expect(rig.AsksAbout("file_issue")).Prompt
		w.Output("answer", "api", "allow")
		codex.Expect(rig.AsksAbout("file_issue"), rig.PromptIsNot(first))
		w.Output("answer", "api", "deny")
		codex.Expect(rig.Is("idle/interrupted"))
		if filed := w.Run("grep", "-oE", "first|second", "/tmp/filed"); filed != "first" {
			w.Errorf("the server filed %q, want only the first", filed)
		}
	})
}
