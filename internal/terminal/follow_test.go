package terminal

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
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

// counted is a server of one pane, which counts how it is asked. Unless it is old, it can give a series.
type counted struct {
	Host
	old           bool
	singles, runs atomic.Int32
}

func (*counted) Kind() string                   { return "counted" }
func (*counted) Servers(*proc.Process) []string { return []string{"a"} }

func (*counted) panes() []Pane { return []Pane{{Terminal: board.Terminal{TTY: "/dev/pts/1"}}} }

func (c *counted) Panes(context.Context, string) ([]Pane, error) {
	c.singles.Add(1)
	return c.panes(), nil
}

func (c *counted) repeatPanes(ctx context.Context, _ string, pace time.Duration, answer func([]Pane)) {
	for c.runs.Add(1); !c.old && ctx.Err() == nil; time.Sleep(pace) {
		answer(c.panes())
	}
}

func (*counted) repeatRead(context.Context, board.Terminal, time.Duration, func(string)) {}

// The clock is synctest's, so no time really passes.
func TestALookThatIsKeptUpBecomesASeriesIfTheServerCanGiveOne(t *testing.T) {
	const pace, looks = time.Second, 20
	early := int32(followAfter/pace) + 1
	for _, tc := range []struct {
		name          string
		old           bool
		singles, runs int32
	}{
		{"it can", false, early, 1},
		{"it cannot, and is not asked again", true, looks, 1},
	} {
		t.Run(tc.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				host, process := &counted{old: tc.old}, &proc.Process{Stat: proc.Stat{TTY: "/dev/pts/1"}}
				d := NewDirectory([]Host{host}, func() {})
				ctx, stop := context.WithCancel(t.Context())
				wait := d.Follow(time.Now())
				var pane Pane
				for range looks {
					if pane, _ = d.FreshPane(ctx, time.Now(), process, pace); time.Since(pane.At) > pace {
						t.Errorf("the listing is %v old", time.Since(pane.At))
					}
					time.Sleep(pace)
					synctest.Wait()
				}
				stop()
				wait()
				if host.singles.Load() != tc.singles || host.runs.Load() != tc.runs || pane.Followable == tc.old {
					t.Errorf("%d single questions and %d series; followable: %t", host.singles.Load(), host.runs.Load(), pane.Followable)
				}
			})
		})
	}
}
