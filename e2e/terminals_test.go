package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/sandbox"
	"github.com/flocktop/flocktop/internal/terminal"
)

// No command shows what a terminal tells of focus, or types into a look-alike,
// so these helpers call the package. They need a World, and so run only in a sandbox.

func processOf(w *rig.World, agent rig.LookAlike) ([]terminal.Host, *proc.Table, *proc.Process) {
	w.Helper()
	hosts, markers := terminal.All(os.Getenv), terminal.DesktopMarkers()
	for _, host := range hosts {
		markers = append(markers, host.Markers()...)
	}
	system, err := proc.Native()
	w.Must(err)
	pid, table := agent.PID(), proc.NewTable(system, markers)
	w.Must(table.Scan(time.Now(), true))
	return hosts, table, table.Get(pid)
}

func expectWatched(w *rig.World, agent rig.LookAlike, want bool) {
	w.Helper()
	w.Until(func() error {
		hosts, table, p := processOf(w, agent)
		if got := terminal.Watched(w.Context(), hosts, table, p, time.Now()); got != want {
			return fmt.Errorf("%s is watched: %t, want %t", agent.Command, got, want)
		}
		return nil
	})
}

func expectConsole(w *rig.World, agent rig.LookAlike) {
	w.Helper()
	hosts, _, p := processOf(w, agent)
	pane, _ := terminal.NewDirectory(hosts, func() {}).Pane(w.Context(), time.Now(), p, 0)
	console, err := terminal.Open(w.Context(), hosts, pane.Terminal)
	w.Must(err)
	w.Must(console.Press(w.Context(), "1"))
	w.Must(console.Press(w.Context(), terminal.Down))
	w.Must(console.Paste(w.Context(), `é\n'"$x`))
	w.Until(func() error {
		screen, err := console.Read(w.Context())
		if !strings.Contains(screen, "❯ ─") || !strings.Contains(screen, `1^[[B^[[200~é\n'"$x^[[201~`) {
			return fmt.Errorf("the screen is %q (%w)", screen, err)
		}
		return nil
	})
}

func expectJump(w *rig.World, agent rig.LookAlike, want string) {
	w.Helper()
	if got := strings.TrimSpace(w.Output("jump", agent.ID())); !strings.HasPrefix(got, want) || strings.Contains(got, "but") != strings.Contains(want, "but") {
		w.Fatalf("jump says %q, want %q", got, want)
	}
}

