package terminal

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

// cmux is not typed into: it guards agents' dialogs against keys from outside.
// A pane is the ids of a window, a workspace and a surface, joined by slashes.
type cmux struct{}

func (cmux) Kind() string { return "cmux" }

func (cmux) Markers() []string { return []string{"CMUX_SOCKET_PATH"} }

func (c cmux) Servers(p *proc.Process) []string { return serverIn(p, "cmux", c.Markers()...) }

func (cmux) call(socket string, args ...string) call {
	return call{program: "cmux", args: args, env: []string{"CMUX_SOCKET_PATH=" + socket}}
}

type cmuxWorkspace struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Selected bool   `json:"selected"`
	Panes    []struct {
		Surfaces []struct {
			ID      string `json:"id"`
			Title   string `json:"title"`
			TTY     string `json:"tty"`
			Focused bool   `json:"focused"`
		} `json:"surfaces"`
	} `json:"panes"`
}

func (c cmux) Panes(ctx context.Context, socket string) ([]Pane, error) {
	var tree struct {
		Windows []struct {
			ID         string          `json:"id"`
			Key        bool            `json:"key"` // it has the keyboard
			Workspaces []cmuxWorkspace `json:"workspaces"`
		} `json:"windows"`
	}
	err := c.call(socket, "--json", "--id-format", "both", "tree", "--all").decode(ctx, &tree)
	var panes []Pane
	for _, window := range tree.Windows {
		for _, space := range window.Workspaces {
			for _, split := range space.Panes {
				for _, surface := range split.Surfaces {
					if surface.TTY == "" {
						continue // a browser
					}
					front := window.Key && space.Selected && surface.Focused
					panes = append(panes, Pane{Title: surface.Title, Active: front, Visible: front, Terminal: board.Terminal{
						Kind: c.Kind(), Address: socket, Pane: window.ID + "/" + space.ID + "/" + surface.ID,
						Location: cmp.Or(space.Title, "cmux"), TTY: path.Join("/dev", strings.TrimPrefix(surface.TTY, "/dev/")),
					}})
				}
			}
		}
	}
	return panes, err
}

func cmuxIDs(pane board.Terminal) (window, workspace, surface string) {
	window, rest, _ := strings.Cut(pane.Pane, "/")
	workspace, surface, _ = strings.Cut(rest, "/")
	return window, workspace, surface
}

func (c cmux) Read(ctx context.Context, pane board.Terminal) (string, error) {
	_, workspace, surface := cmuxIDs(pane)
	return c.call(pane.Address, "read-screen", "--workspace", workspace, "--surface", surface).run(ctx)
}

func (c cmux) Focus(ctx context.Context, pane board.Terminal) (Focused, error) {
	window, workspace, surface := cmuxIDs(pane)
	for _, args := range [][]string{
		{"focus-window", "--window", window},
		{"select-workspace", "--workspace", workspace},
		{"focus-panel", "--panel", surface, "--workspace", workspace},
	} {
		if _, err := c.call(pane.Address, args...).run(ctx); err != nil {
			return Focused{}, fmt.Errorf("%s: %w", args[0], err)
		}
	}
	return Focused{}, nil
}
