package e2e

import (
	"strconv"
	"strings"
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/sandbox"
)

// stubborn ignores TERM. Worse, it then starts a process that carries no mark, and that is orphaned at once.
const stubborn = `trap '(env -i sleep 699 &)' TERM; while :; do sleep 1 & wait; done`

func TestWhatClaudeLeavesWhenItExitsCrashesOrLosesItsPane(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		w.WriteFile(rig.API+"/stubborn.sh", stubborn)
		w.WriteFile(rig.API+"/detach.sh", `setsid "$@" >/dev/null 2>&1 &`)
		w.Run("bash", "-c", "cd "+rig.API+" && sh detach.sh sleep 600")
		usersOwn := w.PIDOf("sleep 600")
		start := func(prompt, command string) (*rig.Claude, rig.Leftover) {
			claude := w.StartClaude(rig.Launch{Args: []string{"--allowedTools", "Bash"}})
			claude.Prompt(prompt, model.Bash("sh detach.sh "+command))
			pid := w.PIDOf(command)
			claude.Expect(rig.Is("idle/done"), rig.Runs(pid), rig.Titled(model.TitleFor(prompt)))
			return claude, rig.Leftover{PID: pid, Session: claude.ID(), Title: model.TitleFor(prompt), Reason: "session-ended", Certain: true}
		}
		exits, first := start("Start the first", "bash stubborn.sh")
		crashes, second := start("Start the second", "sleep 602")
		hangsUp, third := start("Start the third", "sleep 603")
		exits.Clear()
		exits.Expect(rig.Runs(first.PID))
		w.ExpectLeftovers()
		w.Refused("not a leftover", "kill", strconv.Itoa(first.PID), "--yes")

		exits.Exit()
		w.Kill(crashes.PID)
		hangsUp.Server.Run("kill-pane", "-t", hangsUp.Pane.ID)
		w.ExpectLeftovers(first, second, third)

		resumed := w.StartClaude(rig.Launch{Args: []string{"--resume", hangsUp.SessionID}})
		third.Certain = false
		w.ExpectLeftovers(first, second, third)

		w.Signal(second.PID, "STOP")
		w.Output("kill", "--all", "--yes")
		w.ExpectLeftovers(third)
		w.NoneRuns("sleep 699")
		for _, pid := range []int{usersOwn, third.PID, resumed.PID} {
			w.StillRuns(pid)
		}
	})
}

func TestATaskThatMovesToTheBackgroundIsNoLeftover(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		claude := w.StartClaude(rig.Launch{Args: []string{"--allowedTools", "Bash"}})
		claude.Prompt("Start the servers", model.BackgroundBash("sleep 601"), model.BackgroundBash("sleep 602"))
		stuck, wanted := w.PIDOf("sleep 601"), w.PIDOf("sleep 602")
		claude.Expect(rig.Is("idle/background"), rig.Runs(stuck))
		w.Output("kill", "--child", strconv.Itoa(stuck), "--yes")
		w.NoneRuns("sleep 601")
		claude.Expect(rig.Is("idle/background"), rig.Runs(wanted), rig.DoesNotRun(stuck))

		claude.Submit("/exit")
		claude.Choose("Move to background")
		w.UntilGone(claude.PID)
		w.Output("kill", "--all", "--yes")
		w.Until(func() error { return w.List().HasOne(rig.NoTerminal, rig.Runs(wanted)) })
		w.ExpectLeftovers()
	})
}

