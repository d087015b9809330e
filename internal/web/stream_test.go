package web

import (
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/wire"
)

func TestOnlyChangesArePushed(t *testing.T) {
	s := newSite(t)
	page := s.openTab()
	var whole struct {
		wire.Surroundings
		Sessions []wire.LiveSession `json:"sessions"`
	}
	s.must(json.Unmarshal([]byte(page.next("board")), &whole))
	if len(whole.Sessions) != 4 || len(whole.Leftovers) != 2 || whole.Counts != (wire.Counts{Waiting: 1, Idle: 1, Ended: 1}) {
		t.Errorf("the first board is %+v", whole)
	}

	last := s.first
	step := func(change func(*board.Board)) {
		next := *last
		next.Sessions, last = slices.Clone(last.Sessions), &next
		change(&next)
		s.publish(&next)
	}
	expect := func(want string) {
		t.Helper()
		if got := strings.TrimPrefix(page.next("change"), `{"generated_at":"2026-03-04T12:00:00Z",`); !strings.HasPrefix(got, want) {
			t.Errorf("pushed %s\nwant   %s", got, want)
		}
	}
	step(func(b *board.Board) { b.Sessions[1].Evidence = []board.Evidence{{Saw: "what is not pushed"}} })
	step(func(b *board.Board) { b.Sessions[1].LastReply = "<b>\n\nevent: x\xff" })
	expect(`"changed":{"codex:b":{"last_reply":"<b>\n\nevent: x` + "\ufffd" + `"}}}`)
	step(func(b *board.Board) { b.Sessions[0].State, b.Sessions[0].Prompt = board.Working, nil })
	expect(`"changed":{"box/claude:a@2":{"prompt":null,"state":"working"}},"counts":{"waiting":0,"working":1,"idle":1,"unknown":0,"ended":1}}`)
	step(func(b *board.Board) { b.Sessions, b.Leftovers = slices.Delete(b.Sessions, 2, 3), nil })
	expect(`"order":["box/claude:a@2","codex:b","codex:ended"],"leftovers":null}`)
	step(func(b *board.Board) { b.Sessions[2].ID = "codex:new" })
	expect(`"changed":{"codex:new":{"agent":"","branch":null,`)
	step(func(b *board.Board) { b.Sessions = nil })
	expect(`"order":[],"counts":`)

	if got := s.openTab().next("board"); !strings.Contains(got, `"sessions":[],`) {
		t.Errorf("a page that comes later gets %s", got)
	}
}

func TestAStreamOutlivesTheTimeForARequest(t *testing.T) {
	var quiet atomic.Bool
	s := newSite(t, func(s *site) {
		s.limits.beat, s.limits.request = 100*time.Millisecond, time.Second
		s.Now = func() time.Time { return time.UnixMilli(42) }
		s.Quiet = func() (time.Time, bool) { return time.Time{}, quiet.Load() }
	})
	page := s.openTab()
	page.next("board")
	for range s.limits.request/s.limits.beat + 2 {
		if got := page.next("beat"); got != `{"now_ms":42}` {
			t.Fatalf("a beat is %s", got)
		}
	}
	quiet.Store(true)
	if got := page.next("change"); !strings.HasSuffix(got, `"quiet":{"until":null}}`) {
		t.Errorf("a quiet is pushed as %s", got)
	}
}

func TestAFollowerThatFallsBehindStartsAgain(t *testing.T) {
	h := newHub(Options{Now: time.Now}, limits{streams: 2, backlog: 4})
	h.latest.Store(smallBoard())
	close(h.ready)
	slow, slowErr := h.follow(t.Context())
	quick, quickErr := h.follow(t.Context())
	if err := errors.Join(slowErr, quickErr); err != nil {
		t.Fatal(err)
	}
	quick.clear()
	var last []byte
	for _, title := range []string{"one", "two", "three", "four"} {
		b := smallBoard()
		b.Sessions[0].Title = title
		h.latest.Store(b)
		if err := h.tell(false); err != nil {
			t.Fatal(err)
		}
		if last = <-quick; !strings.Contains(string(last), `{"title":"`+title+`"}`) {
			t.Errorf("the quick one got %s", last)
		}
	}
	if got := string(<-slow); !strings.HasPrefix(got, "event: board") || !strings.Contains(got, `"title":"three"`) {
		t.Errorf("the slow one got %.200s", got)
	}
	if got := <-slow; &got[0] != &last[0] {
		t.Errorf("the slow one went on with %s, and not with the very bytes of the other", got)
	}
}

func TestItEndsWithItsSource(t *testing.T) {
	s := newSite(t)
	close(s.boards)
	if err := <-s.served; !errors.Is(err, ErrStopped) {
		t.Errorf("it ended with %v", err)
	}
}
