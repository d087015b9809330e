package terminal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// ErrNoTmux means that tmux is not installed.
var ErrNoTmux = errors.New("tmux is not on PATH")

// NewSession is a detached tmux session with one pane.
type NewSession struct {
	Name string
	PID  int // of the pane's process
}

// OpenSession runs a command of several words in a new, detached session: on the server that we
// run in, or else on the user's default one. A name that is taken gets a number. No option is set.
func OpenSession(ctx context.Context, name, dir string, words ...string) (NewSession, error) {
	const (
		mostTries   = 100
		startWithin = 10 * time.Second // a new server first reads the user's configuration, with its plugins
	)
	if _, err := exec.LookPath("tmux"); err != nil {
		return NewSession{}, ErrNoTmux
	}
	name = sessionName(name)
	for try, unique := 1, name; ; try, unique = try+1, name+"-"+strconv.Itoa(try+1) {
		// At the default of 80 by 24, an agent cuts its dialogs short until someone attaches.
		args := []string{"-u", "new-session", "-d", "-P", "-F", "#{pane_pid}", "-s", unique, "-x", "120", "-y", "40", "-c", literal(dir), "--"}
		out, err := call{program: "tmux", args: asWords(append(args, words...)), limit: startWithin}.run(ctx)
		if err != nil && strings.Contains(err.Error(), "duplicate session") && try < mostTries {
			continue
		}
		if err != nil {
			return NewSession{}, err
		}
		pid, err := strconv.Atoi(strings.TrimSpace(out))
		if err != nil { // it exits with 0 when it cannot make its socket
			return NewSession{}, fmt.Errorf("tmux opened no session, and printed %q", out)
		}
		return NewSession{Name: unique, PID: pid}, nil
	}
}

// sessionName leaves out all that means something in a target or a format.
func sessionName(name string) string {
	parts := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
	return cmp.Or(strings.Join(parts, "-"), "agent")
}

// literal is for an argument that tmux reads as a format.
func literal(text string) string { return strings.ReplaceAll(text, "#", "##") }

// asWords keeps an argument that ends in a semicolon from ending tmux's command.
func asWords(args []string) []string {
	for i, arg := range args {
		if word, ends := strings.CutSuffix(arg, ";"); ends {
			args[i] = word + `\;`
		}
	}
	return args
}

// PaneVariables are those by which a terminal tells a program where it is. They must not follow a command into another.
func PaneVariables() []string {
	return []string{"TMUX", "TMUX_PANE", "TERM", "TERM_PROGRAM", "TERM_PROGRAM_VERSION", "COLUMNS", "LINES"}
}
