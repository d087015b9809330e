package display

import (
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

func TestAgeSaysWhenItWillChange(t *testing.T) {
	now := time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		elapsed time.Duration
		want    string
		lasts   time.Duration
	}{
		{-time.Hour, "<1m", time.Minute},
		{20 * time.Second, "<1m", 40 * time.Second},
		{time.Minute, "1m", time.Minute},
		{59*time.Minute + 59*time.Second, "59m", time.Second},
		{90 * time.Minute, "1h", 30 * time.Minute},
		{47 * time.Hour, "47h", time.Hour},
		{50 * time.Hour, "2d", 22 * time.Hour},
	} {
		clock := Clock{Now: now}
		if got := clock.Age(now.Add(-c.elapsed)); got != c.want || clock.Next.Sub(now) != c.lasts {
			t.Errorf("after %v: %q for %v, want %q for %v", c.elapsed, got, clock.Next.Sub(now), c.want, c.lasts)
		}
	}
	clock := Clock{Now: now}
	if got := clock.Age(time.Time{}); got != "" || !clock.Next.IsZero() {
		t.Errorf("an unknown time reads %q, and wakes at %v", got, clock.Next)
	}
}

func TestFigures(t *testing.T) {
	for _, c := range [][2]string{
		{Bytes(0), "0B"}, {Bytes(1000), "1.0K"}, {Bytes(171 << 20), "171M"}, {Bytes(1023 << 20), "1.0G"}, {Bytes(2662 << 20), "2.6G"},
		{Tokens(950), "950"}, {Tokens(9_960), "10k"}, {Tokens(96_450), "96k"}, {Tokens(999_700), "1.0M"},
		{Dollars(0), "$0.00"}, {Dollars(0.001), "<$0.01"}, {Dollars(2.1), "$2.10"}, {Dollars(99.999), "$100"},
		{Percent(0.4), "0%"}, {Percent(211.6), "212%"},
		{Cost(nil), ""}, {Cost(&board.Usage{UnpricedTokens: 5}), ""}, {Cost(&board.Usage{CostUSD: new(1.2), UnpricedTokens: 5}), "$1.20+"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestStatusNeedsNoColor(t *testing.T) {
	for want, s := range map[string]board.Session{
		"◆ permission":  {State: board.Waiting, Reason: board.Permission, Unseen: true},
		"◆ waiting":     {State: board.Waiting},
		"◆ captcha":     {State: board.Waiting, Reason: "captcha"},
		"✗ error":       {State: board.Waiting, Reason: board.Error},
		"● working":     {State: board.Working, Reason: board.Tool},
		"● retrying":    {State: board.Working, Reason: board.Retry},
		"✓ done":        {State: board.Idle, Reason: board.Done, Unseen: true},
		"✓ asked":       {State: board.Idle, Reason: board.Asked, Unseen: true},
		"○ idle":        {State: board.Idle, Reason: board.Done},
		"○ interrupted": {State: board.Idle, Reason: board.Interrupted},
		"? unknown":     {State: board.Unknown},
		"· ended":       {State: board.Ended, Reason: board.Exited},
		"✗ crashed":     {State: board.Ended, Reason: board.Crashed},
	} {
		if got := StatusOf(&s).Line().String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWhere(t *testing.T) {
	for want, s := range map[string]board.Session{
		"work:2.0": {Terminal: &board.Terminal{Kind: "tmux", Location: "work:2.0", TTY: "/dev/pts/3"}},
		"pts/3":    {Terminal: &board.Terminal{TTY: "/dev/pts/3"}},
		"detached": {State: board.Working},
		"":         {State: board.Ended},
	} {
		if got := Where(&s); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
