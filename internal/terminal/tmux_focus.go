package terminal

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/flocktop/flocktop/internal/board"
)

// tmuxClient is a terminal that is attached to a server.
type tmuxClient struct {
	tty      string
	activity int64
	pane     string // the one that has its keys
	session  string
}

// Focus switches one client to the pane: the one that we run in, else one that
// has the pane's session open, else the one last used.
func (t *tmux) Focus(ctx context.Context, pane board.Terminal) (Focused, error) {
	listing, err := t.run(ctx, pane.Address, "list-clients", "-F", "#{client_tty}\t#{client_activity}\t#{pane_id}\t#{session_name}")
	if err != nil {
		return Focused{}, err
	}
	clients := parseClients(listing)
	if len(clients) == 0 {
		if _, err := t.run(ctx, pane.Address, "select-window", "-t", pane.Pane, ";", "select-pane", "-t", pane.Pane); err != nil {
			return Focused{}, err
		}
		return Focused{Attach: attachCommand(pane)}, nil
	}

	inside := socketIn(t.getenv("TMUX")) == pane.Address
	fits := func(c tmuxClient) int {
		if inside {
			return rank(c.pane == t.getenv("TMUX_PANE"))
		}
		return rank(strings.HasPrefix(pane.Location, c.session+":"))
	}
	client := slices.MaxFunc(clients, func(a, b tmuxClient) int {
		return cmp.Or(cmp.Compare(fits(a), fits(b)), cmp.Compare(a.activity, b.activity))
	})
	if _, err := t.run(ctx, pane.Address, "switch-client", "-c", client.tty, "-t", pane.Pane); err != nil {
		return Focused{}, err
	}
	if inside {
		return Focused{}, nil
	}
	return Focused{Elsewhere: client.tty}, nil
}

func parseClients(listing string) []tmuxClient {
	var clients []tmuxClient
	for line := range strings.Lines(listing) {
		// A client in control mode may have no tty, and shows nothing.
		if fields := strings.SplitN(strings.TrimSuffix(line, "\n"), "\t", 4); len(fields) == 4 && fields[0] != "" {
			activity, _ := strconv.ParseInt(fields[1], 10, 64)
			clients = append(clients, tmuxClient{tty: fields[0], activity: activity, pane: fields[2], session: fields[3]})
		}
	}
	return clients
}

func attachCommand(pane board.Terminal) *exec.Cmd {
	command := exec.Command("tmux", "-S", pane.Address, "attach-session", "-t", pane.Pane) //nolint:noctx // it lasts until the user detaches
	// With TMUX set, tmux may refuse to run inside another server's pane.
	command.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "TMUX=") })
	return command
}
