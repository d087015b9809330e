package wire

import (
	"cmp"
	"math"
	"path/filepath"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

// RingBoard is what `list --format ring` prints: the keys, order and types of
// `ring --format json`, for scripts that were written for RiNG.
type RingBoard struct {
	GeneratedAt    float64       `json:"generated_at"`
	AgentProcesses int           `json:"agent_processes"`
	Counts         RingCounts    `json:"counts"`
	Sessions       []RingSession `json:"sessions"`
}

// RingCounts has no unknown state: those count as idle.
type RingCounts struct {
	Waiting int `json:"waiting"`
	Working int `json:"working"`
	Idle    int `json:"idle"`
	Ended   int `json:"ended"`
}

// RingSession has "" and 0 for what is not known, except where the type allows null.
type RingSession struct {
	SessionID     string      `json:"session_id"`
	Provider      string      `json:"provider"`
	Project       string      `json:"project"`
	Label         string      `json:"label"`
	Status        board.State `json:"status"`
	Marker        string      `json:"marker"`
	WaitingKind   string      `json:"waiting_kind"`
	WaitingIcon   string      `json:"waiting_icon"`
	HookStale     bool        `json:"hook_stale"`
	HeartbeatAt   float64     `json:"heartbeat_at"`
	Cwd           string      `json:"cwd"`
	Location      string      `json:"location"`
	TmuxTarget    *string     `json:"tmux_target"`
	TTY           *string     `json:"tty"`
	IdleSeconds   float64     `json:"idle_seconds"`
	LastActive    float64     `json:"last_active"`
	LastAction    string      `json:"last_action"`
	WaitingDetail string      `json:"waiting_detail"`
	Todo          *Todo       `json:"todo"`
	Source        string      `json:"source"`
}

// RingAgent is RiNG's words for an agent, which are part of its format. It is zero for one that RiNG knows only by hooks.
type RingAgent struct {
	Provider, Source string
	BareID           bool
}

// ToRing converts a board. A location shows the user's home folder as "~".
func ToRing(b *board.Board, home string, agents map[string]RingAgent) RingBoard {
	counts := b.Counts()
	out := RingBoard{
		GeneratedAt: epoch(b.At), Counts: RingCounts{counts.Waiting, counts.Working, counts.Idle + counts.Unknown, counts.Ended},
		Sessions: all(b.Sessions, func(s *board.Session) RingSession { return toRingSession(s, agents[s.Agent], b.At, home) }),
	}
	for i := range b.Sessions {
		if s := &b.Sessions[i]; s.PID != 0 && s.State != board.Ended {
			out.AgentProcesses++
		}
	}
	return out
}

func toRingSession(s *board.Session, agent RingAgent, now time.Time, home string) RingSession {
	out := RingSession{
		Project: s.Project, Label: s.Name, Cwd: s.Cwd, Location: s.Cwd, LastAction: s.LastAction, Todo: (*Todo)(s.Todo),
	}
	out.SessionID, out.Provider, out.Source = agent.identity(s)
	out.Status, out.Marker = ringStatus(s.State)
	if s.State == board.Waiting {
		out.WaitingKind, out.WaitingIcon = ringWait(s.Reason)
	}
	if s.Prompt != nil {
		out.WaitingDetail = s.Prompt.Text
	}
	if active := cmp.Or(s.LastActive, s.Since); !active.IsZero() {
		out.LastActive, out.IdleSeconds = epoch(active), math.Round(max(now.Sub(active).Seconds(), 0)*10)/10
	}
	if rest, ok := strings.CutPrefix(s.Cwd, home); ok && home != "" && (rest == "" || rest[0] == filepath.Separator) {
		out.Location = "~" + rest
	}
	if t := s.Terminal; t != nil {
		if out.TTY = known(t.TTY); t.Kind == "tmux" && t.Location != "" {
			out.TmuxTarget, out.Location = &t.Location, t.Location
		}
	}
	return out
}

func (a RingAgent) identity(s *board.Session) (id, provider, source string) {
	id, provider, source = s.ID, cmp.Or(a.Provider, s.Agent), cmp.Or(a.Source, "hook")
	switch {
	case !s.HasOwnID() && (a.Source == "" || a.BareID):
		source = "proc"
	case a.BareID:
		id = strings.TrimPrefix(id, s.Agent+":")
	}
	return id, provider, source
}

func ringStatus(state board.State) (status board.State, marker string) {
	switch state {
	case board.Waiting:
		return state, "🔴"
	case board.Working:
		return state, "🟢"
	case board.Ended:
		return state, "⚫"
	default:
		return board.Idle, "🟡"
	}
}

func ringWait(reason board.Reason) (kind, icon string) {
	switch reason {
	case board.Permission:
		return string(reason), "🔐"
	case board.Question:
		return string(reason), "❓"
	case board.Plan:
		return string(reason), "🧭"
	default:
		return "idle", "⏸" // its word for a wait of no known kind
	}
}

func epoch(t time.Time) float64 { return float64(t.UnixMilli()) / 1000 }
