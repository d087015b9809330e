package web

import (
	"context"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/wire"
)

func TestTheBoardIsTheList(t *testing.T) {
	s := newSite(t)
	listed := smallBoard()
	listed.Sessions = listed.Sessions[:2]
	for route, b := range map[string]*board.Board{"GET /api/board": listed, "GET /api/board?all=1": smallBoard()} {
		var want strings.Builder
		s.must(wire.Write(&want, wire.FromBoard(b), false))
		if got := s.ask(route, "").body; got != want.String() {
			t.Errorf("%s is %s\nwant %s", route, got, &want)
		}
	}
	s.expect("leftovers", s.ask("GET /api/leftovers", ""), "200", `"kept":true`, `"kept":false`)
}

func TestReadsThatCannotBeServed(t *testing.T) {
	s := newSite(t)
	for path, want := range map[string]string{
		ofSession("api"):                             "404 not_found", // a project, which `show` would take
		ofSession("/etc/passwd") + "/timeline":       "404 not_found",
		ofSession(idler) + "/files?subagent=../../x": "404 not_found",
		ofSession(idler) + "/stop":                   "404 not_found",
		ofSession(idler) + "/timeline":               "404 no_story",
		ofSession(idler) + "/screen":                 "404 no_screen",
		"/api/panes/%251/screen":                     "404 not_found",
		ofSession(idler) + "/timeline?limit=501":     "400 bad_request",
		"/api/usage?by=colour":                       "400 bad_request",
		"/api/usage?days=0":                          "400 bad_request",
		"/api/board?all=yes":                         "400 bad_request",
	} {
		s.expect(path, s.ask("GET "+path, ""), want)
	}
}

func TestEverySampleCanBeRead(t *testing.T) {
	s := newSite(t, withSamples)
	var all strings.Builder
	var read func(id, query string, subagents []board.Subagent)
	read = func(id, query string, subagents []board.Subagent) {
		for _, part := range []string{"", "/conversation", "/timeline", "/commands", "/files", "/todo", "/team", "/screen"} {
			got := s.ask("GET "+ofSession(id)+part+query, "")
			if all.WriteString(got.body); got.outcome() != "404 no_story" && got.outcome() != "404 no_screen" {
				s.expect(id+part+query, got, "200")
			}
		}
		for _, sub := range subagents {
			query := "?subagent=" + url.QueryEscape(sub.ID)
			if got := fetch[wire.Detail](s, ofSession(id)+query); !strings.HasSuffix(got.ID, ":"+sub.ID) {
				t.Errorf("opening %s gave %s", sub.ID, got.ID)
			}
			read(id, query, sub.Subagents)
		}
	}
	for _, session := range s.first.Sessions {
		read(session.ID, "", session.Subagents)
	}
	all.WriteString(s.ask("GET /api/launchable", "").body)
	for _, want := range []string{`"installed":true`, `"saw":"`, `"kind":"reply"`, `"lines_added":`, `"status":"in_progress"`, `"goal":"`, `{"text":"? ","fg":"3"}`, `"fg":"#808080"`} {
		if !strings.Contains(all.String(), want) {
			t.Errorf("nothing has %s", want)
		}
	}
}

func TestPanesAreNamedByTheServer(t *testing.T) {
	s := newSite(t, withSamples)
	pane := fetch[wire.Terminals](s, "/api/terminals").Servers[1].Sessions[0].Windows[0].Panes[0]
	s.expect("its screen", s.ask("GET /api/panes/"+pane.ID+"/screen", ""), "200", "npm run dev")
	s.expect("a jump", s.ask("POST /api/panes/"+pane.ID+"/jump", ""), "200")
	if got, want := s.done(), "jump /tmp/tmux-1000/servers %30"; got != want {
		t.Errorf("it did %q, want %q", got, want)
	}
}

