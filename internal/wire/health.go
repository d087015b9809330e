package wire

import "github.com/flocktop/flocktop/internal/board"

// Concern is a sign that a session is not well. Each kind has one of the last three keys.
type Concern struct {
	Kind     board.Ailment `json:"kind"`
	Level    board.Level   `json:"level"`
	Since    *string       `json:"since"`
	Failures *int          `json:"failures"`
	Percent  *int          `json:"percent"`
}

func fromConcern(c *board.Concern) Concern {
	out := Concern{Kind: c.Kind, Level: c.Level, Since: moment(c.Since)}
	if c.Kind == board.ContextFull {
		out.Percent = known(c.Count)
	} else {
		out.Failures = known(c.Count)
	}
	return out
}

// Limit is how much of one window of a subscription is used.
type Limit struct {
	Host          string  `json:"host"`
	Agent         string  `json:"agent"`
	Home          string  `json:"home"`
	Window        string  `json:"window"`
	WindowMinutes *int    `json:"window_minutes"`
	Scope         *string `json:"scope"`
	UsedPercent   float64 `json:"used_percent"`
	ResetsAt      *string `json:"resets_at"`
	SeenAt        *string `json:"seen_at"`
}

// FromLimits converts plan limits.
func FromLimits(limits []board.Limit) []Limit {
	return each(limits, func(l *board.Limit) Limit {
		return Limit{l.Host, l.Agent, l.Home, l.Window(), known(int(l.Length.Minutes())), known(l.Scope), l.UsedPercent, moment(l.ResetsAt), moment(l.SeenAt)}
	})
}
