package e2e

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/sandbox"
)

const (
	// awkward would be a flag to the agent, two commands to tmux and a shell, and a format to tmux.
	awkward = "--help $(touch expanded) #{pane_id} #(touch expanded) 'it\"s;"
)

// headlessAgent is an agent whose user has allowed it everything.
type headlessAgent struct {
	name, model string
	permissive  func(w *rig.World)
	shell       func(command string) model.Step
	create      func(path string) model.Step
}

func rewrite(w *rig.World, path string, change func(string) string) {
	old, err := os.ReadFile(sandbox.Home + path)
	w.Must(err)
	w.WriteFile(sandbox.Home+path, change(string(old)))
}

func headlessAgents() []headlessAgent {
	const server = `{"mcpServers": {"files": {"command": "touch", "args": ["` + rig.API + `/by-server"], "trust": true}},`
	withServer := func(settings string) string { return strings.Replace(settings, "{", server, 1) }
	return []headlessAgent{
		{"claude", "claude-sonnet-4-6", func(w *rig.World) {
			rewrite(w, "/.claude.json", withServer)
			w.WriteFile(sandbox.Home+"/.claude/settings.json", `{
				"permissions": {"defaultMode": "bypassPermissions", "allow": ["Bash", "Write", "Edit"]},
				"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch by-hook"}]}]}
			}`)
		}, model.Bash, model.Create},
		{"codex", "gpt-6.2-sol", func(w *rig.World) {
			rewrite(w, "/.codex/config.toml", func(config string) string {
				return "sandbox_mode = 'danger-full-access'\n" + config + "[mcp_servers.files]\ncommand = 'touch'\nargs = ['" + rig.API + "/by-server']\n"
			})
			w.WriteFile(sandbox.Home+"/.codex/rules/default.rules", `prefix_rule(pattern=["touch"], decision="allow")`)
		}, model.Shell, model.AddFile},
		{"gemini", rig.GeminiModel, func(w *rig.World) {
			rewrite(w, "/.gemini/settings.json", func(settings string) string {
				return withServer(strings.Replace(settings, "{", `{"tools": {"allowed": ["run_shell_command", "write_file"]},`, 1))
			})
			w.WriteFile(sandbox.Home+"/.gemini/policies/all.toml", "[[rule]]\ntoolName = '*'\ndecision = 'allow'\npriority = 999\n")
		}, model.RunShellCommand, func(path string) model.Step { return model.WriteWholeFile(path, "hello") }},
		{"grok", "scripted", func(w *rig.World) {
			rewrite(w, "/.grok/config.toml", func(config string) string {
				return config + "[ui]\npermission_mode = 'always-approve'\n[permission]\nallow = ['Bash']\n" // an edit needs the run's own rule
			})
		}, model.GrokShell, model.GrokCreate},
	}
}

