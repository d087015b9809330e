package terminal

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/flocktop/flocktop/internal/proc"
)

// ErrOutsideTmux means that no tmux client shows flocktop.
var ErrOutsideTmux = errors.New("not inside tmux")

// OpenWindow runs a command in a new window of the tmux that we run in, with
// more NAME=value pairs in its environment, and without some names. It returns the pid of the window's process.
func OpenWindow(ctx context.Context, getenv func(string) string, command *exec.Cmd, env []string, unset ...string) (pid int, err error) {
	t, socket := &tmux{getenv: getenv}, socketIn(getenv("TMUX"))
	if socket == "" {
		return 0, ErrOutsideTmux
	}
	listing, _ := t.run(ctx, socket, "list-clients", "-F", clientFormat)
	clients := parseClients(listing)
	own := t.ownClient(ctx, clients)
	at := slices.IndexFunc(clients, func(c tmuxClient) bool { return c.tty == own })
	if at < 0 {
		return 0, ErrOutsideTmux
	}
	args := []string{"new-window", "-P", "-F", "#{pane_pid}", "-t", "=" + clients[at].session + ":"}
	if command.Dir != "" {
		args = append(args, "-c", literal(command.Dir))
	}
	for _, pair := range env {
		args = append(args, "-e", pair)
	}
	// Given several words, tmux uses no shell.
	args = append(args, "--", "env")
	if proc.Program(command.Path) == "tmux" {
		args = append(args, "-u", "TMUX")
	}
	for _, name := range unset {
		args = append(args, "-u", name)
	}
	args = append(append(args, command.Path), command.Args[1:]...)
	out, err := t.run(ctx, socket, asWords(args)...)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(strings.TrimSpace(out))
}
