package terminal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/text"
)

// Browser is a Host whose servers can be looked through, with or without an agent in them.
type Browser interface {
	Host
	// Find returns the user's servers, unlisted. It asks none of them, so some may not be running.
	Find(procs *proc.Table) []board.TerminalServer
	// List returns what a server shows. One that is not running has no sessions.
	List(ctx context.Context, address string) ([]board.TerminalSession, error)
	// Preview returns a pane's screen, and changes nothing about the pane.
	Preview(ctx context.Context, pane board.TerminalPane) (board.Preview, error)
}

// Find looks in tmux's own folder. A server with its socket elsewhere is known by the processes in its panes.
func (t *tmux) Find(procs *proc.Table) (servers []board.TerminalServer) {
	sockets := append(t.socketsOfUser(), socketIn(t.getenv("TMUX")))
	for _, p := range procs.All() {
		if strings.HasPrefix(p.Name, "tmux") && p.Mine() {
			for _, child := range p.Children() {
				sockets = append(sockets, t.Servers(child)...)
			}
		}
	}
	for _, socket := range sockets {
		socket, err := filepath.EvalSymlinks(socket)
		if err == nil && filepath.IsAbs(socket) {
			servers = append(servers, board.TerminalServer{Kind: t.Kind(), Name: text.Name(serverName(socket)), Address: socket})
		}
	}
	slices.SortFunc(servers, func(a, b board.TerminalServer) int {
		return cmp.Or(cmp.Compare(rank(b.Name == "default"), rank(a.Name == "default")), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Address, b.Address))
	})
	return slices.CompactFunc(servers, func(a, b board.TerminalServer) bool { return a.Address == b.Address })
}

const (
	treeNumbers = "#{session_attached} #{window_index} #{window_active} #{pane_index} #{pane_pid} #{pane_width} #{pane_height} #{pane_active} #{pane_dead}"
	// A name or a folder may hold tabs and newlines, so fields end with a mark that none will.
	treeMark   = "\t␟flocktop␟"
	treeFields = 7
	treeFormat = treeNumbers + treeMark + "#{pane_id}" + treeMark + "#{pane_tty}" + treeMark + "#{session_name}" + treeMark +
		"#{window_name}" + treeMark + "#{pane_current_command}" + treeMark + "#{pane_current_path}" + treeMark
)

func (t *tmux) List(ctx context.Context, socket string) ([]board.TerminalSession, error) {
	listing, err := t.run(ctx, socket, "list-panes", "-a", "-F", treeFormat)
	if errors.Is(err, errNoServer) || err != nil && strings.HasSuffix(err.Error(), "no current target") { // it has no session
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var own string
	if ours, _ := filepath.EvalSymlinks(socketIn(t.getenv("TMUX"))); ours == socket {
		own = t.getenv("TMUX_PANE")
	}
	return parseTree(socket, own, listing)
}

func parseTree(socket, ownPane, listing string) (sessions []board.TerminalSession, err error) {
	const longestName = 200
	fields := strings.Split(listing, treeMark)
	for row := range slices.Chunk(fields[:len(fields)-1], treeFields) {
		var (
			w                                    board.TerminalWindow
			p                                    board.TerminalPane
			clients, windowActive, active, ended int
		)
		if _, err := fmt.Sscan(row[0], &clients, &w.Index, &windowActive, &p.Index, &p.PID, &p.Width, &p.Height, &active, &ended); err != nil || len(row) < treeFields {
			return nil, fmt.Errorf("list-panes on %s printed a row that does not parse: %q", socket, row[0])
		}
		name := text.Name(row[3])
		p.Terminal = board.Terminal{
			Kind: "tmux", Server: text.Name(serverName(socket)), Address: socket, Pane: row[1], TTY: row[2],
			Location: name + ":" + strconv.Itoa(w.Index) + "." + strconv.Itoa(p.Index),
		}
		p.Command, p.Cwd = text.Line(row[5], longestName), text.Name(row[6])
		p.Active, p.Dead, p.Own = active == 1, ended == 1, p.Pane == ownPane
		w.Name, w.Active = text.Line(row[4], longestName), windowActive == 1

		if len(sessions) == 0 || sessions[len(sessions)-1].Name != name {
			sessions = append(sessions, board.TerminalSession{Name: name, Attached: clients > 0})
		}
		s := &sessions[len(sessions)-1]
		if len(s.Windows) == 0 || s.Windows[len(s.Windows)-1].Index != w.Index {
			s.Windows = append(s.Windows, w)
		}
		last := &s.Windows[len(s.Windows)-1]
		last.Panes = append(last.Panes, p)
	}
	return sessions, nil
}

// Preview has wrapped lines joined, from a little above the screen, so that neither a
// wrap nor the top edge can part a secret from what marks it as one.
func (t *tmux) Preview(ctx context.Context, pane board.TerminalPane) (board.Preview, error) {
	screen, err := t.run(ctx, pane.Address, "capture-pane", "-p", "-J", "-e", "-S", "-20", "-t", pane.Pane)
	if err != nil {
		return board.Preview{}, err
	}
	return previewOf(screen, pane.Width, pane.Height), nil
}