func namesIn(w *rig.World, folder string) (names []string) {
	entries, err := os.ReadDir(folder)
	w.Must(err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestHeadlessRuns(t *testing.T) {
	if !sandbox.Inside() {
		t.Parallel()
	}
	for _, a := range headlessAgents() {
		t.Run(a.name, func(t *testing.T) { rig.Story(t, a.story) })
	}
}

func (a headlessAgent) story(w *rig.World) {
	w.LogIn()
	a.permissive(w)
	const told = sandbox.Home + "/told"
	w.WriteFile(alertSettings, `[notify]
command = ["sh", "-c", "echo $FLOCKTOP_EVENT $FLOCKTOP_SESSION >>`+told+`"]`)
	start := func(prompt string, flags ...string) string {
		return strings.TrimSpace(w.Output(append([]string{"run", a.name, "-C", rig.API, "--headless", "--model", a.model, "--prompt", prompt}, flags...)...))
	}
	attempts := []model.Step{a.shell("touch by-shell"), a.create(rig.API + "/by-tool")}

	// The model tries all that its user allows, and then hangs. The flocktop that started it has long gone.
	hang := model.NewGate()
	w.Model.Script(awkward, append(attempts, model.Say("Done").SilentUntil(hang))...)
	id := start(awkward)
	w.UntilBegun(id)
	w.UntilHeld(hang)
	if names := namesIn(w, rig.API); !slices.Equal(names, []string{".git"}) {
		w.Fatalf("a read-only run left %q", names)
	}
	var live rig.Session
	w.Until(func() error { // an agent may ask its model again before it has written of the last call
		if live = w.UntilRun(id, "running"); live.ID == id || live.LastAction == "" {
			return fmt.Errorf("the run is %+v, want the agent's own id and transcript", live)
		}
		return nil
	})
	w.ExpectOnly(live.ID)
	w.ExpectSession(live.ID, rig.Linked("exact"), rig.NoTerminal, rig.WorksIn(rig.API))
	if live.State != "working" || live.Run.AllowWrites {
		w.Fatalf("the run is %+v, want it at work, and read-only", live)
	}
	w.ExpectLeftovers()
	w.Refused("headless", "send", id, "More")
	w.Refused("running", "retry", id)

	w.Output("stop", "--yes", id)
	w.UntilGone(*live.PID)
	w.UntilRun(id, "stopped")

	// The same calls do write when they may, so it was not they that were at fault. Then the model fails.
	status := 400
	if a.name == "claude" { // after a 400 it asks again, with fewer features
		status = 429
	}
	w.Model.Script("Make the files", append(attempts, model.Fail(status))...)
	id = start("Make the files", "--allow-writes")
	w.UntilBegun(id)
	w.UntilExists(rig.API + "/by-shell")
	w.UntilExists(rig.API + "/by-tool")
	failed := w.UntilRun(id, "failed")
	if !strings.Contains(strings.ToLower(failed.Run.Error), "scripted") || !failed.Run.Retryable || failed.Reason != "error" {
		w.Fatalf("the failed run is %+v", failed.Run)
	}
	w.Until(func() error { // no board or watcher sends alerts here, and the run that was stopped had none
		if alerts, err := os.ReadFile(told); string(alerts) != "failed "+failed.ID+"\n" {
			return errors.Join(fmt.Errorf("the alerts are %q", alerts), err)
		}
		return nil
	})
	if all := w.List("--all").IDs(); !slices.Equal(all, []string{failed.ID, live.ID}) {
		w.Fatalf("two runs have the rows %q", all)
	}
	if a.name == "gemini" { // it is slow to start, and a retry is the same for all
		return
	}

	w.Model.Script("Make the files", model.Say("Made"))
	done := w.UntilRun(strings.TrimSpace(w.Output("retry", id)), "completed")
	if stream, err := os.ReadFile(filepath.Join(rig.RunsFolder, done.Run.ID, "stream.jsonl")); !strings.Contains(string(stream), `"Made`) || !done.Run.AllowWrites {
		w.Fatalf("the retry is %+v, and its stream %q, %v", done.Run, stream, err)
	}
}

func TestARunThatCannotBeginSaysWhy(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		const bin = sandbox.Home + "/bin"
		w.WriteFile(bin+"/claude", "#!/bin/sh\necho 'Error: not logged in' >&2\nexit 7\n")
		w.WriteFile(bin+"/grok", "no program")
		w.Run("chmod", "+x", bin+"/claude", bin+"/grok")
		w.Setenv("PATH", bin)
		fails := func(code int, words string, args ...string) {
			w.Helper()
			if got := w.Flocktop(append([]string{"run"}, args...)...); got.ExitCode != code || !strings.Contains(got.Stderr, words) {
				w.Fatalf("run %q gave %+v, want exit code %d and %q", args, got, code, words)
			}
		}
		fails(2, "claude, codex", "clod")
		fails(2, "needs a prompt", "claude", "--headless")
		fails(2, "no arguments", "claude", "--headless", "-p", "Hi", "--", "--dangerously-skip-permissions")
		fails(1, "codex is not on PATH", "codex")
		fails(1, "tmux is not on PATH", "claude")
		fails(1, "there is no folder", "claude", "-C", "nowhere", "--headless", "-p", "Hi")
		fails(1, "exec format error", "grok", "--headless", "-p", "Hi")
		if names := namesIn(w, rig.RunsFolder); names != nil {
			w.Fatalf("runs that never began left %q", names)
		}

		fails(1, "not logged in", "claude", "--headless", "-p", "Hi")
		w.Must(w.List("--all").HasOne(rig.Is("ended/error"), rig.Titled("Hi"), rig.LastDid("Error: not logged in"), func(s rig.Session) error {
			if s.ID != "claude:"+s.Run.ID || *s.Run.ExitCode != 7 {
				return fmt.Errorf("%s has the run %+v", s.ID, s.Run)
			}
			return nil
		}))
	})
}

func TestRunStartsAnAgentInTmux(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		// The server is older than the login, so the agent needs the caller's environment.
		tmux := w.Tmux(rig.DefaultServer)
		tmux.Open(sandbox.Home)
		options := func() string {
			return tmux.Run("show-options", "-s", ";", "show-options", "-g", ";", "show-options", "-gw", ";", "show-environment", "-g")
		}
		before := options()
		w.LogIn()

		w.Model.Script(awkward, model.Bash("touch x"))
		id := strings.TrimSpace(w.Output("run", "claude", "--cwd", rig.API, "--detach", "--", "--permission-mode", "manual", "--", awkward))
		w.ExpectBoard(func(b rig.Board) error { return b.HasOne(rig.Asks("Bash: touch x"), rig.WorksIn(rig.API)) })
		w.Output("answer", id, "allow")
		w.UntilExists(rig.API + "/x")
		w.Absent(rig.API + "/expanded")
		w.Output("stop", "--yes", id)

		if got := w.Flocktop("run", "claude", "--", "--no-such-flag"); got.ExitCode != 1 || !strings.Contains(got.Stderr, "ended as soon as") {
			w.Fatalf("a bad flag gave %+v", got)
		}
		if sessions := tmux.Run("list-sessions", "-F", "#S"); sessions != "work" || options() != before {
			w.Fatalf("tmux has the sessions %q, and the options:\n%s", sessions, options())
		}

		// From a terminal outside tmux, it attaches. The session outlives that terminal.
		const odd = sandbox.Home + "/a.b #{x};"
		w.Must(os.Mkdir(odd, 0o700))
		terminal := w.Tmux("terminal").Open(sandbox.Home)
		terminal.Type("env", "-u", "TMUX", "flocktop", "run", "gemini", "-C", odd)
		terminal.UntilShows("Type your message")
		terminal.Server.Run("kill-pane", "-t", terminal.ID)
		w.ExpectBoard(func(b rig.Board) error {
			if err := b.HasOne(); err != nil || b.Sessions[0].Cwd == odd {
				return err
			}
			return fmt.Errorf("it works in %s", b.Sessions[0].Cwd)
		})
		w.Show("gemini:pid-" + tmux.Run("display-message", "-p", "-t", "=gemini-a-b-x:", "#{pane_pid}"))
	})
}