func TestUsage(t *testing.T) {
	s := newSite(t, withSamples, func(s *site) { s.Now = func() time.Time { return time.Date(2020, 3, 4, 15, 0, 0, 0, time.UTC) } })
	s.expect("a week", s.ask("GET /api/usage?by=agent&days=7", ""), "200", `"by":"agent","since":"2020-02-27T00:00:00Z"`, `"key":"codex"`, `"used_percent":61`)
	if got := fetch[wire.Spending](s, "/api/spending"); len(got.Days) != board.SpendingDays || got.Days[29].Usage.Total != got.Today.Total {
		t.Errorf("the spending is %+v", got)
	}
}

func TestMessages(t *testing.T) {
	s := newSite(t)
	for asked, want := range map[string]string{"zh-TW": "zh-Hant", "en-GB": "en", "fr": "ko", "": "ko"} {
		if got := fetch[messages](s, "/api/messages?lang="+asked); string(got.Language) != want || (got.Messages["waiting"] == "") != (want == "en") {
			t.Errorf("%q gave %s, in which waiting is %q", asked, got.Language, got.Messages["waiting"])
		}
	}
}

func TestPaging(t *testing.T) {
	script := &board.ToolCall{Steps: []board.Entry{{Call: &board.ToolCall{Command: "ls"}}, {Call: &board.ToolCall{}}, {Call: &board.ToolCall{Command: "pwd"}}}}
	s := newSite(t, func(s *site) {
		s.story = func(query board.StoryQuery) board.Story {
			if query.Before != "" {
				return board.Story{Entries: []board.Entry{{Text: "before " + string(query.Before)}}}
			}
			return board.Story{Entries: []board.Entry{{Key: "9", Text: "last", Call: script}}, Older: "byte 9"}
		}
	})
	last := fetch[wire.StoryPage](s, ofSession(idler)+"/timeline")
	s.expect("older", s.ask("GET "+ofSession(idler)+"/timeline?before="+*last.Older, ""), "200", `"before byte 9"`, `"older":null,"fresh":false`)
	for _, path := range []string{
		ofSession(idler) + "/timeline?before=byte+9", ofSession(idler) + "/conversation?before=" + *last.Older, ofSession(asker) + "/timeline?before=" + *last.Older,
	} {
		s.expect(path, s.ask("GET "+path, ""), "200", `"last"`, `"fresh":true`)
	}
	if got := fetch[wire.StoryPage](s, ofSession(idler)+"/commands").Entries; len(got) != 2 || *got[1].Key != "9/1" || *got[1].Call.Command != "pwd" {
		t.Errorf("the commands are %+v", got)
	}
}

func TestAnAnswerIsShared(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var (
			answers          shared[string, int64]
			began, abandoned atomic.Int64
			pages            sync.WaitGroup
		)
		expect := func(want int64, patience time.Duration) {
			ctx, cancel := context.WithTimeout(t.Context(), patience)
			defer cancel()
			got, _ := answers.get(ctx, "key", time.Minute, func(ctx context.Context) (int64, error) {
				number := began.Add(1)
				select {
				case <-time.After(time.Second):
					return number, nil
				case <-ctx.Done():
					abandoned.Add(1)
					return 0, ctx.Err()
				}
			})
			if got != want {
				t.Errorf("got the answer of read %d, want %d", got, want)
			}
		}
		pages.Go(func() { expect(0, time.Millisecond) }) // the one who asked first leaves
		synctest.Wait()
		for range 100 {
			pages.Go(func() { expect(1, time.Hour) })
		}
		pages.Wait()
		expect(1, time.Hour)
		time.Sleep(time.Minute)
		expect(0, time.Millisecond)
		if expect(3, time.Hour); abandoned.Load() != 1 {
			t.Errorf("%d reads were stopped, want only the one that nobody waited for", abandoned.Load())
		}
	})
}

func TestABugIsReported(t *testing.T) {
	s := newSite(t, func(s *site) { s.story = func(board.StoryQuery) board.Story { panic("a mistake") } })
	for range s.limits.reads + 1 { // its slot is freed too
		s.expect("a read", s.ask("GET "+ofSession(idler)+"/timeline", ""), "500 failed", "a mistake")
	}
}
