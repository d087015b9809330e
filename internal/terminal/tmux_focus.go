package terminal

import (
	"cmp"
	"context"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

const (
	clientRow    = "client\t"
	clientFormat = clientRow + "#{client_tty}\t#{client_pid}\t#{client_activity}\t#{client_flags}\t#{version}\t#{pane_id}\t#{session_name}\t" +
		"#{client_termname} #{client_termtype}"
)

// tmuxClient is a terminal that is attached to a server.
type tmuxClient struct {
	tty      string
	pid      int
	activity int64
	blurred  bool   // its terminal has said that it lost the focus
	control  bool   // its terminal draws the panes as its own tabs
	pane     string // the one that has its keys
	session  string
	names    string // of its terminal
}

func parseClients(listing string) []tmuxClient {
	var clients []tmuxClient
	for line := range strings.Lines(listing) {
		row, ok := strings.CutPrefix(strings.TrimSuffix(line, "\n"), clientRow)
		// A client in control mode may have no tty, and shows nothing.
		if fields := strings.SplitN(row, "\t", 7); ok && len(fields) == 7 && fields[0] != "" {
			flags := strings.Split(fields[3], ",")
			c := tmuxClient{tty: fields[0], control: slices.Contains(flags, "control-mode"), pane: fields[5]}
			c.session, c.names, _ = strings.Cut(fields[6], "\t")
			c.pid, _ = strconv.Atoi(fields[1])
			c.activity, _ = strconv.ParseInt(fields[2], 10, 64)
			c.blurred = fields[4] >= "3.3" && !slices.Contains(flags, "focused") // older ones lack the flag
			clients = append(clients, c)
		}
	}
	return clients
}

func viewersOf(pane string, clients []tmuxClient) (pids []int) {
	for _, c := range clients {
		if c.pane == pane && !c.blurred {
			pids = append(pids, c.pid)
		}
	}
	return pids
}

func (*tmux) clients(at layer, procs *proc.Table) (clients []*proc.Process) {
	for _, pid := range at.pane.Viewers {
		if client := procs.Get(pid); client != nil {
			clients = append(clients, client)
		}
	}
	return clients
}

// Focus switches one client to the pane: the one that we run in, else one that
// has the pane's session open, else the one last used.
func (t *tmux) Focus(ctx context.Context, pane board.Terminal) (Focused, error) {
	listing, err := t.run(ctx, pane.Address, "list-clients", "-F", clientFormat)
	if err != nil {
		return Focused{}, err
	}
	clients := parseClients(listing)
	if len(clients) == 0 {
		_, err := t.run(ctx, pane.Address, "select-window", "-t", pane.Pane, ";", "select-pane", "-t", pane.Pane)
		return Focused{Attach: Attachment(pane)}, err
	}
	var own string
	if socketIn(t.getenv("TMUX")) == pane.Address {
		own = t.ownClient(ctx, clients)
	}
	hasSession := func(c tmuxClient) int { return rank(strings.HasPrefix(pane.Location, c.session+":")) }
	client := slices.MaxFunc(clients, func(a, b tmuxClient) int {
		return cmp.Or(cmp.Compare(rank(a.tty == own), rank(b.tty == own)),
			cmp.Compare(hasSession(a), hasSession(b)), cmp.Compare(a.activity, b.activity))
	})
	_, err = t.run(ctx, pane.Address, "switch-client", "-c", client.tty, "-t", pane.Pane)
	return Focused{Client: client.pid, Ours: client.tty == own, Raised: client.control}, err
}

// Attachment returns what shows a pane in one more terminal, or nil if it is not tmux's.
func Attachment(pane board.Terminal) *exec.Cmd {
	if pane.Kind != new(tmux).Kind() {
		return nil
	}
	return attachCommand("TMUX", "tmux", "-S", pane.Address, "attach-session", "-t", pane.Pane)
}

// ownClient returns the tty of the client last used in the session that we run
// in. A popup or a key binding has no pane, but TMUX names its session.
func (t *tmux) ownClient(ctx context.Context, clients []tmuxClient) string {
	variable := t.getenv("TMUX")
	target := "$" + variable[strings.LastIndex(variable, ",")+1:]
	if at := slices.IndexFunc(clients, func(c tmuxClient) bool { return c.pane == t.getenv("TMUX_PANE") }); at >= 0 {
		target = "=" + clients[at].session
	}
	tty, _ := t.run(ctx, socketIn(variable), "display-message", "-p", "-t", target+":", "#{client_tty}")
	return strings.TrimSpace(tty)
}
