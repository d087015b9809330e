package wire

import (
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

// Spending is what was used lately.
type Spending struct {
	At          *string         `json:"at"`
	Today       *Usage          `json:"today"`
	LastHour    *Usage          `json:"last_hour"`
	Days        []DaySpending   `json:"days"`
	Agents      []AgentSpending `json:"agents"`
	UnreadBytes int64           `json:"unread_bytes"`
	Problems    []string        `json:"problems"`
}

// DaySpending is what was used on one local day.
type DaySpending struct {
	Day   string `json:"day"`
	Usage *Usage `json:"usage"`
}

// AgentSpending is what one agent used.
type AgentSpending struct {
	Agent  string `json:"agent"`
	Today  *Usage `json:"today"`
	Recent *Usage `json:"recent"`
}

// FromSpending converts the last days' usage.
func FromSpending(s *board.Spending) Spending {
	return Spending{
		At: moment(s.At), Today: fromUsage(&s.Today), LastHour: fromUsage(&s.LastHour), UnreadBytes: s.Unread, Problems: append([]string{}, s.Problems...),
		Days: all(s.Days, func(d *board.DaySpending) DaySpending {
			return DaySpending{d.Start.Format(time.DateOnly), fromUsage(&d.Usage)}
		}),
		Agents: all(s.Agents, func(a *board.AgentSpending) AgentSpending {
			return AgentSpending{a.Agent, fromUsage(&a.Today), fromUsage(&a.Recent)}
		}),
	}
}
