//go:build linux

package workload

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/flocktop/flocktop/bench/lookalike"
	"github.com/flocktop/flocktop/bench/transcript"
)

const codexTarget = "x86_64-unknown-linux-musl"

func (s *session) codexProcesses() lookalike.Process {
	tui := lookalike.Command(home(".npm-global/lib/node_modules/@openai/codex-linux-x64/vendor", codexTarget, "bin/codex"))
	tui.Label = s.ID
	if s.Store != storeOf(transcript.Codex) {
		tui.Env = []string{"CODEX_HOME=" + s.Store}
	}
	if s.underDaemon() {
		tui.Port = s.tuiPort
		return tui
	}
	tui.Argv, tui.Holds = append(tui.Argv, "--no-daemon"), []string{s.LockPath(), s.Path}
	if s.activity == runningTool {
		tui.Children = []lookalike.Process{{
			Argv: []string{"/bin/bash", "-c", testCommand}, Env: toolEnvironment(s.Transcript, lookalike.ParentPID), Detached: true,
			Children: []lookalike.Process{lookalike.Command(testCommand)},
		}}
	}
	return lookalike.Command("node "+home(".npm-global/bin/codex")+" --no-daemon", tui)
}

func daemonProgram(store, name string) string {
	return filepath.Join(store, "packages/app-server-daemon/releases", transcript.CodexVersion+"-"+codexTarget, "bin", name)
}

// startSilentDaemon starts a daemon that owns threads but has no socket, so only their pane titles tell their state.
func (w *Workload) startSilentDaemon() error {
	store := storeOf(transcript.Codex)
	daemon := lookalike.Command(
		daemonProgram(store, "codex")+" app-server --listen unix:// --analytics-default-enabled --managed-daemon",
		lookalike.Command(daemonProgram(store, "codex-code-mode-host")+" --listen grpc+stdio://"))
	daemon.Label = "daemon"
	for _, s := range w.live {
		if !s.underDaemon() {
			continue
		}
		if daemon.Holds == nil { // it inherits these from the terminal that started it
			daemon.Cwd, daemon.Env = s.Cwd, []string{"TMUX_PANE=" + s.pane.id}
		}
		daemon.Holds = append(daemon.Holds, s.LockPath(), s.Path)
	}
	if err := w.launcher.Orphan(daemon); err != nil {
		return err
	}
	pids, err := w.launcher.Wait()
	if err != nil {
		return err
	}
	return writeDaemonPID(store, pids[daemon.Label])
}

func writeDaemonPID(store string, pid int) error {
	ticks, err := startTicks(pid)
	if err != nil {
		return err
	}
	boot, err := os.ReadFile("/proc/sys/kernel/random/boot_id")
	if err != nil {
		return err
	}
	return writeFile(filepath.Join(store, "app-server-daemon", "daemon.pid"),
		fmt.Sprintf(`{"pid":%d,"processIdentity":{"bootId":"%s","startTicks":%s}}`, pid, bytes.TrimSpace(boot), ticks))
}

// indexThread records a thread's name, and makes room for its lock.
func indexThread(t *transcript.Transcript) error {
	if err := os.MkdirAll(filepath.Dir(t.LockPath()), 0o700); err != nil {
		return err
	}
	index, err := os.OpenFile(filepath.Join(t.Store, "session_index.jsonl"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(index, `{"id":"%s","thread_name":%q,"updated_at":"%s"}`+"\n", t.ID, t.Title, transcript.Timestamp(t.Now))
	return errors.Join(err, index.Close())
}

func (s *session) codexTitle() string {
	mark := map[string]string{"waiting": "[ ! ] Action Required | ", "working": "⠼ "}[s.activity.state()]
	return mark + s.title + " | " + s.project
}

func (s *session) codexScreen() string {
	switch s.activity {
	case needsApproval:
		return "  Would you like to run the following command?\n\n  $ " + riskyCommand + "\n\n› 1. Yes, proceed (y)\n" +
			"  2. No, and tell Codex what to do differently (esc)\n\n  Press enter to confirm or esc to cancel"
	case done:
		return "• All tests pass now.\n\n› "
	default:
		return "• Working (esc to interrupt)\n\n› "
	}
}
