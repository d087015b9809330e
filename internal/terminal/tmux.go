package terminal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

type tmux struct {
	getenv func(string) string
}

func (*tmux) Kind() string { return "tmux" }

func (*tmux) Markers() []string { return []string{"TMUX"} }

// Servers takes the socket from TMUX. If the process has lost that variable, an
// ancestor below the server has it, or else the server holds the socket itself.
func (t *tmux) Servers(p *proc.Process) []string {
	var server *proc.Process
	socket := socketIn(p.Marker("TMUX"))
	for above := range p.Ancestors() {
		if strings.HasPrefix(above.Name, "tmux") {
			server = above
			break
		}
		if socket == "" {
			socket = socketIn(above.Marker("TMUX"))
		}
	}
	switch {
	case socket == "" && server == nil:
		return nil
	case socket == "":
		return t.socketsOfUser()
	case !filepath.IsAbs(socket) && server != nil:
		socket = filepath.Join(server.Cwd(), socket)
	}
	return []string{socket}
}

// socketIn reads TMUX, which is "socket,pid,session". The path may hold commas.
func socketIn(variable string) string {
	for range 2 {
		variable = variable[:max(strings.LastIndexByte(variable, ','), 0)]
	}
	return variable
}

func (t *tmux) socketsOfUser() []string {
	folder := filepath.Join(cmp.Or(t.getenv("TMUX_TMPDIR"), "/tmp"), socketFolder())
	entries, _ := os.ReadDir(folder)
	var sockets []string
	for _, entry := range entries {
		if entry.Type()&os.ModeSocket != 0 {
			sockets = append(sockets, filepath.Join(folder, entry.Name()))
		}
	}
	return sockets
}

func socketFolder() string { return "tmux-" + strconv.Itoa(os.Getuid()) }

// serverName is what the user would give to -L, or else to -S.
func serverName(socket string) string {
	if filepath.Base(filepath.Dir(socket)) == socketFolder() {
		return filepath.Base(socket)
	}
	return socket
}

// The title comes last, as it is the only field that may hold anything.
const paneFormat = "#{pane_id}\t#{pane_tty}\t#{pane_dead}\t#{&&:#{session_attached},#{&&:#{window_active},#{pane_active}}}\t" +
	"#{session_name}:#{window_index}.#{pane_index}\t#{pane_title}"

func listPanes() []string {
	return []string{"list-panes", "-a", "-F", paneFormat, ";", "list-clients", "-F", clientFormat}
}

func (t *tmux) Panes(ctx context.Context, socket string) ([]Pane, error) {
	listing, err := t.run(ctx, socket, listPanes()...)
	if errors.Is(err, errNoServer) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return parsePanes(socket, listing)
}

func parsePanes(socket, listing string) ([]Pane, error) {
	var panes []Pane
	clients := parseClients(listing)
	for line := range strings.Lines(listing) {
		if strings.HasPrefix(line, clientRow) {
			continue
		}
		fields := strings.SplitN(strings.TrimSuffix(line, "\n"), "\t", 6)
		if len(fields) < 6 || !strings.HasPrefix(line, "%") {
			return nil, fmt.Errorf("list-panes on %s printed a row that does not parse: %q", socket, line)
		}
		if fields[2] == "1" {
			continue // a dead pane keeps the name of a tty that another may have now
		}
		viewers := viewersOf(fields[0], clients)
		panes = append(panes, Pane{
			Terminal: board.Terminal{
				Kind: "tmux", Server: serverName(socket), Address: socket, Pane: fields[0], TTY: fields[1], Location: fields[4],
				Typable: true,
			},
			Active:  fields[3] == "1",
			Visible: fields[3] == "1" && len(viewers) > 0,
			Viewers: viewers,
			Title:   fields[5],
		})
	}
	// A window can be in several sessions. The one on show names it best.
	slices.SortStableFunc(panes, func(a, b Pane) int { return cmp.Compare(rank(b.Active), rank(a.Active)) })
	return panes, nil
}

func rank(preferred bool) int {
	if preferred {
		return 1
	}
	return 0
}

func capturePane(pane board.Terminal) []string {
	return []string{"capture-pane", "-p", "-J", "-t", pane.Pane}
}

func (t *tmux) Read(ctx context.Context, pane board.Terminal) (string, error) {
	return t.run(ctx, pane.Address, capturePane(pane)...)
}

// run gives a command to one server. -u keeps tabs and non-ASCII text when we
// have no UTF-8 locale.
func (t *tmux) run(ctx context.Context, socket string, args ...string) (string, error) {
	return t.feed(ctx, socket, "", args...)
}

func (*tmux) feed(ctx context.Context, socket, stdin string, args ...string) (string, error) {
	out, err := call{program: "tmux", args: append([]string{"-u", "-S", socket}, args...), stdin: stdin}.run(ctx)
	switch {
	case err == nil:
		return out, nil
	case errors.Is(err, errNoAnswer):
		return "", fmt.Errorf("%s timed out: the server at %s does not answer", args[0], socket)
	case strings.Contains(err.Error(), "no server running"), strings.HasSuffix(err.Error(), "(No such file or directory)"):
		return "", fmt.Errorf("%s: %w", socket, errNoServer)
	}
	return "", fmt.Errorf("%s on %s: %w", args[0], socket, err)
}
