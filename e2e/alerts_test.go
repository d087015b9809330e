package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/sandbox"
)

const alertSettings = sandbox.Home + "/.config/flocktop/config.toml"

// alertSender waits until doctor names a sender that is awake, and is not the one given.
func alertSender(w *rig.World, not int) (pid int) {
	w.Helper()
	w.Until(func() error {
		var report struct {
			Alerts struct {
				Sender struct {
					PID       int
					Suspended bool
				}
			}
		}
		w.Must(json.Unmarshal([]byte(w.Flocktop("doctor", "--json").Stdout), &report))
		if pid = report.Alerts.Sender.PID; pid == 0 || pid == not || report.Alerts.Sender.Suspended {
			return fmt.Errorf("the sender is %+v", report.Alerts.Sender)
		}
		return nil
	})
	return pid
}

// untilNoted waits until the sender's record has nothing left for a channel. Whoever took over sooner would send it again.
func untilNoted(w *rig.World, channel string) {
	w.Helper()
	w.Until(func() error {
		var ledger struct {
			Value struct {
				Queues map[string]struct{ Letters []json.RawMessage }
			}
		}
		data, err := os.ReadFile(sandbox.Home + "/.local/state/flocktop/alerts/ledger.json")
		if err == nil {
			err = json.Unmarshal(data, &ledger)
		}
		if queue, known := ledger.Value.Queues[channel]; err == nil && (!known || len(queue.Letters) > 0) {
			err = fmt.Errorf("the record is %s", data)
		}
		return err
	})
}

func TestEachWaitIsToldOnceWhoeverRuns(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		var (
			mu    sync.Mutex
			heard []string
		)
		server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/s3cret" {
				reply.WriteHeader(http.StatusServiceUnavailable)
				return
			}
			var alert struct {
				Event  string
				Detail string `json:"waiting_detail"`
			}
			body, _ := io.ReadAll(r.Body)
			_ = json.Unmarshal(body, &alert) // what cannot be read fails the comparison
			mu.Lock()
			defer mu.Unlock()
			heard = append(heard, alert.Event+" "+alert.Detail)
		}))
		defer server.Close()
		var want []string
		hears := func(alert string) {
			w.Helper()
			want = append(want, alert)
			w.Until(func() error {
				mu.Lock()
				defer mu.Unlock()
				if !slices.Equal(heard, want) {
					return fmt.Errorf("heard %q, want %q", heard, want)
				}
				return nil
			})
			untilNoted(w, "webhook")
		}
		w.WriteFile(alertSettings, fmt.Sprintf("[notify]\nwebhook = %q\nslack = %q\nreminder_seconds = [1]\n", server.URL, server.URL+"/s3cret"))

		tmux := w.Tmux(rig.DefaultServer)
		board := tmux.Open(sandbox.Home)
		board.Type("flocktop")
		first := alertSender(w, 0)
		tmux.Open(sandbox.Home).Type("flocktop", "watch")
		tmux.Open(sandbox.Home).Type("flocktop", "watch")
		w.Output("watch", "--until-idle") // it leaves, as the board sends

		claude := w.StartClaude(rig.Launch{})
		claude.Prompt("Make files", model.Bash("touch a"), model.Bash("touch a"), model.Bash("touch b"), model.Bash("touch c"))
		hears("waiting Bash: touch a")

		board.Press("C-z")
		board.UntilShows("Stopped")
		claude.Choose("Yes")
		hears("waiting Bash: touch a")
		second := alertSender(w, first)
		board.Type("fg")

		w.Kill(second)
		alertSender(w, second)
		claude.Choose("Yes")
		hears("waiting Bash: touch b")

		w.Output("quiet", "1h")
		claude.Choose("Yes")
		claude.Expect(rig.Asks("Bash: touch c"))
		claude.Read()
		w.Output("quiet", "off")
		hears("summary Bash: touch c")
		recordedWaits(w, 4, 1)

		thinking := model.NewGate()
		w.Model.Script("Think", model.Say("Never said.").SilentUntil(thinking))
		w.Output("answer", claude.ID(), "deny")
		w.Output("send", claude.ID(), "Think")
		w.UntilHeld(thinking)
		claude.Expect(rig.Is("working/model"))
		// Once the sender tells of this later wait, it has seen the turn too.
		tmux.Open(sandbox.Home).Type("sh", "-c", `echo '{"event": "Ask", "session_id": "1", "waiting_for": "approval", "message": "Deploy?"}' | flocktop hook deployer; sleep 600`)
		hears("waiting Deploy?")
		w.Kill(claude.PID)
		hears("crashed ")

		for _, args := range [][]string{{"doctor"}, {"doctor", "--test-alert"}} {
			result := w.Flocktop(args...)
			if result.ExitCode != 1 || !strings.Contains(result.Stdout, "503") || strings.Contains(result.Stdout, "s3cret") {
				w.Errorf("%q: %+v", args, result)
			}
			w.Log(result.Stdout)
		}
		hears("test ")
		if kept := w.Run("sh", "-c", "cat ~/.local/state/flocktop/alerts/*"); strings.Contains(kept, "s3cret") {
			w.Errorf("the state holds a secret: %s", kept)
		}
	})
}

