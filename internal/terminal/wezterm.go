package terminal

import (
	"context"
	"slices"
	"strconv"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

type wezterm struct{}

func (wezterm) Kind() string { return "wezterm" }

func (wezterm) Markers() []string { return []string{"WEZTERM_UNIX_SOCKET"} }

func (w wezterm) Servers(p *proc.Process) []string { return serverIn(p, "wezterm", w.Markers()...) }

func (wezterm) cli(socket string, args ...string) call {
	return call{program: "wezterm", args: append([]string{"cli", "--no-auto-start"}, args...), env: []string{"WEZTERM_UNIX_SOCKET=" + socket}}
}

func (w wezterm) Panes(ctx context.Context, socket string) ([]Pane, error) {
	var listed []struct {
		ID    int    `json:"pane_id"`
		TTY   string `json:"tty_name"`
		Title string `json:"title"`
	}
	err := w.cli(socket, "list", "--format", "json").decode(ctx, &listed)
	var panes []Pane
	for _, l := range listed {
		id := strconv.Itoa(l.ID)
		panes = append(panes, Pane{Title: l.Title, Terminal: board.Terminal{
			Kind: w.Kind(), Address: socket, Pane: id, Location: "wezterm:" + id, TTY: l.TTY, Typable: true,
		}})
	}
	return panes, err
}

// active asks the clients, as the listing marks one pane in every tab.
func (w wezterm) active(ctx context.Context, pane board.Terminal) bool {
	type client struct {
		Pane *int `json:"focused_pane_id"`
	}
	var clients []client
	_ = w.cli(pane.Address, "list-clients", "--format", "json").decode(ctx, &clients)
	return slices.ContainsFunc(clients, func(c client) bool { return c.Pane != nil && strconv.Itoa(*c.Pane) == pane.Pane })
}

func (w wezterm) Read(ctx context.Context, pane board.Terminal) (string, error) {
	return w.cli(pane.Address, "get-text", "--pane-id", pane.Pane).run(ctx)
}

func (w wezterm) readStyled(ctx context.Context, pane board.Terminal) (string, error) {
	return w.cli(pane.Address, "get-text", "--escapes", "--pane-id", pane.Pane).run(ctx)
}

func (w wezterm) Focus(ctx context.Context, pane board.Terminal) (Focused, error) {
	_, err := w.cli(pane.Address, "activate-pane", "--pane-id", pane.Pane).run(ctx)
	return Focused{}, err
}

func (w wezterm) Press(ctx context.Context, pane board.Terminal, key Key) error {
	return w.typist(ctx, pane).press(key)
}

func (w wezterm) Paste(ctx context.Context, pane board.Terminal, text string) error {
	return w.typist(ctx, pane).paste(text)
}

func (w wezterm) typist(ctx context.Context, pane board.Terminal) rawTypist {
	return func(bytes string) error {
		send := w.cli(pane.Address, "send-text", "--no-paste", "--pane-id", pane.Pane)
		send.stdin = bytes
		_, err := send.run(ctx)
		return err
	}
}
