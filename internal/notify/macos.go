package notify

import (
	"context"
	"os"
	"strings"

	"github.com/kballard/go-shellquote"
)

// terminalNotifier is the route on macOS that can be clicked and withdrawn.
type terminalNotifier struct{ getenv func(string) string }

func (terminalNotifier) probe(context.Context) (string, error) { return "terminal-notifier", nil }

// send keeps text from being read as an option or a property list: the body
// goes on stdin, and the title follows a backslash, which is dropped.
func (t terminalNotifier) send(ctx context.Context, a Alert, _ string) (group string, err error) {
	args := []string{"-title", `\` + a.Title}
	if a.Key != "" {
		group = "flocktop-" + tagOf(a.Key)
		args = append(args, "-group", group)
	}
	if self, err := os.Executable(); err == nil && len(a.Subjects) > 0 {
		args = append(args, "-execute", t.jumpLine(self, a.first().ID))
	}
	cmd := program(ctx, "terminal-notifier", args...)
	cmd.Stdin = strings.NewReader(a.Body)
	return group, run(ctx, cmd)
}

// jumpLine is run by a shell with a bare environment, in which flocktop would find neither tmux nor its settings.
func (t terminalNotifier) jumpLine(self, id string) string {
	words := []string{"/usr/bin/env"}
	for _, name := range []string{"PATH", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"} {
		if value := t.getenv(name); value != "" {
			words = append(words, name+"="+value)
		}
	}
	return shellquote.Join(append(words, self, "jump", "--", id)...)
}

func (terminalNotifier) withdraw(ctx context.Context, group string) error {
	return run(ctx, program(ctx, "terminal-notifier", "-remove", group))
}

// osascript is on every Mac. The text is given as arguments, so none of it is ever AppleScript.
type osascript struct{}

func (osascript) probe(context.Context) (string, error) {
	return "osascript; install terminal-notifier for alerts that can be clicked", nil
}

func (osascript) send(ctx context.Context, a Alert, _ string) (string, error) {
	return "", run(ctx, program(ctx, "osascript",
		"-e", "on run argv", "-e", "display notification (item 1 of argv) with title (item 2 of argv)", "-e", "end run",
		"--", a.Body, a.Title))
}
