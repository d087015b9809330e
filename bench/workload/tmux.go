//go:build linux

package workload

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"

	"github.com/flocktop/flocktop/internal/sandbox"
)

const shell = "exec bash --noprofile --norc"

// pane is a tmux pane.
type pane struct {
	id   string // "%3"
	tty  string
	path string // as Claude Code records it: "work:@2.%3"
}

func tmux(args ...string) (string, error) {
	output, err := sandbox.Exec(context.Background(), "tmux", args...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("tmux %s: %w: %s", strings.Join(args, " "), err, output)
	}
	return strings.TrimSpace(string(output)), nil
}

// startTmux returns the pid of the server.
func startTmux() (int, error) {
	pid, err := tmux("-f", os.DevNull, "new-session", "-d", "-s", "work", "-x", "200", "-y", "50", "-c", home(), "-P", "-F", "#{pid}", shell)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(pid)
}

// openPane types a line into a new shell, so that the program is a foreground job as it is for a user.
func openPane(cwd, line string) (pane, error) {
	var p pane
	names, err := tmux("new-window", "-d", "-t", "work:", "-c", cwd, "-P", "-F",
		"#{pane_id} #{pane_tty} #{session_name}:#{window_id}.#{pane_id}", shell)
	if err != nil {
		return p, err
	}
	if _, err := fmt.Sscan(names, &p.id, &p.tty, &p.path); err != nil {
		return p, fmt.Errorf("tmux named the pane %q: %w", names, err)
	}
	_, err = tmux("send-keys", "-t", p.id, line, "Enter")
	return p, err
}

// draw writes to the pane's terminal on behalf of its program.
func (p pane) draw(title, screen string) error {
	tty, err := os.OpenFile(p.tty, os.O_WRONLY|syscall.O_NOCTTY, 0)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(tty, "\x1b[H\x1b[J%s\x1b]0;%s\a", screen, title)
	return errors.Join(err, tty.Close())
}

func (p pane) close() error {
	_, err := tmux("kill-pane", "-t", p.id)
	return err
}
