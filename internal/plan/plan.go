// Package plan keeps the limits of a subscription that an agent tells only to its status line.
package plan

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/store"
)

// Limits is what is known of the plan that one home of one agent uses.
type Limits struct {
	Agent   string            `json:"agent"`
	Home    string            `json:"home"`
	Windows map[string]Window `json:"windows"` // by the agent's name for each
}

// Window is one of a plan's limits.
type Window struct {
	UsedPercent float64   `json:"used_percent"`
	ResetsAt    time.Time `json:"resets_at"`
	SeenAt      time.Time `json:"seen_at"` // when this figure was first told
}

// LimitsOf returns where a home's limits are kept.
func LimitsOf(stateDir, agentName, home string) store.Record[Limits] {
	sum := sha256.Sum256([]byte(home))
	return store.Record[Limits](filepath.Join(Folder(stateDir), fmt.Sprintf("%s-%x.json", agentName, sum[:8])))
}

// KeepLimits stores what is news. An idle session goes on repeating the figures of its
// last reply, so only a later window, or more use of the same one, counts.
func KeepLimits(stateDir, agentName string, told agent.Status, now time.Time) error {
	const farthestReset = 400 * 24 * time.Hour // a wrong date would outrank every true one
	if len(told.Limits) == 0 {
		return nil
	}
	record := LimitsOf(stateDir, agentName, told.Home)
	kept, err := record.Read()
	if err != nil {
		return err
	}
	if kept.Windows == nil {
		kept = Limits{Agent: agentName, Home: told.Home, Windows: map[string]Window{}}
	}
	changed := false
	for name, limit := range told.Limits {
		old := kept.Windows[name]
		news := limit.ResetsAt.After(old.ResetsAt) || limit.ResetsAt.Equal(old.ResetsAt) && limit.UsedPercent > old.UsedPercent
		if news && limit.ResetsAt.Sub(now) < farthestReset {
			kept.Windows[name], changed = Window{limit.UsedPercent, limit.ResetsAt, now}, true
		}
	}
	if !changed {
		return nil
	}
	return record.Write(kept)
}

// Folder holds a file for each home.
func Folder(stateDir string) string { return filepath.Join(stateDir, "limits") }

// List returns the windows as a board has them.
func (l Limits) List() (limits []board.Limit) {
	for name, w := range l.Windows {
		limit := board.Limit{Agent: l.Agent, Home: l.Home, Scope: name, UsedPercent: w.UsedPercent, ResetsAt: w.ResetsAt, SeenAt: w.SeenAt}
		for prefix, length := range map[string]time.Duration{"five_hour": 5 * time.Hour, "seven_day": 7 * 24 * time.Hour} {
			if scope, ok := strings.CutPrefix(name, prefix); ok {
				limit.Length, limit.Scope = length, strings.TrimPrefix(scope, "_")
			}
		}
		limits = append(limits, limit)
	}
	return limits
}
