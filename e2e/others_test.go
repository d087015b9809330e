package e2e

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/agent/all"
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

func TestAnAgentThatIsNotInstalledCostsOneFailedStat(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		w.Need("strace", "strace")
		const empty, trace = sandbox.Home + "/empty", sandbox.Home + "/trace"
		w.Run("mkdir", empty)
		// A file for each thread, so that no call is split over two lines.
		w.Run("env", "-i", "HOME="+empty, "XDG_CONFIG_HOME=/tmp/own", "XDG_STATE_HOME=/tmp/own", "XDG_CACHE_HOME=/tmp/own",
			w.Run("which", "strace"), "-ff", "-e", "trace=%file", "-o", trace, w.Run("which", "flocktop"), "list", "--json")
		calls := strings.Split(w.Run("sh", "-c", "grep -hF '\""+empty+"/' "+trace+".*"), "\n")
		for _, call := range calls {
			if name, _, _ := strings.Cut(call, "("); !strings.Contains(name, "stat") || !strings.Contains(call, "ENOENT") {
				w.Errorf("not a failed stat: %s", call)
			}
		}
		owned := 0
		for _, a := range all.Agents() {
			own := 0
			for _, call := range calls {
				if strings.Contains(call, "/."+a.Name()) || strings.Contains(call, "/"+a.Name()+`"`) {
					own++
				}
			}
			if owned += own; own > 1 {
				w.Errorf("%s costs %d calls", a.Name(), own)
			}
		}
		if owned != len(calls) {
			w.Errorf("only %d of these calls are for one agent's folder: %q", owned, calls)
		}
	})
}
