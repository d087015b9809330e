package terminal

import (
	"context"
	"strings"
	"testing"
	"time"
)

func TestTmuxRepeatsItsAnswersThroughOneClientThatAttachesToNothing(t *testing.T) {
	host, pane, _ := recordingPane(t)
	tell := func(args ...string) string {
		out, err := host.run(t.Context(), pane.Address, args...)
		if err != nil {
			t.Fatal(err)
		}
		return strings.TrimSpace(out)
	}

	if version := tell("display-message", "-p", "#{version}"); version < "3.2" {
		t.Skip("tmux", version, "cannot pause between commands")
	}
	var ttys []string
	host.repeatPanes(t.Context(), pane.Address, time.Millisecond, func(panes []Pane) { ttys = append(ttys, panes[0].TTY) })
	if len(ttys) != rounds || ttys[rounds-1] != pane.TTY {
		t.Fatalf("got %q, want %s %d times", ttys, pane.TTY, rounds)
	}

	// A client that is ended between two answers leaves the server as it was.
	ctx, stop := context.WithCancel(t.Context())
	host.repeatRead(ctx, pane, time.Hour, func(screen string) {
		if want, _ := host.Read(t.Context(), pane); screen != want {
			t.Errorf("got the screen %q, want %q", screen, want)
		}
		if attached := tell("list-clients", ";", "list-sessions", "-F", "#{session_attached}"); attached != "0" {
			t.Errorf("the server has clients: %s", attached)
		}
		stop()
	})
	stop()
	if got := tell("list-panes", "-F", "#{pane_id} #{pane_in_mode}"); got != pane.Pane+" 0" {
		t.Errorf("afterwards the server lists %q", got)
	}

	tell("kill-server")
	host.repeatRead(t.Context(), pane, time.Hour, func(screen string) { t.Errorf("a server that has gone shows %q", screen) })
}

func TestOnlyASpinnerInATitleIsNoNews(t *testing.T) {
	for after, want := range map[string]bool{"⠦ Fix | api": false, "⠋ Fix | api": false, "Fix | api": true, "[ ! ] Action Required | Fix | api": true} {
		if got := panesDiffer([]Pane{{Title: "⠦ Fix | api"}}, []Pane{{Title: after}}); got != want {
			t.Errorf("%q is news: %v", after, got)
		}
	}
}
