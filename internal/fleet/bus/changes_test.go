package bus

import (
	"fmt"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/fleet"
)

func measured(cpu float64, memory int64) board.Session {
	s := working("1")
	s.CPUPercent, s.RSSBytes, s.Processes = &cpu, &memory, []board.Process{{PID: 2, CPUPercent: &cpu, RSSBytes: memory}}
	return s
}

func TestNewsGoesAtOnceAndTheRestWaits(t *testing.T) {
	p, sent := usualPace(), measured(50, 1000)
	for name, c := range map[string]struct {
		change func(*board.Session)
		want   time.Duration
	}{
		"nothing":     {func(*board.Session) {}, p.rewrite},
		"noise":       {func(s *board.Session) { *s = measured(59, 1090) }, p.rewrite},
		"CPU":         {func(s *board.Session) { *s = measured(39, 1000) }, p.beat},
		"memory":      {func(s *board.Session) { *s = measured(50, 1200) }, p.beat},
		"tokens":      {func(s *board.Session) { s.Usage = &board.Usage{Output: 1} }, p.progress},
		"a tool call": {func(s *board.Session) { s.Reason, s.LastAction = board.Tool, "Bash: make" }, p.progress},
		"a process":   {func(s *board.Session) { s.Processes = nil }, p.progress},
		"its state":   {func(s *board.Session) { s.State = board.Idle }, 0},
		"a prompt":    {func(s *board.Session) { s.Prompt = &board.Prompt{ID: "p"} }, 0},
		"its pid":     {func(s *board.Session) { s.PID++ }, 0},
	} {
		now := measured(50, 1000)
		c.change(&now)
		if got := p.lifeOf(row{Session: &sent}, row{Session: &now}); got != c.want {
			t.Errorf("a change of %s waits for %v, want %v", name, got, c.want)
		}
	}
	leftover := func(pid int, memory int64) row {
		return row{Rest: &fleet.Rest{Leftovers: []board.Leftover{{Processes: []board.Process{{PID: pid, RSSBytes: memory}}}}}}
	}
	for want, now := range map[time.Duration]row{p.rewrite: leftover(1, 101), p.beat: leftover(1, 200), 0: leftover(2, 100)} {
		if got := p.lifeOf(leftover(1, 100), now); got != want {
			t.Errorf("%+v waits for %v, want %v", now.Rest, got, want)
		}
	}
}

func TestOnlyChangesAreSent(t *testing.T) {
	w := newWorld(t)
	w.pace.beat, w.pace.progress = time.Hour, 300*time.Millisecond
	a, v := w.host(w.member("a"), measured(0, 1000), idle("2")), w.viewer(w.member("laptop"))
	v.shows("a/1 working, a/2 idle")
	for i := range 20 {
		other := []board.Session{waiting("2"), idle("2")}[i%2]
		a.has(measured(float64(i*30), int64(i*1000)), other)
		v.shows("a/1 working, a/2 " + string(other.State))
	}
	busy := measured(0, 1000)
	busy.LastAction = "Bash: make"
	a.has(busy, idle("2"))
	w.until("make", func() string { return v.session("a/1").LastAction })

	bucket, err := w.link(a.Member).streams.StreamInfo("KV_flocktop")
	w.must(err)
	if got, want := fmt.Sprint(bucket.State.LastSeq), fmt.Sprint(4+20+1); got != want {
		t.Errorf("%s values were written, want %s: three rows and a head, and one for each change", got, want)
	}
}
