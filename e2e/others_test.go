package e2e

import (
	"path/filepath"
	"strconv"
	"testing"

	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/sandbox"
)

// The programs here are copies of the shell at each agent's path, so they are real processes of the right shape.
func TestOtherAgentsAmongTheirLookAlikes(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		w.WriteFile(sandbox.Home+"/.config/flocktop/config.toml", "[agents.mine]\nnames = ['bot']\nresume_flags = ['--resume']\n")
		w.RestartWatcher()
		tmux := w.Tmux("others")
		// start runs the script of this name in a pane, under a program's name.
		start := func(program, script string, args ...string) (pane *rig.Pane, pid int) {
			program = filepath.Join(sandbox.Home, program)
			dir := program + "-work"
			w.Run("install", "-D", "/bin/sh", program)
			w.WriteFile(filepath.Join(dir, script), "echo $$ >new; mv new pid\nwhile read -r line; do eval \"$line\"; done\n")
			pane = tmux.Open(dir)
			pane.Type(append([]string{program, script}, args...)...)
			w.UntilExists(dir + "/pid")
			pid, err := strconv.Atoi(w.Run("cat", dir+"/pid"))
			w.Must(err)
			return pane, pid
		}

		start("go/bin/goose", "up")
		start("datadog/agent", "run")
		start("editors/amp", "notes.txt")
		start("editors/vim", "aider", "droid")
		start("server/ollama", "serve")
		goose, goosePID := start("opt/goose", "session", "--resume", "--session-id", "20261108_1")
		_, ollamaPID := start("bin/ollama", "run", "qwen3:8b")
		start("bin/bot", "work", "--resume", "r1")

		ollama := "ollama:pid-" + strconv.Itoa(ollamaPID)
		w.ExpectOnly("goose:20261108_1", ollama, "mine:r1")
		w.ExpectSession(ollama, rig.Is("idle"), rig.UsesModel("qwen3:8b"))
		if only := w.List("--agent", "mine"); len(only.Sessions) != 1 {
			w.Errorf("--agent mine lists %q", only.IDs())
		}

		goose.Type("eval", "sleep 777 &")
		child := w.UntilRunning(1, "sleep 777")[0]
		w.ExpectSession("goose:20261108_1", rig.Is("unknown"), rig.Linked("inferred"), rig.Runs(child))

		// A hook gives the state, and the session that the process has gone on to.
		w.ShareHooks()
		w.WriteFile(sandbox.Home+"/event", `{"hook_event_name":"UserPromptSubmit","session_id":"20261108_2"}`)
		goose.Type("eval", "flocktop hook --provider goose <~/event")
		s := w.ExpectSession("goose:20261108_2", rig.Is("working"), rig.Linked("exact"))
		if s.PID == nil || *s.PID != goosePID || s.Terminal == nil || s.Terminal.Kind != "tmux" || s.Project != "goose-work" {
			w.Errorf("the hooked row is %+v, want pid %d in tmux, in goose-work", s, goosePID)
		}
	})
}
