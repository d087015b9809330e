package tui

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
)

const usageKey = "u"

type (
	spendingKey struct{}
	projectsKey struct{}
)

// spendingStamp changes when the ledger may have news.
type spendingStamp struct {
	changes int // of the sessions' tokens
	day     int
	watched bool
}

// tokenWatch counts changes, as a session that comes and goes leaves the sum as it was.
type tokenWatch struct {
	sum     int64
	changes int
}

func (w *tokenWatch) see(b *board.Board) {
	var sum int64
	for i := range b.Sessions {
		if u := b.Sessions[i].Usage; u != nil {
			sum += u.Total()
		}
	}
	if sum != w.sum {
		w.sum, w.changes = sum, w.changes+1
	}
}

// readSpending keeps the ledger's figures fresh, from when the rows are on screen.
// Each read starts a process, so there is none while nothing is spent.
func (m *model) readSpending() {
	const seldom = 5 * time.Minute
	watched, now := m.screen == usageScreen, m.clock.Now
	if m.received == nil || m.options.Popup && !watched {
		m.spending = answer[*board.Spending]{}
		return
	}
	n := need{key: spendingKey{}, stamp: spendingStamp{m.tokens.changes, now.YearDay(), watched}, gap: time.Minute, urgent: true}
	if watched {
		n.gap, n.every = 5*time.Second, time.Minute
	}
	switch last := m.spending.value; {
	case m.spending.err != nil:
		n.every = cmp.Or(n.every, seldom)
	case last == nil:
	case last.Unread > 0:
		n.gap, n.every = time.Second, time.Second
	case last.LastHour.Total() > 0: // the rate falls as the hour moves on
		n.every = cmp.Or(n.every, seldom)
	case last.Today.Total() > 0:
		m.clock.ChangesAt(time.Date(now.Year(), now.Month(), now.Day()+1, 0, 0, 0, 0, now.Location()))
	}
	m.spending = read(m, n, m.backend.Spending)
}

// counted is the spending, if its figures are whole and of today.
func (m *model) counted() *board.Spending {
	if s := m.spending.value; s != nil && s.Unread == 0 && m.spending.err == nil && s.At.In(m.clock.Now.Location()).YearDay() == m.clock.Now.YearDay() {
		return s
	}
	return nil
}

func (m *model) usagePane(p pane) []display.Line {
	const lowestChart, highestChart, chartFrame, twoColumns, tablesWidth = 3, 14, 3, 150, 72
	var (
		s, width        = m.spending.value, p.innerWidth()
		summary, limits []display.Line
	)
	switch {
	case m.spending.err != nil:
		summary = unreadable(m.spending.err, width)
	case s == nil:
		summary = display.Wrap(display.Caution, lang.T("Still counting: the first time, every transcript is read."), width)
	case s.Unread > 0:
		summary = display.Wrap(display.Caution, lang.T("Still counting: {0} of history is left, so these figures are too low.", display.Bytes(s.Unread)), width)
	}
	if m.received != nil {
		limits = titled(lang.T("Plan limits"), display.LimitLinesWithin(m.received.Limits, &m.clock, width))
	}
	if s == nil {
		return m.pagePane(p, lang.T("Usage"), display.Stack(summary, limits))
	}
	summary = slices.Concat(summary, display.SpendingSummary(s, width))
	for _, problem := range s.Problems {
		summary = append(summary, display.WrapAfter(display.Text(display.Danger, "! "), display.Muted, problem, width)...)
	}
	report := m.readProjects(s)
	tables := display.Stack(display.AgentTotals(s, width), limits)
	projects := display.ProjectTotals(report, width)
	if width >= twoColumns && len(projects) > 0 {
		beside := display.ProjectTotals(report, width-tablesWidth-display.Width(display.SideRule))
		tables, projects = display.Stack(display.SideBySide(display.AgentTotals(s, tablesWidth), beside, tablesWidth), limits), nil
	}
	chart := display.DayChart(s.Days, width, max(min(p.inner().Dy()-len(summary)-len(tables)-chartFrame, highestChart), lowestChart))
	return m.pagePane(p, lang.T("Usage"), display.Stack(summary, chart, tables, projects))
}

// readProjects sums the days of a spending by project. It is empty until it has been read.
func (m *model) readProjects(s *board.Spending) *board.UsageReport {
	if s.Unread > 0 || len(s.Days) == 0 {
		return new(board.UsageReport)
	}
	query := board.UsageQuery{By: board.ByProject, Since: s.Days[0].Start}
	n := need{key: projectsKey{}, stamp: s.Today.Total(), gap: 15 * time.Second}
	report := read(m, n, func(ctx context.Context) (*board.UsageReport, error) { return m.backend.UsageReport(ctx, query) })
	return cmp.Or(report.value, new(board.UsageReport))
}
