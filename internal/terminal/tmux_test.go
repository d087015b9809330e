package terminal

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

func need(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatal(err)
		}
		t.Skipf("%s is missing. Install it, for example with: apt-get install %[1]s", program)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
	}
}

// recordingPane starts a private tmux server, whose pane writes every byte that it is sent to a file.
func recordingPane(t *testing.T) (host *tmux, pane board.Terminal, received func() string) {
	t.Helper()
	need(t, "tmux")
	dir, err := os.MkdirTemp("", "t") //nolint:usetesting // a socket's path must be short
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	socket, file := filepath.Join(dir, "s"), filepath.Join(dir, "keys")
	host = &tmux{getenv: func(string) string { return "" }}
	const script = `stty raw -echo; printf '\033[?2004hready'; exec cat >"$0"`
	if _, err := host.run(t.Context(), socket, "-f", os.DevNull, "new-session", "-d", "sh", "-c", script, file); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = exec.Command("tmux", "-S", socket, "kill-server").Run() }) //nolint:noctx // the test's has ended
	panes, err := host.Panes(t.Context(), socket)
	if err != nil || len(panes) != 1 {
		t.Fatal(panes, err)
	}
	eventually(t, "the pane to start", func() bool {
		screen, _ := host.Read(t.Context(), panes[0].Terminal)
		return strings.Contains(screen, "ready")
	})
	return host, panes[0].Terminal, func() string {
		data, _ := os.ReadFile(file)
		return string(data)
	}
}

func TestTmuxTypesOnlyWhenKeysReachTheProgramAlone(t *testing.T) {
	host, pane, received := recordingPane(t)
	ctx := t.Context()
	do := func(command string) string {
		out, err := host.run(ctx, pane.Address, strings.Fields(command)...)
		if err != nil {
			t.Fatal(err)
		}
		return out
	}
	refuses := func(reason string) {
		for _, err := range []error{host.Press(ctx, pane, "x"), host.Paste(ctx, pane, "x")} {
			if !errors.Is(err, ErrUnsafe) || !strings.Contains(err.Error(), reason) {
				t.Errorf("got %v, want a refusal for %q", err, reason)
			}
		}
	}
	for _, hazard := range []struct{ on, off, reason string }{
		{"copy-mode", "copy-mode -q", "copy mode"},
		{"set -w synchronize-panes on", "set -w synchronize-panes off", "synchronize-panes"},
		{"select-pane -d", "select-pane -e", "input turned off"},
	} {
		do(hazard.on)
		refuses(hazard.reason)
		do(hazard.off)
	}
	if err := host.Paste(ctx, pane, "a\x1b[201~b"); !errors.Is(err, ErrUnsafe) {
		t.Errorf("a paste that ends itself: %v", err)
	}
	if host.Press(ctx, pane, "a ; kill-server") == nil {
		t.Error("several characters were taken for a key")
	}

	for _, key := range []Key{"1", ";", "'", "é", " ", Down, Enter} {
		if err := host.Press(ctx, pane, key); err != nil {
			t.Fatal(err)
		}
	}
	if err := host.Paste(ctx, pane, "#{pid} $HOME ❯\nend;"); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the paste", func() bool { return strings.HasSuffix(received(), "\x1b[201~") })
	if got, want := received(), "1;'é \x1b[B\r\x1b[200~#{pid} $HOME ❯\rend;\x1b[201~"; got != want {
		t.Errorf("the program received %q, want %q", got, want)
	}

	do("set -w remain-on-exit on ; respawn-pane -k true")
	eventually(t, "the pane to die", func() bool { return do("display-message -p #{pane_dead}") == "1\n" })
	refuses("dead")
	if buffers := do("list-buffers"); buffers != "" {
		t.Errorf("text was left in tmux: %s", buffers)
	}
}
