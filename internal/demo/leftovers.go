package demo

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
)

// leftovers are what the ended samples left running.
func leftovers(start time.Time) []board.Leftover {
	sessions := ended(start)
	left := func(s *board.Session, evidence, doubt string, processes ...board.Process) board.Leftover {
		for i := range processes {
			processes[i].StartedAt = s.Since.Add(-10 * time.Minute)
		}
		return board.Leftover{
			Host: host, Agent: s.Agent, Session: s.ID, Title: s.Title, Cwd: Home + "/src/" + s.Project,
			Reason: board.SessionEnded, Evidence: evidence, Doubt: doubt, Processes: processes,
		}
	}
	const byThread, byPID = "CODEX_THREAD_ID names a session that has ended", "CLAUDE_PID names a process that has exited"
	return []board.Leftover{
		left(&sessions[1], byThread, "",
			process(21406, 1, "npm run dev", 0, 61), process(21431, 21406, "node next dev", 0.4, 94), process(21458, 21431, "next-server", 3, 668, 3000)),
		left(&sessions[1], byThread, "",
			process(22019, 1, "chromium --headless", 1, 212), process(22044, 22019, "chromium --type=renderer", 11, 147)),
		left(&sessions[0], byPID, "other programs may share this build daemon", process(35872, 1, "java GradleDaemon 8.10", 0.2, 410)),
	}
}

func load(beat int) *board.Load {
	return &board.Load{CPUPercent: new(40 + 8*math.Sin(float64(beat)*0.7)), Cores: 8, MemoryUsed: *megabytes(9900), MemoryTotal: *megabytes(16384)}
}

// spared leaves out the processes that the user has ended.
func (d *deeds) spared(processes []board.Process) []board.Process {
	return slices.DeleteFunc(processes, func(p board.Process) bool { return d.killed[p.PID] })
}

func (d *deeds) leftovers(start time.Time) []board.Leftover {
	left := []board.Leftover{}
	for _, l := range leftovers(start) {
		if l.Processes = d.spared(l.Processes); len(l.Processes) > 0 {
			l.Kept = d.kept[l.Root().PID]
			left = append(left, l)
		}
	}
	return left
}

// Kill takes sample processes off the board.
func (b *Backend) Kill(ctx context.Context, victims []control.Victim) (killed control.Killed, err error) {
	if err := pause(ctx); err != nil {
		return killed, err
	}
	now := b.current(time.Now(), false)
	for _, victim := range victims {
		find := control.LeftoverVictim
		if victim.ChildOf != "" {
			find = control.ChildVictim
		}
		_, tree, _ := find(now, victim.PID) // one that has gone has no tree
		killed.Exited = append(killed.Exited, tree...)
	}
	b.change(func() {
		for _, p := range killed.Exited {
			b.deeds.killed[p.PID] = true
		}
	})
	return killed, nil
}

// Keep keeps a sample leftover, or undoes that.
func (b *Backend) Keep(_ context.Context, root board.Process, keep bool) (board.Leftover, error) {
	b.change(func() { b.deeds.kept[root.PID] = keep })
	for _, l := range b.current(time.Now(), false).Leftovers {
		if l.Root().PID == root.PID {
			return l, nil
		}
	}
	return board.Leftover{}, errors.New("it is no longer a leftover")
}
