package tui

import (
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

type processID struct {
	remote string
	pid    int
	start  uint64
}

func identity(p *board.Process) processID { return processID{p.Remote, p.PID, p.Start} }

// picker is a cursor that stays on its process when the rows move.
type picker struct {
	rows     []processID
	cursor   int
	jumpedAt time.Time // when it last came to another process by itself
}

func (p *picker) arrange(rows []processID, now time.Time) {
	if len(p.rows) > 0 {
		if at := slices.Index(rows, p.rows[p.cursor]); at >= 0 {
			p.cursor = at
		} else {
			p.cursor, p.jumpedAt = max(min(p.cursor, len(rows)-1), 0), now
		}
	}
	p.rows = rows
}

func (p *picker) moveBy(rows int) {
	p.cursor, p.jumpedAt = max(min(p.cursor+min(rows, len(p.rows)), len(p.rows)-1), 0), time.Time{}
}
