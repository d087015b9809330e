package e2e

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/sandbox"
)

const (
	theWait = "Bash: touch x"
	anEvent = `echo '{"event":"Stop","session_id":"1"}' | `
)

func TestTheBoardGoesOnOnABrokenMachine(t *testing.T) {
	rig.AdminStory(t, func(w *rig.World) {
		claude := w.StartClaude(rig.Launch{})
		claude.Prompt("Make the file", model.Bash("touch x"))
		claude.Expect(rig.Is("waiting/permission"), claude.UsageAsBilled())
		total := fmt.Sprintf(`"total":%d`, w.Show("api").Usage.Total)

		onAFullDisk(w, total)
		inAReadOnlyHome(w, total)
		withFewDescriptors(w)
		intoAClosedPipe(w)

		// Process 1 has a capability that the others lack, which hides it as root's processes are hidden from a user.
		w.Prints("unshare --mount sh -c 'mount -t proc -o hidepid=ptraceable proc /proc && ! test -e /proc/1 && flocktop list --json'",
			0, theWait, claude.Pane.ID, `"problems":[]`)

		withoutInotify(w, claude)
	})
}

// expectBoard opens the live board with a line of bash, and sees the wait on it.
func expectBoard(w *rig.World, line string) *rig.Pane {
	w.Helper()
	pane := w.Tmux(rig.DefaultServer).Open(sandbox.Home)
	pane.Type("bash", "-c", line)
	pane.UntilMatches(`permission.*claude.*` + theWait)
	return pane
}

func onAFullDisk(w *rig.World, total string) {
	const (
		on       = "export XDG_STATE_HOME=/tmp/disk/state XDG_CACHE_HOME=/tmp/disk/cache; "
		settings = `{"model": "mine"}`
		noSpace  = "no space left on device"
	)
	w.WriteFile("/tmp/disk/mount point", "")
	w.Run("mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", "/tmp/disk")
	w.WriteFile("/tmp/disk/qwen/settings.json", settings)
	w.Prints(on+"flocktop name api before", 0)
	w.Prints("cat /dev/zero >/tmp/disk/filler", 1)

	w.Prints(on+"flocktop name api after", 1, noSpace)
	w.Prints(on+"flocktop quiet on", 1, noSpace)
	w.Prints(on+"flocktop list --json", 0, theWait, `"name":"before"`, total)
	w.Prints(on+"flocktop usage --json", 0, total)
	w.Prints(on+"flocktop doctor", 1, noSpace)
	w.Prints(on+anEvent+"flocktop hook tool 2>&1 | cmp - /dev/null", 0)
	w.Prints(on+"QWEN_HOME=/tmp/disk/qwen flocktop hooks install qwen", 1, noSpace)
	w.Prints("cat /tmp/disk/qwen/settings.json", 0, settings)
	board := expectBoard(w, on+"exec flocktop")

	w.Must(os.Remove("/tmp/disk/filler"))
	w.Prints(on+"flocktop name api after && flocktop usage --json", 0, total)
	board.UntilShows("after")
	w.Prints(on+"flocktop doctor", 0)
	w.Prints(on+anEvent+"flocktop hook tool && flocktop list --json", 0, `"tool:1"`)
	board.Press("q")
}

func inAReadOnlyHome(w *rig.World, total string) {
	readOnly := func(command string) string {
		return "unshare --mount bash -c 'mount --bind -o ro ~ ~ && cd / && " + command + "'"
	}
	w.Prints(readOnly("flocktop list --json"), 0, theWait, total)
	w.Prints(readOnly("flocktop usage --json"), 0, total)
	w.Prints(readOnly("flocktop name api mine"), 1, "read-only file system")
	w.Prints(readOnly("flocktop doctor"), 1, "read-only file system")
	w.Prints(anEvent+readOnly("flocktop hook tool")+" 2>&1 | cmp - /dev/null", 0)
	expectBoard(w, readOnly("exec flocktop")).Press("q")
}

