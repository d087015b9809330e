package web

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
)

func TestActions(t *testing.T) {
	s := newSite(t)
	asks, idles := ofSession(asker), ofSession(idler)
	const (
		left  = `"host":"here","pid":10,"start":134000000000000000` // as JavaScript prints it
		child = `"host":"here","pid":30,"start":3`
		bad   = "400 bad_request"
	)
	for _, tc := range []struct{ path, body, outcome, says, deeds string }{
		{asks + "/answer", `{"prompt":"p1","option":"2 1+3"}`, "200", "{}", "answer box/claude:a@2 p1 2 1+3"},
		{asks + "/answer", `{"prompt":"p0","option":"allow"}`, "409 stale", "asks something else now", ""},
		{idles + "/answer", `{"prompt":"p1","option":"allow"}`, "409 stale", "the session is idle", ""},
		{ofSession("gone") + "/answer", `{"prompt":"p1","option":"allow"}`, "409 stale", "no such session", ""},
		{asks + "/answer", `{"option":"allow"}`, bad, "id of its prompt", ""},

		{idles + "/send", `{"message":"$(a)\n<b>"}`, "200", "", `send codex:b "$(a)\n<b>"`},
		{idles + "/send", `{"mesage":"a"}`, bad, `takes no \"mesage\"`, ""},
		{idles + "/send", `{"message":1}`, bad, `\"message\" has the wrong type`, ""},
		{idles + "/send", `{"message":"a","message":"b"}`, bad, "each key once", ""},
		{idles + "/send", "message=a", bad, "not one JSON object", ""},
		{idles + "/send", "", bad, "needs", ""},
		{idles + "/interrupt", "", "200", "", "interrupt codex:b"},
		{idles + "/stop", "{}", "200", "", "stop codex:b"},
		{ofSession("b") + "/stop", "", "404 not_found", "", ""},
		{idles + "/stop?subagent=x", "", bad, "subagent", ""},
		{idles + "/jump", "", "200", `{"exact":false,"message":"nearly there"}`, "jump codex:b"},
		{ofSession("codex:ended") + "/resume", "", "200", `"exact":true`, "resume codex:ended"},
		{idles + "/name", `{"name":" my\njob "}`, "200", "", `name codex:b "my job"`},
		{idles + "/name", `{"name":""}`, "200", "", `name codex:b ""`},
		{idles + "/name", `{"name":"` + strings.Repeat("a", 49) + `"}`, bad, "at most 48", ""},
		{idles + "/name", "{}", bad, "needs", ""},
		{ofSession("codex:hidden") + "/hide", `{"hidden":false}`, "200", "", "hide codex:hidden false"},
		{idles + "/hide", "", bad, "needs", ""},
		{idles + "/seen", "", "200", "", "seen codex:b"},

		{"/api/start", `{"agent":"codex","folder":"~/a","args":["-x"]}`, "200", `{"session":"codex:pid-7"}`,
			"start {Agent:codex Folder:~/a Args:[-x] Attach:false Headless:false Prompt: Model: AllowWrites:false}"},
		{"/api/start", `{"headless":true,"prompt":"$(a)","model":"m","allow_writes":true}`, "200", "",
			"start {Agent: Folder: Args:[] Attach:false Headless:true Prompt:$(a) Model:m AllowWrites:true}"},
		{ofSession("codex:pid-7") + "/retry", "", "200", `{"session":"codex:run-2"}`, "retry codex:b"},

		{"/api/kill", `{"victims":[{` + left + `,"certain":true}]}`, "200", `"freed_bytes":64,"freed_ports":[3000]`, `kill 10 134000000000000007 "" true`},
		{"/api/kill", `{"victims":[{` + child + `,"session":"codex:b"}]}`, "200", "", `kill 30 3 "codex:b" false`},
		{"/api/kill", `{"victims":[{` + child + `}]}`, "409 stale", "pid 30", ""},
		{"/api/kill", `{"victims":[{` + left + `,"session":"codex:b"}]}`, "409 stale", "pid 10", ""},
		{"/api/kill", `{"victims":[{` + left + `},{"host":"here","pid":20,"start":1}]}`, "409 stale", "pid 20", ""},
		{"/api/kill", `{"victims":[{"host":"box","pid":20,"start":2}]}`, "409 stale", "", ""},
		{"/api/kill", `{"victims":[{"host":"here","pid":20}]}`, bad, "host, pid and start", ""},
		{"/api/kill", "{}", bad, "victims", ""},
		{"/api/keep", `{"host":"here","pid":20,"start":2,"kept":false}`, "200", "", "keep 20 2 false"},
		{"/api/keep", `{` + child + `,"kept":true}`, "409 stale", "", ""},
	} {
		what := tc.path + " " + tc.body
		s.expect(what, s.ask("POST "+tc.path, tc.body), tc.outcome, tc.says)
		if got := s.done(); got != tc.deeds {
			t.Errorf("%s: it did %q, want %q", what, got, tc.deeds)
		}
	}
}

func TestControlsErrorsKeepTheirKind(t *testing.T) {
	failures := make(chan error, 1)
	s := newSite(t, func(s *site) { s.outcome = func(context.Context) error { return <-failures } })
	for _, tc := range []struct {
		err           error
		outcome, says string
	}{
		{control.CheckPrompt(&board.Session{State: board.Working}, "p1"), "409 stale", "is working"}, // the board was a moment old
		{&control.RefusedError{Reason: "a draft"}, "422 refused", "nothing was sent: a draft"},
		{&control.LaunchError{Reason: "no agent"}, "400 bad_request", "no agent"},
		{board.ErrNoSuchOption, "400 bad_request", "no such option"},
		{errors.New("ran API_KEY=hunter2hunter2 x"), "500 failed", "ran API_KEY=*** x"},
	} {
		failures <- tc.err
		s.expect(tc.err.Error(), s.ask("POST "+ofSession(asker)+"/answer", `{"prompt":"p1","option":"allow"}`), tc.outcome, tc.says)
	}
	failures <- errors.New("the log is full")
	s.expect("a kill that got part of the way", s.ask("POST /api/kill", `{"victims":[{"host":"here","pid":20,"start":2}]}`),
		"200", `"exited":[{"pid":20,`, `"problem":"the log is full"`)
}
