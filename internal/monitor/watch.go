package monitor

import (
	"context"
	"path/filepath"
	"reflect"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/proc"
)

const (
	// pollEvery is the safety net, and the pace of CPU and memory figures.
	pollEvery = 2 * time.Second
	// pollAhead is how early a poll may come, to share a pass that is due anyway.
	pollAhead = 280 * time.Millisecond
	// thoroughEvery catches an old process that became an agent without touching a watched folder.
	thoroughEvery = 30 * time.Second
	// restBetween merges a burst of events into one pass, well inside the 100 ms that a wait may take to show.
	restBetween = 25 * time.Millisecond
	// settleTime is how long after a file came or went its process and its pane
	// may still follow; meanwhile they are polled every settlePoll.
	settleTime = time.Second
	settlePoll = 300 * time.Millisecond
	// restFor is how long what was worked out stands while no process or file stirs.
	restFor   = 10 * time.Second
	saveEvery = 5 * time.Minute
)

// schedule decides when the next pass is due, and how deep it must go.
type schedule struct {
	last, polled, swept time.Time    // the last pass of each depth or more
	change              files.Change // the greatest since the last pass
	read                time.Time    // the last poll that was not put off
	movedAt             time.Time    // when a file last came or went
	again               time.Time    // when a reader wants another look
}

func (s *schedule) nextPoll() time.Time {
	if s.polled.Sub(s.movedAt) < settleTime {
		return s.polled.Add(settlePoll)
	}
	return s.polled.Add(pollEvery)
}

func (s *schedule) due() time.Time {
	due := s.nextPoll()
	sooner := func(at time.Time) {
		if !at.IsZero() && at.Before(due) {
			due = at
		}
	}
	sooner(s.again)
	if s.change > files.Progress { // a busy agent's new tokens and actions wait for the poll
		sooner(s.last)
	}
	if rested := s.last.Add(restBetween); due.Before(rested) {
		return rested
	}
	return due
}

// begin books a pass, and returns its depth.
func (s *schedule) begin(now time.Time) depth {
	d := glance
	if s.change == files.Layout {
		s.movedAt = now
	}
	if s.change == files.Layout || !now.Before(s.nextPoll()) || now.Sub(s.polled) >= pollEvery-pollAhead {
		d, s.polled, s.read = poll, now, now
	}
	if d == poll && now.Sub(s.swept) >= thoroughEvery {
		d, s.swept = thorough, now
	}
	s.last, s.change = now, files.Nothing
	return d
}

// Watch publishes a board at once, and then whenever it changes, until the
// context ends. It fails only if the process table cannot be read at the start;
// later, the last board stands and names the problem.
func (m *Monitor) Watch(ctx context.Context, publish func(*board.Board)) error {
	defer m.terminals.Follow(m.Now())()
	events, lost, err := m.files.Listen()
	if err != nil {
		m.trouble["files"] = err.Error()
	}
	var (
		plan    schedule
		latest  *board.Board
		savedAt time.Time
		exits   <-chan struct{}
		timer   = time.NewTimer(0)
	)
	defer timer.Stop()
	for {
		// The schedule runs on the real, monotonic clock.
		switch now := time.Now(); {
		case now.Before(plan.due()):
		case m.rests(&plan, now):
			plan.polled = now
		default:
			next, err := m.step(ctx, &plan, now)
			if err != nil {
				return err
			}
			plan.change, exits = m.files.Settle(), m.exits()
			if ctx.Err() == nil && (latest == nil || differs(latest, next)) {
				latest = next
				publish(next)
			}
			if now.Sub(m.lineage.savedAt) > lineageEvery {
				m.saveLineage(now)
			}
			if now.Sub(savedAt) > saveEvery {
				m.save()
				savedAt = now
			}
		}
		timer.Reset(time.Until(plan.due()))
		select {
		case <-ctx.Done():
			return nil
		case <-timer.C:
		case <-m.woken:
			plan.change = max(plan.change, files.Content)
		case <-lost:
			plan.change = files.Layout
		case <-exits:
			plan.change = files.Layout
		case <-m.files.Ticks():
			plan.change = max(plan.change, m.files.Poll())
		case event := <-events:
			plan.change = max(plan.change, m.files.Apply(event))
		}
		for len(events) > 0 {
			plan.change = max(plan.change, m.files.Apply(<-events))
		}
	}
}

// rests reports whether a poll can be put off, as it could only bring figures and nobody looks at those.
func (m *Monitor) rests(plan *schedule, now time.Time) bool {
	calm := plan.change == files.Nothing && (plan.again.IsZero() || now.Before(plan.again)) && now.Sub(plan.read) < restFor && now.Sub(plan.movedAt) > settled
	return calm && m.asked.Load().Unwatched && len(m.trouble) == 0 && m.procs.StillFor(m.Now()) > settled+pollEvery && m.procs.SamePIDs()
}

func (m *Monitor) step(ctx context.Context, plan *schedule, now time.Time) (*board.Board, error) {
	first := m.members == nil
	p := m.newPass(ctx, plan.begin(now))
	p.patient = first && p.query.Haste == Patient
	if p.depth == thorough {
		m.safe.Turn()
	}
	if p.depth == thorough && !first {
		delete(m.trouble, "cache") // it has been rebuilt by now
	}
	if p.depth > glance {
		err := p.scan()
		if err != nil && first {
			return nil, err
		}
		m.setTrouble("processes", err)
	}
	if m.files.Exists(filepath.Dir(string(m.Marks))) { // else we would watch the whole home for it
		m.files.Watch(filepath.Dir(string(m.Marks)))
	}
	next := p.board()
	if p.depth > glance {
		m.setTrouble("watching", m.files.Sweep())
	}
	if plan.again = (time.Time{}); !p.Again.IsZero() {
		plan.again = now.Add(p.Again.Sub(p.now))
	}
	return next, nil
}

// exits tells when an agent's process ends, on a system that can. Elsewhere it is nil.
func (m *Monitor) exits() <-chan struct{} {
	notifier, ok := m.System.(proc.ExitNotifier)
	if !ok {
		return nil
	}
	var pids []int
	for process := range m.roles {
		pids = append(pids, process.PID)
	}
	return notifier.Exits(pids)
}

func (m *Monitor) setTrouble(source string, err error) {
	if delete(m.trouble, source); err != nil {
		m.trouble[source] = err.Error()
	}
}

// differs ignores the time and the count of processes, which change without being news.
func differs(a, b *board.Board) bool {
	return !board.SameSessions(a.Sessions, b.Sessions) || !reflect.DeepEqual(a.Problems, b.Problems) ||
		!reflect.DeepEqual(a.Leftovers, b.Leftovers) || !reflect.DeepEqual(a.Load, b.Load) || !reflect.DeepEqual(a.Limits, b.Limits)
}
