package demo

import (
	"math"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

const (
	host       = "demo"
	beatLength = 2 * time.Second
)

// boardAt is the board of a demo that began at start.
func boardAt(start, now time.Time, showEnded bool, done *deeds) *board.Board {
	beat := int(now.Sub(start) / beatLength)
	b := &board.Board{At: timeOf(start, beat), Places: []board.Place{{Source: "demo", Found: true, Detail: "sample data; nothing was read"}}}
	sessions := slices.Concat(waiting(start), working(start), resting(start), []board.Session{cycling(start, beat)}, ended(start))
	for n := range done.launched {
		sessions = append(sessions, done.started(n, now))
	}
	for i := range sessions {
		s := &sessions[i]
		done.apply(s, now)
		if s.State == board.Working {
			work(s, beat, i)
			if s.LastActive = b.At; len(s.Health) > 0 {
				s.LastActive = s.Health[0].Since
			}
		}
		complete(s)
	}
	sessions = slices.DeleteFunc(sessions, func(s board.Session) bool { return s.State == board.Ended && !showEnded })
	slices.SortFunc(sessions, func(x, y board.Session) int { return board.Compare(&x, &y) })
	b.Sessions, b.Leftovers, b.Load, b.Limits = sessions, done.leftovers(start), load(beat), limits(start)
	return b
}

func timeOf(start time.Time, beat int) time.Time { return start.Add(time.Duration(beat) * beatLength) }

// work makes a busy session's figures move. The phase keeps sessions out of step.
func work(s *board.Session, beat, phase int) {
	const tokensPerBeat, dollarsPerBeat = 2400, 0.002
	swing := 1 + 0.3*math.Sin(float64(beat)*0.7+float64(phase))
	*s.CPUPercent *= swing
	for _, p := range s.Processes {
		*p.CPUPercent *= swing
	}
	if s.ID != cyclingID { // whose figures must not fall back when it stops
		s.Usage.CacheRead += int64(beat) * tokensPerBeat
		*s.Usage.CostUSD += float64(beat) * dollarsPerBeat
	}
}

const cyclingID = "codex:019b52c4-1d6e-7a30-b8f2-6c0e94d7a1b5"

// cycling goes round the states, so that a watcher sees a wait arrive and a turn finish.
func cycling(start time.Time, beat int) board.Session {
	const asksAt, resumesAt, finishesAt, round = 8, 14, 20, 28 // beats
	s := board.Session{
		ID: cyclingID, Agent: "codex", PID: 52210, Terminal: pane("ops", 1, 21),
		Project: "infra", Branch: "vpc", Title: "Split the VPC", StartedAt: start.Add(-26 * time.Minute),
		LastPrompt: "Move the databases into their own subnets. Show me the plan before you apply anything.",
		LastReply:  "The three private subnets are written. Checking what Terraform would change.",
		Usage:      usage(1_310_000, 1.18), Context: window(35, 258_400), CPUPercent: new(1.0), RSSBytes: megabytes(148),
	}
	step := beat % round
	enter := func(state board.State, reason board.Reason, at int, action string) {
		s.State, s.Reason, s.Since, s.LastAction = state, reason, timeOf(start, beat-step+at), action
	}
	switch {
	case step < asksAt:
		enter(board.Working, board.Tool, 0, "Shell: terraform validate")
		s.CPUPercent = new(24.0)
	case step < resumesAt:
		enter(board.Waiting, board.Permission, asksAt, "Shell: terraform plan")
		s.Prompt = permission("Shell: terraform plan", "Needs the network to read the remote state")
	case step < finishesAt:
		enter(board.Working, board.Tool, resumesAt, "Shell: terraform plan")
		s.CPUPercent = new(41.0)
	default:
		enter(board.Idle, board.Done, finishesAt, "Shell: terraform plan")
		s.Unseen, s.LastReply = true, "The plan adds 9 resources and destroys none."
	}
	return s
}