func TestWhatCodexLeaves(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		start := func(l rig.Launch, prompt, command string) (*rig.Codex, rig.Leftover) {
			codex := w.StartCodex(l)
			codex.Prompt(prompt, model.EscalatedShell("setsid "+command+" >/dev/null 2>&1 & sleep 0.3"))
			codex.Expect(rig.AsksAbout(command))
			w.Output("answer", codex.ID(), "allow")
			pid := w.PIDOf(command)
			codex.Expect(rig.Is("idle"), rig.Runs(pid), rig.Titled(model.TitleFor(prompt)))
			return codex, rig.Leftover{PID: pid, Session: codex.ID(), Title: model.TitleFor(prompt), Reason: "session-ended", Certain: true}
		}
		served, first := start(rig.Launch{}, "Start the first", "sleep 601")
		exits, second := start(rig.Launch{Dir: rig.Web, Args: []string{"--no-daemon"}}, "Start the second", "sleep 602")

		// Without its pane the thread lives on in the daemon, which is no leftover either.
		served.Server.Run("kill-pane", "-t", served.Pane.ID)
		served.Expect(rig.NoTerminal, rig.Runs(first.PID))
		exits.Submit("/quit")
		w.ExpectLeftovers(second)

		w.Kill(served.DaemonPID())
		w.ExpectLeftovers(first, second)
		w.Output("kill", "--all", "--yes")
		w.NoneRuns("sleep 601")
		w.NoneRuns("sleep 602")
	})
}

// reuse runs as process 1 of a PID namespace of its own, where it may choose the next pid.
const reuse = `
CLAUDE_PID=99999 setsid sleep 601 &
victim=$!
(
  read -r <"$HOME/swap"
  kill -9 $victim
  while [[ -e /proc/$victim ]]; do sleep 0.01; done
  echo $((victim - 1)) >/proc/sys/kernel/ns_last_pid
  CLAUDE_PID=99999 setsid sleep 602 &
  [[ $! == "$victim" ]] && echo "the pid is used again"
) &
until flocktop leftovers 2>&1 | grep -q "sleep 601"; do sleep 0.05; done
flocktop kill $victim
echo "kill has ended"
flocktop leftovers 2>&1
read -r`

func TestAPidThatIsUsedAgainAfterThePlanIsNotSignalled(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		w.Need("unshare", "util-linux")
		w.WriteFile(sandbox.Home+"/reuse.sh", reuse)
		w.Run("mkfifo", sandbox.Home+"/swap")
		pane := w.Tmux(rig.DefaultServer).Open(sandbox.Home)
		pane.Type("unshare", "--user", "--map-root-user", "--pid", "--fork", "--mount-proc", "bash", "reuse.sh")
		pane.UntilShows("End 1 process? [y/N]")
		w.WriteFile(sandbox.Home+"/swap", "\n")
		pane.UntilShows("the pid is used again")
		heir := w.PIDOf("sleep 602")

		pane.Press("y", "Enter")
		pane.UntilShows("kill has ended")
		pane.UntilShows("certain  sleep 602")
		if w.StillRuns(heir); !strings.Contains(pane.Screen(), "ended 0 processes") {
			w.Errorf("kill should say that it ended nothing:\n%s", pane.Screen())
		}
	})
}

// graceful leaves one tree that needs a helper to clean up, and one that only KILL ends.
const graceful = `
CLAUDE_PID=99999 setsid -f bash -c 'trap "sleep 1 && touch cleaned; exit" TERM; sleep 601 & while :; do read -r -t 0.1 <>never; done'
CLAUDE_PID=99999 setsid -f bash -c 'trap "" TERM; exec sleep 602'
until flocktop leftovers 2>&1 | grep -q "sleep 601"; do sleep 0.05; done
until flocktop leftovers 2>&1 | grep -q "─ sleep 602"; do sleep 0.05; done
(until [[ -e cleaned ]]; do sleep 0.05; done; echo "it has cleaned up") &
trap : INT
flocktop kill --all --yes
echo "kill has ended with $?"
read -r`

func TestALeftoverMayCleanUpAndAnInterruptedKillReports(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		w.WriteFile(sandbox.Home+"/.config/flocktop/config.toml", "[kill]\ngrace_seconds = 60")
		w.WriteFile(sandbox.Home+"/graceful.sh", graceful)
		w.Run("mkfifo", sandbox.Home+"/never")
		pane := w.Tmux(rig.DefaultServer).Open(sandbox.Home)
		pane.Type("bash", "graceful.sh")
		pane.UntilShows("it has cleaned up")
		pane.Press("C-c")
		pane.UntilShows("(sleep 602) is still running")
		pane.UntilShows("kill has ended with 1")
		w.StillRuns(w.PIDOf("sleep 602"))
	})
}
