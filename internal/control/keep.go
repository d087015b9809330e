package control

import (
	"context"
	"fmt"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/store"
)

// Keep has the leftover that a process is in never offered again, or undoes that. It returns the leftover.
func (l *Local) Keep(ctx context.Context, process board.Process, keep bool) (board.Leftover, error) {
	if process.Remote != "" {
		return board.Leftover{}, errElsewhere
	}
	m, err := l.Open()
	if err != nil {
		return board.Leftover{}, err
	}
	defer m.Close()
	census, err := m.Census(ctx)
	if err != nil {
		return board.Leftover{}, err
	}
	for _, left := range census.Leftovers {
		if tree := board.Subtree(left.Processes, process.PID); tree == nil || tree[0].Start != process.Start {
			continue
		}
		// Every member, so that it stays kept when its root has gone.
		members := make([]store.Kept, len(left.Processes))
		for i, member := range left.Processes {
			members[i] = store.Kept{PID: member.PID, Start: member.Start}
		}
		left.Kept = keep
		return left, l.Marks.Keep(members, keep, l.Now(), func(k store.Kept) bool { return census.Procs.Alive(proc.ID(k)) })
	}
	return board.Leftover{}, fmt.Errorf("pid %d is not a leftover", process.PID)
}
