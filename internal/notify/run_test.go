package notify

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/config"
)

func TestTheEndOfARunIsAnnounced(t *testing.T) {
	const failure = "failed | api: the headless run failed | Out of credit\nclaude"
	for name, tc := range map[string]struct {
		status      board.RunStatus
		seconds     float64
		quiet, busy bool
		want        []string
	}{
		"it fails at once":       {status: board.RunFailed, want: []string{failure}},
		"the server is busy":     {status: board.RunFailed, busy: true, want: []string{failure, failure}},
		"it fails during quiet":  {status: board.RunFailed, quiet: true},
		"a long one completes":   {status: board.RunCompleted, seconds: 180, want: []string{"finished | api finished after 3m | claude"}},
		"a short one completes":  {status: board.RunCompleted, seconds: 119},
		"the user stops it late": {status: board.RunStopped, seconds: 180},
	} {
		t.Run(name, func(t *testing.T) {
			var heard []string
			server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, r *http.Request) {
				var p payload
				if err := json.UnmarshalRead(r.Body, &p); err != nil || p.SessionID != "api" {
					t.Errorf("the payload is %+v, %v", p, err)
				}
				if heard = append(heard, join(" | ", string(p.Event), p.Title, p.Message)); tc.busy && len(heard) == 1 {
					reply.Header().Set("Retry-After", "0.01")
					reply.WriteHeader(http.StatusTooManyRequests)
				}
			}))
			o := Options{StateDir: t.TempDir(), Now: time.Now, Getenv: func(string) string { return "" }}
			o.Settings = config.Notify{Desktop: config.Off, Terminal: config.Off, LongTurnSeconds: 120, Webhook: config.NewSecret(server.URL)}
			if err := SetQuiet(o.StateDir, Quiet{On: tc.quiet}); err != nil {
				t.Fatal(err)
			}
			s := is("api", board.Ended, "", tc.seconds)
			s.StartedAt, s.Run = at(0), &board.Run{Status: tc.status, Error: "Out of credit"}

			AnnounceRun(t.Context(), o, &s)
			server.Close()
			if diff := cmp.Diff(tc.want, heard); diff != "" {
				t.Error(diff)
			}
		})
	}
}
