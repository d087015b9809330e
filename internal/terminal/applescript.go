package terminal

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

// scriptWithin allows for Apple events, which take a few milliseconds for each property.
const scriptWithin = 5 * time.Second

// scripted is a macOS terminal that is asked through AppleScript. A pane is known by its tty.
type scripted struct {
	kind    string
	program string // how its process's name begins
	bundle  string
	// each is a loop over the panes, with %s for its body. It sets p to the pane, and w and t to its window and tab.
	each string
	// front, title and text are expressions, and focus is statements, within that loop.
	front, title, text, focus string
}

func (s *scripted) Kind() string { return s.kind }

func (*scripted) Markers() []string { return nil }

func (s *scripted) Servers(p *proc.Process) []string {
	if _, maker := lineage(p); maker == nil || !strings.HasPrefix(maker.Name, s.program) {
		return nil
	}
	return []string{s.bundle}
}

// loop runs a body for each pane, and returns out. Values are arguments, and never part of the script.
func (s *scripted) loop(ctx context.Context, body string, args ...string) (string, error) {
	script := fmt.Sprintf(`on run argv
set out to ""
set gap to character id 9
set eol to character id 10
if application id %[1]q is not running then return out
tell application id %[1]q
%[2]s
end tell
return out
end run`, s.bundle, fmt.Sprintf(s.each, body))
	out, err := call{program: "osascript", args: append([]string{"-"}, args...), stdin: script, limit: scriptWithin}.run(ctx)
	if err != nil && strings.Contains(err.Error(), "-1743") {
		err = fmt.Errorf("macOS does not let flocktop control %s: allow it in System Settings, Privacy & Security, Automation", s.kind)
	}
	return out, err
}

// at runs a body for one pane. It returns at once, as selecting a window reorders them.
func (s *scripted) at(ctx context.Context, pane board.Terminal, body, result string) (string, error) {
	const found = "found:"
	body = fmt.Sprintf("if (tty of p) is (item 1 of argv) then\n%s\nreturn %q & %s\nend if", body, found, result)
	out, err := s.loop(ctx, body, pane.TTY)
	out, ok := strings.CutPrefix(out, found)
	if err == nil && !ok {
		err = fmt.Errorf("%s has no pane on %s", s.kind, pane.TTY)
	}
	return out, err
}

func (s *scripted) Panes(ctx context.Context, bundle string) ([]Pane, error) {
	listing, err := s.loop(ctx, fmt.Sprintf("set out to out & (tty of p) & gap & ((%s) as text) & gap & (%s) & eol", s.front, s.title))
	var panes []Pane
	for line := range strings.Lines(listing) {
		if fields := strings.SplitN(strings.TrimSuffix(line, "\n"), "\t", 3); len(fields) == 3 {
			name, front := strings.TrimPrefix(fields[0], "/dev/"), fields[1] == "true"
			panes = append(panes, Pane{Title: fields[2], Active: front, Visible: front, Terminal: board.Terminal{
				Kind: s.kind, Address: bundle, Pane: name, Location: s.kind + ":" + strings.TrimPrefix(name, "tty"), TTY: fields[0],
			}})
		}
	}
	return panes, err
}

func (s *scripted) Read(ctx context.Context, pane board.Terminal) (string, error) {
	if s.text == "" {
		return "", errors.ErrUnsupported
	}
	return s.at(ctx, pane, "", "("+s.text+")")
}

func (s *scripted) Focus(ctx context.Context, pane board.Terminal) (Focused, error) {
	_, err := s.at(ctx, pane, s.focus+"\nactivate", `""`)
	return Focused{Raised: true}, err
}
