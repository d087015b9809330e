package terminal

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/go-json-experiment/json"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

// herdr takes one JSON request on each connection to its socket. A pane that
// moves gets a new id, so the one in the environment is not used.
type herdr struct{ stat statFunc }

func (herdr) Kind() string { return "herdr" }

func (herdr) Markers() []string { return []string{"HERDR_SOCKET_PATH"} }

func (h herdr) Servers(p *proc.Process) []string { return serverIn(p, "herdr", h.Markers()...) }

type herdrParams struct {
	Pane   string `json:"pane_id,omitzero"`
	Source string `json:"source,omitzero"`
	Text   string `json:"text,omitzero"`
}

type herdrResult struct {
	Panes []struct {
		ID      string `json:"pane_id"`
		Focused bool   `json:"focused"`
		Title   string `json:"terminal_title"`
	} `json:"panes"`
	Process struct {
		PID int    `json:"shell_pid"`
		TTY string `json:"tty"`
	} `json:"process_info"`
	Read struct {
		Text string `json:"text"`
	} `json:"read"`
}

func (herdr) ask(ctx context.Context, socket, method string, params herdrParams) (herdrResult, error) {
	var answer struct {
		Result herdrResult `json:"result"`
		Error  *struct {
			Message string `json:"message"`
		} `json:"error"`
	}
	request, err := json.Marshal(struct {
		ID     string      `json:"id"`
		Method string      `json:"method"`
		Params herdrParams `json:"params"`
	}{"flocktop", method, params})
	if err != nil {
		return answer.Result, err
	}
	err = exchange(ctx, socket, append(request, '\n'), func(r *bufio.Reader) error {
		line, err := r.ReadBytes('\n')
		return cmp.Or(err, decode("herdr", line, &answer))
	})
	if answer.Error != nil {
		err = fmt.Errorf("herdr %s: %s", method, answer.Error.Message)
	}
	return answer.Result, err
}

func (h herdr) Panes(ctx context.Context, socket string) ([]Pane, error) {
	listed, err := h.ask(ctx, socket, "pane.list", herdrParams{})
	if err != nil {
		return nil, unlessGone(err)
	}
	var panes []Pane
	for _, l := range listed.Panes {
		info, err := h.ask(ctx, socket, "pane.process_info", herdrParams{Pane: l.ID})
		if err != nil {
			return nil, err
		}
		panes = append(panes, Pane{Title: l.Title, Active: l.Focused, Terminal: board.Terminal{
			Kind: h.Kind(), Server: herdrSession(socket), Address: socket, Pane: l.ID, Location: l.ID,
			TTY: cmp.Or(h.stat.ttyOf(info.Process.PID), info.Process.TTY), Typable: true,
		}})
	}
	return panes, nil
}

// herdrSession reads the name in …/sessions/NAME/herdr.sock.
func herdrSession(socket string) string {
	if folder := filepath.Dir(socket); filepath.Base(filepath.Dir(folder)) == "sessions" {
		return filepath.Base(folder)
	}
	return ""
}

func (h herdr) Read(ctx context.Context, pane board.Terminal) (string, error) {
	result, err := h.ask(ctx, pane.Address, "pane.read", herdrParams{Pane: pane.Pane, Source: "visible"})
	return result.Read.Text, err
}

func (h herdr) Focus(ctx context.Context, pane board.Terminal) (Focused, error) {
	var args []string
	if pane.Server != "" {
		args = []string{"--session", pane.Server}
	}
	_, err := h.ask(ctx, pane.Address, "pane.focus", herdrParams{Pane: pane.Pane})
	return Focused{Attach: attachCommand("HERDR_ENV", "herdr", args...)}, err
}

func (herdr) clients(at layer, procs *proc.Table) []*proc.Process {
	return clientsByName(procs, at.maker, at.pane.Server)
}

func (h herdr) Press(ctx context.Context, pane board.Terminal, key Key) error {
	return h.typist(ctx, pane).press(key)
}

func (h herdr) Paste(ctx context.Context, pane board.Terminal, text string) error {
	return h.typist(ctx, pane).paste(text)
}

func (h herdr) typist(ctx context.Context, pane board.Terminal) rawTypist {
	return func(bytes string) error {
		_, err := h.ask(ctx, pane.Address, "pane.send_text", herdrParams{Pane: pane.Pane, Text: bytes})
		return err
	}
}
