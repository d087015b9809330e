package terminal

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

// zellij can be told which pane to act on since 0.44. Before, it acts on the
// focused one, so it is not read or typed into.
type zellij struct{ seen sightings }

func (*zellij) Kind() string { return "zellij" }

func (*zellij) Markers() []string { return []string{"ZELLIJ_PANE_ID"} }

func (z *zellij) Servers(p *proc.Process) []string {
	first, server := lineage(p)
	if !isNamed(server, "zellij") {
		return nil
	}
	args, id := server.Args(), given(p, "ZELLIJ_PANE_ID")
	at := slices.Index(args, "--server") + 1
	if at == 0 || at == len(args) || !isNumber(id) {
		return nil
	}
	socket := args[at]
	session := filepath.Base(socket)
	return z.seen.note(p, Pane{At: first.StartedAt, Terminal: board.Terminal{
		Kind: z.Kind(), Server: session, Address: socket, Pane: "terminal_" + id, Location: session + ":" + id,
	}})
}

func (*zellij) action(socket string, args ...string) call {
	return call{program: "zellij", args: append([]string{"--session", filepath.Base(socket), "action"}, args...)}
}

// startSlack allows for the coarse clock by which a process's start is known.
const startSlack = 2 * time.Second

func (z *zellij) Panes(ctx context.Context, socket string) ([]Pane, error) {
	// A session that is renamed leaves its name to the next, whose socket is then younger than our panes.
	info, err := os.Stat(socket)
	panes := slices.DeleteFunc(z.seen.on(socket), func(p Pane) bool { return err != nil || info.ModTime().After(p.At.Add(startSlack)) })
	if len(panes) == 0 {
		return nil, nil
	}
	var listed []struct {
		ID     int    `json:"id"`
		Plugin bool   `json:"is_plugin"`
		Title  string `json:"title"`
	}
	if err := z.action(socket, "list-panes", "--json").decode(ctx, &listed); errors.Is(err, errNoAnswer) {
		return nil, err
	}
	for _, l := range listed {
		if at := slices.IndexFunc(panes, func(p Pane) bool { return p.Pane == "terminal_"+strconv.Itoa(l.ID) }); at >= 0 && !l.Plugin {
			panes[at].Title, panes[at].Typable = l.Title, true
		}
	}
	return panes, nil
}

func (z *zellij) Read(ctx context.Context, pane board.Terminal) (string, error) {
	if !pane.Typable {
		return "", errors.ErrUnsupported
	}
	return z.action(pane.Address, "dump-screen", "--pane-id", pane.Pane).run(ctx)
}

func (z *zellij) readStyled(ctx context.Context, pane board.Terminal) (string, error) {
	return z.action(pane.Address, "dump-screen", "--ansi", "--pane-id", pane.Pane).run(ctx)
}

func (z *zellij) Focus(ctx context.Context, pane board.Terminal) (focused Focused, err error) {
	focused.Attach = attachCommand("ZELLIJ_SESSION_NAME", "zellij", "attach", pane.Server)
	switch {
	case z.active(ctx, pane):
	case pane.Typable:
		_, err = z.action(pane.Address, "focus-pane-id", pane.Pane).run(ctx)
	default:
		focused.Doubt = "zellij before 0.44 cannot select a pane"
	}
	return focused, err
}

// active reads rows of CLIENT_ID, ZELLIJ_PANE_ID and RUNNING_COMMAND.
func (z *zellij) active(ctx context.Context, pane board.Terminal) bool {
	out, _ := z.action(pane.Address, "list-clients").run(ctx)
	for line := range strings.Lines(out) {
		if fields := strings.Fields(line); len(fields) > 1 && fields[1] == pane.Pane {
			return true
		}
	}
	return false
}

func (*zellij) clients(at layer, procs *proc.Table) []*proc.Process {
	return clientsByName(procs, at.maker, at.pane.Server)
}

func (z *zellij) Press(ctx context.Context, pane board.Terminal, key Key) error {
	return z.typist(ctx, pane).press(key)
}

func (z *zellij) Paste(ctx context.Context, pane board.Terminal, text string) error {
	return z.typist(ctx, pane).paste(text)
}

func (z *zellij) typist(ctx context.Context, pane board.Terminal) rawTypist {
	return func(bytes string) error {
		_, err := z.action(pane.Address, "write-chars", "--pane-id", pane.Pane, "--", bytes).run(ctx)
		return err
	}
}
