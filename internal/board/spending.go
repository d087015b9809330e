package board

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Spending is what the agents have used lately, live or ended, in local days.
type Spending struct {
	At    time.Time
	Today Usage
	// LastHour is the burn rate: what was used in the 60 minutes before At.
	LastHour Usage
	// Days are the last SpendingDays, oldest first and today last, with none left out.
	Days []DaySpending
	// Agents are those that used anything in Days, the dearest first.
	Agents []AgentSpending

	// Unread is how many bytes of history are not counted yet. The oldest are read
	// first, so until it is 0 the figures are too low, today's most of all.
	Unread   int64
	Problems []string // what could not be read
}

// SpendingDays is how many days a Spending covers.
const SpendingDays = 30

// DaySpending is what was used on one day.
type DaySpending struct {
	Start time.Time
	Usage Usage
}

// AgentSpending is what one agent used.
type AgentSpending struct {
	Agent         string
	Today, Recent Usage // Recent covers all the Days
}

// Grouping is what the rows of a UsageReport stand for.
type Grouping string

// The groupings.
const (
	ByDay     Grouping = "day"
	ByMonth   Grouping = "month"
	ByModel   Grouping = "model"
	ByProject Grouping = "project"
	ByAgent   Grouping = "agent"
	BySession Grouping = "session"
)

// Groupings returns them all, the default first.
func Groupings() []Grouping {
	return []Grouping{ByDay, ByMonth, ByModel, ByProject, ByAgent, BySession}
}

// UsageQuery selects responses, and says how to sum them.
type UsageQuery struct {
	By           Grouping
	Since, Until time.Time // Until is the first moment left out; zero is no limit
	Agents       []string  // none is all
	Zone         Zone      // of its days and months, if that is not this machine's
}

// Zone is a time zone as it travels between machines.
type Zone struct {
	Known  bool
	Name   string // "Europe/Paris", if that is known
	Offset int    // in seconds east of UTC, at present
}

// UsageReport answers a UsageQuery.
type UsageReport struct {
	UsageQuery
	// Rows are in the order of time for days and months, else the dearest first.
	Rows     []UsageRow
	Total    Usage
	Unpriced []string // the models that have no price
	Problems []string // what could not be read
	Limits   []Limit  // as they are now, whatever the period
}

// UsageRow is the sum for one day, model, session and so on. Its texts are safe to print.
type UsageRow struct {
	Key            string // "" if the model or project is not known
	Title, Project string // of a session
	Usage          Usage
}

// Cost is the dollars of the tokens that have a price, for sorting and for the length of a bar.
func (u *Usage) Cost() float64 {
	if u.CostUSD == nil {
		return 0
	}
	return *u.CostUSD
}

// Add counts more. It never writes through CostUSD, which other values may share.
func (u *Usage) Add(more *Usage) {
	u.Input, u.CacheWrite, u.CacheRead, u.Output = u.Input+more.Input, u.CacheWrite+more.CacheWrite, u.CacheRead+more.CacheRead, u.Output+more.Output
	if u.UnpricedTokens += more.UnpricedTokens; more.CostUSD != nil {
		u.CostUSD = new(u.Cost() + more.Cost())
	}
}

// SortUsage puts the rows of a report in their order.
func SortUsage(rows []UsageRow, by Grouping) {
	slices.SortFunc(rows, func(a, b UsageRow) int {
		if by == ByDay || by == ByMonth {
			return strings.Compare(a.Key, b.Key)
		}
		return cmp.Or(DearestFirst(&a.Usage, &b.Usage), strings.Compare(a.Key, b.Key))
	})
}

// SortAgents puts the agent that has cost the most first.
func (s *Spending) SortAgents() {
	slices.SortFunc(s.Agents, func(a, b AgentSpending) int {
		return cmp.Or(DearestFirst(&a.Recent, &b.Recent), strings.Compare(a.Agent, b.Agent))
	})
}

// DearestFirst orders by cost, and then by tokens.
func DearestFirst(a, b *Usage) int {
	return cmp.Or(cmp.Compare(b.Cost(), a.Cost()), cmp.Compare(b.Total(), a.Total()))
}