func TestJumpThroughNeovimScreenAndTwoTmuxes(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		w.Need("nvim", "neovim")
		w.Need("screen", "screen")
		agent, sibling := w.NewLookAlike("nested"), w.NewLookAlike("sibling")
		const editor, screens = sandbox.Home + "/nvim.sock", sandbox.Home + "/screens"
		w.Setenv("SCREENDIR", screens)
		inner, outer := w.Tmux("inner"), w.Tmux("outer")
		inner.Open(sandbox.Home)
		inner.Open(sandbox.Home).Type("screen", "-U", "-S", "job", "nvim", "--clean", "--listen", editor, "+terminal "+agent.Command, "+tabnew")
		w.ExpectSession(agent.ID(), rig.In("neovim", "nvim:1"))
		expectConsole(w, agent)
		w.Run("screen", "-S", "job", "-X", "screen", sibling.Command)
		w.ExpectSession(sibling.ID(), rig.In("screen", "job:1"))
		w.ExpectOnly(agent.ID(), sibling.ID())

		if got := w.Flocktop("jump", sibling.ID()); got.ExitCode != 1 || !strings.Contains(got.Stderr, "To attach, run: tmux -S ") {
			w.Errorf("with no client and no terminal of its own: %+v", got)
		}

		inner.Run("select-window", "-t", "work:0")
		outer.Open(sandbox.Home)
		outer.Open(sandbox.Home).Type("env", "-u", "TMUX", "tmux", "-L", "inner", "attach")
		outer.Run("set", "-s", "focus-events", "on")
		window := w.OpenWindow("tmux", "-L", "outer", "attach")
		w.UntilPrints("attached", "tmux", "-L", "outer", "list-clients")
		w.UntilPrints("attached", "tmux", "-L", "inner", "list-clients")
		expectWatched(w, agent, false)

		expectJump(w, agent, "went to nvim:1, in job:0, in work:1.0, in work:1.0, but flocktop cannot raise the window of")
		w.UntilPrints("❯ ─ nested", "tmux", "-L", "outer", "capture-pane", "-p", "-t", "work:")
		expectWatched(w, agent, true)
		expectWatched(w, sibling, false)

		window.Send("\x1b[O") // the window loses the focus
		expectWatched(w, agent, false)
		window.Send("\x1b[I")
		expectWatched(w, agent, true)
		outer.Run("select-window", "-t", "work:0")
		expectWatched(w, agent, false)

		const config, said = sandbox.Home + "/.config/flocktop/config.toml", sandbox.Home + "/said"
		w.WriteFile(config, `[jump]
command = ["sh", "-c", 'echo "$1 $2 $FLOCKTOP_TERMINAL $FLOCKTOP_OUTER_TTY" > ~/said', "sh", "{project}", "x{project}"]`)
		expectJump(w, sibling, "went to job:1, in work:1.0, in work:1.0, by your command")
		if got, want := w.Run("cat", said), "sibling x{project} screen "+outer.Run("list-clients", "-F", "#{client_tty}"); got != want {
			w.Errorf("the command was told %q, want %q", got, want)
		}
		w.WriteFile(config, "[jump]\norder = ['command', 'neovim', 'screen']\ncommand = ['true']")
		expectJump(w, agent, "went there, by your command")
		expectWatched(w, sibling, true)

		w.WriteFile(config, "")
		w.Run("screen", "-S", "job", "-d")
		if got := w.Flocktop("jump", agent.ID()); got.ExitCode != 1 || !strings.Contains(got.Stderr, "To attach, run: screen") {
			w.Errorf("with screen detached: %+v", got)
		}
		outer.Open(sandbox.Home).Type("flocktop", "jump", agent.ID())
		w.UntilPrints("❯ ─ nested", "tmux", "-L", "outer", "capture-pane", "-p", "-t", "work:")
	})
}

func TestAnOldZellijIsFoundAndAttachedButNotTypedInto(t *testing.T) {
	rig.Need(t, "zellij", "micromamba install --channel conda-forge zellij=0.43.1")
	rig.Story(t, func(w *rig.World) {
		if version := w.Run("zellij", "--version"); version >= "zellij 0.44" {
			w.Skip(version, "can be told which pane to act on")
		}
		front, back := w.NewLookAlike("front"), w.NewLookAlike("back")
		// One key to detach: of zellij's own two, the second can overtake the change of mode.
		w.WriteFile(sandbox.Home+"/.config/zellij/config.kdl", `show_startup_tips false
show_release_notes false
session_serialization false
keybinds { normal { bind "Ctrl o" { Detach; }; }; }
`)
		w.WriteFile(sandbox.Home+"/two.kdl", fmt.Sprintf("layout {\n pane command=%q focus=true\n pane command=%q\n}\n", front.Command, back.Command))
		tmux := w.Tmux(rig.DefaultServer)
		tmux.Open(sandbox.Home)
		client := tmux.Open(sandbox.Home)
		client.Type("zellij", "--session", "job", "--new-session-with-layout", sandbox.Home+"/two.kdl")
		w.ExpectSession(front.ID(), rig.In("zellij", "job:0"))
		w.ExpectSession(back.ID(), rig.In("zellij", "job:1"))
		w.ExpectOnly(front.ID(), back.ID())

		hosts, _, p := processOf(w, back)
		if pane, _ := terminal.NewDirectory(hosts, func() {}).Pane(w.Context(), time.Now(), p, 0); pane.Typable {
			w.Error("keys would go to the pane that has the focus")
		}

		tmux.Run("select-window", "-t", "work:0")
		w.OpenWindow("tmux", "attach")
		w.UntilPrints("attached", "tmux", "list-clients")
		expectWatched(w, front, false)
		expectJump(w, front, "went to job:0, in work:1.0, but flocktop cannot raise the window of")
		expectWatched(w, front, true)
		expectWatched(w, back, false)
		if got := w.Output("jump", back.ID()); !strings.Contains(got, "zellij before 0.44 cannot select a pane") {
			w.Errorf("to the pane without the focus: %s", got)
		}

		client.Press("C-o")
		client.UntilShows("Bye from Zellij")
		if got := w.Flocktop("jump", back.ID()); got.ExitCode != 1 || !strings.Contains(got.Stderr, "To attach, run: zellij attach job") {
			w.Errorf("with zellij detached: %+v", got)
		}
		tmux.Open(sandbox.Home).Type("flocktop", "jump", back.ID())
		w.UntilPrints("❯ ─ back", "tmux", "capture-pane", "-p", "-t", "work:")
	})
}

