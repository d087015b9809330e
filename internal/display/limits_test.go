package display

import (
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

func TestTheHeaderHasEachAgentsFullestWindow(t *testing.T) {
	clock := &Clock{Now: time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)}
	limits := []board.Limit{
		{Agent: "claude", Length: 5 * time.Hour, UsedPercent: 61}, {Agent: "claude", Length: 168 * time.Hour, UsedPercent: 20},
		{Agent: "codex", Length: 168 * time.Hour, UsedPercent: 93, ResetsAt: clock.Now.Add(26 * time.Hour)},
	}
	if got := LimitsHeader(limits[:2], clock, 80).String(); got != "claude 5h ━━━━── 61%" {
		t.Errorf("for one agent: %q", got)
	}
	for width, want := range map[int]string{
		80: "codex 7d ━━━━━━ 93% until Thu 14:00   claude 5h ━━━━── 61%", 30: "codex 7d 93%   claude 5h 61%", 15: "codex 7d 93%", 5: "",
	} {
		if got := LimitsHeader(limits, clock, width).String(); got != want {
			t.Errorf("in %d cells: %q, want %q", width, got, want)
		}
	}
}

func TestAFullContextIsMarkedWhereItHasNoColumn(t *testing.T) {
	clock := &Clock{Now: time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)}
	rows := []Row{NewRow(&board.Session{State: board.Working, LastAction: "make", Health: []board.Concern{
		{Kind: board.Silent, Level: board.Warning, Since: clock.Now.Add(-4 * time.Minute)}, {Kind: board.ContextFull, Level: board.Critical, Count: 92},
	}}, clock)}
	for width, want := range map[int]string{100: "△ silent 4m ▲ ctx 92% · make", 140: "△ silent 4m · make"} {
		layout := NewLayout(rows, width, StateColumn)
		if got := layout.Line(&rows[0]).String(); !strings.HasSuffix(got, want) {
			t.Errorf("in %d cells: %q, want it to end with %q", width, got, want)
		}
	}
}