// withFewDescriptors lowers the limit step by step. The board may be refused or incomplete, but not without saying why.
func withFewDescriptors(w *rig.World) {
	const enough = 32
	for _, limit := range []int{enough, 16, 14, 13, 12, 11} { // with fewer, Go itself cannot start
		got := w.Shell(fmt.Sprintf("XDG_CACHE_HOME=$(mktemp -d) prlimit --nofile=%d flocktop list --json", limit))
		whole := strings.Contains(got.Stdout, theWait) && strings.Contains(got.Stdout, `"kind":"tmux"`)
		explained := got.ExitCode <= 1 && strings.Contains(got.Stdout+got.Stderr, "too many open files")
		if !whole && (!explained || limit == enough) {
			w.Errorf("with %d descriptors: %+v", limit, got)
		}
	}

	board := expectBoard(w, fmt.Sprintf("echo $$ >/tmp/pid; exec prlimit --nofile=%d flocktop", enough))
	w.Prints("prlimit --pid $(cat /tmp/pid) --nofile=3:", 0)
	board.UntilMatches(`(?s)permission.*` + theWait + `.*too many open files`)
	w.Prints(fmt.Sprintf("prlimit --pid $(cat /tmp/pid) --nofile=%d:", enough), 0)
	w.Until(func() error {
		if screen := board.Screen(); strings.Contains(screen, "too many") || !strings.Contains(screen, theWait) {
			return errors.New("the board has not recovered")
		}
		return nil
	})
	board.Press("q")
}

func intoAClosedPipe(w *rig.World) {
	const closed, bySIGPIPE = "exec 3> >(:); wait $!; ", 141
	for _, command := range []string{"list", "watch --json", "usage --csv", "show api"} {
		if got := w.Shell(closed + "flocktop " + command + " >&3; exit $?"); got.ExitCode != bySIGPIPE || got.Stderr != "" {
			w.Errorf("%s should end quietly, as other programs do: %+v", command, got)
		}
	}
	w.Prints(closed+"flocktop statusline -- echo mine </dev/null >&3 2>&3", 0)
	w.Prints("flocktop list --json >/dev/full", 1, "no space left on device")
}

func withoutInotify(w *rig.World, claude *rig.Claude) {
	var boards []*rig.Pane
	for _, limit := range []string{"max_inotify_watches", "max_inotify_instances"} {
		w.Prints("echo 0 >/proc/sys/user/"+limit, 0)
		w.Prints("flocktop doctor", 1, "cannot watch", limit[len("max_inotify_"):])
		board := expectBoard(w, "exec flocktop")
		board.UntilShows("cannot watch")
		boards = append(boards, board)
	}
	claude.Choose("Yes")
	for _, board := range boards {
		board.UntilMatches(`done.*claude`)
	}
}

func TestTheTerminalIsRestoredOrLetGo(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		tmux := w.Tmux(rig.DefaultServer)
		pane := tmux.Open(sandbox.Home)
		modes := func() string {
			return tmux.Run("display-message", "-p", "-t", pane.ID, "alternate #{alternate_on}, cursor #{cursor_flag}, mouse #{mouse_any_flag}")
		}
		ordinary := modes()
		for i, end := range []string{"q", "C-c", "INT", "TERM", "HUP", "QUIT"} {
			// A shell that edits its line would put the modes right by itself.
			pane.Type("sh", "-c", fmt.Sprintf(`a=$(stty -g); flocktop; code=$?; [ "$a" = "$(stty -g)" ] && echo "run" %d exits $code, restored`, i))
			pane.UntilShows("quit")
			if modes() == ordinary {
				w.Fatalf("the board left the terminal as it was: %s", ordinary)
			}
			if i < 2 {
				pane.Press(end)
			} else {
				w.Signal(w.PIDOf("flocktop"), end)
			}
			pane.UntilShows(fmt.Sprintf("run %d exits 0, restored", i))
			if got := modes(); got != ordinary {
				w.Errorf("after %s: %s; want %s", end, got, ordinary)
			}
		}

		// In a session of its own it gets no SIGHUP, and only its reads and writes fail.
		for _, start := range [][]string{{"flocktop"}, {"setsid", "--wait", "flocktop"}} {
			pane := tmux.Open(sandbox.Home)
			pane.Type(start...)
			pane.UntilShows("quit")
			board := w.PIDOf("flocktop")
			tmux.Run("kill-pane", "-t", pane.ID)
			w.UntilGone(board)
		}
	})
}
