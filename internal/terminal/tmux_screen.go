package terminal

import (
	"cmp"
	"context"
	"slices"
)

// TmuxScreen is a terminal that is attached to a tmux server, and shows what is written to its tty.
type TmuxScreen struct {
	TTY    string
	Names  string // its TERM, and what it has told tmux that it is
	socket string
}

// OwnTmux returns the socket of the tmux that we run in, or "".
func OwnTmux(getenv func(string) string) string { return socketIn(getenv("TMUX")) }

// LastUsedScreen returns the one that the user last typed in. A server that does not answer has none.
func LastUsedScreen(ctx context.Context, socket string) (TmuxScreen, bool) {
	if socket == "" {
		return TmuxScreen{}, false
	}
	listing, _ := new(tmux).run(ctx, socket, "list-clients", "-F", clientFormat)
	clients := slices.DeleteFunc(parseClients(listing), func(c tmuxClient) bool { return c.control })
	if len(clients) == 0 {
		return TmuxScreen{}, false
	}
	last := slices.MaxFunc(clients, func(a, b tmuxClient) int { return cmp.Compare(a.activity, b.activity) })
	return TmuxScreen{TTY: last.tty, Names: last.names, socket: socket}, true
}

// Redraw has tmux paint it anew, if tmux still answers.
func (s TmuxScreen) Redraw(ctx context.Context) {
	_, _ = new(tmux).run(ctx, s.socket, "refresh-client", "-t", s.TTY)
}
