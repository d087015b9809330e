package monitor

import (
	"cmp"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
)

const (
	silentWarning, silentCritical = 2 * time.Minute, 10 * time.Minute
	// A test that fails, and fails again after a fix, is ordinary work.
	failuresWarning, failuresCritical = 3, 6
	// busyPercent of a core is more than servers use while they only wait.
	busyPercent = 5
)

// checkHealth is the one place where a live session's health is judged.
func (p *pass) checkHealth(rows []*row, sessions []board.Session) {
	busy := map[string]time.Time{}
	for i := range sessions {
		s := &sessions[i]
		if s.State == board.Ended {
			continue
		}
		if s.State == board.Working {
			p.checkSilence(s, rows[i].HeardAt, busy)
		}
		if s.State != board.Idle {
			note(s, board.Concern{Kind: board.Failing, Count: s.Failures}, s.Failures, failuresWarning, failuresCritical)
		}
		if c := s.Context; c != nil && c.Window > 0 {
			note(s, board.Concern{Kind: board.ContextFull, Count: c.Percent}, c.Percent, board.FullWarning, board.FullCritical)
		}
	}
	p.meter.BusyAt = busy
}

// note adds a concern, if its measure has reached a level.
func note[T cmp.Ordered](s *board.Session, c board.Concern, measure, warning, critical T) {
	if c.Level = board.Warning; measure >= critical {
		c.Level = board.Critical
	}
	if measure >= warning {
		s.Health = append(s.Health, c)
	}
}

func (p *pass) checkSilence(s *board.Session, heardAt time.Time, busy map[string]time.Time) {
	if s.LastActive.IsZero() { // no record of it can be read, so none can be missed
		return
	}
	percent, measured := p.toolCPU(s)
	if percent >= busyPercent {
		busy[s.ID] = p.now
	} else if at, was := p.meter.BusyAt[s.ID]; was {
		busy[s.ID] = at
	}
	if !measured {
		return
	}
	since := slices.MaxFunc([]time.Time{s.LastActive, s.Since, heardAt, busy[s.ID], lastActive(s.Subagents)}, time.Time.Compare)
	note(s, board.Concern{Kind: board.Silent, Since: since}, p.now.Sub(since), silentWarning, silentCritical)
	for _, after := range []time.Duration{silentWarning, silentCritical} {
		if due := since.Add(after); due.After(p.now) {
			p.AgainAt(due)
		}
	}
}

func lastActive(subagents []board.Subagent) (at time.Time) {
	for i := range subagents {
		at = slices.MaxFunc([]time.Time{at, subagents[i].LastActive, lastActive(subagents[i].Subagents)}, time.Time.Compare)
	}
	return at
}

// toolCPU is what a session's commands use. The agent's own processes do not count, as a spinner
// keeps them busy, and nothing does while the model is what it waits for.
func (p *pass) toolCPU(s *board.Session) (percent float64, measured bool) {
	if s.Reason == board.Model || s.Reason == board.Retry || s.Reason == board.Compacting {
		return 0, true
	}
	measured = true
	for i := range s.Processes {
		if child := &s.Processes[i]; p.roles[p.procs.Get(child.PID)] == agent.Stranger {
			percent, measured = percent+valueOf(child.CPUPercent), measured && child.CPUPercent != nil
		}
	}
	return percent, measured
}
