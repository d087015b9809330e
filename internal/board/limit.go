package board

import (
	"strconv"
	"time"
)

// Limit is how much of one window of a subscription is used. A window that has been reset is not on a board.
type Limit struct {
	Host  string
	Agent string
	Home  string // the agent's folder, which stands for one account

	Length time.Duration // 0 if not known
	// Scope names a window that is not the plan's general one, such as that of one model.
	Scope       string
	UsedPercent float64
	ResetsAt    time.Time
	SeenAt      time.Time // when the agent was told this figure
}

// Window is a short name: "5h", "7d", "7d opus".
func (l *Limit) Window() string {
	const day = 24 * time.Hour
	var length string
	// Servers have been known to give a minute less than the round figure.
	switch rounded := l.Length.Round(5 * time.Minute); {
	case l.Length == 0:
		return l.Scope
	case rounded >= day && rounded%day == 0:
		length = strconv.Itoa(int(rounded/day)) + "d"
	case rounded >= time.Hour && rounded%time.Hour == 0:
		length = strconv.Itoa(int(rounded/time.Hour)) + "h"
	default:
		length = strconv.Itoa(int(l.Length/time.Minute)) + "m"
	}
	if l.Scope == "" {
		return length
	}
	return length + " " + l.Scope
}

// EndsBy is when the window resets. If that was not told, it is one length after the figure was, at the latest.
func (l *Limit) EndsBy() time.Time {
	if l.ResetsAt.IsZero() {
		return l.SeenAt.Add(l.Length)
	}
	return l.ResetsAt
}