func TestJumpToXtermAndKittyUnderX11(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		w.Need("xterm", "xterm")
		w.Need("kitty", "kitty libgl1-mesa-dri")
		display := w.StartX11()
		plain, tabbed, other := w.NewLookAlike("plain"), w.NewLookAlike("tabbed"), w.NewLookAlike("other")
		inFront := func(title string) {
			w.Helper()
			id, _, _ := strings.Cut(w.UntilPrints(title, "sh", "-c", display+" wmctrl -l | grep "+title), " ")
			w.UntilPrints("# 0x"+strings.TrimLeft(id, "0x"), "env", display, "xprop", "-root", "_NET_ACTIVE_WINDOW")
		}
		w.Spawn([]string{display}, "xterm", "-T", "plain", "-e", plain.Command)
		inFront("plain")
		expectWatched(w, plain, true)
		w.Run("env", display, "wmctrl", "-r", "plain", "-t", "2") // to another desktop

		w.WriteFile(sandbox.Home+"/tabs", "launch --title other "+other.Command+"\nnew_tab\nlaunch --title tabbed "+tabbed.Command+"\n")
		w.Spawn([]string{display}, "kitty", "-o", "allow_remote_control=socket-only", "--listen-on", "unix:"+sandbox.Home+"/kitty.sock",
			"--session", sandbox.Home+"/tabs")
		w.ExpectSession(tabbed.ID(), rig.In("kitty", "kitty:2"))
		inFront("other")
		expectWatched(w, other, true)
		expectWatched(w, tabbed, false)
		expectWatched(w, plain, false)
		expectConsole(w, tabbed)

		expectJump(w, plain, "went to a window of xterm")
		inFront("plain")
		expectWatched(w, other, false)
		expectJump(w, tabbed, "went to kitty:2, in a window of kitty")
		inFront("tabbed")
		expectWatched(w, tabbed, true)
		expectWatched(w, other, false)
	})
}

func TestJumpToTmuxInFootUnderSway(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		w.Need("foot", "foot")
		socket := w.StartSway()
		agent, other := w.NewLookAlike("inside"), w.NewLookAlike("other")
		tmux := w.Tmux(rig.DefaultServer)
		tmux.Open(sandbox.Home).Type(agent.Command)
		inFront := func(title string) {
			w.Helper()
			w.UntilPrints("", "swaymsg", "-s", socket, "[con_id=__focused__ title="+title+"] nop")
		}
		w.Run("swaymsg", "-s", socket, "exec foot -T first tmux attach")
		inFront("first")
		expectWatched(w, agent, true)
		w.Run("swaymsg", "-s", socket, "workspace 2; exec foot -T second "+other.Command)
		inFront("second")
		expectWatched(w, agent, false)
		expectWatched(w, other, true)

		expectJump(w, agent, "went to work:0.0, in a window of foot")
		inFront("first")
		expectWatched(w, other, false)

		w.WriteFile(sandbox.Home+"/.config/flocktop/config.toml", "[jump]\norder = ['tmux', 'x11']")
		if got := w.Flocktop("jump", other.ID()); got.ExitCode != 1 || !strings.Contains(got.Stderr, "The session is in foot on /dev/pts/") {
			w.Errorf("without sway in the order: %+v", got)
		}
	})
}
