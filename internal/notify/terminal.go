package notify

import (
	"context"
	"encoding/base64"
	"io"
	"os"
	"strconv"
	"strings"
	"syscall"

	"github.com/flocktop/flocktop/internal/config"
	"github.com/flocktop/flocktop/internal/text"
)

// terminal rings a terminal that the user has open, and asks it for a
// notification. It never writes to an agent's own tty, where it could land in
// the middle of an escape sequence.
type terminal struct {
	choice        string
	own           io.Writer
	getenv        func(string) string
	desktopInView func() bool
}

// screen is a terminal to write to: our own, or one attached to tmux.
type screen struct {
	names       string // all that it is known by
	tty, server string // empty for our own
}

// find prefers our own terminal, unless that is a tmux pane, which may be hidden and passes no OSC on.
func (t *terminal) find(ctx context.Context, subjects []Subject) (screen, error) {
	inside, _, _ := strings.Cut(t.getenv("TMUX"), ",")
	if t.own != nil && inside == "" {
		return screen{names: t.getenv("TERM") + " " + t.getenv("TERM_PROGRAM")}, nil
	}
	servers := []string{inside}
	if len(subjects) > 0 && subjects[0].Tmux != inside {
		servers = []string{subjects[0].Tmux, inside}
	}
	for _, server := range servers {
		if client, ok := lastUsedClient(ctx, server); ok {
			return client, nil
		}
	}
	if t.own != nil {
		return screen{}, nil // tmux flags the window, for when the user is back
	}
	return screen{}, absentError("no terminal")
}

func lastUsedClient(ctx context.Context, server string) (client screen, found bool) {
	if server == "" {
		return client, false
	}
	// A server that does not answer has no terminal to offer.
	listing, _ := program(ctx, "tmux", "-S", server, "list-clients", "-F",
		"#{client_control_mode} #{client_activity} #{client_tty} #{client_termname} #{client_termtype}").Output()
	var newest int64
	for line := range strings.Lines(string(listing)) {
		if fields := strings.SplitN(line, " ", 4); len(fields) == 4 && fields[0] == "0" && fields[2] != "" {
			if used, _ := strconv.ParseInt(fields[1], 10, 64); used >= newest {
				client, found, newest = screen{names: fields[3], tty: fields[2], server: server}, true, used
			}
		}
	}
	return client, found
}

// code is the one sequence to send, as some terminals would show each of several.
func (t *terminal) code(on screen) string {
	if t.choice != config.Auto {
		return t.choice
	}
	if !t.desktopInView() { // or the same desktop would show it twice
		for _, known := range [...][2]string{
			{"kitty", "osc99"}, {"wezterm", "osc777"}, {"foot", "osc777"}, {"ghostty", "osc777"}, {"iterm", "osc9"},
		} {
			if strings.Contains(strings.ToLower(on.names), known[0]) {
				return known[1]
			}
		}
	}
	return "bell"
}

func (t *terminal) probe(ctx context.Context) (string, error) {
	on, err := t.find(ctx, nil)
	return join(" on ", t.code(on), on.tty), err
}

func (t *terminal) send(ctx context.Context, a Alert, _ string) (string, error) {
	on, err := t.find(ctx, a.Subjects)
	if err != nil {
		return "", err
	}
	code := t.code(on)
	if on.tty == "" {
		_, err = io.WriteString(t.own, sequence(code, a))
		return "", err
	}
	tty, err := os.OpenFile(on.tty, os.O_WRONLY|syscall.O_NOCTTY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", err
	}
	defer tty.Close()
	if deadline, ok := ctx.Deadline(); ok {
		_ = tty.SetWriteDeadline(deadline) // where there is none, the write does not block
	}
	_, err = tty.WriteString(sequence(code, a))
	// Over a slow link tmux may have been half way through a sequence of its own. A redraw mends that.
	_ = program(ctx, "tmux", "-S", on.server, "refresh-client", "-t", on.tty).Run()
	return "", err
}

// sequence neither moves the cursor nor prints, and is written in one piece.
func sequence(code string, a Alert) string {
	const bell, osc, end = "\a", "\x1b]", "\x1b\\"
	title, body := text.Line(a.Title, maxDetail), text.Line(a.Body, maxDetail)
	switch code {
	case "osc9": // text that began with a number and ';' would be another command
		return bell + osc + "9;flocktop: " + title + ": " + body + end
	case "osc777":
		return bell + osc + "777;notify;" + strings.ReplaceAll(title, ";", ",") + ";" + strings.ReplaceAll(body, ";", "；") + end
	case "osc99":
		id, encode := osc+"99;i="+tagOf(a.Key), base64.StdEncoding.EncodeToString
		return bell + id + ":d=0:e=1;" + encode([]byte(title)) + end + id + ":p=body:e=1;" + encode([]byte(body)) + end
	}
	return bell
}
