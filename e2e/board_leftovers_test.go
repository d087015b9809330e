package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/sandbox"
)

// leftoverAlerts is a webhook that notes the pids in each alert about leftovers.
type leftoverAlerts struct {
	mu    sync.Mutex
	heard []string
}

func (a *leftoverAlerts) ServeHTTP(_ http.ResponseWriter, r *http.Request) {
	var alert struct {
		Event     string
		Leftovers []struct{ PID int }
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if err := json.NewDecoder(r.Body).Decode(&alert); err != nil || alert.Event == "leftover" {
		a.heard = append(a.heard, fmt.Sprint(alert.Leftovers))
	}
}

func (a *leftoverAlerts) were(want ...string) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !slices.Equal(a.heard, want) {
		return fmt.Errorf("heard of %q, want %q", a.heard, want)
	}
	return nil
}

func TestTheBoardEndsWhatACrashedAgentLeft(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		var alerts leftoverAlerts
		server := httptest.NewServer(&alerts)
		defer server.Close()
		w.WriteFile(alertSettings, fmt.Sprintf("[notify]\nwebhook = %q\n", server.URL))
		tmux := w.Tmux(rig.DefaultServer)
		board := tmux.Open(sandbox.Home)
		board.Type("flocktop")
		first := alertSender(w, 0)
		press := func(keys ...string) {
			for _, key := range keys {
				board.Read()
				board.Press(key)
			}
		}

		claude := w.StartClaude(rig.Launch{Args: []string{"--allowedTools", "Bash"}})
		claude.Prompt("Start the servers",
			model.AskUserQuestions(model.Question{Text: "Which host?", Labels: []string{"Here", "There"}},
				model.Question{Text: "Which parts?", Labels: []string{"Web", "Mail", "Queue"}, Several: true}),
			model.Bash("setsid sleep 7001 >/dev/null 2>&1 &"), model.Bash("setsid sleep 7002 >/dev/null 2>&1 &"))
		board.UntilShows("1-2 choose")
		press("2", "1", "3", "Enter")
		claude.UntilMatches(`Which parts\?.*Web, Queue`)
		stuck, left := w.PIDOf("sleep 7001"), w.PIDOf("sleep 7002")

		board.UntilMatches(`done.*claude +api`)
		board.UntilShows("Processes 2")
		press("X", "X")
		board.UntilShows("End 1 process? Pause, then press X again. (sleep 7001")
		press("X")
		board.UntilShows("Ended 1 process")
		w.UntilGone(stuck)
		board.Press("Escape")

		w.Kill(*claude.Expect(rig.Runs(left)).PID)
		board.UntilShows("1 leftover holds")
		told := fmt.Sprintf("[{%d}]", left)
		w.Until(func() error { return alerts.were(told) })

		// The next sender has the leftover for as long as the first did, and must keep silent.
		board.Press("q")
		board.UntilShows("shell>")
		board.Type("flocktop")
		alertSender(w, first)
		press("L", "H")
		board.UntilMatches(`· kept .*sleep 7002`)
		press("H")
		board.UntilMatches(`✗ certain .*sleep 7002`)
		press("x")
		board.UntilShows("End 1 process? Pause, then press x again. (sleep 7002")
		w.PIDOf("sleep 7002")
		press("x")
		board.UntilShows("Ended 1 process and freed")
		board.UntilShows("No leftovers")
		w.UntilGone(left)
		w.Must(alerts.were(told))
	})
}