func TestADesktopAlertIsClickedAndWithdrawn(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		for program, debian := range map[string]string{"dbus-daemon": "dbus-daemon", "dbus-send": "dbus-bin", "dunst": "dunst", "Xvfb": "xvfb"} {
			w.Need(program, debian)
		}
		w.Must(os.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path=/tmp/bus"))
		services := w.Tmux("services")
		services.Open(sandbox.Home).Type("dbus-daemon", "--session", "--address=unix:path=/tmp/bus")
		services.Open(sandbox.Home).Type("Xvfb", ":7", "-nolisten", "tcp")
		w.UntilExists("/tmp/bus")
		dunst := services.Open(sandbox.Home, "DISPLAY=:7")
		w.WriteFile("/tmp/dunstrc", "[global]\nmarkup = full\n[urgency_normal]\ntimeout = 0\n")
		dunst.Type("sh", "-c", "until dunst -conf /tmp/dunstrc -print; do sleep 0.1; done") // until X is up
		w.Until(func() error {
			names := w.Run("dbus-send", "--print-reply", "--dest=org.freedesktop.DBus", "/", "org.freedesktop.DBus.ListNames")
			if !strings.Contains(names, "org.freedesktop.Notifications") {
				return fmt.Errorf("dunst is not on the bus: %s", names)
			}
			return nil
		})
		shows := func(count string) {
			w.Helper()
			w.Until(func() error {
				if got := w.Run("dunstctl", "count", "displayed"); got != count {
					return fmt.Errorf("dunst shows %s notifications, want %s", got, count)
				}
				return nil
			})
		}
		shows("0")

		w.WriteFile(alertSettings, "[notify]\nterminal = 'osc777'\n")
		tmux := w.Tmux(rig.DefaultServer)
		shell := tmux.Open(sandbox.Home)
		shell.Type("flocktop", "watch")
		terminal := w.Tmux("desktop").Open(sandbox.Home)
		terminal.Server.Run("pipe-pane", "-t", terminal.ID, "cat >/tmp/terminal")
		terminal.Type("env", "-u", "TMUX", "tmux", "attach")
		terminal.UntilShows("[work]")

		claude := w.StartClaude(rig.Launch{})
		claude.Prompt("Make files", model.Bash("touch '<b>a'"), model.Bash("touch b"))
		dunst.UntilShows("api needs permission")
		dunst.UntilShows("&lt;b&gt;a")
		w.Until(func() error {
			if got, _ := os.ReadFile("/tmp/terminal"); !strings.Contains(string(got), "\a\x1b]777;notify;api needs permission;Bash: touch '<b>a'") {
				return fmt.Errorf("the user's terminal got no OSC in %d bytes", len(got))
			}
			return nil
		})
		claude.Choose("Yes")
		dunst.UntilShows("Bash: touch b")
		shows("1")

		w.Run("dunstctl", "action", "0")
		terminal.UntilShows(rig.ClaudeAsksPermission)

		// Another watcher takes back what the first one showed.
		first := alertSender(w, 0)
		tmux.Run("select-window", "-t", shell.ID)
		claude.Choose("No")
		claude.UntilStatus("idle")
		shows("0")
		claude.Prompt("One more", model.Bash("touch c"))
		dunst.UntilShows("Bash: touch c")
		tmux.Open(sandbox.Home).Type("flocktop", "watch")
		w.Signal(first, "TERM")
		alertSender(w, first)
		shows("1")
		claude.Choose("No")
		shows("0")
	})
}
