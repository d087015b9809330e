package terminal

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

// kitty is asked over its remote-control socket. Without one, only its window can be raised.
type kitty struct {
	*windowOnly
	stat statFunc
}

func newKitty(stat statFunc) kitty {
	return kitty{stat: stat, windowOnly: &windowOnly{
		kind: "kitty", programs: []string{"kitty"}, seen: sightings{stat: stat},
		advice: "set allow_remote_control socket-only and listen_on in kitty.conf",
	}}
}

func (kitty) Markers() []string { return []string{"KITTY_LISTEN_ON"} }

func (k kitty) Servers(p *proc.Process) []string {
	for _, address := range serverIn(p, "kitty", k.Markers()...) {
		if socket, ok := strings.CutPrefix(address, "unix:"); ok {
			return []string{socket}
		}
	}
	return k.windowOnly.Servers(p)
}

type kittyRequest struct {
	Command string `json:"cmd"`
	Version [3]int `json:"version"`
	Silent  bool   `json:"no_response,omitzero"`
	Payload struct {
		Match  string `json:"match,omitzero"`
		Extent string `json:"extent,omitzero"`
		Data   string `json:"data,omitzero"`
		Styled bool   `json:"ansi,omitzero"`
	} `json:"payload"`
}

// kittyAsk makes a request about one of kitty's windows, or about all if the id is empty.
func kittyAsk(command, id string) kittyRequest {
	request := kittyRequest{Command: command, Version: [3]int{0, 20, 0}} // kitty refuses a version newer than its own
	if id != "" {
		request.Payload.Match = "id:" + id
	}
	return request
}

func kittyRead(id string) kittyRequest {
	request := kittyAsk("get-text", id)
	request.Payload.Extent = "screen"
	return request
}

// ask sends requests, of which all but the last are silent, and returns the answer.
func (kitty) ask(ctx context.Context, socket string, requests ...kittyRequest) (string, error) {
	const opening, closing = "\x1bP@kitty-cmd", "\x1b\\"
	var message []byte
	for i, request := range requests {
		request.Silent = i < len(requests)-1
		body, err := json.Marshal(request)
		if err != nil {
			return "", err
		}
		message = slices.Concat(message, []byte(opening), body, []byte(closing))
	}
	var answer struct {
		OK    bool   `json:"ok"`
		Data  string `json:"data"`
		Error string `json:"error"`
	}
	err := exchange(ctx, socket, message, func(r *bufio.Reader) error {
		_, _ = r.Discard(len(opening))
		body, err := r.ReadBytes(closing[0])
		return cmp.Or(err, decode("kitty", bytes.TrimSuffix(body, []byte{closing[0]}), &answer))
	})
	if err == nil && !answer.OK {
		err = fmt.Errorf("kitty %s: %s", requests[0].Command, answer.Error)
	}
	return answer.Data, err
}

func (k kitty) Panes(ctx context.Context, socket string) ([]Pane, error) {
	if socket == "" {
		return k.windowOnly.Panes(ctx, socket)
	}
	listing, err := k.ask(ctx, socket, kittyAsk("ls", ""))
	if err != nil {
		return nil, unlessGone(err)
	}
	var frames []struct {
		Focused bool `json:"is_focused"`
		Tabs    []struct {
			Focused bool `json:"is_focused"`
			Windows []struct {
				ID      int    `json:"id"`
				PID     int    `json:"pid"`
				Title   string `json:"title"`
				Focused bool   `json:"is_focused"`
			} `json:"windows"`
		} `json:"tabs"`
	}
	err = decode("kitty", []byte(listing), &frames)
	var panes []Pane
	for _, frame := range frames {
		for _, tab := range frame.Tabs {
			for _, w := range tab.Windows {
				id, front := strconv.Itoa(w.ID), frame.Focused && tab.Focused && w.Focused
				panes = append(panes, Pane{Title: w.Title, Active: front, Visible: front, Terminal: board.Terminal{
					Kind: k.kind, Address: socket, Pane: id, Location: "kitty:" + id, TTY: k.stat.ttyOf(w.PID), Typable: true,
				}})
			}
		}
	}
	return panes, err
}

func (k kitty) Read(ctx context.Context, pane board.Terminal) (string, error) {
	if pane.Pane == "" {
		return k.windowOnly.Read(ctx, pane)
	}
	return k.ask(ctx, pane.Address, kittyRead(pane.Pane))
}

func (k kitty) readStyled(ctx context.Context, pane board.Terminal) (string, error) {
	request := kittyRead(pane.Pane)
	request.Payload.Styled = true
	return k.ask(ctx, pane.Address, request)
}

func (k kitty) Focus(ctx context.Context, pane board.Terminal) (Focused, error) {
	if pane.Pane == "" {
		return k.windowOnly.Focus(ctx, pane)
	}
	_, err := k.ask(ctx, pane.Address, kittyAsk("focus-window", pane.Pane))
	return Focused{Raised: true}, err
}

func (k kitty) Press(ctx context.Context, pane board.Terminal, key Key) error {
	return k.typist(ctx, pane).press(key)
}

func (k kitty) Paste(ctx context.Context, pane board.Terminal, text string) error {
	return k.typist(ctx, pane).paste(text)
}

func (k kitty) typist(ctx context.Context, pane board.Terminal) rawTypist {
	return func(bytes string) error {
		send := kittyAsk("send-text", pane.Pane)
		send.Payload.Data = "base64:" + base64.StdEncoding.EncodeToString([]byte(bytes))
		// kitty does not answer this. A read after it shows that it was taken, and that the window is there.
		_, err := k.ask(ctx, pane.Address, send, kittyRead(pane.Pane))
		return err
	}
}
