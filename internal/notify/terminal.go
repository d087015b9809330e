package notify

import (
	"context"
	"encoding/base64"
	"io"
	"strings"

	"github.com/flocktop/flocktop/internal/config"
	hosts "github.com/flocktop/flocktop/internal/terminal"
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

// screen is a terminal to write to: one attached to tmux, or with no TTY our own.
type screen = hosts.TmuxScreen

// find prefers our own terminal, unless that is a tmux pane, which may be hidden and passes no OSC on.
func (t *terminal) find(ctx context.Context, subjects []Subject) (screen, error) {
	inside := hosts.OwnTmux(t.getenv)
	if t.own != nil && inside == "" {
		return screen{Names: t.getenv("TERM") + " " + t.getenv("TERM_PROGRAM")}, nil
	}
	servers := []string{inside}
	if len(subjects) > 0 && subjects[0].Tmux != inside {
		servers = []string{subjects[0].Tmux, inside}
	}
	for _, server := range servers {
		if client, ok := hosts.LastUsedScreen(ctx, server); ok {
			return client, nil
		}
	}
	if t.own != nil {
		return screen{}, nil // tmux flags the window, for when the user is back
	}
	return screen{}, absentError("no terminal")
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
			if strings.Contains(strings.ToLower(on.Names), known[0]) {
				return known[1]
			}
		}
	}
	return "bell"
}

func (t *terminal) probe(ctx context.Context) (string, error) {
	on, err := t.find(ctx, nil)
	return join(" on ", t.code(on), on.TTY), err
}

func (t *terminal) send(ctx context.Context, a Alert, _ string) (string, error) {
	on, err := t.find(ctx, a.Subjects)
	if err != nil {
		return "", err
	}
	code := t.code(on)
	if on.TTY == "" {
		_, err = io.WriteString(t.own, sequence(code, a))
		return "", err
	}
	err = hosts.Write(ctx, on.TTY, sequence(code, a))
	// Over a slow link tmux may have been half way through a sequence of its own. A redraw mends that.
	on.Redraw(ctx)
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
